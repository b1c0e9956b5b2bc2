# Writes the header OUTPUT, which gives each kernel of the files PROGRAMS the two types that
# platforms/launch.h checks a launch against. cmake/kernels.cmake runs this as a script.

cmake_minimum_required(VERSION 3.18)
include("${CMAKE_CURRENT_LIST_DIR}/kernel_declarations.cmake")

set(header "// Generated from the KERNEL declarations by cmake/kernel_arguments.cmake.\n#pragma once\n")
foreach(program IN LISTS PROGRAMS)
  file(READ "${program}" text)
  skr_read_kernel_declarations("${text}" kernels)
  foreach(kernel IN LISTS kernels)
    string(REPLACE "," ";" buffers "${kernel}")
    list(POP_FRONT buffers name params)
    if(NOT DEFINED declared_${name})
      set(declared_${name} "${kernel}")
      list(JOIN buffers ", *" members)
      string(APPEND header "\n#define SKR_PARAMS_OF_${name} ${params}\n"
        "typedef struct {\n  const skr_buffer *${members};\n} skr_buffers_of_${name};\n")
    elseif(NOT declared_${name} STREQUAL kernel)
      message(FATAL_ERROR "${program}: the kernel ${name} has other arguments in another program")
    endif()
  endforeach()
endforeach()
# An unchanged header keeps its date, so that editing a kernel's body recompiles no host code.
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT "${header}")
