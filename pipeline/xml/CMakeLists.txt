find_package(EXPAT REQUIRED)
find_package(ZLIB REQUIRED)
skr_add_sources()
skr_link_libraries(EXPAT::EXPAT ZLIB::ZLIB)
