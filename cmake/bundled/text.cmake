# XML, fonts and Unicode. There is no fontconfig: pipeline/text/font_folders.c stands in for it.

unpack(expat)
if(WIN32)
  set(random rand_s)
elseif(APPLE)
  set(random arc4random_buf)
else()
  set(random getentropy)
endif()
string(TOUPPER HAVE_${random} has_random)
write_config(expat/expat_config.h BYTEORDER=1234 XML_CONTEXT_BYTES=1024 XML_DTD XML_GE XML_NS
  ${has_random})
bundle(expat ARCHIVE skrender_bundled MODULES expat
  SOURCES expat/lib/xmlparse.c expat/lib/xmlrole.c expat/lib/xmltok.c expat/lib/xcs.c
    expat/lib/random_${random}.c
  HEADERS expat/lib/expat.h expat/lib/expat_external.h)

# FreeType only reads unhinted outlines of TrueType and CFF, and unpacks WOFF.
unpack(freetype)
file(CONFIGURE OUTPUT "${generated}/freetype/freetype/config/ftmodule.h" CONTENT [[
FT_USE_MODULE(FT_Driver_ClassRec, tt_driver_class)
FT_USE_MODULE(FT_Driver_ClassRec, cff_driver_class)
FT_USE_MODULE(FT_Module_Class, psaux_module_class)
FT_USE_MODULE(FT_Module_Class, psnames_module_class)
FT_USE_MODULE(FT_Module_Class, sfnt_module_class)
]])
bundle(freetype ARCHIVE skrender_bundled MODULES freetype2 USES zlib brotli
  SOURCES src/base/ftbase.c src/base/ftinit.c src/base/ftmm.c src/base/ftsystem.c src/base/ftdebug.c
    src/base/ftbitmap.c src/truetype/truetype.c src/cff/cff.c src/psaux/psaux.c
    src/psnames/psnames.c src/sfnt/sfnt.c src/gzip/ftgzip.c
  INCLUDES include
  DEFINES FT2_BUILD_LIBRARY FT_CONFIG_OPTION_SYSTEM_ZLIB FT_CONFIG_OPTION_USE_BROTLI)
install(DIRECTORY "${freetype_source}/include/" DESTINATION include PATTERN internal EXCLUDE)

# With these options HarfBuzz needs nothing of the C++ library when it is linked.
unpack(harfbuzz)
bundle(harfbuzz ARCHIVE skrender_bundled MODULES harfbuzz SOURCES src/harfbuzz.cc HEADERS src/hb*.h
  DEFINES HB_NO_BUFFER_MESSAGE HB_NO_BUFFER_SERIALIZE HB_NO_BUFFER_VERIFY HB_NO_GETENV
    HB_NO_META HB_NO_SETLOCALE HB_NO_LAYOUT_COLLECT_GLYPHS HB_NO_ATEXIT
    $<$<NOT:$<BOOL:${WIN32}>>:HAVE_PTHREAD>)
if(SKR_WASM) # for a smaller download; outlines and colour glyphs are not HarfBuzz's job here
  target_compile_definitions(harfbuzz PRIVATE HB_NO_DRAW HB_NO_PAINT HB_NO_VAR_COMPOSITES)
endif()
target_compile_options(harfbuzz PRIVATE -std=c++17 -fno-exceptions -fno-rtti -fno-threadsafe-statics)

unpack(fribidi)
write_config(fribidi/fribidi-config.h FRIBIDI_LIB_STATIC FRIBIDI_SIZEOF_INT=4 "FRIBIDI=\"fribidi\""
  "FRIBIDI_NAME=\"GNU FriBidi\"" "FRIBIDI_VERSION=\"${fribidi_version}\""
  "FRIBIDI_INTERFACE_VERSION_STRING=\"4\"")
install(FILES "${generated}/fribidi/fribidi-config.h" DESTINATION include)
bundle(fribidi ARCHIVE skrender_bundled MODULES fribidi
  SOURCES lib/fribidi-bidi*.c lib/fribidi-brackets.c lib/fribidi-mirroring.c lib/fribidi-run.c
  HEADERS lib/fribidi*.h INCLUDES lib
  DEFINES HAVE_STDLIB_H HAVE_STRING_H HAVE_STRINGIZE STDC_HEADERS)

unpack(libunibreak)
bundle(libunibreak ARCHIVE skrender_bundled MODULES libunibreak
  SOURCES src/linebreak*.c src/unibreak*.c src/eastasianwidthdef.c src/emojidef.c
  HEADERS src/linebreak.h src/unibreakbase.h INCLUDES src)
