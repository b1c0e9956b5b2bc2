file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(skdiff ${sources})
target_link_libraries(skdiff PRIVATE app_common)
app_embed_text(skdiff report.css report.js)
