pkg_check_modules(MICROHTTPD IMPORTED_TARGET libmicrohttpd>=0.9.71)
if(NOT MICROHTTPD_FOUND)
  message(STATUS "libmicrohttpd is not installed: skserve is not built")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(skserve ${sources})
target_link_libraries(skserve PRIVATE app_common PkgConfig::MICROHTTPD)
app_embed_text(skserve pages/openapi.json pages/playground.html pages/playground.css
  pages/playground.js pages/editor.js pages/map.js pages/icon.svg)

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
