# shellcheck shell=bash
# The subject `append`: one atomic for each item, against one for each subgroup.

APPEND=$ROOT/08_pathtracer/examples/lockfree/append.comp

# check_append LENGTH KEEP
check_append() {
    untimed vklab "$APPEND" -D LENGTH="$1" -D KEEP="$2" --frames 1 --dump 0=0.bin \
        --dump 1=1.bin
    "$TOOLS/lockfree" append "$2"
}

bench_append() {
    local keep length=4194304
    if [ -n "$SMALL" ]; then length=524288; fi
    heading "Appending to one list, from $length invocations"
    for keep in 100 25; do check check_append $length $keep; done
    checks_hold
    for keep in 100 25; do
        timed append vklab "$APPEND" -D LENGTH=$length -D KEEP=$keep --frames 31
        samples append only=plain >plain
        samples append only=coalesced >coalesced
        row "plain, $keep% append" ms <plain
        row "coalesced, $keep% append" ms <coalesced
        ratios plain coalesced | row "  speed over the plain one's" x
    done
}
