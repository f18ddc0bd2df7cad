# shellcheck shell=bash
# Which command lines stage 08 hands to the lab.

# goes_to lab|stage ARGUMENTS...
goes_to() { [ "$("$TOOLS/inside_wanted" "${@:2}")" = "$1" ] || fail "not the $1's: ${*:2}"; }

# usages NN: each option of its --help, with the words that stand for its values.
usages() {
    stage "$1" --help
    sed -n '/^  -/ { s/^  //; s/  .*//; p; }' out
}

test_the_stage_keeps_just_the_options_of_stage_07() {
    local usage
    usages 07 | cut -d ' ' -f 1 | grep -vx -- --help >stage_flags
    usages lab >lab_usages
    has stage_flags '^--camera$'
    has lab_usages '^--raw$'
    while read -ra usage; do
        if grep -qx -- "${usage[0]}" stage_flags; then
            goes_to stage "${usage[@]}"
            goes_to lab "${usage[@]}" galaxy
        else
            goes_to lab "${usage[@]}"
        fi
    done <lab_usages
    while read -r usage; do has lab_usages "^$usage( |\$)"; done <stage_flags
}

test_a_value_is_neither_a_shader_nor_an_option() {
    goes_to stage
    goes_to stage --center -1 0 -D X=1 -DY=2 --capture galaxy --headless
    goes_to stage --capture --raw
    goes_to stage --camera 1 2
    goes_to lab -DX=1 galaxy
    goes_to lab --center -1 0 --raw
    goes_to lab --headless --no-such-option
}

test_a_loaded_file_goes_to_the_lab_only_if_it_is_a_ppm() {
    printf 'P6 1 1 255\nabc' >photo
    printf 'raw bytes' >dump.ppm
    goes_to lab --load 0=photo
    goes_to lab --load 0=dump.ppm --headless --load 12=photo
    goes_to stage --load 0=dump.ppm --load 1=missing --dump 0=photo
    goes_to stage --load photo
    goes_to stage --load
}
