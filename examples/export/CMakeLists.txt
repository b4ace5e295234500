# Builds the example on what `wavesmith export` made of kernels.ws. docs/reference/export.md has the commands.
cmake_minimum_required(VERSION 3.18)
project(example LANGUAGES C CXX)

set(KERNELS "" CACHE PATH "the exported folder")
option(WITH_CUDA "the export is for sm_90" OFF)

add_subdirectory(${KERNELS} kernels)
add_executable(example main.c)
target_link_libraries(example PRIVATE kernels m)

# Only main.c needs the vendor's toolkit, to allocate and copy.
if(WITH_CUDA)
  find_package(CUDAToolkit REQUIRED)
  target_compile_definitions(example PRIVATE WITH_CUDA)
  target_link_libraries(example PRIVATE CUDA::cudart_static)
else()
  find_path(HIP_HEADERS hip/hip_runtime_api.h HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES include REQUIRED)
  find_library(HIP_LIBRARY amdhip64 HINTS ENV ROCM_PATH /opt/rocm PATH_SUFFIXES lib REQUIRED)
  target_compile_definitions(example PRIVATE __HIP_PLATFORM_AMD__)
  target_include_directories(example SYSTEM PRIVATE ${HIP_HEADERS})
  target_link_libraries(example PRIVATE ${HIP_LIBRARY})
endif()
