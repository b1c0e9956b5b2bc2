# cmocka, for the unit tests. It is never installed or packaged.

unpack(cmocka)
set(features GCC_THREAD_LOCAL_STORAGE INTTYPES_H SIGNAL_H STRINGS_H STRUCT_TIMESPEC)
if(NOT WIN32)
  list(APPEND features SIGLONGJMP STRSIGNAL CLOCK_REALTIME)
endif()
list(TRANSFORM features PREPEND HAVE_)
bundle(cmocka ARCHIVE cmocka_bundled MODULES cmocka
  SOURCES src/cmocka.c HEADERS include/cmocka.h INCLUDES include DEFINES ${features} CMOCKA_STATIC
  HAVE_UINTPTR_T)
