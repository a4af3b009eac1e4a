# What needs libtorch: the module that is loaded for training, T5 and GPUs, and training's cache.

# As one file, the binding has the compiler and clang-tidy read libtorch's headers only once.
file(GLOB_RECURSE parts CONFIGURE_DEPENDS tch/libtorch/*.cpp)
list(TRANSFORM parts REPLACE "(.+)" "#include \"\\1\" // NOLINT(bugprone-suspicious-include)\n")
string(JOIN "" includes ${parts})
file(CONFIGURE OUTPUT binding.cpp CONTENT "${includes}")

set(step_kernel tch/libtorch/kernels/step_attention.c)
add_library(inquit_libtorch MODULE ${PROJECT_BINARY_DIR}/binding.cpp ${step_kernel})
# Lets sums and expf be vectorised.
set_source_files_properties(${step_kernel} PROPERTIES COMPILE_OPTIONS "-ffast-math;-ffp-contract=fast")
# It only passes calls on, and compiles much sooner so.
set_source_files_properties(${PROJECT_BINARY_DIR}/binding.cpp PROPERTIES COMPILE_OPTIONS -O1)
target_link_libraries(inquit_libtorch PRIVATE inquit_options LibTorch::LibTorch LibTorch::Distributed)
target_link_options(inquit_libtorch PRIVATE -Wl,--no-undefined)
# Its functions have the names of those that lead to them, and must not be confused with these.
set_target_properties(inquit_libtorch PROPERTIES PREFIX "" OUTPUT_NAME inquit-libtorch
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)

find_package(HDF5 REQUIRED COMPONENTS C)
set_source_files_properties(train/example_file.c PROPERTIES COMPILE_DEFINITIONS IQ_HAVE_HDF5)
target_link_libraries(inquit_train PRIVATE hdf5::hdf5)
