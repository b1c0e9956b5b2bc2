pkg_check_modules(SERVE_LIBRARIES IMPORTED_TARGET libmicrohttpd>=0.9.71 libseccomp>=2.4 nettle
  fontconfig)
if(NOT SERVE_LIBRARIES_FOUND)
  message(STATUS "libmicrohttpd, libseccomp or Nettle is not installed: skserve is not built")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(skserve ${sources})
target_link_libraries(skserve PRIVATE app_common PkgConfig::SERVE_LIBRARIES)
if(SKR_SANITIZE) # whose run-time library needs more rights in a confined worker
  target_compile_definitions(skserve PRIVATE SKSERVE_SANITIZED)
endif()

# The playground's files, and a row for each in the table of front/pages.c.
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  pages/*.html pages/*.css pages/*.js pages/*.svg)
app_embed_text(skserve pages/openapi.json ${pages})
set(rows)
foreach(page IN LISTS pages)
  string(MAKE_C_IDENTIFIER "${page}" stem)
  string(REGEX REPLACE "pages(.*[.](.*))" "{\"\\1\", TYPE_\\2" row "${page}")
  string(APPEND rows "${row}, (const char[]){\n#include \"${stem}.inc\"\n}},\n")
endforeach()
file(CONFIGURE OUTPUT page_rows.inc CONTENT "${rows}")

# The systemd unit is written for the prefix /usr, and installed with the real one in its place.
# CPack installs to a staging folder, which stands for /usr.
install(CODE "set(unit \"${PROJECT_SOURCE_DIR}/packaging/skserve.service\")
  set(written \"${CMAKE_CURRENT_BINARY_DIR}/skserve.service\")")
install(CODE [[
  file(READ "${unit}" text)
  if(NOT CMAKE_INSTALL_PREFIX MATCHES "/_CPack_Packages/")
    get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}" ABSOLUTE)
    string(REPLACE "/usr/" "${prefix}/" text "${text}")
  endif()
  file(WRITE "${written}" "${text}")
  file(INSTALL "${written}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/systemd/system")
]])
