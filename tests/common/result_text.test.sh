# shellcheck shell=bash
# How VK_CHECK reports a result, against the Vulkan headers of this machine.

# run_c STATUS LINE...: as the body of a main() that has check.h.
run_c() {
    printf '%s\n' '#include "check.h"' 'int main(void) {' "${@:2}" '}' >main.c
    # shellcheck disable=SC2046 # several words
    cc -std=c11 -I"$ROOT/common" $(pkg-config --cflags vulkan) -o main main.c
    exits "$1" ./main
}

test_every_result_has_its_name() {
    # shellcheck disable=SC2046
    echo '#include <vulkan/vulkan.h>' | cc $(pkg-config --cflags vulkan) -E -dD -x c - >header
    sed -En '/^typedef enum VkResult/,/^}/s/^ *(VK_[A-Z_]+) = -?[0-9]+,$/\1/p' header >names
    has names VK_ERROR_OUT_OF_DATE_KHR
    run_c 0 "$(sed 's/.*/puts(result_text(&));/' names)"
    # A name loses its suffix when its extension is promoted. Headers after 1.4.341 may add names.
    local later
    later=$(awk '$2 == "VK_HEADER_VERSION" { print ($3 > 341) }' header)
    paste names out | awk -v later="$later" '
        { sub(/_(KHR|EXT)$/, "", $1); sub(/_(KHR|EXT)$/, "", $2) }
        $1 != $2 && !(later && $2 == "VkResult") { print; wrong = 1 }
        END { exit wrong }' || fail "these results have the wrong name"
}

test_a_failed_call_is_named_with_its_result() {
    run_c 1 'VK_CHECK(VK_SUBOPTIMAL_KHR);' 'VK_CHECK(-abs(VK_ERROR_DEVICE_LOST));'
    has err '^main.c:4: -abs: VK_ERROR_DEVICE_LOST \(the device was lost.*\)$'
    run_c 1 'VK_CHECK((VkResult)-12345);'
    has err ': VkResult -12345$'
}
