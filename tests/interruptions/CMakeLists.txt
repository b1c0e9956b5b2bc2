# main.c stands between the library and two of its own functions, to make more points of failure.
if(SKR_TARGET OR APPLE OR WIN32) # their linkers cannot wrap a function
  return()
endif()
skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")
target_link_options(test_interruptions PRIVATE LINKER:--wrap=skr_check_clock,--wrap=skr_arena_refill)
