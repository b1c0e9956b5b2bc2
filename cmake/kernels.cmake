# Puts kernel programs into the library: as flat source for OpenCL, and compiled for the native
# driver. NAME.cl is for every device, NAME.cpu.cl and NAME.gpu.cl for one shape, and NAME.CONFIG.cl
# for one config.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(native_configs avx512 avx2 vector)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  set(native_configs neon vector)
else()
  set(native_configs vector)
endif()
set(SKR_NATIVE_CONFIGS "${native_configs}" CACHE STRING "The configs compiled for the native driver")

set(SKR_NATIVE_FLAGS_avx2 -mavx2 -mfma -mbmi -mbmi2 -mlzcnt -mpopcnt -mf16c)
set(SKR_NATIVE_FLAGS_avx512 ${SKR_NATIVE_FLAGS_avx2} -mavx512f -mavx512vl -mavx512bw -mavx512dq
  -mprefer-vector-width=256)
if(SKR_TARGET) # zig turns off each feature that is not asked for, even those that others imply
  list(APPEND SKR_NATIVE_FLAGS_avx512 -mevex512)
endif()

# Adds a program, which may be a file that the target after DEPENDS generates.
function(skr_add_kernel_program file)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" DEPENDS)
  set_property(GLOBAL APPEND PROPERTY SKR_KERNEL_PROGRAMS "${file}")
  set_property(GLOBAL APPEND PROPERTY SKR_KERNEL_GENERATORS ${given_DEPENDS})
endfunction()

# Makes the C file of one program: for OpenCL if `config` is empty, else for the native driver.
function(skr_embed_program file name variant config symbol)
  set(output "${PROJECT_BINARY_DIR}/generated/programs/${symbol}.c")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  get_property(generators GLOBAL PROPERTY SKR_KERNEL_GENERATORS)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${file}" "-DOUTPUT=${output}" -DNAME=${name}
      -DVARIANT=${variant} -DCONFIG=${config} -DSYMBOL=${symbol} "-DSOURCE=${PROJECT_SOURCE_DIR}"
      "-DGENERATED=${PROJECT_BINARY_DIR}/generated" -P "${script}"
    DEPENDS "${file}" "${script}" "${declaration_reader}" ${kernel_headers} ${generators}
    COMMENT "Embedding ${symbol}" VERBATIM)
  target_sources(skrender_objects PRIVATE "${output}")
  if(config)
    if(CMAKE_C_COMPILER_ID MATCHES Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 14)
      # The kernels join conditions with | and & on purpose, which spares branches.
      list(APPEND SKR_NATIVE_FLAGS_${config} -Wno-bitwise-instead-of-logical
        -Wno-bitwise-conditional-parentheses)
    endif()
    set_source_files_properties("${output}" PROPERTIES
      COMPILE_DEFINITIONS "${SKR_CONFIG_${config}_DEFINES}"
      COMPILE_OPTIONS "-fno-strict-aliasing;-fno-trapping-math;${SKR_NATIVE_FLAGS_${config}}")
  endif()
endfunction()

# Makes generated/kernel_arguments.h, against which the compiler checks each launch.
function(skr_declare_kernel_arguments files)
  set(output "${PROJECT_BINARY_DIR}/generated/kernel_arguments.h")
  set(script "${PROJECT_SOURCE_DIR}/cmake/kernel_arguments.cmake")
  get_property(generators GLOBAL PROPERTY SKR_KERNEL_GENERATORS)
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAMS=${files}" "-DOUTPUT=${output}" -P "${script}"
    DEPENDS ${files} "${script}" "${declaration_reader}" ${generators}
    COMMENT "Declaring the kernels' arguments" VERBATIM)
  target_sources(skrender_objects PRIVATE "${output}")
endfunction()

# Called once, from the top folder, when all programs have been added.
function(skr_embed_kernels)
  file(GLOB_RECURSE kernel_headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*.h")
  get_property(files GLOBAL PROPERTY SKR_KERNEL_PROGRAMS)
  set(declaration_reader "${PROJECT_SOURCE_DIR}/cmake/kernel_declarations.cmake")
  skr_declare_kernel_arguments("${files}")
  set(opencl)
  set(native)
  foreach(file IN LISTS files)
    string(REGEX MATCH "([a-z_0-9]+)\\.?([a-z_0-9]*)\\.cl$" matched "${file}")
    set(name "${CMAKE_MATCH_1}")
    set(variant "${CMAKE_MATCH_2}")
    if(NOT SKR_WASM) # which can load no driver
      skr_embed_program("${file}" ${name} "${variant}" "" skr_opencl_${name}_${variant}_source)
      list(APPEND opencl skr_opencl_${name}_${variant}_source)
    endif()
    foreach(config IN LISTS SKR_NATIVE_CONFIGS)
      if("${variant}" MATCHES "^(cpu|${config})?$")
        skr_embed_program("${file}" ${name} ${config} ${config} skr_native_${name}_${config})
        list(APPEND native skr_native_${name}_${config})
      endif()
    endforeach()
  endforeach()

  set(table "#include \"platforms/programs.h\"\n")
  foreach(driver opencl native)
    set(entries)
    foreach(symbol IN LISTS ${driver})
      string(APPEND table "extern const skr_program ${symbol};\n")
      string(APPEND entries "&${symbol}, ")
    endforeach()
    string(APPEND table "const skr_program *const skr_${driver}_programs[] = {${entries}NULL};\n")
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/programs/table.c" CONTENT "${table}")
  target_sources(skrender_objects PRIVATE "${PROJECT_BINARY_DIR}/generated/programs/table.c")
endfunction()
