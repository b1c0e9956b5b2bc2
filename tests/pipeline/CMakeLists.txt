# One program, run on each driver. main.c says how it is told the device and the groups.
skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(pipeline PROPERTIES ENVIRONMENT SKR_TEST_DEVICE=native)

add_test(NAME pipeline_opencl COMMAND test_pipeline)
set_tests_properties(pipeline_opencl PROPERTIES
  ENVIRONMENT SKR_TEST_DEVICE=cpu LABELS unsanitized SKIP_RETURN_CODE 77 TIMEOUT 600)

# Oclgrind interprets the GPU-shaped kernels. It reports their faults, but leaves the status alone.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  add_test(NAME pipeline_oclgrind COMMAND test_pipeline fills strokes groups shaders)
  set(environment SKR_TEST_DEVICE=1 SKR_TEST_CONFIG=generic SKR_TEST_ROUNDS=1
    "OCL_ICD_VENDORS=${OCLGRIND_DRIVER}" OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
  set_tests_properties(pipeline_oclgrind PROPERTIES ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "Kernel: |OCLGRIND FATAL" LABELS unsanitized TIMEOUT 600)
endif()
