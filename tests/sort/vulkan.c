#include "vulkan.h"

#include "support/test.h"

#include <stdio.h>

enum { MAX_DEVICES = 16, MAX_FAMILIES = 16, MAX_SPIRV_BYTES = 1 << 20 };

#define assert_vulkan(call) assert_int_equal(call, VK_SUCCESS)
#define INFO(type, tag, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##tag, __VA_ARGS__})

static bool choose_device(vulkan *host) {
  VkPhysicalDevice devices[MAX_DEVICES];
  uint32_t count = MAX_DEVICES;
  if (vkEnumeratePhysicalDevices(host->instance, &count, devices) < 0)
    return false;
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceFeatures features;
    vkGetPhysicalDeviceFeatures(devices[i], &features);
    if (!features.shaderInt64)
      continue;
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 about = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                         .pNext = &subgroups};
    vkGetPhysicalDeviceProperties2(devices[i], &about);
    print_message("on %s\n", about.properties.deviceName);
    host->physical = devices[i];
    if (subgroups.supportedOperations & VK_SUBGROUP_FEATURE_SHUFFLE_BIT)
      host->shuffle_lanes = subgroups.subgroupSize;
    return true;
  }
  return false;
}

static void create_queue(vulkan *host) {
  VkQueueFamilyProperties families[MAX_FAMILIES];
  uint32_t count = MAX_FAMILIES, family = 0;
  vkGetPhysicalDeviceQueueFamilyProperties(host->physical, &count, families);
  while (family + 1 < count && !(families[family].queueFlags & VK_QUEUE_COMPUTE_BIT))
    family++;
  const VkDeviceQueueCreateInfo *queue =
      INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueFamilyIndex = family,
           .queueCount = 1, .pQueuePriorities = &(float){1});
  const VkDeviceCreateInfo *device = INFO(
      VkDeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = queue,
      .pEnabledFeatures = &(VkPhysicalDeviceFeatures){.shaderInt64 = VK_TRUE});
  assert_vulkan(vkCreateDevice(host->physical, device, NULL, &host->device));
  vkGetDeviceQueue(host->device, family, 0, &host->queue);

  const VkCommandPoolCreateInfo *pool =
      INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
           .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, .queueFamilyIndex = family);
  assert_vulkan(vkCreateCommandPool(host->device, pool, NULL, &host->command_pool));
  const VkCommandBufferAllocateInfo *commands =
      INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
           .commandPool = host->command_pool, .commandBufferCount = 1);
  assert_vulkan(vkAllocateCommandBuffers(host->device, commands, &host->commands));
}

static void create_layout(vulkan *host) {
  VkDescriptorSetLayoutBinding bindings[VULKAN_BUFFERS];
  for (uint32_t i = 0; i < VULKAN_BUFFERS; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                 VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  const VkDescriptorSetLayoutCreateInfo *set_layout =
      INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
           .bindingCount = VULKAN_BUFFERS, .pBindings = bindings);
  assert_vulkan(vkCreateDescriptorSetLayout(host->device, set_layout, NULL, &host->set_layout));

  const VkPushConstantRange constants = {VK_SHADER_STAGE_COMPUTE_BIT, 0, host->constant_bytes};
  const VkPipelineLayoutCreateInfo *layout =
      INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
           .pSetLayouts = &host->set_layout, .pushConstantRangeCount = 1,
           .pPushConstantRanges = &constants);
  assert_vulkan(vkCreatePipelineLayout(host->device, layout, NULL, &host->layout));

  const VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VULKAN_BUFFERS};
  const VkDescriptorPoolCreateInfo *pool =
      INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
           .poolSizeCount = 1, .pPoolSizes = &size);
  assert_vulkan(vkCreateDescriptorPool(host->device, pool, NULL, &host->descriptors));
  const VkDescriptorSetAllocateInfo *set =
      INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
           .descriptorPool = host->descriptors, .descriptorSetCount = 1,
           .pSetLayouts = &host->set_layout);
  assert_vulkan(vkAllocateDescriptorSets(host->device, set, &host->set));
}

// Every device has such a type for its buffers.
static uint32_t mappable_memory_type(const vulkan *host, uint32_t allowed) {
  const VkMemoryPropertyFlags wanted =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(host->physical, &memory);
  uint32_t type = 0;
  while (!(allowed >> type & 1) || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
    type++;
  return type;
}

static void create_buffer(vulkan *host, uint32_t i) {
  const VkBufferCreateInfo *buffer =
      INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = VULKAN_BUFFER_BYTES,
           .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
  assert_vulkan(vkCreateBuffer(host->device, buffer, NULL, &host->buffers[i]));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(host->device, host->buffers[i], &needs);
  const VkMemoryAllocateInfo *memory =
      INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
           .memoryTypeIndex = mappable_memory_type(host, needs.memoryTypeBits));
  assert_vulkan(vkAllocateMemory(host->device, memory, NULL, &host->memory[i]));
  assert_vulkan(vkBindBufferMemory(host->device, host->buffers[i], host->memory[i], 0));
  assert_vulkan(vkMapMemory(host->device, host->memory[i], 0, VK_WHOLE_SIZE, 0, &host->mapped[i]));
  const VkDescriptorBufferInfo whole = {host->buffers[i], 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet *binding =
      INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = host->set, .dstBinding = i,
           .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
           .pBufferInfo = &whole);
  vkUpdateDescriptorSets(host->device, 1, binding, 0, NULL);
}

bool vulkan_open(vulkan *host, uint32_t constant_bytes) {
  *host = (vulkan){.constant_bytes = constant_bytes};
  const VkApplicationInfo *application =
      INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1);
  const VkInstanceCreateInfo *instance =
      INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application);
  if (vkCreateInstance(instance, NULL, &host->instance) != VK_SUCCESS)
    return false;
  if (!choose_device(host)) {
    vkDestroyInstance(host->instance, NULL);
    return false;
  }
  create_queue(host);
  create_layout(host);
  for (uint32_t i = 0; i < VULKAN_BUFFERS; i++)
    create_buffer(host, i);
  return true;
}

void vulkan_close(vulkan *host) {
  for (uint32_t i = 0; i < VULKAN_BUFFERS; i++) {
    vkDestroyBuffer(host->device, host->buffers[i], NULL);
    vkFreeMemory(host->device, host->memory[i], NULL);
  }
  vkDestroyDescriptorPool(host->device, host->descriptors, NULL);
  vkDestroyPipelineLayout(host->device, host->layout, NULL);
  vkDestroyDescriptorSetLayout(host->device, host->set_layout, NULL);
  vkDestroyCommandPool(host->device, host->command_pool, NULL);
  vkDestroyDevice(host->device, NULL);
  vkDestroyInstance(host->instance, NULL);
}

VkPipeline vulkan_load(const vulkan *host, const char *spirv_path) {
  uint32_t *code = test_malloc(MAX_SPIRV_BYTES);
  FILE *file = fopen(spirv_path, "re");
  assert_non_null(file);
  const size_t size = fread(code, 1, MAX_SPIRV_BYTES, file);
  fclose(file);
  assert_in_range(size, 1, MAX_SPIRV_BYTES - 1);
  VkShaderModule module = VK_NULL_HANDLE;
  const VkShaderModuleCreateInfo *shader =
      INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code);
  assert_vulkan(vkCreateShaderModule(host->device, shader, NULL, &module));
  test_free(code);

  const VkComputePipelineCreateInfo *compute =
      INFO(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, .layout = host->layout,
           .stage = *INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                          .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = module, .pName = "main"));
  VkPipeline pipeline = VK_NULL_HANDLE;
  assert_vulkan(
      vkCreateComputePipelines(host->device, VK_NULL_HANDLE, 1, compute, NULL, &pipeline));
  vkDestroyShaderModule(host->device, module, NULL);
  return pipeline;
}

void vulkan_dispatch(const vulkan *host, VkPipeline pipeline, const void *constants,
                     uint32_t groups) {
  VkCommandBuffer commands = host->commands;
  assert_vulkan(vkBeginCommandBuffer(
      commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, host->layout, 0, 1, &host->set,
                          0, NULL);
  vkCmdPushConstants(commands, host->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, host->constant_bytes,
                     constants);
  vkCmdDispatch(commands, groups, 1, 1);
  const VkMemoryBarrier *written =
      INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
           .dstAccessMask = VK_ACCESS_HOST_READ_BIT | VK_ACCESS_SHADER_READ_BIT);
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_HOST_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1,
                       written, 0, NULL, 0, NULL);
  assert_vulkan(vkEndCommandBuffer(commands));
  const VkSubmitInfo *submission =
      INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands);
  assert_vulkan(vkQueueSubmit(host->queue, 1, submission, VK_NULL_HANDLE));
  assert_vulkan(vkQueueWaitIdle(host->queue));
}
