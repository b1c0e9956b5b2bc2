// OpenCL interop: a document is drawn on the program's own queue into the program's own buffer,
// where its other kernels could go on with it. Here the pixels are mapped and saved.
#include <skrender/context.h>
#include <skrender/document.h>
#include <skrender/opencl.h>
#include <skrender/output.h>

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 512, STRIDE = SIDE * 4, MAX_PLATFORMS = 16 };

static skr_context *context;

static void check(skr_status status) {
  if (status == SKR_OK)
    return;
  fprintf(stderr, "%s\n", context ? skr_context_message(context) : skr_status_name(status));
  exit(1);
}

static void check_cl(cl_int error) {
  if (error == CL_SUCCESS)
    return;
  fprintf(stderr, "OpenCL error %d\n", error);
  exit(1);
}

// A GPU, or else a CPU. The first platform need not have either.
static cl_device_id find_device(void) {
  cl_platform_id platforms[MAX_PLATFORMS];
  cl_uint count = 0;
  clGetPlatformIDs(MAX_PLATFORMS, platforms, &count);
  const cl_device_type kinds[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU};
  cl_device_id device = NULL;
  for (size_t kind = 0; kind < 2; kind++)
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
      if (clGetDeviceIDs(platforms[i], kinds[kind], 1, &device, NULL) == CL_SUCCESS)
        return device;
  fputs("there is no OpenCL device\n", stderr);
  exit(1);
}

static void draw(const char *path, cl_command_queue queue, cl_mem buffer) {
  skr_surface *surface = NULL;
  check(skr_context_use_opencl(context, queue));
  check(skr_surface_wrap_opencl(context, buffer, STRIDE, SIDE, SIDE, SKR_FORMAT_RGBA, &surface));

  skr_document *document = NULL;
  check(skr_document_load_file(context, path, NULL, &document));
  skr_view view = SKR_VIEW_INIT;
  view.transform.a = view.transform.d = SIDE / skr_document_width(document);
  check(skr_picture_render(context, skr_document_picture(document), &view, surface));

  skr_document_destroy(document);
  skr_surface_destroy(surface);
}

static void save(const char *path, cl_command_queue queue, cl_mem buffer) {
  cl_int error = CL_SUCCESS;
  void *data = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, (size_t)STRIDE * SIDE, 0,
                                  NULL, NULL, &error);
  check_cl(error);
  const skr_pixels pixels = {data, STRIDE, SIDE, SIDE, SKR_FORMAT_RGBA};
  skr_file *file = NULL;
  check(skr_file_create(context, path, &file));
  check(skr_encode(context, &pixels, NULL, skr_file_write, file));
  check(skr_file_commit(file));
  skr_file_destroy(file);
  check_cl(clEnqueueUnmapMemObject(queue, buffer, data, 0, NULL, NULL));
  check_cl(clFinish(queue));
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: opencl IN.svg OUT.png\n", stderr);
    return 2;
  }
  cl_int error = CL_SUCCESS;
  cl_device_id device = find_device();
  cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_cl(error);
  cl_command_queue queue = clCreateCommandQueue(own, device, 0, &error);
  check_cl(error);
  cl_mem buffer = clCreateBuffer(own, CL_MEM_READ_WRITE, (size_t)STRIDE * SIDE, NULL, &error);
  check_cl(error);

  check(skr_context_create(NULL, &context));
  draw(argv[1], queue, buffer);
  save(argv[2], queue, buffer);

  skr_context_destroy(context);
  clReleaseMemObject(buffer);
  clReleaseCommandQueue(queue);
  clReleaseContext(own);
  return 0;
}
