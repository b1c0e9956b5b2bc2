# hsgen, and the library's sort kernels, which it generates for each config and key width.

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(hsgen_core STATIC ${sources})
target_include_directories(hsgen_core PUBLIC
  "$<TARGET_PROPERTY:skrender_objects,INTERFACE_INCLUDE_DIRECTORIES>")
add_executable(hsgen main.c)
target_link_libraries(hsgen PRIVATE hsgen_core)

# A cross build generates with a second copy, which the building machine's compiler makes.
set(generator hsgen)
if(CMAKE_CROSSCOMPILING)
  find_program(SKR_HOST_CC NAMES cc gcc clang REQUIRED NO_CMAKE_FIND_ROOT_PATH)
  set(generator "${CMAKE_CURRENT_BINARY_DIR}/host_hsgen")
  file(GLOB headers CONFIGURE_DEPENDS *.h "${PROJECT_SOURCE_DIR}/platforms/config.h")
  add_custom_command(OUTPUT "${generator}" COMMAND_EXPAND_LISTS VERBATIM
    COMMAND "${SKR_HOST_CC}" -std=c11 -D_GNU_SOURCE -o "${generator}" ${sources}
      "${CMAKE_CURRENT_SOURCE_DIR}/main.c"
      "-I$<JOIN:$<TARGET_PROPERTY:hsgen_core,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
    DEPENDS ${sources} ${headers} main.c "${PROJECT_BINARY_DIR}/generated/configs.inc"
    COMMENT "Building hsgen for this machine")
endif()
set(SKR_HSGEN "${generator}" CACHE INTERNAL "")

# Writes `output`, and its geometry in `output`.h. Further arguments go to hsgen.
function(skr_generate_sorter output)
  get_filename_component(folder "${output}" DIRECTORY)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(OUTPUT "${output}" "${output}.h"
    COMMAND "${SKR_HSGEN}" --output "${output}" --header "${output}.h" ${ARGN}
    DEPENDS "${SKR_HSGEN}" VERBATIM)
endfunction()

function(sort_program config bits kernels)
  set(program "${PROJECT_BINARY_DIR}/generated/sort/hotsort${bits}_${kernels}.${config}.cl")
  skr_generate_sorter("${program}" --platform ${config} --key-bits ${bits} --kernels ${kernels})
  skr_add_kernel_program("${program}" DEPENDS sort_kernels)
  set(programs ${programs} "${program}" PARENT_SCOPE)
endfunction()

# Segments and arrays have programs of their own: their geometries differ, and the renderer should
# not wait for kernels that it does not use to be compiled.
set(programs)
foreach(config IN LISTS SKR_CONFIGS)
  foreach(bits 32 64)
    sort_program(${config} ${bits} segments)
    sort_program(${config} ${bits} arrays)
  endforeach()
endforeach()
add_custom_target(sort_kernels DEPENDS ${programs})

include(cuda.cmake)
