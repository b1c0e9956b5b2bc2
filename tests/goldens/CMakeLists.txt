# Each SVG file here is drawn and compared with the PNG file beside it; see docs/golden-tests.md.
if(TARGET skdiff)
  add_test(NAME goldens COMMAND skdiff --suite "${CMAKE_CURRENT_SOURCE_DIR}" --allow-antialiasing
    --html goldens.html --junit goldens.xml)
endif()
