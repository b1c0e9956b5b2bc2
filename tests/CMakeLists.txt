# Each folder here is one cmocka program, test_FOLDER, made of all the C files in it. A folder with
# a CMakeLists.txt of its own describes itself. support/ is linked into every program.

pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka is not installed: the tests are not built")
  return()
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}"
  "$<TARGET_PROPERTY:skrender_objects,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(test_support PUBLIC SKR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC skrender_static PkgConfig::CMOCKA m)
if(SKR_STATIC_PROGRAMS) # or cmocka.h defines uintptr_t itself, wrongly on Arm
  target_compile_definitions(test_support PUBLIC HAVE_UINTPTR_T)
endif()
if(CMAKE_CROSSCOMPILING_EMULATOR MATCHES "qemu")
  target_compile_definitions(test_support PUBLIC SKR_UNDER_QEMU)
endif()
if(WIN32)
  target_compile_options(test_support PUBLIC
    "SHELL:-include '${CMAKE_CURRENT_SOURCE_DIR}/support/windows/posix_calls.h'")
endif()

# The tests labelled `portable` also run in a cross build, under its emulator if need be. The target
# portable_tests builds just what they need.
add_custom_target(portable_tests)

# Each portable test needs the fixture `emulator`, which only Wine has.
if(WIN32 AND CMAKE_CROSSCOMPILING_EMULATOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR
    "${CMAKE_CURRENT_SOURCE_DIR}/support/windows/wine.sh" "${PROJECT_BINARY_DIR}/wine")
  add_test(NAME wine_start COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} start)
  add_test(NAME wine_stop COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} stop)
  set_tests_properties(wine_start PROPERTIES FIXTURES_SETUP emulator)
  set_tests_properties(wine_stop PROPERTIES FIXTURES_CLEANUP emulator)
endif()

# Further arguments name the targets that the test needs.
function(skr_mark_portable test)
  set_tests_properties(${test} PROPERTIES LABELS portable FIXTURES_REQUIRED emulator)
  add_dependencies(portable_tests ${ARGN})
endfunction()

# Where the programs can be started by their bare names, for scripts.
if(CMAKE_CROSSCOMPILING_EMULATOR AND TARGET skdiff)
  set(SKR_PROGRAM_DIR "${PROJECT_BINARY_DIR}/emulated")
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR "' '" emulator)
  foreach(program skrender skdiff)
    file(GENERATE OUTPUT "${SKR_PROGRAM_DIR}/${program}"
      CONTENT "#!/bin/sh\nexec '${emulator}' '$<TARGET_FILE:${program}>' \"$@\"\n"
      FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
elseif(TARGET skdiff)
  set(SKR_PROGRAM_DIR "$<TARGET_FILE_DIR:skdiff>")
endif()

function(skr_add_test_program folder)
  get_filename_component(name "${folder}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.c")
  add_executable(test_${name} ${sources})
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test_${name})
  skr_mark_portable(${name} test_${name})
endfunction()

# The calling folder's program, whose main() is support/device.h's, on each driver. The arguments
# name the tests for Oclgrind, which interprets the GPU-shaped kernels and only logs their faults.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
function(skr_add_device_tests)
  get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  skr_add_test_program("${CMAKE_CURRENT_SOURCE_DIR}")
  add_test(NAME ${name}_opencl COMMAND test_${name})
  set_tests_properties(${name}_opencl PROPERTIES
    ENVIRONMENT SKR_TEST_DEVICE=cpu LABELS unsanitized SKIP_RETURN_CODE 77 TIMEOUT 600)
  if(OCLGRIND_DRIVER)
    add_test(NAME ${name}_oclgrind COMMAND test_${name} ${ARGN})
    set(environment SKR_TEST_DEVICE=1 SKR_TEST_CONFIG=generic SKR_TEST_ROUNDS=1
      "OCL_ICD_VENDORS=${OCLGRIND_DRIVER}" OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline
      "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/oclgrind-cache")
    set_tests_properties(${name}_oclgrind PROPERTIES ENVIRONMENT "${environment}"
      FAIL_REGULAR_EXPRESSION "Kernel: |OCLGRIND FATAL" LABELS unsanitized TIMEOUT 300)
  endif()
endfunction()

# A file of Python's unittest cases in the calling folder, which may import from support/.
find_package(Python3 3.9 COMPONENTS Interpreter)
function(skr_add_python_test name file)
  add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support"
      "SKR_BIN_DIR=${SKR_PROGRAM_DIR}" "${Python3_EXECUTABLE}" -B -m unittest -v "${file}")
endfunction()

file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true *)
foreach(folder IN LISTS folders)
  if(EXISTS "${folder}/CMakeLists.txt")
    add_subdirectory("${folder}")
  elseif(EXISTS "${folder}/main.c")
    skr_add_test_program("${folder}")
  endif()
endforeach()
