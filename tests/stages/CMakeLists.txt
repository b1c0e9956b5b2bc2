skr_add_device_tests(paths rasters place/keys_land*)
