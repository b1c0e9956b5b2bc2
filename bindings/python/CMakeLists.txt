# The wheel's native parts: the extension module and the skrender command. pip builds this project
# through ../../pyproject.toml.
#
# With SKR_PREFIX it links a skrender that is installed there. Otherwise it first makes the
# self-contained build of this checkout.
cmake_minimum_required(VERSION 3.18)
project(skrender_python LANGUAGES C)

set(SKR_PREFIX "" CACHE PATH "An installed skrender, to use in place of building one")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(SKR_PREFIX)
  find_package(skrender REQUIRED COMPONENTS static
    PATHS "${SKR_PREFIX}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
  set(command "${SKR_PREFIX}/bin/skrender${CMAKE_EXECUTABLE_SUFFIX}")
  set(third_party "${SKR_PREFIX}/share/doc/skrender/third-party/")
else()
  set(SKR_SELF_CONTAINED ON CACHE BOOL "")
  set(SKR_BUILD_APPS ON CACHE BOOL "")
  add_subdirectory(../.. library EXCLUDE_FROM_ALL)
  add_custom_target(command ALL DEPENDS skrender)
  set(command "$<TARGET_FILE:skrender>")
  set(bundled "${CMAKE_CURRENT_BINARY_DIR}/library/bundled")
  set(third_party "${bundled}/licenses/" "${bundled}/lgpl-sources")
endif()

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
add_library(_native MODULE ${sources})
set_target_properties(_native PROPERTIES
  PREFIX "" SUFFIX .abi3.so C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow -fstack-protector-strong)
target_include_directories(_native SYSTEM PRIVATE "${Python_INCLUDE_DIR}") # from scikit-build-core
target_link_libraries(_native PRIVATE skrender::static m)

# Other modules bring their own FreeType, libpng and so on. Neither side may get the other's.
if(APPLE)
  target_link_options(_native PRIVATE LINKER:-exported_symbol,_PyInit__native
    LINKER:-undefined,dynamic_lookup LINKER:-dead_strip)
else()
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__native; local: *; };\n")
  target_link_options(_native PRIVATE "-Wl,--version-script=${PROJECT_BINARY_DIR}/exports.map"
    -Wl,--gc-sections -Wl,-z,relro,-z,now,-z,noexecstack $<$<CONFIG:Release>:-s>)
endif()

install(TARGETS _native DESTINATION skrender)
install(PROGRAMS "${command}" DESTINATION "${SKBUILD_SCRIPTS_DIR}")
install(DIRECTORY ${third_party} DESTINATION "${SKBUILD_METADATA_DIR}/licenses/third-party" OPTIONAL
  REGEX "/(libmicrohttpd|libseccomp|nettle)[-_][^/]*$" EXCLUDE) # these are in skserve only
