file(GLOB_RECURSE programs CONFIGURE_DEPENDS *.cl)
foreach(program IN LISTS programs)
  skr_add_kernel_program("${program}")
endforeach()
