# libskrender: one set of objects, linked as a shared and as a static library.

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
if(NOT SKR_SANITIZE)
  target_link_options(skrender_shared PRIVATE LINKER:--no-undefined)
endif()
foreach(library skrender_shared skrender_static)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME skrender LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/pipeline/include>")
endforeach()

# Adds the C files of the calling folder, and of the folders under it, to the library.
function(skr_add_sources)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/*.c")
  target_sources(skrender_objects PRIVATE ${sources})
endfunction()

# Links the library against others.
function(skr_link_libraries)
  foreach(library skrender_objects skrender_shared skrender_static)
    target_link_libraries(${library} PRIVATE ${ARGN})
  endforeach()
endfunction()
