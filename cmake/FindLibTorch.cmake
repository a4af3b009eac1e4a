# Defines the target LibTorch::LibTorch.
#
# libtorch's own TorchConfig.cmake demands a CUDA toolkit whenever the library was built with CUDA.
# We compile no device code, so the headers and shared libraries are enough.

# CMAKE_PREFIX_PATH may name the library's root or its share/cmake folder.
set(_suffixes "" ../..)
list(TRANSFORM _suffixes APPEND /include OUTPUT_VARIABLE _include_suffixes)
list(TRANSFORM _suffixes APPEND /lib OUTPUT_VARIABLE _library_suffixes)
find_path(LibTorch_INCLUDE_DIR ATen/ATen.h PATH_SUFFIXES ${_include_suffixes})
find_library(LibTorch_CPU_LIBRARY torch_cpu PATH_SUFFIXES ${_library_suffixes})

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch REQUIRED_VARS LibTorch_CPU_LIBRARY LibTorch_INCLUDE_DIR)

if(LibTorch_FOUND)
  cmake_path(GET LibTorch_CPU_LIBRARY PARENT_PATH _folder)
  add_library(LibTorch::LibTorch INTERFACE IMPORTED)
  target_include_directories(LibTorch::LibTorch INTERFACE
    ${LibTorch_INCLUDE_DIR} ${LibTorch_INCLUDE_DIR}/torch/csrc/api/include)
  # libtorch.so has no symbol that we use, but it brings in the CUDA kernels where there are any.
  target_link_libraries(LibTorch::LibTorch INTERFACE
    -Wl,--push-state,--no-as-needed ${_folder}/libtorch.so -Wl,--pop-state
    ${LibTorch_CPU_LIBRARY} ${_folder}/libc10.so)
endif()
