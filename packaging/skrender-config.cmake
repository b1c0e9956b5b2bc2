# find_package(skrender) gives skrender::skrender, the shared library. With COMPONENTS static it
# also gives skrender::static, which needs the development files of expat, libpng and zlib.

include("${CMAKE_CURRENT_LIST_DIR}/skrender-shared.cmake")

foreach(skrender_component IN LISTS skrender_FIND_COMPONENTS)
  if(skrender_component STREQUAL "static")
    include(CMakeFindDependencyMacro)
    find_dependency(EXPAT)
    find_dependency(PNG)
    find_dependency(Threads)
    include("${CMAKE_CURRENT_LIST_DIR}/skrender-static.cmake")
    set(skrender_static_FOUND TRUE)
  elseif(skrender_FIND_REQUIRED_${skrender_component})
    set(skrender_FOUND FALSE)
    set(skrender_NOT_FOUND_MESSAGE "skrender has no component ${skrender_component}")
  endif()
endforeach()
