# libskrender: one set of objects, linked as a shared and as a static library.

if(SKR_WASM) # which has no shared libraries
  set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
endif()
add_library(skrender_objects OBJECT)
target_include_directories(skrender_objects PUBLIC
  "${PROJECT_SOURCE_DIR}/pipeline/include" "${PROJECT_SOURCE_DIR}/pipeline"
  "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/generated")
target_compile_definitions(skrender_objects PRIVATE SKR_VERSION_TEXT="${PROJECT_VERSION}")

add_library(skrender_shared SHARED $<TARGET_OBJECTS:skrender_objects>)
add_library(skrender_static STATIC $<TARGET_OBJECTS:skrender_objects>)
add_library(skrender::skrender ALIAS skrender_shared)
add_library(skrender::static ALIAS skrender_static)
set_target_properties(skrender_static PROPERTIES EXPORT_NAME static)
set_target_properties(skrender_shared PROPERTIES EXPORT_NAME skrender SOVERSION ${SKR_SOVERSION})
if(WIN32)
  # A list of exports, in place of dllexport, lets the same objects and headers serve both libraries.
  file(GLOB headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/pipeline/include/skrender/*.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports "EXPORTS\n")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nSKR_API[^(;]*\\(" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n](skr_[a-z0-9_]+)\\($" "\\1\n")
    string(APPEND exports ${declarations})
  endforeach()
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/skrender.def" CONTENT "${exports}")
  target_sources(skrender_shared PRIVATE "${PROJECT_BINARY_DIR}/generated/skrender.def")
  set_target_properties(skrender_shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
elseif(NOT APPLE AND NOT SKR_SANITIZE)
  target_link_options(skrender_shared PRIVATE LINKER:--no-undefined)
  if(SKR_SELF_CONTAINED) # the bundled libraries must not stand in for a program's own
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/exports.map"
      CONTENT "{ global: skr_*; local: *; };\n")
    target_link_options(skrender_shared PRIVATE
      "LINKER:--version-script,${PROJECT_BINARY_DIR}/generated/exports.map")
  endif()
endif()
foreach(library skrender_shared skrender_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME skrender LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/pipeline/include>")
endforeach()

# Adds the C files of the calling folder, and of the folders under it, to the library. Those
# whose paths match the expression after EXCLUDE are left out.
function(skr_add_sources)
  cmake_parse_arguments(PARSE_ARGV 0 given "" EXCLUDE "")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.c")
  if(given_EXCLUDE)
    list(FILTER sources EXCLUDE REGEX "${given_EXCLUDE}")
  endif()
  target_sources(skrender_objects PRIVATE ${sources})
endfunction()

# Links the library against others.
function(skr_link_libraries)
  foreach(library skrender_objects skrender_shared skrender_static)
    target_link_libraries(${library} PRIVATE ${ARGN})
  endforeach()
endfunction()
