skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")

# The command's files are read back with Pillow. The system's Python may have that where the first
# one on the path does not.
if(TARGET skrender AND Python3_FOUND)
  execute_process(COMMAND "${Python3_EXECUTABLE}" -c "import PIL" RESULT_VARIABLE lacks_pillow
    OUTPUT_QUIET ERROR_QUIET)
  if(lacks_pillow AND EXISTS /usr/bin/python3)
    set(Python3_EXECUTABLE /usr/bin/python3)
  endif()
  skr_add_python_test(animation_command test_command.py)
endif()
