# The libraries that libskrender links. The installed package files are made from this list too.

set(SKR_PKG_MODULES expat zlib libisal libpng libjpeg libwebp libwebpdemux lcms2
  freetype2 harfbuzz fribidi libunibreak)
if(SKR_FONTCONFIG)
  list(APPEND SKR_PKG_MODULES fontconfig)
endif()
pkg_check_modules(SKR_PKG REQUIRED IMPORTED_TARGET ${SKR_PKG_MODULES})
find_package(GIF REQUIRED) # giflib has no pkg-config file of its own

# The library's objects pass the headers on to the tests.
target_link_libraries(skrender_objects PUBLIC PkgConfig::SKR_PKG GIF::GIF)
if(SKR_SELF_CONTAINED)
  skr_link_libraries(skrender::bundled)
else()
  skr_link_libraries(PkgConfig::SKR_PKG GIF::GIF)
endif()
skr_link_libraries(Threads::Threads m ${CMAKE_DL_LIBS})
if(APPLE AND SKR_TARGET) # zig has the header of the system's iconv, but not its list of exports
  skr_link_libraries("$<BUILD_INTERFACE:${CMAKE_CURRENT_LIST_DIR}/zig/libiconv.tbd>$<INSTALL_INTERFACE:iconv>")
elseif(APPLE)
  skr_link_libraries(iconv)
endif()

# expat 2.9 deprecates the calls for positions, in favour of ones that earlier versions lack.
set_source_files_properties(pipeline/xml/expat_reader.c PROPERTIES
  COMPILE_OPTIONS -Wno-deprecated-declarations)
