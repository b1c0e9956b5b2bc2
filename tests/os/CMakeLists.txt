skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")
