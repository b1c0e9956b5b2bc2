# HotSort: one set of checks, run on each target. A program exits with 77 if its device is missing.

add_library(sort_checks STATIC checks.c)
target_link_libraries(sort_checks PUBLIC test_support)

function(sort_test_program name)
  add_executable(test_${name} ${ARGN})
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(test_${name} PRIVATE sort_checks)
endfunction()

function(sort_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

sort_test_program(sort_device device.c)
foreach(config IN LISTS SKR_NATIVE_CONFIGS)
  sort_test(sort_native_${config} test_sort_device native 8192 ${config})
  skr_mark_portable(sort_native_${config} test_sort_device)
endforeach()
sort_test(sort_opencl_cpu test_sort_device cpu 8192)
sort_test(sort_opencl_gpu test_sort_device gpu 131072)
sort_test_program(sort_lanes lanes.c)
sort_test(sort_lanes_gpu test_sort_lanes gpu "${PROJECT_SOURCE_DIR}")

# Oclgrind reports races and stray accesses in its log, which it indents under the kernel's name.
find_library(OCLGRIND_DRIVER oclgrind-rt-icd PATH_SUFFIXES oclgrind)
if(OCLGRIND_DRIVER)
  sort_test(sort_oclgrind test_sort_device 1 512 generic)
  sort_test(sort_lanes_oclgrind test_sort_lanes 1 "${PROJECT_SOURCE_DIR}" generic)
  set(environment "OCL_ICD_VENDORS=${OCLGRIND_DRIVER}" OCLGRIND_DATA_RACES=1
    OCLGRIND_BUILD_OPTIONS=-Dalways_inline=noinline
    "XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/oclgrind-cache")
  set_tests_properties(sort_oclgrind sort_lanes_oclgrind PROPERTIES
    LABELS unsanitized FAIL_REGULAR_EXPRESSION "Kernel: "
    ENVIRONMENT "${environment}")
endif()

sort_test_program(sort_api api.c)
sort_test(sort_api test_sort_api)

sort_test_program(sort_stream stream.c interpreter.c expression.c)
target_link_libraries(test_sort_stream PRIVATE hsgen_core)
sort_test(sort_stream test_sort_stream)

sort_test(sort_hsgen "${CMAKE_CURRENT_SOURCE_DIR}/hsgen.sh" $<TARGET_FILE:hsgen>)

# The other languages run on other people's drivers, where a sanitizer has nothing to find.
if(SKR_SANITIZE)
  return()
endif()

function(sort_test_skipped name reason)
  sort_test(${name} sh -c "echo 'skipped: ${reason}' && exit 77")
endfunction()

# Adds NAME.KERNEL.spv, and the header NAME.comp.h, to the list `shaders`.
function(sort_shaders name bits)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}.comp")
  skr_generate_sorter("${source}" --target glsl --exchange ${name} --key-bits ${bits} ${ARGN})
  foreach(kernel segments block_sort flip_merge half_merge block_clean)
    add_custom_command(OUTPUT ${name}.${kernel}.spv
      COMMAND "${GLSLANG}" --quiet --target-env vulkan1.1 -DKERNEL=hotsort${bits}_${kernel}
        -o ${name}.${kernel}.spv "${source}"
      DEPENDS "${source}" VERBATIM)
    list(APPEND shaders ${name}.${kernel}.spv)
  endforeach()
  set(shaders ${shaders} "${source}.h" PARENT_SCOPE)
endfunction()

find_program(GLSLANG glslangValidator)
pkg_check_modules(VULKAN IMPORTED_TARGET vulkan)
if(GLSLANG AND VULKAN_FOUND)
  sort_shaders(local 32 --lanes 4 --keys-per-lane 2 --threads 16)
  sort_shaders(shuffle 64 --lanes 8 --keys-per-lane 4 --threads 24)
  sort_test_program(sort_glsl glsl.c vulkan.c ${shaders})
  target_include_directories(test_sort_glsl PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(test_sort_glsl PRIVATE SHADER_DIR="${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(test_sort_glsl PRIVATE PkgConfig::VULKAN)
  sort_test(sort_glsl test_sort_glsl)
else()
  sort_test_skipped(sort_glsl "it needs glslang-tools and libvulkan-dev")
endif()

if(SKR_CUDA_RUNTIME)
  skr_compile_cuda(objects cuda.cu)
  sort_test_program(sort_cuda ${objects})
  skr_link_cuda(test_sort_cuda)
  sort_test(sort_cuda test_sort_cuda)
else()
  sort_test_skipped(sort_cuda "it needs nvcc and the CUDA runtime")
endif()
