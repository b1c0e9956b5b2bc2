if(TARGET skrender AND Python3_FOUND)
  skr_add_python_test(os_boundary test_os_boundary.py)
  skr_add_python_test(includes test_includes.py)
endif()
