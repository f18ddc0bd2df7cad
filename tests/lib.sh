# shellcheck shell=bash
# What every test may use. A test runs under `set -euo pipefail` in an empty folder.
# ROOT is the checkout, BIN the built stages, TOOLS the built checkers of tests/tools.

EXIT_COMMANDS=
trap 'eval "$EXIT_COMMANDS"' EXIT

# at_exit COMMAND: runs when the test ends, latest first, whether or not it passed.
at_exit() { EXIT_COMMANDS="{ $1; } || true; $EXIT_COMMANDS"; }

fail() {
    echo "failed: $*" >&2
    exit 1
}

# program NN: the path of a built stage.
program() { printf '%s\n' "$BIN/$(basename "$ROOT/$1"_*)"; }

# exits STATUS COMMAND...: runs it with stdout in ./out and stderr in ./err, and expects STATUS.
exits() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" -eq "$expected" ] || fail "exit $status, not $expected: $*"$'\n'"$(tail -n 20 err)"
}

# stage NN ARGUMENTS...: a run that must succeed with no word from the validation layer.
stage() {
    exits 0 "$(program "$1")" --validate "${@:2}"
    lacks err '^validation'
}

# has FILE PATTERN, lacks FILE PATTERN: extended regular expressions.
has() { grep -aqE -- "$2" "$1" || fail "no '$2' in $1:"$'\n'"$(tail -n 20 "$1")"; }
lacks() {
    [ -e "$1" ] || fail "$1 is missing"
    if grep -aE -- "$2" "$1" >&2; then fail "'$2' in $1"; fi
}

# same A B, differ A B: the bytes of two files that both exist.
same() { cmp -- "$1" "$2" || fail "$1 and $2 differ"; }
differ() {
    if [ ! -s "$1" ] || [ ! -s "$2" ]; then fail "$1 or $2 is missing or empty"; fi
    if cmp -s -- "$1" "$2"; then fail "$1 and $2 are the same"; fi
}

# eventually COMMAND...: polls until it succeeds, for about a minute.
eventually() {
    local deadline=$((SECONDS + 60))
    until ("$@") >/dev/null 2>&1; do
        [ "$SECONDS" -lt "$deadline" ] || { ("$@") || fail "never came true: $*"; }
        sleep 0.05
    done
}
