// Lets a test run a stage one frame at a time. While recording a frame, the stage writes the
// frame's number to the pipe `reached`, then reads from the pipe `proceed` how many frames to go
// on by. Once that pipe is closed, it runs freely.
#include "shim.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <vulkan/vulkan.h>

enum { FRAME_OFFSET = 36 };

static uint32_t read_line_of_digits(int file)
{
    uint32_t number = 0;
    for (char digit = 0; digit != '\n';) {
        const ssize_t got = read(file, &digit, 1);
        if (got == 0 || (got < 0 && errno != EINTR)) return UINT32_MAX;
        if (got == 1 && digit != '\n') number = 10 * number + (uint32_t)(digit - '0');
    }
    return number;
}

static uint32_t wait_for_turn(uint32_t frame)
{
    static int reached = -1, proceed = -1;
    if (reached < 0) {
        proceed = open("proceed", O_RDONLY);
        reached = open("reached", O_RDWR); // a reader too, so that writing never raises SIGPIPE
    }
    dprintf(reached, "%u\n", frame);
    // Files are polled every 5 ms, so the frame after one this long is sure to see a save.
    nanosleep(&(struct timespec){.tv_nsec = 6000000}, NULL);
    return read_line_of_digits(proceed);
}

void vkCmdPushConstants(VkCommandBuffer commandBuffer, VkPipelineLayout layout,
                        VkShaderStageFlags stageFlags, uint32_t offset, uint32_t size,
                        const void *pValues)
{
    static uint32_t last = UINT32_MAX, allowed = 1;
    uint32_t frame;
    memcpy(&frame, (const char *)pValues + FRAME_OFFSET, sizeof frame);
    if (frame != last && --allowed == 0) allowed = wait_for_turn(frame);
    last = frame;
    REAL(vkCmdPushConstants)(commandBuffer, layout, stageFlags, offset, size, pValues);
}
