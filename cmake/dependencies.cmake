# The libraries that libskrender links. The installed package files are made from this list too.

set(SKR_PKG_MODULES expat zlib libisal libpng libjpeg libwebp libwebpdemux lcms2
  freetype2 harfbuzz fribidi fontconfig libunibreak)
pkg_check_modules(SKR_PKG REQUIRED IMPORTED_TARGET ${SKR_PKG_MODULES})
find_package(GIF REQUIRED) # giflib has no pkg-config file of its own

# The library's objects pass the headers on to the tests.
target_link_libraries(skrender_objects PUBLIC PkgConfig::SKR_PKG GIF::GIF)
skr_link_libraries(PkgConfig::SKR_PKG GIF::GIF Threads::Threads m ${CMAKE_DL_LIBS})
