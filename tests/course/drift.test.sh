# shellcheck shell=bash
# Each stage is the one before it plus a layer, and its README owns up to every exception.
# shellcheck source=tests/make/scratch.sh
. "$ROOT/tests/make/scratch.sh"
# shellcheck source=tests/host/parts.sh
. "$ROOT/tests/host/parts.sh"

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

test_each_stage_from_02_has_one_divider() {
    for source in "$ROOT"/0[2-8]_*/main.c; do
        [ "$(grep -c '^// ==== Plumbing' "$source")" -eq 1 ] || fail "not one divider in $source"
    done
}

vulkan_calls_in_plumbing() { awk -f "$ROOT/tests/course/plumbing.awk" "$1"; }

test_nothing_below_the_divider_calls_vulkan() {
    for source in "$ROOT"/0[2-8]_*/main.c; do vulkan_calls_in_plumbing "$source"; done >calls
    lacks calls .
}

test_the_divider_check_sees_direct_and_indirect_calls() {
    cat >main.c <<'END'
static void parse(void); // vkQueueSubmit(queue)
static void inner(void);
static void outer(void)
{
    inner();
}
static void inner(void)
{
    VK_CHECK(vkDeviceWaitIdle(device));
}
static int harmless(void)
{
    return puts("vkCmdDispatch()"); // vkCmdDispatch()
}
// ==== Plumbing ====
static void parse(void)
{
    harmless();
    if (c == '"') outer("");
    vkDestroyFence(device, fence, NULL);
}
END
    vulkan_calls_in_plumbing main.c >calls
    printf 'main.c:%s\n' '19: parse calls outer' '20: parse calls vkDestroyFence' | same - calls
}

test_a_step_adds_few_lines_above_the_divider() {
    local added most over=
    for number in 03 04 05 06 07 08; do
        exits 0 make -C "$ROOT" "diff-$number"
        added=$(sed '/^==== /,$d; /^+++ /d' out | grep -c '^+')
        most=450
        if [ $number = 05 ]; then most=299; fi
        if ((added > most)); then over+=" step $number adds $added, and may add $most;"; fi
    done
    [ -z "$over" ] || fail "the lesson is too long:$over"
}

test_the_opening_contents_name_the_lessons_sections_in_order() {
    for source in "$ROOT"/0[1-8]_*/main.c; do
        sed -nE '/^\/\//!q; s|^//   ([^ ]+( [^ ]+)*)  .*|\1|p' "$source" >contents
        sed -nE '/^\/\/ ==== Plumbing/q; s|^// ---- (.*[^-]) -+$|\1|p' "$source" >sections
        has sections Main
        diff contents sections || fail "the contents of $source are out of date"
    done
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

# runs_alone NN: a copy under another name, beside common/ and nothing else, builds and runs every
# shader of the stage. It is moved after the build, and run from another folder.
runs_alone() {
    local stage program shader options=(--size 64x36) small
    stage=$(basename "$ROOT/$1"_*)
    mkdir "là où $1"
    cp -R "$ROOT/$stage" "là où $1/mon étape"
    cp -R "$ROOT/common" "là où $1"
    exits 0 make -C "là où $1/mon étape" clean "$stage"
    lacks err warning
    mv "là où $1" "déplacé $1"
    program="déplacé $1/mon étape/$stage"
    case $1 in
    01) exits 0 "$program" --validate && has out Vulkan && return ;;
    02)
        exits 0 "$program" --validate --size 64x64
        for shader in "${program%/*}"/*.comp; do has out "^${shader##*/} +ok"; done
        return
        ;;
    03) ;;
    04 | 05 | 08) options+=(--headless --frames 1) ;;
    *) options+=(--headless --frames 1 --particles 512) ;;
    esac
    exits 0 "$program" --validate "${options[@]}" --capture "default$1.png"
    "$TOOLS/picture" varied "default$1.png"
    while IFS= read -r shader; do
        case ${shader##*/} in
        galaxy_mesh.comp) small=(-D GRID=16) ;;
        sum.comp | scan.comp | sort.comp) small=(-D LENGTH=4096) ;;
        matmul_tensor.comp) continue ;; # not every device can run it: see the matmul suite
        *) small=() ;;
        esac
        if [ "$1" = 03 ]; then small=(--capture picture.png); fi
        exits 0 "$program" "$shader" "${options[@]}" "${small[@]}"
    done < <(find "${program%/*}" -name exercises -prune -o -name '*.comp' -print)
}

test_stages_01_to_06_build_and_run_alone() {
    for number in 01 02 03 04 05 06; do runs_alone $number; done
}
test_stage_07_builds_and_runs_alone() { runs_alone 07; }
test_stage_08_builds_and_runs_alone() {
    runs_alone 08
    runs_every_part 'déplacé 08/mon étape/08_pathtracer'
    hears_much_printing 'déplacé 08/mon étape/08_pathtracer'
}
