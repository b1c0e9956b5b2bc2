# The headers here are all that the rest of the library knows of the operating system. They use
# only ISO C, and posix/, windows/ or wasm/ implements them.
if(WIN32)
  skr_add_sources(EXCLUDE "/(posix|wasm)/[^/]*$")
elseif(SKR_WASM)
  skr_add_sources(EXCLUDE "/(posix|windows)/[^/]*$")
else()
  skr_add_sources(EXCLUDE "/(wasm|windows)/[^/]*$")
endif()
