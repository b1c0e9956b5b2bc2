# The headers here are all that the rest of the library knows of the operating system. They use
# only ISO C, and posix/ or windows/ implements them.
if(WIN32)
  skr_add_sources(EXCLUDE "/posix/[^/]*$")
else()
  skr_add_sources(EXCLUDE "/windows/[^/]*$")
endif()
