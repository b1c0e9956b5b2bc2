target_sources(skrender PRIVATE fields.c names.c rows.c table.c)

# --rows reads its files with libcsv and Jansson. Without them it says so.
if(NOT SKR_SELF_CONTAINED)
  pkg_check_modules(JANSSON jansson)
  find_library(CSV_LIBRARY csv) # libcsv has no pkg-config file
  find_path(CSV_INCLUDE_DIR csv.h)
endif()
if(JANSSON_FOUND AND CSV_LIBRARY AND CSV_INCLUDE_DIR)
  set(table_libraries ${JANSSON_LINK_LIBRARIES} ${CSV_LIBRARY})
  set(table_libraries ${table_libraries} PARENT_SCOPE)
  add_library(table_readers STATIC csv.c json_lines.c)
  target_include_directories(table_readers SYSTEM PRIVATE ${JANSSON_INCLUDE_DIRS} ${CSV_INCLUDE_DIR})
  set_property(GLOBAL PROPERTY SKR_HAS_ROWS ON)
  # This is never built. It gives the linter a command for the file that is left out.
  add_library(no_table_readers OBJECT EXCLUDE_FROM_ALL absent.c)
  target_link_libraries(no_table_readers PRIVATE app_common)
else()
  message(STATUS "skrender --rows is not built")
  add_library(table_readers STATIC absent.c)
endif()
target_link_libraries(table_readers PRIVATE app_common ${table_libraries})
target_link_libraries(skrender PRIVATE table_readers)
