# Cross-compiles with `zig cc`, which is clang with the headers and C libraries of every target.
# SKR_TARGET is one of the names below, and CMakePresets.json has a preset for each.

list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SKR_TARGET SKR_ZIG)
string(REGEX MATCH "^[a-z0-9_]+" CMAKE_SYSTEM_PROCESSOR "${SKR_TARGET}")
set(CMAKE_SYSTEM_NAME Linux)
if(SKR_TARGET MATCHES "^(aarch64-linux|x86_64-linux-musl)$")
  set(triple ${CMAKE_SYSTEM_PROCESSOR}-linux-musl)
  set(SKR_STATIC_PROGRAMS ON) # so one file runs on any distribution
elseif(SKR_TARGET MATCHES "^(aarch64|x86_64)-linux-gnu$")
  set(triple ${SKR_TARGET}.2.28) # the glibc of Debian 10, RHEL 8 and manylinux_2_28
elseif(SKR_TARGET STREQUAL "x86_64-windows")
  set(CMAKE_SYSTEM_NAME Windows)
  set(triple x86_64-windows-gnu)
elseif(SKR_TARGET STREQUAL "aarch64-macos")
  set(CMAKE_SYSTEM_NAME Darwin)
  set(triple aarch64-macos.11.0)
elseif(SKR_TARGET STREQUAL "wasm32-wasi") # CMake knows WASI only from 3.31, and Linux is like it
  # Exceptions carry longjmp(), by which the image libraries and FreeType report errors.
  set(triple wasm32-wasi -mcpu=lime1+simd128+exception_handling -mllvm -wasm-enable-sjlj)
  set(SKR_WASM ON)
else()
  message(FATAL_ERROR "SKR_TARGET is '${SKR_TARGET}', which ${CMAKE_CURRENT_LIST_FILE} does not know")
endif()

find_program(SKR_ZIG zig REQUIRED)

# CMake wants each tool to be one program, so each gets a script in the top build folder. Unless
# told otherwise, zig keeps frame pointers, writes debugging data and checks for undefined behaviour.
function(zig_tool variable name)
  set(script "${CMAKE_BINARY_DIR}/zig/${name}")
  list(JOIN ARGN " " arguments)
  file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/CMakeFiles/${name}"
    CONTENT "#!/bin/sh\nexec '${SKR_ZIG}' ${arguments} \"$@\"\n")
  file(COPY "${CMAKE_BINARY_DIR}/CMakeFiles/${name}" DESTINATION "${CMAKE_BINARY_DIR}/zig"
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  set(${variable} "${script}" CACHE FILEPATH "")
endfunction()
set(flags -target ${triple} -O2 -g0 -fomit-frame-pointer)
zig_tool(CMAKE_C_COMPILER cc cc ${flags})
zig_tool(CMAKE_ASM_COMPILER cc cc ${flags})
if(PROJECT_NAME STREQUAL "skrender_bundled")
  # For HarfBuzz, which links as C. To link C++, zig would spend minutes on its standard library.
  zig_tool(CMAKE_CXX_COMPILER c++ c++ -c ${flags})
elseif(PROJECT_NAME STREQUAL "skrender")
  set(CMAKE_CXX_COMPILER NOTFOUND)
endif()
zig_tool(CMAKE_AR ar ar)
zig_tool(CMAKE_RANLIB ranlib ranlib)
zig_tool(CMAKE_RC_COMPILER rc rc)
set(CMAKE_INSTALL_NAME_TOOL true) # zig has none; libraries get their final names when they are linked
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

set(CMAKE_FIND_ROOT_PATH "${CMAKE_BINARY_DIR}/bundled")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)

# What runs the target's programs here, if anything can.
if(CMAKE_SYSTEM_NAME STREQUAL "Windows")
  find_program(SKR_EMULATOR wine)
elseif(CMAKE_SYSTEM_NAME STREQUAL CMAKE_HOST_SYSTEM_NAME)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR OR CMAKE_HOST_APPLE)
    find_program(SKR_EMULATOR env)
  elseif(SKR_STATIC_PROGRAMS)
    find_program(SKR_EMULATOR qemu-${CMAKE_SYSTEM_PROCESSOR})
  endif()
endif()
if(SKR_EMULATOR)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${SKR_EMULATOR}")
endif()
