# shellcheck shell=bash
# What a run without a window hands over: captures, dumps, timings and progress.
# tests/common/output.test.sh checks the writing itself.
# Tags: sanitize
# shellcheck source=tests/host/headless.sh
. "$ROOT/tests/host/headless.sh"

TALLY=$ROOT/tests/shaders/tally.comp

# Before the run: not even a device has been chosen.
unwritable() {
    exits 1 "$(program "$1")" "${@:2}"
    has err '^cannot write (absent/file: No such|folder: Is a directory)'
    lacks err '^device'
}
test_an_unwritable_path_fails_before_the_run() {
    mkdir folder
    local path
    for path in absent/file folder; do
        unwritable 03 --capture "$path"
        unwritable lab --headless --capture "$path"
        unwritable lab --headless --dump 1=fine --dump "2=$path"
        unwritable lab --bench "$path"
    done
    [ ! -e fine ] || fail "the probe left a file"
}

test_a_dump_to_a_full_disk_fails_and_keeps_the_old_file() {
    lines old | tee particles >expected
    CUT_WRITE=full LD_PRELOAD=$TOOLS/cut_write.so MESA_SHADER_CACHE_DISABLE=true exits 1 \
        "$(program lab)" "$TALLY" --no-validate --headless --frames 1 --size 8x8 \
        --particles 100 --dump 1=particles
    has err 'cannot write particles: No space'
    same particles expected
}

test_captures_and_dumps_go_down_pipes() {
    "$(program lab)" "$TALLY" --headless --frames 5 --size 8x8 --dump 1=/dev/fd/3 \
        --capture /dev/stdout 3> >(cat >particles && touch closed) | cat >picture.png
    eventually test -e closed
    holds particles 3 0 5
    paints picture.png 3 0 5
}

test_a_load_of_the_wrong_size_is_refused_with_both_sizes() {
    local run=(lab "$TALLY" --headless --size 8x8 --dump "1=particles" --load) bytes
    for bytes in 0 95 128; do
        head -c "$bytes" /dev/zero >state
        refused "--load state: .* $bytes bytes.* 96; give the -D" "${run[@]}" 1=state
    done
    refused '--load absent: No such file' "${run[@]}" 1=absent
    refused '--load \.: ' "${run[@]}" 1=.
    refused '--load: .*binding 9' "${run[@]}" 9=state
    [ ! -e particles ] || fail "a run that never started wrote a dump"
}

# Loading from the file that is dumped to is how a run is continued. A save that changes the count
# could not load it again, so it is refused.
test_ctrl_c_writes_the_dumps() {
    cp "$TALLY" shader.comp
    lab shader.comp --headless --frames 5 --size 8x8 --dump 1=state
    start lab shader.comp --load 1=state --dump 1=state --dump 3=splats
    sed 's/nbody 3/nbody 4/' "$TALLY" >shader.comp
    refuses '--load state: .* 96 bytes.* 128'
    shader "$(marks 0)" >shader.comp
    refuses '--(load|dump): .*binding 1'
    interrupt
    holds state 3 0 $((5 + FRAME + 1))
    weighs splats 256
}

test_ctrl_c_before_the_captured_frame_keeps_the_old_file() {
    shader "$(marks 0)" >shader.comp
    start lab shader.comp
    kill -TERM "$RUN"
    ends 0
    lines old | tee picture.png >expected
    start lab shader.comp --capture picture.png
    kill -INT "$RUN"
    ends 1
    has run.err 'picture\.png was not written'
    same picture.png expected
}

# Frames of 4 KiB fill the pipe long before the last, and nothing reads it until after the signal.
test_ctrl_c_while_a_pipe_is_full() {
    mkfifo video
    "$(program lab)" "$TALLY" --raw --size 32x32 --frames 1000000 --dump 1=particles >video 2>err &
    local writer=$!
    at_exit 'jobs -rp | xargs -r kill -KILL'
    exec 3<video
    dd bs=4096 count=1 iflag=fullblock status=none <&3 >frames
    sleep 0.5
    kill -INT "$writer"
    sleep 0.1
    cat <&3 >>frames
    wait "$writer" || fail "exit $?: $(cat err)"
    holds particles 3 0
}

# screen FILE: what a terminal is left showing, given returns and erasures to the end of the line.
screen() {
    awk '{
        count = split($0, parts, "\r")
        for (i = 1; i <= count; i++) {
            erase = gsub(/\033\[K/, "", parts[i])
            line = parts[i] (erase ? "" : substr(i > 1 ? line : "", length(parts[i]) + 1))
        }
        sub(/ +$/, "", line)
        print line
    }' "$1"
}

# The shim that steps frames is given them all at once: it still makes each take 6 ms.
progress() {
    shader "$(marks 0)" >shader.comp
    copies 100 1 >proceed
    : >reached
    local command
    command=$(printf '%q ' env LD_PRELOAD="$TOOLS/lockstep.so" "$(program "$1")" shader.comp \
        --headless --frames 100 --size 8x8 --capture a.png)
    SHELL=$BASH script -qec "$command" /dev/null >terminal
    has terminal '[1-9][0-9]* frames to go'
    screen terminal >shown
    has shown '^wrote a\.png$'
    lacks shown 'to go'
    exits 0 bash -c "$command"
    lacks err $'to go|\033|\r'
}
test_progress_shows_on_a_terminal_only() { in_stages progress 04 lab; }

benchmark() {
    touch least
    LD_PRELOAD=$TOOLS/poor_device.so exits 0 "$(program lab)" "$TALLY" --bench times.json \
        --frames "$1" --size 8x8 --dump 1=particles
    weighs out 0
    jq -e --argjson n "$1" '
        def near(x): (. - x | fabs) < 2e-6;
        keys == ["device", "frame_ms", "passes"] and .frame_ms > 0
        and .device == "the \"least\" \\ device"
        and [.passes[].name] == ["integrate", "render", "tonemap"]
        and ([.passes[].max_ms] | add > 0)
        and all(.passes[]; (.samples_ms | sort) as $s
            | keys == ["max_ms", "median_ms", "min_ms", "name", "samples_ms"]
            and ($s | length) == $n and $s[0] >= 0 and .min_ms == $s[0] and .max_ms == $s[-1]
            and (.median_ms | near(($s[$n / 2 | floor] + $s[($n - 1) / 2 | floor]) / 2)))' \
        times.json || fail "$(cat times.json)"
    holds particles 3 0 $((10 + $1)) # after ten frames of warming up
}
test_bench_writes_json() {
    benchmark 6
    benchmark 7
}

# The host's clock and the device's must tell of the same frame. A host that is held up at the wrong
# moment measures a short one, so there are several tries.
test_bench_of_one_frame_times_that_frame() {
    shader 'void main() {' '    uint x = gl_GlobalInvocationID.x;' \
        '    for (int i = 0; i < 500; i++) x = x * x + 1u;' \
        '    imageStore(target, ivec2(gl_GlobalInvocationID), vec4(x));' '}' >shader.comp
    for _ in {1..5}; do
        exits 0 "$(program lab)" shader.comp --bench times.json --frames 1 --size 64x64
        if jq -e '.frame_ms > .passes[0].median_ms / 4' times.json; then return; fi
    done
    fail "a frame was shorter than its pass: $(<times.json)"
}

# The first pass only seeds, so the file has no row for it, and time charged to it would be lost.
test_bench_counts_a_clear_toward_the_pass_that_follows() {
    use_lavapipe
    lines '#version 460' '//!buffer 0 4 clear' '//!pass seed 1 once' '//!pass a 1' \
        '//!group repeat 2' '//!buffer 1 4 clear' '//!pass b 1' '//!end' 'void main() {}' \
        >shader.comp
    LD_PRELOAD=$TOOLS/dispatch_clock.so exits 0 "$(program lab)" shader.comp --bench times.json \
        --frames 1
    same <(jq -r '.passes[] | "\(.name) \(.median_ms * 100)"' times.json) <(lines 'a 125' 'b 250')
}

test_bench_needs_timestamps_and_other_runs_do_not() {
    touch no_timestamps
    LD_PRELOAD=$TOOLS/poor_device.so exits 1 "$(program lab)" "$TALLY" --bench times.json \
        --size 8x8
    has err '--bench: .*timestamps'
    [ ! -e times.json ] || fail "it wrote times that it cannot know"
    start lab "$TALLY" --frames 4 --dump 1=particles
    ends 0
    holds particles 3 0 4
}
