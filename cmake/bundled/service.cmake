# What skserve alone needs.

unpack(libmicrohttpd)
set(headers ARPA_INET FCNTL INTTYPES LIMITS NETDB NETINET_IN NETINET_TCP POLL PTHREAD SIGNAL STDBOOL
  STDDEF STDLIB STRING SYS_MMAN SYS_PARAM SYS_SELECT SYS_SOCKET SYS_STAT SYS_TIME SYS_TYPES TIME UNISTD)
list(TRANSFORM headers REPLACE "(.+)" "HAVE_\\1_H")
set(features ASSERT CALLOC CLOCK_GETTIME GETTIMEOFDAY GMTIME_R INET6 MESSAGES POLL PREAD
  PTHREAD_SIGMASK RANDOM SENDMSG SNPRINTF SYSCONF WRITEV __FUNC__)
list(TRANSFORM features PREPEND HAVE_)
if(APPLE)
  set(system _MHD_ITC_PIPE HAVE_STRUCT_SOCKADDR_SA_LEN HAVE_STRUCT_SOCKADDR_IN_SIN_LEN
    HAVE_STRUCT_SOCKADDR_IN6_SIN6_LEN HAVE_STRUCT_SOCKADDR_STORAGE_SS_LEN)
else()
  set(system _GNU_SOURCE _MHD_ITC_EVENTFD EPOLL_SUPPORT HAVE_EPOLL_CREATE1 HAVE_ACCEPT4
    HAVE_SOCK_NONBLOCK HAVE_LISTEN_SHUTDOWN)
endif()
write_config(libmicrohttpd/MHD_config.h ${headers} ${features} ${system} COOKIE_SUPPORT
  MHD_USE_POSIX_THREADS MHD_USE_GETSOCKNAME _MHD_EXTERN=extern "_MHD_static_inline=static inline"
  "_MHD_NORETURN=_Noreturn" MHD_SYS_FD_SETSIZE_=1024 "PACKAGE_VERSION=\"${libmicrohttpd_version}\""
  SIZEOF_INT=4 SIZEOF_UNSIGNED_INT=4 SIZEOF_INT64_T=8 SIZEOF_UINT64_T=8 SIZEOF_UNSIGNED_LONG_LONG=8
  SIZEOF_SIZE_T=${CMAKE_SIZEOF_VOID_P} SIZEOF_STRUCT_TIMEVAL_TV_SEC=8)
set(sources connection daemon internal memorypool mhd_* reason_phrase response tsearch)
list(TRANSFORM sources REPLACE "(.+)" "src/microhttpd/\\1.c")
bundle(libmicrohttpd ARCHIVE skserve_bundled MODULES libmicrohttpd
  SOURCES ${sources} HEADERS src/include/microhttpd.h INCLUDES src/include src/microhttpd)

unpack(nettle)
bundle(nettle ARCHIVE skserve_bundled MODULES nettle
  SOURCES sha256.c sha256-compress-n.c sha256-meta.c write-be32.c base16-??code.c hmac.c
    hmac-sha256.c memxor.c memeql-sec.c
  HEADERS *.h HEADER_FOLDER nettle)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  unpack(libseccomp)
  write_config(libseccomp/configure.h HAVE_LINUX_SECCOMP_H)
  bundle(libseccomp ARCHIVE skserve_bundled MODULES libseccomp
    SOURCES src/*.c EXCLUDE "/arch-syscall-dump\\.c$" HEADERS include/*.h INCLUDES include src)
endif()
