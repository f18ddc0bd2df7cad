# shellcheck shell=bash
# The Game of Life, against its rules worked out in awk.

cells() { od -An -v -tu4 -w4 "$1" | tr -d ' '; }

test_five_generations_follow_the_rules() {
    lab life --headless --size 21x13 --frames 1 --dump 1=first.bin
    lab life --headless --size 21x13 --frames 6 --dump 1=last.bin
    cells first.bin | awk -v w=21 -v h=13 '
        { now[NR - 1] = $1 }
        END {
            for (step = 0; step < 5; step++) {
                for (i = 0; i < w * h; i++) {
                    around = -now[i]
                    for (y = h - 1; y <= h + 1; y++)
                        for (x = w - 1; x <= w + 1; x++)
                            around += now[(int(i / w) + y) % h * w + (i + x) % w]
                    later[i] = around == 3 || (around == 2 && now[i])
                }
                for (i = 0; i < w * h; i++) now[i] = later[i]
            }
            for (i = 0; i < w * h; i++) print now[i]
        }' >expected
    has expected '^1$'
    cells last.bin | same expected -
}

test_the_left_button_paints_on_the_scaled_board() {
    # shellcheck source=tests/window/window.sh
    . "$ROOT/tests/window/window.sh"
    head -c $((4 * 64 * 32)) /dev/zero >empty.bin
    trace_window lab life --size 64x32 --start-frame 1 --load 1=empty.bin --dump 1=painted.bin
    resize 256 256 # the board lies from y = 64 to 192, at four pixels a cell
    next_frames
    point_at 192 96
    next_frames
    xdotool mousedown 1
    next_frames
    close_window
    cells painted.bin | awk '
        $1 && ((NR - 1) % 64 - 48) ^ 2 + (int((NR - 1) / 64) - 8) ^ 2 < 16 { brushed++ }
        END { exit brushed < 5 }' || fail "no cells under the pointer"
}
