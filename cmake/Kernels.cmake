# Keeps in `variable` the kernels for this processor. Only their own files are compiled for an
# instruction set, so the program starts anywhere, and chooses among them.
function(choose_kernels variable processor)
  set(sources ${${variable}})
  if(NOT processor MATCHES "^(x86_64|AMD64|amd64)$")
    list(FILTER sources EXCLUDE REGEX /cpu/kernels/x86/)
  endif()
  if(NOT processor MATCHES "^(aarch64|arm64)$")
    list(FILTER sources EXCLUDE REGEX /cpu/kernels/arm/)
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Source properties hold for one CMake directory, so each that compiles the kernels calls this.
function(set_kernel_flags)
  set(folder ${PROJECT_SOURCE_DIR}/cpu/kernels)
  set_property(SOURCE ${folder}/x86/avx2.c ${folder}/x86/avx_vnni.c PROPERTY COMPILE_OPTIONS -mavx2 -mfma)
  set_property(SOURCE ${folder}/x86/avx512.c PROPERTY COMPILE_OPTIONS -mavx512f -mavx512bw -mfma)
  set_property(SOURCE ${folder}/x86/avx512_vnni.c PROPERTY COMPILE_OPTIONS -mavx512f -mavx512bw -mavx512vnni -mfma)
  set_property(SOURCE ${folder}/arm/neon.c PROPERTY COMPILE_OPTIONS -march=armv8.2-a+dotprod)
  # With this pass GCC keeps half of a tile's sums in memory, and products take twice as long.
  file(GLOB sets ${folder}/*/*.c)
  set_property(SOURCE ${sets} APPEND PROPERTY COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-tree-pre>)
endfunction()
set_kernel_flags()
