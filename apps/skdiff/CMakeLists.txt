file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skdiff EXCLUDE_FROM_ALL ${sources})
target_link_libraries(skdiff PRIVATE app_common)
app_embed_text(skdiff report.css report.js)
