# Each SVG file in the folders here is drawn and compared with the PNG file beside it; see README.md.
if(NOT TARGET skdiff OR NOT Python3_FOUND)
  return()
endif()

# The test goldens_NAME. Further arguments go to run.py, and the reports to the folder NAME.
function(skr_add_goldens_test name)
  add_test(NAME goldens_${name}
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/run.py"
      --bin "$<TARGET_FILE_DIR:skdiff>" --reports ${name} ${ARGN})
  set_tests_properties(goldens_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
endfunction()

foreach(config IN LISTS SKR_NATIVE_CONFIGS)
  skr_add_goldens_test(${config} --config ${config})
endforeach()

skr_add_goldens_test(opencl --device cpu)
set_tests_properties(goldens_opencl PROPERTIES LABELS unsanitized)
