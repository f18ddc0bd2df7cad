# shellcheck shell=bash
# Each stage is the one before it plus a layer, and its README owns up to every exception.
# shellcheck source=tests/make/scratch.sh
. "$ROOT/tests/make/scratch.sh"

# The names in the first column of the table under "## Changed".
listed_as_changed() {
    awk -F '|' '
        /^#/ { inside = $0 == "## Changed" }
        inside && /^\| *`/ {
            if ($3 !~ /[A-Za-z]/) { print FILENAME ": no reason for" $2 >"/dev/stderr"; exit 1 }
            count = split($2, parts, "`")
            for (i = 2; i <= count; i += 2) print parts[i]
        }' "$1"
}

# check_step OLD NEW: two stages' folders.
check_step() {
    "$TOOLS/drift" "$1/main.c" "$2/main.c" | sort -u >changed
    listed_as_changed "$2/README.md" | sort -u >listed || return
    comm -23 changed listed | sed "s|^|${2##*/}: changed but not listed in its README: |" >&2
    comm -13 changed listed | sed "s|^|${2##*/}: listed in its README but unchanged: |" >&2
    cmp -s changed listed
}

test_what_a_stage_changes_is_what_its_readme_lists() {
    local stages=("$ROOT"/0[1-8]_*) drifted=0
    for i in 1 2 3 4 5 6 7; do check_step "${stages[i - 1]}" "${stages[i]}" || drifted=1; done
    [ $drifted -eq 0 ] || fail "carry the edit with make carry-NN, or list it under ## Changed"
}

test_the_check_sees_each_kind_of_drift() {
    mkdir old new
    cat >old/main.c <<'END'
#define BRACE {
enum { FIRST = 1, SECOND };
typedef struct {
    int x;
} Thing;
static const Thing TABLE[] = {{1}, {2}};
static int later(void);

// A comment.
static const char *quoted(int unused)
{
    return unused == '}' ? "}\"" : "{"; // }
}

static int later(void)
{
    return 1;
}
END
    cp old/main.c new/
    : >new/README.md
    check_step old new
    local pair
    for pair in 's/SECOND/THIRD/:FIRST' 's/int x/long x/:Thing' 's/A comment/Words/:quoted' \
        's/return 1/return 2/:later' 's/later/renamed/:later'; do
        sed "${pair%:*}" old/main.c >new/main.c
        : >new/README.md
        exits 1 check_step old new
        echo "new: changed but not listed in its README: ${pair#*:}" | same - err
        printf '%s\n' '## Changed' '| Name | Why |' "| \`${pair#*:}\` | |" >new/README.md
        exits 1 check_step old new
        has err 'no reason'
        replace new/README.md '` | |' '` | a reason |'
        check_step old new
    done
    cp old/main.c new/
    exits 1 check_step old new
    has err 'unchanged: later'
}

test_from_04_on_a_step_removes_at_most_a_tenth() {
    local stages=("$ROOT"/0[1-8]_*) removed lines over=
    for i in 3 4 5 6 7; do
        exits 1 diff --minimal "${stages[i - 1]}/main.c" "${stages[i]}/main.c"
        removed=$(awk '/^</ { n++ } END { print n + 0 }' out)
        lines=$(wc -l <"${stages[i - 1]}/main.c")
        if ((10 * removed > lines)); then over+=" ${stages[i]##*/} removes $removed of $lines;"; fi
    done
    [ -z "$over" ] || fail "too many lines go:$over"
}

test_shaders_of_one_name_are_identical() {
    local shader name
    for shader in "$ROOT"/0[1-8]_*/*.{comp,glsl}; do
        name=${shader##*/}
        for copy in "$ROOT"/0[1-8]_*/"$name"; do same "$shader" "$copy"; done
    done
}

test_stage_07_holds_exact_copies_of_the_includes_of_stage_06() {
    for copy in "$ROOT"/07_boids/galaxy/*.glsl; do same "$ROOT/06_nbody/${copy##*/}" "$copy"; done
}

test_a_stage_builds_and_runs_with_only_its_folder_and_common() {
    copy_machinery .
    rm -r tests
    local folder options
    for folder in "$ROOT"/0[1-8]_*; do
        cp -R "$folder" .
        folder=${folder##*/}
        case $folder in
        01*) options='' ;;
        02*) options='--size 64x64' ;;
        03*) options='--size 64x36 --capture a.png' ;;
        04* | 05* | 08*) options='--size 64x36 --capture a.png --headless --frames 1' ;;
        *) options='--size 64x36 --capture a.png --headless --frames 1 --particles 512' ;;
        esac
        exits 0 make "run-${folder%%_*}" ARGS="$options"
        if [[ $options == *a.png* ]]; then "$TOOLS/picture" varied a.png; fi
        rm -rf "$folder" a.png
    done
}
