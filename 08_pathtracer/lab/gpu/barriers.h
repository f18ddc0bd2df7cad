// Barriers: ordering the GPU's work, and making its writes visible.
#ifndef LAB_BARRIERS_H
#define LAB_BARRIERS_H

#include <vulkan/vulkan.h>

// One side of a barrier: which stage of the GPU touches memory, and how.
typedef struct {
    VkPipelineStageFlags2 stage;
    VkAccessFlags2 access;
} Use;

#define USE(stage, access) ((Use){VK_PIPELINE_STAGE_2_##stage##_BIT, access})
#define HOST_READ USE(HOST, VK_ACCESS_2_HOST_READ_BIT)
#define TRANSFER_READ USE(ALL_TRANSFER, VK_ACCESS_2_TRANSFER_READ_BIT)
#define TRANSFER_WRITE USE(ALL_TRANSFER, VK_ACCESS_2_TRANSFER_WRITE_BIT)
#define SHADER_WRITE USE(COMPUTE_SHADER, VK_ACCESS_2_SHADER_WRITE_BIT)
// An indirect dispatch first reads its size, in the pipeline stage DRAW_INDIRECT.
#define SHADER_ACCESS                                                                          \
    ((Use){VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,     \
           VK_ACCESS_2_SHADER_READ_BIT | VK_ACCESS_2_SHADER_WRITE_BIT |                        \
               VK_ACCESS_2_UNIFORM_READ_BIT | /* uniforms come through a cache of their own */ \
               VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT})
#define NO_USE ((Use){VK_PIPELINE_STAGE_2_NONE, VK_ACCESS_2_NONE})

extern const VkImageSubresourceRange WHOLE_IMAGE;
extern const VkImageSubresourceLayers COLOR_LAYER;

// Commands overlap unless told not to. This finishes every earlier `before` on the queue, in any
// submission, and makes what it wrote visible to every later `after`.
void barrier(VkCommandBuffer cmd, Use before, Use after);

// A barrier that also rearranges an image's texels for their next use. From UNDEFINED, it may
// throw them away.
void transition(VkCommandBuffer cmd, VkImage image, Use before, VkImageLayout from, Use after,
                VkImageLayout to);

#endif
