# HotSort: one set of checks, run on each target. A program exits with 77 if its device is missing.

add_library(sort_checks STATIC checks.c)
target_link_libraries(sort_checks PUBLIC test_support)

function(sort_test_program name)
  add_executable(test_${name} ${ARGN})
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE sort_checks)
endfunction()

function(sort_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

sort_test_program(sort_device device.c)
foreach(config IN LISTS SKR_NATIVE_CONFIGS)
  sort_test(sort_native_${config} test_sort_device native 32768 ${config})
endforeach()
sort_test(sort_opencl_cpu test_sort_device cpu 32768)
sort_test(sort_opencl_gpu test_sort_device gpu 1048576)

# Oclgrind reports races and stray accesses in its log, which it indents under the kernel's name.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  sort_test(sort_oclgrind test_sort_device 1 512 generic)
  set_tests_properties(sort_oclgrind PROPERTIES LABELS unsanitized FAIL_REGULAR_EXPRESSION "Kernel: "
    ENVIRONMENT "OCL_ICD_VENDORS=${OCLGRIND_DRIVER};OCLGRIND_DATA_RACES=1")
endif()
