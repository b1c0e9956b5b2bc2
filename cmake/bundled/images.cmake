# The image formats, and Little CMS for their colour profiles.

unpack(libpng)
configure_file("${libpng_source}/scripts/pnglibconf.h.prebuilt" "${generated}/libpng/pnglibconf.h"
  COPYONLY)
install(FILES "${generated}/libpng/pnglibconf.h" DESTINATION include)
bundle(libpng ARCHIVE skrender_bundled MODULES libpng USES zlib
  SOURCES png*.c intel/*.c arm/*.c EXCLUDE "/pngtest\\.c$" HEADERS png.h pngconf.h INCLUDES .
  DEFINES PNG_INTEL_SSE)

unpack(libjpeg)
function(configure_libjpeg)
  set(VERSION ${libjpeg_version})
  set(LIBJPEG_TURBO_VERSION_NUMBER 2001005)
  set(JPEG_LIB_VERSION 62)
  set(BITS_IN_JSAMPLE 8)
  set(SIZE_T ${CMAKE_SIZEOF_VOID_P})
  set(INLINE "inline __attribute__((always_inline))")
  set(THREAD_LOCAL _Thread_local)
  foreach(switch C_ARITH_CODING_SUPPORTED D_ARITH_CODING_SUPPORTED MEM_SRCDST_SUPPORTED
      HAVE_VLD1_S16_X3 HAVE_VLD1_U16_X2 HAVE_VLD1Q_U8_X4)
    set(${switch} ON)
  endforeach()
  if(X86_64 OR AARCH64)
    set(WITH_SIMD ON)
  endif()
  if(NOT WIN32) # where a long is too short for it
    set(HAVE_BUILTIN_CTZL ON)
  endif()
  foreach(header jconfig.h jconfigint.h jversion.h simd/arm/neon-compat.h)
    get_filename_component(name ${header} NAME)
    configure_file("${libjpeg_source}/${header}.in" "${generated}/libjpeg/${name}")
  endforeach()
endfunction()
configure_libjpeg()
install(FILES "${generated}/libjpeg/jconfig.h" DESTINATION include)
if(X86_64)
  set(simd simd/x86_64/*.asm simd/x86_64/jsimd.c)
elseif(AARCH64)
  set(simd simd/arm/*.c simd/arm/aarch64/*.c)
else()
  set(simd jsimd_none.c)
endif()
# What is left out is included by other files, or belongs to TurboJPEG or to a tool.
bundle(libjpeg ARCHIVE skrender_bundled MODULES libjpeg
  SOURCES j[acdefimqu]*.c ${simd} EXCLUDE "/j[a-z]*(ext[-.]|565\\.|-tj\\.|stest\\.)[^/]*$"
  HEADERS jpeglib.h jmorecfg.h jerror.h INCLUDES . simd/nasm simd/x86_64 DEFINES NEON_INTRINSICS)
target_compile_definitions(libjpeg PRIVATE
  "$<$<COMPILE_LANGUAGE:ASM_NASM>:__x86_64__;$<IF:$<BOOL:${WIN32}>,WIN64,PIC>>"
  "$<$<AND:$<COMPILE_LANGUAGE:ASM_NASM>,$<PLATFORM_ID:Linux>>:ELF>"
  "$<$<AND:$<COMPILE_LANGUAGE:ASM_NASM>,$<PLATFORM_ID:Darwin>>:MACHO>")

unpack(libwebp)
set(switches HAVE_BUILTIN_BSWAP16 HAVE_BUILTIN_BSWAP32 HAVE_BUILTIN_BSWAP64)
if(NOT SKR_WASM)
  list(APPEND switches WEBP_USE_THREAD) # it also guards the tables that are filled on first use
endif()
if(X86_64)
  list(APPEND switches WEBP_HAVE_SSE2 WEBP_HAVE_SSE41)
  file(GLOB sse41 "${libwebp_source}/src/dsp/*_sse41.c")
  set_source_files_properties(${sse41} PROPERTIES COMPILE_OPTIONS -msse4.1)
elseif(AARCH64)
  list(APPEND switches WEBP_HAVE_NEON)
endif()
write_config(libwebp/src/webp/config.h ${switches} WEBP_NEAR_LOSSLESS)
bundle(libwebp ARCHIVE skrender_bundled MODULES libwebp libwebpdemux libwebpmux
  SOURCES src/*/*.c sharpyuv/*.c EXCLUDE "_(mips[a-z0-9_]*|msa)\\.c$"
  HEADERS src/webp/*.h HEADER_FOLDER webp INCLUDES . src DEFINES HAVE_CONFIG_H WEBP_EXTERN=extern)

unpack(giflib)
bundle(giflib ARCHIVE skrender_bundled
  SOURCES ?gif_lib.c gif_err.c gif_hash.c gifalloc.c openbsd-reallocarray.c HEADERS gif_lib.h)

unpack(lcms2)
bundle(lcms2 ARCHIVE skrender_bundled MODULES lcms2
  SOURCES src/*.c HEADERS include/lcms2*.h INCLUDES include)
