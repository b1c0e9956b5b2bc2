// What an OpenCL device says of itself, and the config and compiler options that follow from that.
#include "platforms/opencl/state.h"

#include <stdio.h>
#include <string.h>

enum {
  NVIDIA_VENDOR = 0x10de,
  DEVICE_SUB_GROUP_SIZES = 0x4108, // the query of cl_intel_required_subgroup_size
};

// What a device does not answer stays zero.
static void ask(const opencl_device *device, cl_device_info what, void *answer, size_t size) {
  memset(answer, 0, size);
  (void)device->api.clGetDeviceInfo(device->id, what, size, answer, NULL);
}

bool skr_opencl_is_pocl(const opencl_device *device) {
  return strstr(device->platform, "Portable Computing Language");
}

bool skr_opencl_is_nvidia(const opencl_device *device) {
  cl_uint vendor = 0;
  ask(device, CL_DEVICE_VENDOR_ID, &vendor, sizeof vendor);
  return vendor == NVIDIA_VENDOR && strstr(device->platform, "NVIDIA");
}

// `extensions` has a space at each end.
static bool has_extension(const char *extensions, const char *name) {
  char word[64];
  (void)snprintf(word, sizeof word, " %s ", name);
  return strstr(extensions, word);
}

// The size of a sub-group is the compiler's choice, kernel by kernel, and with too few lanes a
// shuffle gives wrong keys and no error. It is known only where a kernel can demand it.
bool skr_opencl_has_sub_groups(const opencl_device *device, uint32_t lanes) {
  char extensions[16384] = " ";
  size_t sizes[16];
  ask(device, CL_DEVICE_EXTENSIONS, extensions + 1, sizeof extensions - 3);
  extensions[strlen(extensions)] = ' ';
  if (!has_extension(extensions, "cl_intel_required_subgroup_size") ||
      !(has_extension(extensions, "cl_intel_subgroups") ||
        has_extension(extensions, "cl_khr_subgroup_shuffle")))
    return false;
  ask(device, DEVICE_SUB_GROUP_SIZES, sizes, sizeof sizes);
  for (size_t i = 0; i < SKR_COUNT_OF(sizes); i++)
    if (sizes[i] == lanes)
      return true;
  return !sizes[0]; // PoCL lists none, and takes any
}

static const char *config_for(const opencl_device *device, cl_device_type type) {
  cl_uint number = 0;
  if (type & CL_DEVICE_TYPE_CPU) {
    // The CPU shape needs clang's vector extensions, which PoCL is known to have.
    if (!skr_opencl_is_pocl(device))
      return "generic";
    ask(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, &number, sizeof number);
    return number >= 16 ? "avx512" : number >= 8 ? "avx2" : "vector";
  }
  if (skr_opencl_is_nvidia(device))
    return "nvidia";
  return skr_opencl_has_sub_groups(device, skr_config_named("subgroups")->lanes) ? "subgroups"
                                                                                 : "generic";
}

void skr_opencl_describe(opencl_device *device, cl_device_id id, uint32_t row) {
  skr_device *base = &device->base;
  cl_platform_id platform = NULL;
  cl_device_type type = 0;
  cl_ulong largest = 0;
  device->id = id;
  ask(device, CL_DEVICE_NAME, device->name, sizeof device->name - 1);
  ask(device, CL_DRIVER_VERSION, device->version, sizeof device->version - 1);
  ask(device, CL_DEVICE_PLATFORM, &platform, sizeof(cl_platform_id));
  ask(device, CL_DEVICE_TYPE, &type, sizeof type);
  ask(device, CL_DEVICE_MAX_COMPUTE_UNITS, &base->units, sizeof base->units);
  ask(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &largest, sizeof largest);
  (void)device->api.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof device->platform - 1,
                                      device->platform, NULL);
  // A simulator claims every type, and stands in for a GPU.
  const bool gpu = type & CL_DEVICE_TYPE_GPU, cpu = !gpu && type & CL_DEVICE_TYPE_CPU;
  device->shares_memory = cpu;
  base->can_fetch = !cpu;
  base->units = SKR_MAX(base->units, 1);
  base->largest_buffer = (size_t)largest;
  base->config = *skr_config_named(config_for(device, type));
  const char *kind = gpu ? "gpu" : cpu ? "cpu" : "other";
  base->info = (skr_device_info){.index = row,
                                 .kind = kind,
                                 .name = device->name,
                                 .platform = device->platform,
                                 .config = base->config.name};
}

// Without -cl-std a program is OpenCL C 1.x, in which Khronos's sub-group functions do not exist.
// A device of version 3 need not take 2.0, so each gets its own. The other configs are 1.2.
static const char *language_option(const opencl_device *device) {
  char version[OPENCL_NAME_BYTES]; // "OpenCL MAJOR.MINOR ..."
  ask(device, CL_DEVICE_VERSION, version, sizeof version - 1);
  const char major = version[strlen("OpenCL ")];
  if (device->base.config.lane_method != SKR_LANES_SUB_GROUPS || major < '2')
    return "";
  return major == '2' ? " -cl-std=CL2.0" : " -cl-std=CL3.0";
}

void skr_opencl_choose_options(opencl_device *device) {
  char defines[SKR_CONFIG_TEXT_BYTES];
  cl_device_fp_config floats = 0;
  skr_config_defines(&device->base.config, defines);
  ask(device, CL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats);
  (void)snprintf(
      device->options, sizeof device->options, "%s-w%s%s", defines, language_option(device),
      floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? " -cl-fp32-correctly-rounded-divide-sqrt"
                                                   : "");
}
