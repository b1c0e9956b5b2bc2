if(NOT TARGET skserve OR NOT Python3_FOUND)
  return()
endif()
foreach(part render framing tiles cards caching reload access isolation confinement soak playground replicas)
  skr_add_python_test(serve_${part} test_${part}.py)
endforeach()
add_library(serve_probe MODULE probe.c)
target_link_libraries(serve_probe PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(serve_probe PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

# A sanitizer needs rights that the probe would find.
set_tests_properties(serve_confinement serve_playground serve_replicas PROPERTIES LABELS unsanitized)
if(SKR_SANITIZE) # which holds freed memory back, and needs much of its own
  set_tests_properties(serve_render serve_soak serve_isolation PROPERTIES
    ENVIRONMENT SKR_SANITIZED=1)
endif()
