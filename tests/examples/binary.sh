# shellcheck shell=bash
# Writes and reads the files of --load and --dump, a 32-bit word at a time.

# words NUMBER...: their bytes, on stdout.
words() {
    local word bytes
    for word; do
        printf -v bytes '\\x%02x' $((word & 255)) $((word >> 8 & 255)) $((word >> 16 & 255)) \
            $((word >> 24 & 255))
        printf %b "$bytes"
    done
}

# peek FILE INDEX [COUNT]: those words, on one line.
peek() { od -An -v -tu4 -j $((4 * $2)) -N $((4 * ${3:-1})) "$1" | xargs; }

# poke FILE INDEX NUMBER
poke() { words "$3" | dd of="$1" bs=4 seek="$2" conv=notrunc 2>/dev/null; }

# holds FILE INDEX NUMBER...: the words from that index on.
holds() {
    local found
    found=$(peek "$1" "$2" $(($# - 2)))
    [ "$found" = "${*:3}" ] || fail "$1 has $found at word $2, not ${*:3}"
}
