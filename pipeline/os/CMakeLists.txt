# The headers here are all that the rest of the library knows of the operating system. They use
# only ISO C, and posix/ implements them.
skr_add_sources()
