# Makes the command load each shared library at the first call into it; stubs.c says why and how.
# A PNG needs only zlib's two checksums. Where there is a static zlib, those are linked in.
find_library(SKR_STATIC_ZLIB libz.a)
set(linked_in "^$")
if(SKR_STATIC_ZLIB)
  set(linked_in "^(adler|crc)32")
  target_link_libraries(skrender PRIVATE -Wl,--undefined=crc32_z,--undefined=adler32_combine "${SKR_STATIC_ZLIB}")
endif()

set(list "${CMAKE_CURRENT_BINARY_DIR}/delayed_functions.inc")
add_custom_command(OUTPUT "${list}"
  COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DOBJDUMP=${CMAKE_OBJDUMP}"
    "-DCALLERS=$<TARGET_FILE:skrender_static>;$<TARGET_FILE:table_readers>" "-DOUTPUT=${list}"
    "-DLIBRARIES=${SKR_PKG_LINK_LIBRARIES};${GIF_LIBRARIES};${table_libraries}"
    "-DEXCEPT=${linked_in}"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/list_functions.cmake"
  DEPENDS skrender_static table_readers list_functions.cmake
  COMMENT "Listing the functions of delay-loaded libraries" VERBATIM)

add_library(delay_load OBJECT preload.c stubs.c "${list}")
target_link_libraries(delay_load PRIVATE app_common)
target_include_directories(delay_load PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(skrender PRIVATE delay_load)
target_compile_definitions(skrender PRIVATE SKR_DELAY_LOAD)
