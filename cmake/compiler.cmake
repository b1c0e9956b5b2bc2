# Compiler settings for everything that this project builds.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_definitions(_GNU_SOURCE $<$<BOOL:${SKR_STATIC_PROGRAMS}>:SKR_STATIC_PROGRAMS>)
if(APPLE OR WIN32)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C>:SHELL:-include '${PROJECT_SOURCE_DIR}/pipeline/os/include/gnu_extensions.h'>")
endif()
if(WIN32)
  include_directories("${PROJECT_SOURCE_DIR}/pipeline/os/windows/include")
endif()
# Contraction is off so that every processor rounds alike; hot loops ask for fused operations.
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wvla -fno-math-errno -ffp-contract=off
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
if(CMAKE_C_COMPILER_ID MATCHES Clang) # unlike gcc, it minds short rows in a table with indices
  add_compile_options(-Wno-missing-field-initializers)
endif()
# A project that takes this one in may have no build type, and unoptimised kernels are very slow.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_C_FLAGS MATCHES "-O")
  add_compile_options(-O2 -DNDEBUG)
endif()
if(SKR_WERROR)
  add_compile_options(-Werror)
endif()

if(SKR_SANITIZE)
  # -O1 with line tables alone builds twice as fast, and assertions stay on.
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${SKR_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKR_SANITIZE})
elseif(SKR_HARDEN)
  add_compile_options(-fstack-protector-strong
    "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux") # macOS and Windows have the like of these by default
    include(CheckPIESupported)
    include(CheckCCompilerFlag)
    check_pie_supported()
    check_c_compiler_flag("-Werror -fstack-clash-protection" SKR_HAS_STACK_CLASH_PROTECTION)
    if(SKR_HAS_STACK_CLASH_PROTECTION)
      add_compile_options(-fstack-clash-protection)
    endif()
    if(SKR_TARGET) # where CMake's check cannot tell
      add_link_options("$<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-pie>")
    endif()
    add_link_options(LINKER:-z,relro,-z,now,-z,noexecstack)
  endif()
endif()

if(APPLE)
  add_link_options(LINKER:-dead_strip)
elseif(SKR_TARGET) # zig drops what is unused by itself, but has no tool to strip programs later
  add_link_options($<$<CONFIG:Release>:-s>)
else()
  add_link_options(LINKER:--as-needed "$<$<BOOL:${SKR_SELF_CONTAINED}>:LINKER:--gc-sections>")
endif()
