# shellcheck shell=bash
# An answers/ folder that was begun with an earlier release goes on working. A host answer is a
# whole copy of that release's main.c, which these tests take from the history.

RELEASE=57afecc
export ANSWERS=$PWD/answers PICTURES=$PWD/pictures

now() { "$ROOT/tests/exercises/run" "$@"; }
released() { release/tests/exercises/run "$@"; }

unpack_release() {
    git -C "$ROOT" cat-file -e "$RELEASE^{commit}" 2>/dev/null ||
        skip "this checkout's history lacks $RELEASE"
    mkdir -p release "$ANSWERS/.passed"
    git -C "$ROOT" archive "$RELEASE" tests/exercises '0[2-5]_*/main.c' '0[2-8]_*/exercises/*' |
        tar -x -C release
    released list | awk '$4 == "host:" { print $1 }' >hosts
    [ "$(wc -l <hosts)" -eq 8 ] || fail "its host exercises are: $(cat hosts)"
}

test_solved_stays_solved_and_host_answers_still_pass() {
    local id answer
    unpack_release
    for id in $(released list | cut -d ' ' -f 1); do
        answer=$ANSWERS/$id.comp
        if grep -qx "$id" hosts; then answer=$ANSWERS/$id.c; fi
        released solution "$id" >"$answer"
        cksum <"$answer" >"$ANSWERS/.passed/$id"
    done
    released list | awk '$3 == "solved" { print $1 }' | sort >solved
    [ "$(wc -l <solved)" -eq 36 ] || fail "the release counts $(wc -l <solved) as solved"
    cp -R "$ANSWERS" before
    now list | awk '$3 == "solved" { print $1 }' | sort | same - solved
    now list | awk '$3 != "solved" { print $1 }' | xargs >offered
    echo devices device buffer pipeline submit vector-add reload accumulate | same - offered
    for id in $(<hosts); do exits 0 now check "$id"; done
    diff -r before "$ANSWERS"
}

test_unsolved_host_answers_are_still_told_what_they_lack() {
    local id says
    unpack_release
    for id in $(<hosts); do
        released starter "$id" >"$ANSWERS/$id.c"
        says=$(sed -n "/^$id starter\$/{n;s/^ *says //p;}" release/tests/exercises/mistakes.txt)
        exits 1 now check "$id"
        tr -s '\n ' ' ' <out >unfolded
        has unfolded "${says:?}"
    done
}
