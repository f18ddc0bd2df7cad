// Follows stage 02's commands, in however many submissions, from upload to dispatch to download,
// and checks that a barrier makes each write visible. No validator checks the hop to the host.
#include "spy.h"

typedef enum { COPY_WRITES, SHADER_WRITES, SHADER_READS, COPY_READS, HOST_READS, USES } Use;

#define TRANSFER_STAGES (VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT | VK_PIPELINE_STAGE_2_COPY_BIT)

// `unseen[w][u]`: there is a write of kind w that no barrier has yet made visible to use u.
static bool unseen[USES][USES], dispatched, copied_back;

static bool covers(VkPipelineStageFlags2 stages, VkAccessFlags2 accesses, Use use)
{
    const VkFlags64 any = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT; // which leaves out the host
    const VkFlags64 shader = any | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT;
    const VkFlags64 reads = VK_ACCESS_2_MEMORY_READ_BIT, writes = VK_ACCESS_2_MEMORY_WRITE_BIT;
    const VkFlags64 names[USES][2] = {
        [COPY_WRITES] = {any | TRANSFER_STAGES, writes | VK_ACCESS_2_TRANSFER_WRITE_BIT},
        [COPY_READS] = {any | TRANSFER_STAGES, reads | VK_ACCESS_2_TRANSFER_READ_BIT},
        [SHADER_WRITES] = {shader, writes | VK_ACCESS_2_SHADER_WRITE_BIT |
                                       VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT},
        [SHADER_READS] = {shader, reads | VK_ACCESS_2_SHADER_READ_BIT |
                                      VK_ACCESS_2_SHADER_STORAGE_READ_BIT},
        [HOST_READS] = {VK_PIPELINE_STAGE_2_HOST_BIT, reads | VK_ACCESS_2_HOST_READ_BIT},
    };
    return stages & names[use][0] && accesses & names[use][1];
}

static void barrier(VkPipelineStageFlags2 from_stages, VkAccessFlags2 from_accesses,
                    VkPipelineStageFlags2 to_stages, VkAccessFlags2 to_accesses)
{
    for (Use write = COPY_WRITES; write <= SHADER_WRITES; write++)
        for (Use use = 0; use < USES; use++)
            if (covers(from_stages, from_accesses, write) && covers(to_stages, to_accesses, use))
                unseen[write][use] = false;
}

// A barrier on one buffer counts as one on all. The validation layer tells those apart.
void spy_vkCmdPipelineBarrier2(VkCommandBuffer cmd, const VkDependencyInfo *info)
{
    vkCmdPipelineBarrier2(cmd, info);
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++) {
        const VkMemoryBarrier2 *const b = &info->pMemoryBarriers[i];
        barrier(b->srcStageMask, b->srcAccessMask, b->dstStageMask, b->dstAccessMask);
    }
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++) {
        const VkBufferMemoryBarrier2 *const b = &info->pBufferMemoryBarriers[i];
        barrier(b->srcStageMask, b->srcAccessMask, b->dstStageMask, b->dstAccessMask);
    }
}

static void wrote(Use write)
{
    for (Use use = 0; use < USES; use++) unseen[write][use] = true;
}

static void require(Use write, Use use, const char *otherwise)
{
    if (playing("transpose") && unseen[write][use]) MISTAKE("%s", otherwise);
}

void spy_vkCmdCopyBuffer(VkCommandBuffer cmd, VkBuffer from, VkBuffer to, uint32_t count,
                         const VkBufferCopy *regions)
{
    require(SHADER_WRITES, COPY_READS,
            "vkCmdCopyBuffer: no barrier makes the shader's writes visible to this copy's reads.");
    wrote(COPY_WRITES);
    copied_back = dispatched;
    vkCmdCopyBuffer(cmd, from, to, count, regions);
}

void spy_vkCmdDispatch(VkCommandBuffer cmd, uint32_t x, uint32_t y, uint32_t z)
{
    require(COPY_WRITES, SHADER_READS,
            "vkCmdDispatch: no barrier makes the upload visible to the shader's reads.");
    require(COPY_WRITES, SHADER_WRITES,
            "vkCmdDispatch: no barrier puts the shader's writes after the upload, which may wipe "
            "them out.");
    require(SHADER_WRITES, SHADER_WRITES,
            "vkCmdDispatch: no barrier puts this dispatch's writes after those of the last one.");
    wrote(SHADER_WRITES);
    dispatched = true;
    copied_back = false;
    vkCmdDispatch(cmd, x, y, z);
}

void barriers_at_end(void)
{
    if (playing("transpose") && !copied_back)
        MISTAKE(
            "nothing copies the results to the staging buffer, the only one that the host can "
            "see.");
    require(COPY_WRITES, HOST_READS,
            "no barrier makes the last copy visible to the host. The fence says that the copy is "
            "over, but its bytes may still be in a cache of the GPU's.");
}
