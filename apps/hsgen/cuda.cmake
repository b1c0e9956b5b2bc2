# Compiles CUDA files that include hotsort32.cuh or hotsort64.cuh, for tests and benchmarks. nvcc is
# called by hand, so that a project without a GPU pays nothing for it when it is configured.

find_program(SKR_NVCC nvcc DOC "NVIDIA's compiler, or OFF")
set(SKR_CUDA_ARCHITECTURE compute_75 CACHE STRING "What nvcc compiles for, such as sm_90")

# SKR_CUDA_RUNTIME is set where CUDA programs can be built. The nvcc on PATH may be a script that
# stands anywhere, so it is asked where its toolkit is.
if(SKR_NVCC)
  execute_process(COMMAND "${SKR_NVCC}" --dryrun -c probe.cu OUTPUT_QUIET ERROR_VARIABLE steps)
  string(REGEX MATCH "#\\$ TOP=([^\n]*)" matched "${steps}")
  find_library(SKR_CUDA_RUNTIME cudart_static HINTS "${CMAKE_MATCH_1}" PATH_SUFFIXES lib64 lib)
else()
  unset(SKR_CUDA_RUNTIME CACHE)
endif()

# Sets `result` to the object file of `source`.
function(skr_compile_cuda result source)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}")
  foreach(bits 32 64)
    skr_generate_sorter("${folder}/hotsort${bits}.cuh"
      --target cuda --platform nvidia --key-bits ${bits})
  endforeach()
  get_filename_component(path "${source}" ABSOLUTE)
  get_filename_component(name "${source}" NAME)
  get_filename_component(beside "${path}" DIRECTORY)
  file(GLOB headers "${beside}/*.h" "${PROJECT_SOURCE_DIR}/kernels/sort/plan.h")
  add_custom_command(OUTPUT "${folder}/${name}.o"
    COMMAND "${SKR_NVCC}" -O2 -std=c++17 -arch=${SKR_CUDA_ARCHITECTURE} -Xcompiler=-fPIC
      "-I${PROJECT_SOURCE_DIR}" "-I${PROJECT_SOURCE_DIR}/pipeline" "-I${folder}" -c "${path}"
      -o "${folder}/${name}.o"
    DEPENDS "${source}" "${folder}/hotsort32.cuh" "${folder}/hotsort64.cuh" ${headers} VERBATIM)
  set(${result} "${folder}/${name}.o" PARENT_SCOPE)
endfunction()

function(skr_link_cuda target)
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${target} PRIVATE "${SKR_CUDA_RUNTIME}" stdc++ rt Threads::Threads
    ${CMAKE_DL_LIBS})
endfunction()
