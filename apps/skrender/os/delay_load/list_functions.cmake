# Writes DELAYED(function, "soname") to OUTPUT for each function that the archives CALLERS take from
# one of the shared LIBRARIES, unless it matches EXCEPT. The sonames are read from the libraries, as
# the linker would.
cmake_minimum_required(VERSION 3.18)

function(run result)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C ${ARGN}
    OUTPUT_VARIABLE output RESULT_VARIABLE failure)
  if(failure)
    message(FATAL_ERROR "${ARGN} failed; configure with -DSKR_DELAY_LOAD=OFF to do without it")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

run(wanted "${NM}" --undefined-only ${CALLERS})
list(FILTER LIBRARIES INCLUDE REGEX "\\.so$")
list(FILTER LIBRARIES EXCLUDE REGEX "/libm\\.so$") # it is always needed, and is a linker script
list(REMOVE_DUPLICATES LIBRARIES)
set(lines "")
foreach(library IN LISTS LIBRARIES)
  run(headers "${OBJDUMP}" --private-headers "${library}")
  string(REGEX REPLACE ".*SONAME +([^\n]+).*" "\\1" soname "${headers}")
  run(symbols "${NM}" --dynamic --defined-only "${library}")
  string(REGEX MATCHALL " T [A-Za-z0-9_]+" functions "${symbols}")
  list(TRANSFORM functions REPLACE " T " "")
  list(FILTER functions EXCLUDE REGEX "${EXCEPT}")
  list(REMOVE_DUPLICATES functions)
  foreach(function IN LISTS functions)
    string(FIND "${wanted}" " U ${function}\n" found)
    if(found GREATER -1)
      string(APPEND lines "DELAYED(${function}, \"${soname}\");\n")
    endif()
  endforeach()
endforeach()
file(WRITE "${OUTPUT}" "${lines}")
