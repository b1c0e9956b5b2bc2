# skbench looks inside the library, so unlike the other programs it sees the private headers.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skbench ${sources} peers/skrender.c)
target_include_directories(skbench PRIVATE .
  "$<TARGET_PROPERTY:skrender_objects,INTERFACE_INCLUDE_DIRECTORIES>")
target_link_libraries(skbench PRIVATE app_common)
include(sort/sort.cmake)

# The peers take part where they are installed. CMAKE_PREFIX_PATH may say where Blend2D is.
pkg_check_modules(CAIRO QUIET IMPORTED_TARGET cairo)
if(CAIRO_FOUND)
  target_sources(skbench PRIVATE peers/cairo.c)
  target_compile_definitions(skbench PRIVATE HAVE_CAIRO)
  target_link_libraries(skbench PRIVATE PkgConfig::CAIRO)
endif()
find_package(blend2d QUIET CONFIG)
if(blend2d_FOUND)
  target_sources(skbench PRIVATE peers/blend2d.c)
  target_compile_definitions(skbench PRIVATE HAVE_BLEND2D)
  target_link_libraries(skbench PRIVATE blend2d::blend2d)
endif()
