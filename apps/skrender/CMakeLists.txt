file(GLOB sources CONFIGURE_DEPENDS *.c os/*.c)
add_executable(skrender ${sources})
target_link_libraries(skrender PRIVATE app_common)
add_subdirectory(template)
if(SKR_STATIC_PROGRAMS)
  pkg_check_modules(MIMALLOC REQUIRED IMPORTED_TARGET mimalloc)
  target_link_libraries(skrender PRIVATE PkgConfig::MIMALLOC)
endif()

# A sanitizer must see a library's functions from the start.
if(SKR_DELAY_LOAD AND NOT SKR_SANITIZE AND NOT SKR_SELF_CONTAINED
   AND CMAKE_SYSTEM_NAME STREQUAL "Linux"
   AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_subdirectory(os/delay_load)
endif()
