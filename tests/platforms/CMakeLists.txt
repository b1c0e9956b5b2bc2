add_test(NAME platforms_launch COMMAND_EXPAND_LISTS
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/launch.sh" "${CMAKE_C_COMPILER}"
    "-I$<JOIN:$<TARGET_PROPERTY:skrender_objects,INTERFACE_INCLUDE_DIRECTORIES>,;-I>")

# The mock has the loader's name and is linked into the test, so the library finds it loaded.
find_library(OCLGRIND_RUNTIME oclgrind-rt PATH_SUFFIXES oclgrind)
if(OCLGRIND_RUNTIME AND NOT SKR_SANITIZE)
  # Oclgrind's library calls itself libOpenCL.so, and under that name it must be found first.
  set(oclgrind "${CMAKE_CURRENT_BINARY_DIR}/oclgrind")
  file(MAKE_DIRECTORY "${oclgrind}")
  file(CREATE_LINK "${OCLGRIND_RUNTIME}" "${oclgrind}/libOpenCL.so" SYMBOLIC)
  add_library(mock_loader SHARED mock.c)
  target_include_directories(mock_loader SYSTEM PRIVATE "${OPENCL_INCLUDE_DIR}")
  target_link_libraries(mock_loader PRIVATE -Wl,--no-as-needed "${OCLGRIND_RUNTIME}" ${CMAKE_DL_LIBS})
  set_target_properties(mock_loader PROPERTIES OUTPUT_NAME OpenCL SOVERSION 1 BUILD_RPATH "${oclgrind}"
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_executable(test_platforms_failing failing.c)
  set_target_properties(test_platforms_failing PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_platforms_failing PRIVATE test_support mock_loader)
  add_test(NAME platforms_failing COMMAND test_platforms_failing)
  set(environment OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline
    "XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
  set_tests_properties(platforms_failing PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endif()
