if(SKR_HAS_PDF)
  skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")
endif()
