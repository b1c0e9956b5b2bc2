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
