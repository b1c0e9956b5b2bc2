cmake_minimum_required(VERSION 3.18)
project(skrender VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "A data-parallel vector renderer for CPUs and GPUs")

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" SKR_TOP_LEVEL)
option(SKR_BUILD_APPS "Build the programs" ${SKR_TOP_LEVEL})
option(SKR_BUILD_TESTS "Build the tests where cmocka is installed" ${SKR_TOP_LEVEL})
option(SKR_WERROR "Treat compiler warnings as errors" OFF)
set(SKR_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

if(SKR_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
include(cmake/compiler.cmake)
include(cmake/library.cmake)

# Each of these folders adds its own sources, libraries and programs.
file(GLOB parts CONFIGURE_DEPENDS pipeline/*/CMakeLists.txt platforms/CMakeLists.txt
  kernels/CMakeLists.txt apps/hsgen/CMakeLists.txt)
if(SKR_BUILD_APPS)
  file(GLOB programs CONFIGURE_DEPENDS apps/*/CMakeLists.txt)
  list(APPEND parts ${programs})
  list(REMOVE_DUPLICATES parts)
endif()
foreach(part IN LISTS parts)
  get_filename_component(folder "${part}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

if(SKR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
