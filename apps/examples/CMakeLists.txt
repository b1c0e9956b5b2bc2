# The examples. This folder is also a project of its own, for use with an installed skrender.
cmake_minimum_required(VERSION 3.18)
if(NOT TARGET skrender::skrender)
  project(skrender_examples C)
  find_package(skrender 0.2 REQUIRED)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/examples")

function(add_example name)
  add_executable(example_${name} ${name}.c)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(example_${name} PRIVATE skrender::skrender m ${ARGN})
endfunction()

add_example(document)
add_example(canvas)
add_example(live)
add_example(retained)

find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  add_example(opencl OpenCL::OpenCL)
endif()

find_package(PkgConfig QUIET)
pkg_check_modules(SDL2 QUIET IMPORTED_TARGET sdl2)
if(SDL2_FOUND)
  add_example(viewer PkgConfig::SDL2)
endif()
