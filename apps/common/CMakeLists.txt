# What the programs share. Like them, it uses only the library's public headers, and its os/.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "/os/posix/[^/]*$")
else()
  list(FILTER sources EXCLUDE REGEX "/os/windows/[^/]*$")
endif()
add_library(app_common STATIC ${sources})
target_include_directories(app_common PUBLIC "${PROJECT_SOURCE_DIR}/apps"
  "${PROJECT_SOURCE_DIR}/pipeline")
target_compile_definitions(app_common PRIVATE APP_RELEASE_DATE="${SKR_RELEASE_DATE}")
target_link_libraries(app_common PUBLIC skrender_static Threads::Threads m)
if(WIN32) # programs start at wmain(), in os/windows/start.c
  target_link_options(app_common INTERFACE -municode)
endif()

# Lets a program include each text file NAME.EXT of its folder, as the bytes of a string, from
# "NAME_EXT.inc".
function(app_embed_text program)
  foreach(name IN LISTS ARGN)
    file(READ "${name}" digits HEX)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${digits}")
    string(MAKE_C_IDENTIFIER "${name}" stem)
    file(CONFIGURE OUTPUT "${stem}.inc" CONTENT "${bytes}0\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${name}")
  endforeach()
  target_include_directories(${program} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()
