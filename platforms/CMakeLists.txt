find_path(OPENCL_INCLUDE_DIR CL/cl.h
  PATHS /opt/homebrew/opt/opencl-headers/include /usr/local/opt/opencl-headers/include)
if(NOT OPENCL_INCLUDE_DIR)
  message(FATAL_ERROR "The OpenCL headers are missing: install opencl-c-headers")
endif()
target_include_directories(skrender_objects SYSTEM PRIVATE "${OPENCL_INCLUDE_DIR}")
skr_add_sources()
