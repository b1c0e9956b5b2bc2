# The font libraries are opened on first use, so only their headers are needed here.
pkg_check_modules(FONT_LIBRARIES REQUIRED freetype2 harfbuzz fribidi fontconfig)
target_include_directories(skrender_objects SYSTEM PUBLIC ${FONT_LIBRARIES_INCLUDE_DIRS})
skr_add_sources()
