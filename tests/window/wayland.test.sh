# shellcheck shell=bash
# A window under Wayland, where the surface has no size of its own and the program must choose one.

# start_weston: a compositor with no screen, and no X server to fall back on.
start_weston() {
    local glfw
    glfw=$("$ROOT/.make/glfw-wayland")
    XDG_RUNTIME_DIR=$(mktemp -d) # a socket's path must be short
    at_exit "rm -rf '$XDG_RUNTIME_DIR'"
    export XDG_RUNTIME_DIR XDG_SESSION_TYPE=wayland
    # conda-forge's lavapipe makes no Wayland surface, so these tests take the system's.
    unset DISPLAY VK_ICD_FILENAMES VK_DRIVER_FILES
    LD_LIBRARY_PATH='' weston --no-config --backend=headless-backend.so --socket=weston \
        --idle-time=0 >weston.log 2>&1 &
    at_exit "kill $! 2>/dev/null; wait $!"
    eventually test -S "$XDG_RUNTIME_DIR/weston"
    export WAYLAND_DISPLAY=weston LD_LIBRARY_PATH=$glfw${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# presents NN ARGUMENTS...: five frames in a window. The protocol's log shows that they were sent.
presents() {
    WAYLAND_DEBUG=client stage "$@" --device llvmpipe --size 259x257 --frames 5 \
        --capture window.png --exit-after-capture
    has err 'create_buffer\(.*, 259, 257, '
    [ "$(grep -c 'wl_surface.*\.damage' err)" -ge 4 ] || fail "the frames were not presented"
}

test_a_window_has_the_size_and_the_picture_asked_for() {
    start_weston
    local shader=$ROOT/tests/shaders/coordinates.comp
    presents lab "$shader"
    "$TOOLS/coordinates_check" window.png 259x257
    rm window.png
    presents 04 "$shader" # here two frames overlap, and the swapchain's images take turns
    "$TOOLS/coordinates_check" window.png 259x257
}

test_the_galaxy_in_a_window_equals_the_headless_one() {
    start_weston
    presents 06 --particles 512
    stage 06 --headless --device llvmpipe --size 259x257 --frames 5 --particles 512 \
        --capture headless.png
    "$TOOLS/picture" varied window.png
    "$TOOLS/picture" compare window.png headless.png
}
