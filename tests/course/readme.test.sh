# shellcheck shell=bash
# The READMEs: their commands run, their links lead somewhere, and the reference is complete.

REFERENCE=$ROOT/08_pathtracer/REFERENCE.md
PAGES=("$ROOT"/{.,0[1-8]_*,tests/bench}/README.md "$REFERENCE")

# commands PAGE...: the lines of sh blocks, and the commands quoted in the prose.
# shellcheck disable=SC2016 # the backquotes are Markdown's
commands() {
    sed -n '/^```sh$/,/^```$/{/^```/!p}' "$@"
    { grep -ohE '`(make|build/0[1-8]_[a-z_]+) [^`]*`' "$@" || true; } | tr -d '`'
}

# small NN ARGUMENTS...: the stage, at a size that a CPU can afford. A later option wins.
small() {
    local options=()
    case $1 in
    02) options=(--size 64x64) ;;
    03) options=(--size 32x18) ;;
    0[45]) options=(--size 32x18 --headless --frames 2) ;;
    0[678]) options=(--size 32x18 --headless --frames 2 --particles 256) ;;
    esac
    "$(program "$1")" "${@:2}" "${options[@]}"
}

# Runs a page's commands in order, as if from the checkout. Make targets other than run-NN have
# tests of their own: here they only have to exist.
run_page() {
    local line
    ln -s "$ROOT"/0[1-8]_* .
    # shellcheck disable=SC2016
    sed -n '/^```glsl$/{n;/mainImage/p}' "$1" >hello.frag
    while read -r line; do
        echo "\$ $line"
        line=$(sed -E "s/^make run-(0[1-8])( ARGS='?([^']*)'?)?\$/small \\1 \\3/
            s/^build\\/(0[1-8])_[a-z_]+/small \\1/; s/^vklab/small 08/
            s/-video_size [0-9x]+/-video_size 32x18/" <<<"$line")
        case $line in
        'make break-'*) has "$ROOT/tests/breaks/${line#make break-}.patch" '^Rule:' ;;
        make*) has "$ROOT/Makefile" "^$(cut -d ' ' -f 2 <<<"$line" | sed -E 's/-0[1-8]$/-%/'):" ;;
        small*) eval "$line" </dev/null >/dev/null || fail "that command failed" ;;
        *) fail "this test cannot run that command" ;;
        esac
    done < <(commands "$1" | awk '!seen[$0]++')
}

for page in "${PAGES[@]}"; do
    name=$(basename "$(dirname "$page")")
    if [ "$name" = . ]; then name=the_top_page; fi
    if [ "$page" = "$REFERENCE" ]; then name=the_reference; fi
    eval "test_commands_of_$name() { run_page $(printf %q "$page"); }"
done

test_links_lead_somewhere() {
    local page link file count=0
    for page in "${PAGES[@]}"; do
        while read -r link; do
            file=$(dirname "$page")/${link%%#*}
            if [[ $link == '#'* ]]; then file=$page; fi
            [ -e "$file" ] || fail "$page: no $link"
            if [[ $link == *'#'* ]]; then
                sed -n 's/^##* //p' "$file" | tr 'A-Z ' 'a-z-' >anchors
                has anchors "^${link#*#}\$"
            fi
            count=$((count + 1))
        done < <(grep -oE '\]\([^)]*\)' "$page" | sed 's/^](//; s/)$//')
    done
    [ "$count" -gt 50 ] || fail "found only $count links"
}

test_pictures_are_small_and_come_with_their_command() {
    local picture
    for picture in "$ROOT"/0[1-8]_*/*.png; do
        [ "$(wc -c <"$picture")" -lt 400000 ] || fail "$picture is over 400 KB"
        cat "$(dirname "$picture")"/*.md >pages
        has pages "--capture $(basename "$picture")"
    done
}

test_functions_to_read_exist() {
    local stage name
    for stage in "$ROOT"/0[1-8]_*; do
        # shellcheck disable=SC2016
        sed '/^## Changed/,$d' "$stage/README.md" | grep -oE '`[a-z]+(_[a-z]+)+`' | tr -d '`' >names
        [ -s names ] || fail "$stage names no function"
        while read -r name; do
            grep -rqw --exclude=README.md -- "$name" "$stage" || fail "$stage has no $name"
        done <names
    done
}

test_the_reference_has_every_option_and_directive() {
    local word
    stage 08 --help
    grep -oE '^  -[-A-Za-z]+' out >words
    grep -oE '\.name = "[a-z0-9]+", \.apply' "$ROOT/08_pathtracer/main.c" |
        sed 's|.*"\(.*\)".*|//!\1|' >>words
    has words '--raw'
    has words '//!accumulate'
    while read -r word; do has "$REFERENCE" "^\\| 0[1-8] \\|.*\`${word}[ \`]"; done <words
}
