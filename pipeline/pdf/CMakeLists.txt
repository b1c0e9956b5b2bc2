# PDF output needs Cairo, so it is optional. Without it the calls of skrender/pdf.h say so.
set(modules cairo-pdf cairo-fc)
set(SKR_PDF AUTO CACHE STRING "Write PDF: ON, OFF, or AUTO for wherever Cairo is installed")
if(NOT SKR_PDF STREQUAL "AUTO" AND SKR_PDF)
  pkg_check_modules(SKR_CAIRO REQUIRED ${modules})
elseif(SKR_PDF AND NOT SKR_SELF_CONTAINED)
  pkg_check_modules(SKR_CAIRO ${modules})
endif()

if(NOT SKR_PDF OR NOT SKR_CAIRO_FOUND)
  message(STATUS "PDF output is not built")
  target_sources(skrender_objects PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}/absent.c")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/absent\\.c$")
target_sources(skrender_objects PRIVATE ${sources})

# This is never built. It gives the linter a command for the file that is left out.
add_library(pdf_absent OBJECT EXCLUDE_FROM_ALL absent.c)
target_include_directories(pdf_absent PRIVATE .. ../include)

# Cairo joins the list of cmake/dependencies.cmake, for the package files and for delay loading.
set_property(TARGET PkgConfig::SKR_PKG APPEND
  PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${SKR_CAIRO_INCLUDE_DIRS})
set_property(TARGET PkgConfig::SKR_PKG APPEND
  PROPERTY INTERFACE_LINK_LIBRARIES ${SKR_CAIRO_LINK_LIBRARIES})
set(SKR_PKG_MODULES ${SKR_PKG_MODULES} ${modules} PARENT_SCOPE)
set(SKR_PKG_LDFLAGS ${SKR_PKG_LDFLAGS} ${SKR_CAIRO_LDFLAGS} PARENT_SCOPE)
set(SKR_PKG_LINK_LIBRARIES ${SKR_PKG_LINK_LIBRARIES} ${SKR_CAIRO_LINK_LIBRARIES} PARENT_SCOPE)
set(SKR_HAS_PDF ON PARENT_SCOPE)
