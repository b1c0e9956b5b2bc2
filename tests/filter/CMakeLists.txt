skr_add_device_tests(kernels primitives)

# The filter kernels also depend on the width of a vector.
if("vector" IN_LIST SKR_NATIVE_CONFIGS)
  add_test(NAME filter_narrow COMMAND test_filter kernels primitives)
  set_tests_properties(filter_narrow PROPERTIES ENVIRONMENT SKR_TEST_CONFIG=vector)
endif()
