# The libraries of the self-contained build, as a project of its own, which ../self_contained.cmake
# builds once for each toolchain and installs in the build folder. The main project finds them there
# through pkg-config, as it finds the system's.
#
# The libraries' own build systems are not used. They take longer to probe the system than the parts
# that skrender needs take to compile, and half of them cannot cross-compile without help.
cmake_minimum_required(VERSION 3.18)
project(skrender_bundled LANGUAGES C CXX)

set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
add_compile_options(
  "$<$<COMPILE_LANGUAGE:C,CXX>:-O2;-DNDEBUG;-w;-ffunction-sections;-fdata-sections>")
if(SKR_WASM)
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
  add_compile_definitions(CMS_NO_PTHREADS HB_NO_MT FT_CONFIG_OPTION_DISABLE_STREAM_SUPPORT)
else()
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fstack-protector-strong>")
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(X86_64 ON)
  enable_language(ASM_NASM)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(AARCH64 ON)
  enable_language(ASM)
endif()

# The headers that the libraries' build systems would write, in a folder for each library.
set(generated "${PROJECT_BINARY_DIR}/generated")

include(sources.cmake)

# Compiles SOURCES as part of ARCHIVE, and installs HEADERS and a pkg-config file for each of
# MODULES. Files are given as patterns under the library's source folder. INCLUDES and the generated
# headers are passed on to the libraries that name this one after USES.
function(bundle name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "ARCHIVE;EXCLUDE;HEADER_FOLDER"
    "SOURCES;HEADERS;INCLUDES;DEFINES;MODULES;USES")
  foreach(list SOURCES HEADERS INCLUDES)
    list(TRANSFORM given_${list} PREPEND "${${name}_source}/")
  endforeach()
  file(GLOB sources ${given_SOURCES})
  if(given_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${given_EXCLUDE}")
  endif()
  add_library(${name} OBJECT ${sources})
  target_include_directories(${name} PUBLIC "${generated}/${name}" ${given_INCLUDES})
  target_compile_definitions(${name} PRIVATE ${given_DEFINES})
  target_link_libraries(${name} PRIVATE ${given_USES})
  if(SKR_WASM AND NOT name MATCHES "^(isal|libpng|zlib)$") # a download must be small, and PNG fast
    target_compile_options(${name} PRIVATE -Os)
  endif()

  if(NOT TARGET ${given_ARCHIVE})
    add_library(${given_ARCHIVE} STATIC)
    install(TARGETS ${given_ARCHIVE} DESTINATION lib)
  endif()
  target_sources(${given_ARCHIVE} PRIVATE $<TARGET_OBJECTS:${name}>)
  file(GLOB headers ${given_HEADERS})
  install(FILES ${headers} DESTINATION "include/${given_HEADER_FOLDER}")
  set(version ${${name}_version})
  foreach(module IN LISTS given_MODULES)
    configure_file(module.pc.in ${module}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${module}.pc" DESTINATION lib/pkgconfig)
  endforeach()
endfunction()

# Writes a generated header that defines each NAME as 1, and each NAME=VALUE as that.
function(write_config file)
  list(TRANSFORM ARGN REPLACE "^([A-Za-z0-9_]+)$" "\\1=1")
  list(TRANSFORM ARGN REPLACE "^([A-Za-z0-9_]+)=(.*)" "#define \\1 \\2\n")
  string(JOIN "" text ${ARGN})
  file(CONFIGURE OUTPUT "${generated}/${file}" CONTENT "${text}")
endfunction()

include(compression.cmake)
include(images.cmake)
include(text.cmake)
if(WITH_SERVICE)
  include(service.cmake)
endif()
if(WITH_TESTS)
  include(tests.cmake)
endif()

# For the skrender command, in place of musl's allocator; apps/skrender/os/heap.c says why.
if(SKR_STATIC_PROGRAMS)
  unpack(mimalloc)
  bundle(mimalloc ARCHIVE mimalloc_bundled MODULES mimalloc
    SOURCES src/static.c HEADERS include/mimalloc.h INCLUDES include
    DEFINES MI_MALLOC_OVERRIDE MI_LIBC_MUSL MI_STATIC_LIB)
  target_compile_options(mimalloc PRIVATE -fno-builtin-malloc)
endif()

unpack(opencl_headers)
install(DIRECTORY "${opencl_headers_source}/CL" DESTINATION include)
