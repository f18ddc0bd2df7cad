# shellcheck shell=bash
# What the exercises are, and where their texts lie. Paths are relative to the checkout.

catalog() { grep '^[a-z]' tests/exercises/catalog.txt; }
ids() { catalog | cut -d ' ' -f 1; }
subject_of() { catalog | awk -v id="$1" '$1 == id' | cut -d ' ' -f 3-; }
stage_of() { echo "$(catalog | awk -v id="$1" '$1 == id { print $2 }')"_*; }

is_host() {
    local patches=(0[1-8]_*/exercises/"$1".patch)
    [ -e "${patches[0]}" ]
}

suffix_of() { if is_host "$1"; then echo c; else echo comp; fi; }

# The starter of a kernel, or the patch that makes a host's starter.
source_of() {
    local suffix=comp
    if is_host "$1"; then suffix='patch'; fi
    echo 0[1-8]_*/exercises/"$1.$suffix"
}

hint() {
    awk -v id="$1" '/^[^ ]/ { own = $1 == id; next } own { print substr($0, 5) }' \
        tests/exercises/catalog.txt
}

starter() {
    if is_host "$1"; then
        awk -f tests/exercises/apply.awk "$(source_of "$1")" "$(stage_of "$1")/main.c"
    else
        cat "$(source_of "$1")"
    fi
}

solution() {
    if is_host "$1"; then
        cat "$(stage_of "$1")/main.c"
    else
        cat "tests/exercises/solutions/$1.comp"
    fi
}
