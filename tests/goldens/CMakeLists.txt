# Each SVG file in the folders here is drawn and compared with the PNG file beside it; see README.md.
if(NOT TARGET skdiff OR NOT Python3_FOUND)
  return()
endif()

# The test goldens_NAME. Further arguments go to run.py, and the reports to the folder NAME.
function(skr_add_goldens_test name)
  add_test(NAME goldens_${name}
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
      --bin "${SKR_PROGRAM_DIR}" --reports ${name} ${ARGN})
  set_tests_properties(goldens_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

# Wine, unlike Windows, has no code page for GB18030. There one case must end in a clear error, and its
# topic has a test of its own.
if(WIN32 AND CMAKE_CROSSCOMPILING)
  skr_add_goldens_test(wine_files files)
  skr_mark_portable(goldens_wine_files skrender skdiff)
  set_tests_properties(goldens_wine_files PROPERTIES PASS_REGULAR_EXPRESSION
    "gb2312.svg: a byte in line 5 is not valid GB18030.*\n[0-9]+ alike, 1 error\n")
  set(apart --except files)
endif()

foreach(config IN LISTS SKR_NATIVE_CONFIGS)
  skr_add_goldens_test(${config} --config ${config} ${apart})
  skr_mark_portable(goldens_${config} skrender skdiff)
endforeach()

skr_add_goldens_test(opencl --device cpu)
set_tests_properties(goldens_opencl PROPERTIES LABELS unsanitized)

# Oclgrind interprets the GPU-shaped kernels, which takes seconds for a picture, and only logs their
# faults. It mixes up kernels that are launched from two threads at once. Its tiles are smaller, so
# lines are cut elsewhere, and where a path overlaps itself one may fall across a sample.
if(OCLGRIND_DRIVER)
  skr_add_goldens_test(oclgrind --device 1 --config generic --threads 1 --allow-pixels 1
    kernels markers)
  set(environment "OCL_ICD_VENDORS=${OCLGRIND_DRIVER}"
    OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/oclgrind-cache")
  set_tests_properties(goldens_oclgrind PROPERTIES ENVIRONMENT "${environment}"
    FAIL_REGULAR_EXPRESSION "Kernel: |OCLGRIND FATAL" LABELS unsanitized)
endif()
