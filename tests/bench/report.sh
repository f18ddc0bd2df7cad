# shellcheck shell=bash
# The benchmark's table and its JSON. Each list of the JSON grows in a file, one element a line.

# quoted TEXT: a JSON string. Control characters become blanks.
quoted() {
    printf '"%s"' "$(printf %s "$1" | tr '\000-\037' '[ *]' | sed 's/["\\]/\\&/g')"
}

# quoted_or_null TEXT
quoted_or_null() { if [ -n "$1" ]; then quoted "$1"; else printf null; fi; }

# record LIST TEXT...
record() { echo "${*:2}" >>"$WORK/$1.list"; }

# line WORK FIGURE RANGE TARGET VERDICT
line() { printf '%-42s %14s  %-18s %-8s %s\n' "$@" | sed 's/ *$//'; }

short() { awk -v x="$1" 'BEGIN { printf(x >= 999.5 ? "%.0f" : "%#.3g", x) }' | sed 's/\.$//'; }

# row WORK UNIT [RELATION LIMIT]: the median of the numbers on its input, against a target such as
# `'<=' 3`.
row() {
    local values figures median least most range='' verdict='' target=${3:+$3 $4}
    values=$(cat)
    figures=$(summary <<<"$values") || return
    read -r median least most <<<"$figures"
    if [[ $values == *$'\n'* ]]; then range="$(short "$least") to $(short "$most")"; fi
    if [ -z "$target" ]; then verdict=
    elif [ -n "$SMALL" ]; then verdict="not judged"
    elif [ "$(calculate "$median $target")" = 1 ]; then verdict=met
    else verdict=missed
    fi
    line "$1" "$(short "$median") $(printf %-4s "$2")" "$range" "$target" "$verdict"
    record figures "{\"subject\": \"$SUBJECT\", \"work\": $(quoted "$1"), \"unit\": \"$2\"," \
        "\"median\": $median, \"min\": $least, \"max\": $most," \
        "\"target\": $(quoted_or_null "$target"), \"verdict\": $(quoted_or_null "$verdict")," \
        "\"samples\": [${values//$'\n'/, }]}"
}

# blank_row WORK [RELATION LIMIT]: a figure that this machine cannot give.
blank_row() {
    local target=${2:+$2 $3}
    line "$1" "-     " "" "$target" "not measured"
    record figures "{\"subject\": \"$SUBJECT\", \"work\": $(quoted "$1"), \"median\": null," \
        "\"target\": $(quoted_or_null "$target"), \"verdict\": \"not measured\"}"
}

heading() { printf '\n%s\n' "$1"; }

report_begin() {
    echo "device: $DEVICE"
    echo "driver: ${DRIVER:-unknown}"
    echo "CUDA:   ${CUDA:-no baseline: $NO_CUDA}"
    if [ -n "$SMALL" ]; then
        echo "$SMALL: running small sizes. The targets hold at full size, and are not judged."
    else
        echo "The targets were set for an NVIDIA H100."
    fi
    echo
    line work "median     " range target verdict
    touch "$WORK"/{figures,checks,runs}.list
}

# report_failure SUBJECT
report_failure() {
    line "$1" "-     " "" "" FAILED
    record figures "{\"subject\": \"$1\", \"median\": null, \"verdict\": \"failed\"}"
}

verdicts() { grep -c "\"verdict\": \"$1\"" "$WORK/figures.list" || true; }

# report_end FILE
report_end() {
    local list small=${SMALL:+true}
    heading "$(verdicts met) met, $(verdicts missed) missed, $(verdicts 'not [a-z]*') not judged,\
 $(verdicts failed) failed"
    {
        printf '{"device": %s, "driver": %s, "cuda": %s, "small": %s' "$(quoted "$DEVICE")" \
            "$(quoted_or_null "$DRIVER")" "$(quoted_or_null "$CUDA")" "${small:-false}"
        for list in figures checks runs; do
            printf ',\n"%s": [\n' "$list"
            sed 's/^/  /; $!s/$/,/' "$WORK/$list.list"
            printf ']'
        done
        echo '}'
    } >"$1" && echo "wrote $1" >&2
}
