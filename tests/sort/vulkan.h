// Just enough Vulkan to run compute shaders on two buffers. A call that fails, fails the test.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan.h>

enum { VULKAN_BUFFERS = 2, VULKAN_BUFFER_BYTES = 1 << 22 };

typedef struct vulkan {
  VkInstance instance;
  VkPhysicalDevice physical;
  VkDevice device;
  VkQueue queue;
  uint32_t shuffle_lanes; // how many lanes can shuffle in a subgroup
  VkBuffer buffers[VULKAN_BUFFERS];
  VkDeviceMemory memory[VULKAN_BUFFERS];
  void *mapped[VULKAN_BUFFERS];
  VkDescriptorSetLayout set_layout;
  VkDescriptorPool descriptors;
  VkDescriptorSet set;
  VkPipelineLayout layout;
  uint32_t constant_bytes;
  VkCommandPool command_pool;
  VkCommandBuffer commands;
} vulkan;

// Opens the first device that has 64-bit integers. Returns false if there is none.
bool vulkan_open(vulkan *host, uint32_t constant_bytes);
void vulkan_close(vulkan *host);

VkPipeline vulkan_load(const vulkan *host, const char *spirv_path);

// Returns when the shader's writes can be read through `mapped`.
void vulkan_dispatch(const vulkan *host, VkPipeline pipeline, const void *constants,
                     uint32_t groups);
