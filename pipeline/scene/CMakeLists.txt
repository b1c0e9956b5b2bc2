skr_add_sources()
