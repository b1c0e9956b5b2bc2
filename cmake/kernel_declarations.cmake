# Reads the KERNEL(...) and KERNEL_OF_GROUP(...) declarations of kernels/portable.h in `text`.
#
# Sets `result` to a list with an entry for each kernel: its name, the type of its parameters and
# the names of its buffers, joined by commas.
function(skr_read_kernel_declarations text result)
  string(REGEX MATCHALL "\nKERNEL(_OF_GROUP)?\\([^)]*\\)" declarations "${text}")
  set(kernels)
  foreach(declaration IN LISTS declarations)
    string(REGEX REPLACE "_OF_GROUP\\([^,]*," "(" declaration "${declaration}")
    # The last word of each argument is all that the host needs of it.
    string(REGEX MATCHALL "[A-Za-z_0-9]+[,)]" words "${declaration}")
    string(REGEX REPLACE "[;)]" "" words "${words}")
    list(APPEND kernels "${words}")
  endforeach()
  set(${result} "${kernels}" PARENT_SCOPE)
endfunction()
