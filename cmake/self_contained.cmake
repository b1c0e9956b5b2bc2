# SKR_SELF_CONTAINED: builds the project in bundled/, installs it in SKR_BUNDLED_PREFIX, and points
# pkg-config at that folder alone. So an optional library that is not bundled is simply not found.
#
# The libraries are compiled in a cache outside the build folder, once for each toolchain, and every
# build folder and checkout then shares them.

if(DEFINED ENV{XDG_CACHE_HOME})
  set(user_cache "$ENV{XDG_CACHE_HOME}")
elseif(DEFINED ENV{HOME})
  set(user_cache "$ENV{HOME}/.cache")
else()
  set(user_cache "${PROJECT_BINARY_DIR}")
endif()
set(SKR_DEPENDENCY_CACHE "${user_cache}/skrender-build" CACHE PATH
  "Where the self-contained build compiles its libraries")
set(SKR_ARCHIVE_DIR "${SKR_DEPENDENCY_CACHE}/archives" CACHE PATH
  "The folder that holds the libraries' archives, or that they are downloaded to")
set(SKR_BUNDLED_PREFIX "${PROJECT_BINARY_DIR}/bundled")

function(skr_run_bundled_step)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN}
    RESULT_VARIABLE failure OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failure)
    message(FATAL_ERROR "The self-contained build could not make its libraries:\n${log}")
  endif()
endfunction()

function(skr_build_bundled_libraries)
  # What must be the same for two builds to share their libraries.
  set(toolchain -G "${CMAKE_GENERATOR}")
  foreach(setting SKR_TARGET CMAKE_C_FLAGS CMAKE_OSX_ARCHITECTURES CMAKE_OSX_DEPLOYMENT_TARGET)
    list(APPEND toolchain "-D${setting}=${${setting}}")
  endforeach()
  list(APPEND toolchain "-DCMAKE_CXX_FLAGS=${CMAKE_C_FLAGS}")
  if(NOT CMAKE_TOOLCHAIN_FILE)
    list(APPEND toolchain "-DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}")
  elseif(NOT SKR_TARGET)
    get_filename_component(file "${CMAKE_TOOLCHAIN_FILE}" ABSOLUTE BASE_DIR "${CMAKE_SOURCE_DIR}")
    list(APPEND toolchain "-DCMAKE_TOOLCHAIN_FILE=${file}")
  endif()
  string(SHA256 hash "${toolchain};${CMAKE_C_COMPILER_VERSION}")
  string(SUBSTRING ${hash} 0 8 hash)
  set(folder "${SKR_DEPENDENCY_CACHE}/${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_SYSTEM_NAME}-${hash}")

  # A build folder is tied to its source folder, so the cache gets a copy that is no checkout's.
  file(LOCK "${folder}" DIRECTORY GUARD FUNCTION)
  set(recipes "${PROJECT_SOURCE_DIR}/cmake/bundled")
  file(COPY "${recipes}" "${PROJECT_SOURCE_DIR}/cmake/zig" DESTINATION "${folder}")
  file(GLOB files "${recipes}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  if(SKR_TARGET)
    list(APPEND toolchain "-DCMAKE_TOOLCHAIN_FILE=${folder}/zig/toolchain.cmake" "-DSKR_ZIG=${SKR_ZIG}")
  endif()

  set(with_service ${SKR_BUILD_APPS})
  if(WIN32)
    set(with_service OFF)
  endif()
  cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  if(DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
    set(jobs $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  endif()
  message(STATUS "Building the bundled libraries in ${folder}; the first time takes minutes")
  skr_run_bundled_step(-S "${folder}/bundled" -B "${folder}/build" ${toolchain}
    "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}" "-DARCHIVE_DIR=${SKR_ARCHIVE_DIR}"
    "-DSOURCE_DIR=${SKR_DEPENDENCY_CACHE}/sources" -DWITH_SERVICE=${with_service}
    -DWITH_TESTS=${SKR_BUILD_TESTS})
  skr_run_bundled_step(--build "${folder}/build" --parallel ${jobs})
  file(REMOVE_RECURSE "${SKR_BUNDLED_PREFIX}/licenses" "${SKR_BUNDLED_PREFIX}/lgpl-sources")
  unset(ENV{DESTDIR})
  skr_run_bundled_step(--install "${folder}/build" --prefix "${SKR_BUNDLED_PREFIX}")
endfunction()

skr_build_bundled_libraries()

# For this folder and those under it. The environment would also reach a project that takes this one in.
set(PKG_CONFIG_EXECUTABLE "${CMAKE_COMMAND}" -E env --unset=PKG_CONFIG_PATH --unset=PKG_CONFIG_SYSROOT_DIR
  "PKG_CONFIG_LIBDIR=${SKR_BUNDLED_PREFIX}/lib/pkgconfig" "${PKG_CONFIG_EXECUTABLE}")
set(SKR_BUNDLED_LIBRARY "${SKR_BUNDLED_PREFIX}/lib/libskrender_bundled.a")
set(GIF_LIBRARY "${SKR_BUNDLED_LIBRARY}")
set(GIF_INCLUDE_DIR "${SKR_BUNDLED_PREFIX}/include")
set(OPENCL_INCLUDE_DIR "${SKR_BUNDLED_PREFIX}/include")
add_library(skrender::bundled STATIC IMPORTED GLOBAL)
set_target_properties(skrender::bundled PROPERTIES IMPORTED_LOCATION "${SKR_BUNDLED_LIBRARY}")
