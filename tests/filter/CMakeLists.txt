# The image kernels and the filters, on each target. The program exits with 77 if its device is
# missing.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(test_filter ${sources})
set_target_properties(test_filter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(test_filter PRIVATE test_support)

function(filter_test name)
  add_test(NAME ${name} COMMAND test_filter ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

foreach(config IN LISTS SKR_NATIVE_CONFIGS)
  filter_test(filter_native_${config} all native ${config})
endforeach()
filter_test(filter_opencl_cpu all cpu)
filter_test(filter_opencl_gpu all gpu)

# Oclgrind reports races and stray accesses in its log, which it indents under the kernel's name.
# It cannot run what its compiler makes of an inlined function that returns a struct.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  set(environment OCL_ICD_VENDORS=${OCLGRIND_DRIVER} OCLGRIND_DATA_RACES=1
    OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}")
  filter_test(filter_oclgrind brief 1 generic)
  set_tests_properties(filter_oclgrind PROPERTIES LABELS unsanitized
    FAIL_REGULAR_EXPRESSION "Kernel: " ENVIRONMENT "${environment}")
endif()
