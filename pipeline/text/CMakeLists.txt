if(SKR_FONTCONFIG)
  skr_add_sources(EXCLUDE "/system_folders\\.c$")
  # This is never built. It gives the linter a command for the file that is left out.
  add_library(system_folders OBJECT EXCLUDE_FROM_ALL system_folders.c)
  target_link_libraries(system_folders PRIVATE skrender_objects)
else()
  skr_add_sources(EXCLUDE "/(font_index|[a-z_]*fontconfig[a-z_]*)\\.c$")
endif()
