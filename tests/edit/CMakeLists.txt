skr_add_device_tests(redraw/a_moved* redraw/a_pan* over/each*)
