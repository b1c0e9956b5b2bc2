skr_add_sources()

find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
skr_link_libraries(PNG::PNG ZLIB::ZLIB lcms2)

# These are opened on first use, so only their headers are needed here.
find_path(SKR_JPEG_INCLUDE_DIR jpeglib.h REQUIRED)
find_path(SKR_GIF_INCLUDE_DIR gif_lib.h REQUIRED)
find_path(SKR_WEBP_INCLUDE_DIR webp/demux.h REQUIRED)
target_include_directories(skrender_objects SYSTEM PRIVATE "${SKR_JPEG_INCLUDE_DIR}"
  "${SKR_GIF_INCLUDE_DIR}" "${SKR_WEBP_INCLUDE_DIR}")

find_path(SKR_ISAL_INCLUDE_DIR isa-l/igzip_lib.h)
if(SKR_ISAL_INCLUDE_DIR)
  target_include_directories(skrender_objects SYSTEM PRIVATE "${SKR_ISAL_INCLUDE_DIR}")
  set_source_files_properties(deflate.c TARGET_DIRECTORY skrender_objects
    PROPERTIES COMPILE_DEFINITIONS SKR_HAVE_ISAL)
else()
  message(STATUS "ISA-L is not installed: PNG output uses zlib, which is several times slower")
endif()
