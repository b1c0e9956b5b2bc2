# test_fuzz replays the seeds with any compiler. fuzz.sh builds the fuzzer itself, with clang.
if(NOT TARGET app_common)
  return()
endif()
add_library(fuzz_targets OBJECT targets.c parsers.c animation.c drawing.c font.c image.c query.c
  "${PROJECT_SOURCE_DIR}/apps/skserve/query.c" "${PROJECT_SOURCE_DIR}/apps/skserve/formats.c")
target_link_libraries(fuzz_targets PUBLIC test_support app_common z)

add_executable(test_fuzz replay.c)
target_link_libraries(test_fuzz PRIVATE fuzz_targets)
add_test(NAME fuzz COMMAND test_fuzz)

# Not position-independent: AddressSanitizer before LLVM 18 can crash at start otherwise.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzzer.c mutator.c)
target_link_libraries(fuzzer PRIVATE fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -no-pie)

set_target_properties(test_fuzz fuzzer PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
