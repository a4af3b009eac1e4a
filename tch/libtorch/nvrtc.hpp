/* Compiles and launches CUDA kernels while the program runs, so that building it needs no CUDA
 * toolkit. A libtorch with CUDA brings NVRTC along. For the files of this folder only. */
#pragma once

#include <string>

namespace tch
{

struct Gpu {
    std::string name;
    int capability; /* such as 90 */
};

Gpu inspect_gpu(int index);

/* Machine code for a compute capability. Needs no GPU. */
std::string compile_cuda(const std::string &source, int capability);

/* Runs the kernel `name`, which takes one argument, on the default stream, where libtorch's own
 * run. Each source is compiled once for each device. */
void launch_cuda(const std::string &source, const char *name, int device, unsigned blocks,
                 unsigned threads, void *argument);

} // namespace tch
