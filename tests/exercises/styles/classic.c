// A right answer to all six steps of the first program, as unlike ours as it can be: Vulkan 1.0
// with a messenger, the pipeline first, one allocation for all vectors, memory that is not coherent
// and is mapped only briefly, classic barriers on single buffers, and three submissions without a
// fence, which are recorded last to first.
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define VK_CHECK(call) \
    if ((call) != VK_SUCCESS) exit(3)

static VkInstance instance;
static VkDebugUtilsMessengerEXT messenger;
static VkPhysicalDevice physical;
static VkDevice device;
static uint32_t family;

static VkBool32 on_message(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                           VkDebugUtilsMessageTypeFlagsEXT types,
                           const VkDebugUtilsMessengerCallbackDataEXT *data, void *user)
{
    (void)severity, (void)types, (void)user;
    return puts(data->pMessage) < 0;
}

static void connect(void)
{
    VK_CHECK(vkCreateInstance(&(VkInstanceCreateInfo){
        TYPE(INSTANCE_CREATE_INFO),
        .enabledLayerCount = 1,
        .ppEnabledLayerNames = (const char *[]){"VK_LAYER_KHRONOS_validation"},
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){"VK_EXT_debug_utils"},
    }, NULL, &instance));
    const PFN_vkVoidFunction create =
        vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT");
    VK_CHECK(((PFN_vkCreateDebugUtilsMessengerEXT)create)(instance,
        &(VkDebugUtilsMessengerCreateInfoEXT){
            TYPE(DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT),
            .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = on_message,
        }, NULL, &messenger));
    VkPhysicalDevice all[8];
    uint32_t count;
    VK_CHECK(vkEnumeratePhysicalDevices(instance, &count, NULL));
    VK_CHECK(vkEnumeratePhysicalDevices(instance, &count, all));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties about;
        vkGetPhysicalDeviceProperties(physical = all[i], &about);
        printf("%s; ", about.deviceName);
    }
    VkQueueFamilyProperties families[16];
    VkDeviceQueueCreateInfo queues[16];
    static const float priority = 0.5f;
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, NULL);
    vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families);
    for (uint32_t i = 0; i < count; i++) {
        if (families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) family = i;
        queues[i] =
            (VkDeviceQueueCreateInfo){TYPE(DEVICE_QUEUE_CREATE_INFO), NULL, 0, i, 1, &priority};
    }
    VK_CHECK(vkCreateDevice(physical, &(VkDeviceCreateInfo){
        TYPE(DEVICE_CREATE_INFO), .queueCreateInfoCount = count, .pQueueCreateInfos = queues,
    }, NULL, &device));
}

// Puts the buffers, all of one size, into one allocation of a type with just these flags.
static VkDeviceMemory allocate(VkBuffer *buffers, uint32_t count, VkDeviceSize size,
                               VkMemoryPropertyFlags flags)
{
    VkMemoryRequirements needs = {0};
    for (uint32_t i = 0; i < count; i++) {
        VK_CHECK(vkCreateBuffer(device, &(VkBufferCreateInfo){
            TYPE(BUFFER_CREATE_INFO), .size = size,
            .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                     VK_BUFFER_USAGE_TRANSFER_DST_BIT,
        }, NULL, &buffers[i]));
        vkGetBufferMemoryRequirements(device, buffers[i], &needs);
    }
    VkPhysicalDeviceMemoryProperties has;
    vkGetPhysicalDeviceMemoryProperties(physical, &has);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits & 1u << type) || has.memoryTypes[type].propertyFlags != flags)
        type++;
    const VkDeviceSize apart = (needs.size + 4095) / 4096 * 4096;
    VkDeviceMemory memory;
    VK_CHECK(vkAllocateMemory(device, &(VkMemoryAllocateInfo){
        TYPE(MEMORY_ALLOCATE_INFO), NULL, count * apart, type,
    }, NULL, &memory));
    for (uint32_t i = 0; i < count; i++)
        VK_CHECK(vkBindBufferMemory(device, buffers[i], memory, i * apart));
    return memory;
}

static void hand_over(VkCommandBuffer cmd, VkBuffer buffer, VkPipelineStageFlags from,
                      VkPipelineStageFlags to)
{
    const VkBufferMemoryBarrier barrier = {TYPE(BUFFER_MEMORY_BARRIER),
                                           .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                           .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                           .srcQueueFamilyIndex = family,
                                           .dstQueueFamilyIndex = family,
                                           .buffer = buffer,
                                           .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(cmd, from, to, 0, 0, NULL, 1, &barrier, 0, NULL);
}

int main(int argc, char **argv)
{
    connect();
    VkQueue queue;
    vkGetDeviceQueue(device, family, 0, &queue);

    static uint32_t code[4096];
    FILE *const file = fopen(argv[argc - 1], "rb");
    if (!file) exit(3);
    const size_t length = fread(code, 1, sizeof code, file);
    fclose(file);
    const VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkShaderStageFlagBits compute = VK_SHADER_STAGE_COMPUTE_BIT;
    VkShaderModule module;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VK_CHECK(vkCreateShaderModule(device, &(VkShaderModuleCreateInfo){
        TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = length, .pCode = code,
    }, NULL, &module));
    VK_CHECK(vkCreateDescriptorSetLayout(device, &(VkDescriptorSetLayoutCreateInfo){
        TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO), .bindingCount = 3,
        .pBindings = (VkDescriptorSetLayoutBinding[]){{0, storage, 1, compute, NULL},
            {1, storage, 1, compute, NULL}, {2, storage, 1, compute, NULL}},
    }, NULL, &set_layout));
    VK_CHECK(vkCreatePipelineLayout(device, &(VkPipelineLayoutCreateInfo){
        TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = 1, .pSetLayouts = &set_layout,
    }, NULL, &layout));
    VK_CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &(VkComputePipelineCreateInfo){
        TYPE(COMPUTE_PIPELINE_CREATE_INFO), .layout = layout,
        .stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO), NULL, 0, compute, module, "main", NULL},
    }, NULL, &pipeline));
    vkDestroyShaderModule(device, module, NULL);

    uint32_t count;
    if (scanf("%u", &count) != 1) exit(3);
    const VkDeviceSize bytes = 4 * (VkDeviceSize)count;
    VkBuffer vectors[3], staging;
    VkDeviceMemory local = allocate(vectors, 3, bytes, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    VkDeviceMemory host = allocate(&staging, 1, 2 * bytes, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT);
    const VkMappedMemoryRange all = {TYPE(MAPPED_MEMORY_RANGE), NULL, host, 0, VK_WHOLE_SIZE};
    float *numbers;
    VK_CHECK(vkMapMemory(device, host, 0, VK_WHOLE_SIZE, 0, (void **)&numbers));
    for (uint32_t i = 0; i < 2 * count; i++)
        if (scanf("%f", numbers + i) != 1) exit(3);
    VK_CHECK(vkFlushMappedMemoryRanges(device, 1, &all));
    vkUnmapMemory(device, host);

    VkDescriptorPool sets;
    VkDescriptorSet set;
    VK_CHECK(vkCreateDescriptorPool(device, &(VkDescriptorPoolCreateInfo){
        TYPE(DESCRIPTOR_POOL_CREATE_INFO), NULL, 0, 1, 1, &(VkDescriptorPoolSize){storage, 3},
    }, NULL, &sets));
    VK_CHECK(vkAllocateDescriptorSets(device, &(VkDescriptorSetAllocateInfo){
        TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), NULL, sets, 1, &set_layout,
    }, &set));
    VkDescriptorBufferInfo whole[3];
    for (int i = 0; i < 3; i++) whole[i] = (VkDescriptorBufferInfo){vectors[i], 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write = {TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set,
                                        .descriptorCount = 3, .descriptorType = storage,
                                        .pBufferInfo = whole};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);

    VkCommandPool pool;
    VkCommandBuffer cmd[3];
    VK_CHECK(vkCreateCommandPool(device, &(VkCommandPoolCreateInfo){
        TYPE(COMMAND_POOL_CREATE_INFO), .queueFamilyIndex = family,
    }, NULL, &pool));
    VK_CHECK(vkAllocateCommandBuffers(device, &(VkCommandBufferAllocateInfo){
        TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool, .commandBufferCount = 3,
    }, cmd));
    const VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    for (int i = 0; i < 3; i++) VK_CHECK(vkBeginCommandBuffer(cmd[i], &begin));
    const VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
    hand_over(cmd[2], vectors[2], VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, transfer);
    vkCmdCopyBuffer(cmd[2], vectors[2], staging, 1, &(VkBufferCopy){0, 0, bytes});
    hand_over(cmd[2], staging, transfer, VK_PIPELINE_STAGE_HOST_BIT);
    vkCmdBindDescriptorSets(cmd[1], VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdBindPipeline(cmd[1], VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(cmd[1], count / 64 + 2, 1, 1);
    vkCmdCopyBuffer(cmd[0], staging, vectors[1], 1, &(VkBufferCopy){bytes, 0, bytes});
    vkCmdCopyBuffer(cmd[0], staging, vectors[0], 1, &(VkBufferCopy){0, 0, bytes});
    for (int i = 0; i < 3; i++) {
        VK_CHECK(vkEndCommandBuffer(cmd[i]));
        VK_CHECK(vkQueueSubmit(queue, 1, &(VkSubmitInfo){
            TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &cmd[i],
        }, VK_NULL_HANDLE));
        if (i != 1) VK_CHECK(vkQueueWaitIdle(queue)); // the first wait does a barrier's work
    }

    VK_CHECK(vkMapMemory(device, host, 0, VK_WHOLE_SIZE, 0, (void **)&numbers));
    VK_CHECK(vkInvalidateMappedMemoryRanges(device, 1, &all));
    printf("\n%u\n", count);
    for (uint32_t i = 0; i < count; i++) printf("%12.3f\n", numbers[i]);
    puts("done");

    vkFreeMemory(device, host, NULL);
    vkFreeMemory(device, local, NULL);
    vkDestroyBuffer(device, staging, NULL);
    for (int i = 0; i < 3; i++) vkDestroyBuffer(device, vectors[i], NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyPipelineLayout(device, layout, NULL);
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyDescriptorPool(device, sets, NULL);
    vkDestroyCommandPool(device, pool, NULL);
    vkDestroyDevice(device, NULL);
    ((PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
        instance, "vkDestroyDebugUtilsMessengerEXT"))(instance, messenger, NULL);
    vkDestroyInstance(instance, NULL);
    exit(0);
}
