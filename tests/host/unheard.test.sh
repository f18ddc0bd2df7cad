# shellcheck shell=bash
# A run whose terminal has closed, or whose output nobody reads, still writes its results.
# shellcheck source=tests/host/headless.sh
. "$ROOT/tests/host/headless.sh"

SHADER=$ROOT/tests/shaders/step_counter.comp

# counted STEPS: ./state is that shader's particle after so many steps, and nothing is half written.
counted() {
    [ "$(od -An -tf4 -N8 state | xargs)" = "$1 0" ] || fail "not $1 steps: $(od -An -tf4 state)"
    rm state
    if compgen -G '*.partial*'; then fail "a partial file is left"; fi
}

hang_up() {
    start "$1" "$SHADER" --dump 1=state
    leap 3
    kill -HUP "$RUN"
    sleep 0.05
    kill -HUP "$RUN" # the terminal and the shell each send one
    ends 0
    counted 4
}
test_hang_up_writes_the_dumps() { in_stages hang_up 06 lab; }

nohup_runs_on() {
    trap '' HUP
    start "$1" "$SHADER" --frames 9 --dump 1=state
    kill -HUP "$RUN"
    ends 0
    counted 9
}
test_nohup_runs_on() { in_stages nohup_runs_on 06 lab; }

# unheard CHECK COMMAND...: runs it into a pipe with no reader, and then with no streams at all.
unheard() {
    mkfifo pipe
    exec 3<>pipe
    exec 4>pipe 3<&-
    "${@:2}" >&4 2>&4 || fail "exit $? into a closed pipe"
    "$1"
    "${@:2}" <&- >&- 2>&- || fail "exit $? with closed streams"
    "$1"
}

three_steps() { counted 3; }
dumps() {
    unheard three_steps "$(program "$1")" "$SHADER" --headless --size 8x8 --frames 3 --dump 1=state
}
test_dumps_need_no_listener() { in_stages dumps 06 lab; }

coordinates() { "$TOOLS/coordinates_check" picture.png 9x7 && rm picture.png; }
captures() {
    local options=(--size 9x7 --capture picture.png)
    if [ "$1" != 03 ]; then options+=(--headless --frames 1); fi
    unheard coordinates "$(program "$1")" "$ROOT/tests/shaders/coordinates.comp" "${options[@]}"
}
test_captures_need_no_listener() { in_stages captures 03 04 lab; }
