skr_add_device_tests(fills strokes groups shaders)
