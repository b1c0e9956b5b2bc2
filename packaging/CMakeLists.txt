# What `cmake --install` and `cpack` hand out. The target `installed` builds just that.
include(CMakePackageConfigHelpers)

add_custom_target(installed)
add_dependencies(installed skrender_shared skrender_static)

# ---- The library

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/skrender")
foreach(kind shared static)
  install(TARGETS skrender_${kind} EXPORT skrender-${kind}
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT skrender-${kind} NAMESPACE skrender:: DESTINATION "${package_dir}")
endforeach()
install(DIRECTORY ../pipeline/include/skrender TYPE INCLUDE)

write_basic_package_version_file(skrender-config-version.cmake COMPATIBILITY SameMajorVersion)
configure_file(skrender-config.cmake.in skrender-config.cmake @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/skrender-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/skrender-config-version.cmake"
  DESTINATION "${package_dir}")

# Paths in the .pc file start from its own folder, so it holds under any prefix.
file(RELATIVE_PATH include_from_lib "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
# Requires.private would make even the users of the shared library install every -dev package.
if(SKR_SELF_CONTAINED)
  install(FILES "${SKR_BUNDLED_LIBRARY}" TYPE LIB)
  set(private_libraries -lskrender_bundled)
else()
  set(private_libraries ${SKR_PKG_LDFLAGS} -lgif)
endif()
if(APPLE)
  list(APPEND private_libraries -liconv)
elseif(NOT WIN32)
  list(APPEND private_libraries -lm -ldl -pthread)
endif()
list(JOIN private_libraries " " private_libraries)
configure_file(skrender.pc.in skrender.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/skrender.pc"
  DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

# ---- The programs, and the manual pages and completion scripts that they print themselves

function(install_printed program destination name)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/printed/${name}")
  add_custom_command(OUTPUT "${file}" COMMAND ${program} ${ARGN} > "${file}" DEPENDS ${program}
    COMMENT "Printing ${name}" VERBATIM)
  set(printed ${printed} "${file}" PARENT_SCOPE)
  install(FILES "${file}" DESTINATION "${destination}")
endfunction()

file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/printed")
set(printed)
set(data "${CMAKE_INSTALL_DATADIR}")
foreach(program skrender skdiff skserve)
  if(NOT TARGET ${program})
    continue()
  endif()
  add_dependencies(installed ${program})
  install(TARGETS ${program})
  if(NOT WIN32 AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    install_printed(${program} "${CMAKE_INSTALL_MANDIR}/man1" ${program}.1 --manual)
    install_printed(${program} "${data}/bash-completion/completions" ${program} --completion bash)
    install_printed(${program} "${data}/zsh/vendor-completions" _${program} --completion zsh)
    install_printed(${program} "${data}/fish/vendor_completions.d" ${program}.fish --completion fish)
  endif()
endforeach()
add_custom_target(printed_files ALL DEPENDS ${printed})
add_dependencies(installed printed_files)

if(TARGET skserve)
  install(FILES haproxy.cfg DESTINATION "${CMAKE_INSTALL_DOCDIR}/examples")
endif()
install(FILES ../LICENSE TYPE DOC RENAME copyright)
install(FILES ../README.md ../CHANGELOG.md ../SECURITY.md TYPE DOC OPTIONAL)
install(DIRECTORY ../docs TYPE DOC)
install(DIRECTORY ../apps/examples TYPE DOC)

if(SKR_SELF_CONTAINED)
  include(archive.cmake)
  return()
endif()

# ---- The Debian package

if(NOT SKR_TOP_LEVEL)
  return()
endif()
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The skrender authors" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION
  "Draws SVG as PNG, JPEG or WebP. Has the programs skrender, skdiff and skserve,
and the C library with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# The shared library links all that the skrender command loads later, but for the readers of --rows.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
get_property(has_rows GLOBAL PROPERTY SKR_HAS_ROWS)
if(has_rows)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcsv3, libjansson4")
endif()
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, ocl-icd-libopencl1 | libopencl1")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "pocl-opencl-icd | opencl-icd, opencl-c-headers")
include(CPack)
