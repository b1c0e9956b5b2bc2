# The compiled part of the npm package: skrender.wasm, or else the addon skrender.node, which needs
# Node-API's headers. build.sh puts them into the package.

file(GLOB sources CONFIGURE_DEPENDS native/*.c)
if(SKR_WASM)
  list(FILTER sources EXCLUDE REGEX "/(addon|worker)\\.c$")
  add_executable(skrender_node ${sources})
  set_target_properties(skrender_node PROPERTIES OUTPUT_NAME skrender SUFFIX .wasm)
  # The stack lies below the data, so that overflowing it traps. It holds the default depth limit.
  target_link_options(skrender_node PRIVATE -mexec-model=reactor -s LINKER:-z,stack-size=8388608)
  # A download must be small. The front ends are half of the library's code, and little of its time.
  get_target_property(front_ends skrender_objects SOURCES)
  list(FILTER front_ends INCLUDE REGEX "/(pipeline/(css|html|svg|text)|platforms/opencl)/")
  set_source_files_properties(${front_ends} TARGET_DIRECTORY skrender_objects
    PROPERTIES COMPILE_OPTIONS -Os)
else()
  find_path(NODE_API_INCLUDE_DIR node_api.h PATH_SUFFIXES node NO_CMAKE_FIND_ROOT_PATH
    HINTS "${PROJECT_SOURCE_DIR}/node_modules/node-api-headers/include")
  if(NOT NODE_API_INCLUDE_DIR OR WIN32 OR SKR_STATIC_PROGRAMS)
    return()
  endif()
  list(FILTER sources EXCLUDE REGEX "/wasm\\.c$")
  add_library(skrender_node MODULE EXCLUDE_FROM_ALL ${sources})
  set_target_properties(skrender_node PROPERTIES OUTPUT_NAME skrender PREFIX "" SUFFIX .node)
  target_include_directories(skrender_node SYSTEM PRIVATE "${NODE_API_INCLUDE_DIR}")
  if(APPLE)
    target_link_options(skrender_node PRIVATE LINKER:-undefined,dynamic_lookup)
  else()
    # Node exports a zlib and a Brotli of its own, which must not take the place of ours. The addon
    # stays loaded when a worker thread ends, since the library has registered a handler for forks.
    file(CONFIGURE OUTPUT exports.map CONTENT "{ global: napi_*; node_api_*; local: *; };\n")
    target_link_options(skrender_node PRIVATE LINKER:-z,nodelete
      "-Wl,--version-script,${CMAKE_CURRENT_BINARY_DIR}/exports.map"
      $<$<BOOL:${SKR_SELF_CONTAINED}>:-s>)
    if(NOT SKR_SELF_CONTAINED)
      target_link_libraries(skrender_node PRIVATE $<TARGET_FILE:skrender_static> -l:libz.a)
    endif()
  endif()
endif()
target_link_libraries(skrender_node PRIVATE skrender::static Threads::Threads m)
