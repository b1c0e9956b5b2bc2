# zlib, ISA-L's deflate, and Brotli's decoder, which FreeType needs for WOFF2.

unpack(zlib)
bundle(zlib ARCHIVE skrender_bundled MODULES zlib
  SOURCES *.c EXCLUDE "/gz[a-z]*\\.c$" HEADERS zlib.h zconf.h INCLUDES . DEFINES HAVE_HIDDEN)

unpack(isal)
set(sources igzip igzip_base igzip_icf_base igzip_icf_body hufftables_c adler32_base flatten_ll
  encode_df huff_codes igzip_inflate)
list(TRANSFORM sources APPEND .c)
if(X86_64)
  list(APPEND sources igzip_body.asm igzip_finish.asm igzip_icf_*.asm rfc1951_lookup.asm
    adler32_*.asm *_multibinary.asm *_0[146].asm proc_heap.asm igzip_deflate_hash.asm)
elseif(AARCH64)
  list(APPEND sources aarch64/*.S aarch64/*.c proc_heap_base.c)
else()
  list(APPEND sources igzip_base_aliases.c proc_heap_base.c)
endif()
list(TRANSFORM sources PREPEND igzip/)
# The CRC serves only gzip's wrapper, which skrender does not ask for.
bundle(isal ARCHIVE skrender_bundled MODULES libisal
  SOURCES ${sources} crc/crc_base*.c crc/crc64_base.c
  EXCLUDE "/(encode_df_0[46]\\.asm|igzip_isal_adler32_neon\\.S)$"
  HEADERS include/igzip_lib.h HEADER_FOLDER isa-l
  INCLUDES . include igzip igzip/aarch64
  DEFINES AS_FEATURE_LEVEL=10 HAVE_AS_KNOWS_AVX512)
target_compile_definitions(isal PRIVATE $<$<COMPILE_LANGUAGE:ASM>:__ASSEMBLY__>)
# On Windows these two save 16-byte registers only 8 bytes apart, and so spoil their caller's
# floating-point values. They are compiled from corrected copies.
if(X86_64)
  foreach(name encode_df_04.asm encode_df_06.asm)
    file(READ "${isal_source}/igzip/${name}" text)
    string(REGEX REPLACE "(xmm_save_mem_offset \\+ [0-9])\\*8" "\\1*16" text "${text}")
    file(GENERATE OUTPUT "${generated}/isal/${name}" CONTENT "${text}")
    target_sources(isal PRIVATE "${generated}/isal/${name}")
  endforeach()
endif()
# This one has a table of 32 bytes in a section of 16-byte constants, which LLVM's linker may move
# apart. Every checksum is then wrong.
if(AARCH64)
  set(name igzip_isal_adler32_neon.S)
  file(READ "${isal_source}/igzip/aarch64/${name}" text)
  string(REGEX REPLACE "\\.rodata\\.cst16[^\n]*" ".rodata" text "${text}")
  file(GENERATE OUTPUT "${generated}/isal/${name}" CONTENT "${text}")
  target_sources(isal PRIVATE "${generated}/isal/${name}")
endif()

unpack(brotli)
bundle(brotli ARCHIVE skrender_bundled SOURCES c/common/*.c c/dec/*.c INCLUDES c/include)
