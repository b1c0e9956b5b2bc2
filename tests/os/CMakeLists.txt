skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")
if(TARGET skrender AND Python3_FOUND)
  skr_add_python_test(os_boundary test_boundary.py)
endif()
