#include "tch/nvrtc.hpp"

#include <c10/util/Exception.h>
#include <dlfcn.h>
#include <map>
#include <mutex>

namespace
{

/* Both libraries return 0 for success. The arguments must have exactly the declared types. */
template <typename... Arguments>
int call(void *library, const char *name, Arguments... arguments)
{
    void *function = dlsym(library, name);
    TORCH_CHECK(function, "this libtorch has no CUDA: ", name, " is missing");
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <typename... Arguments>
void nvrtc(const char *name, Arguments... arguments)
{
    int status = call(RTLD_DEFAULT, name, arguments...);
    TORCH_CHECK(status == 0, name, " failed with status ", status);
}

template <typename... Arguments>
void driver(const char *name, Arguments... arguments)
{
    static void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    int status = call(library, name, arguments...);
    TORCH_CHECK(status == 0, name, " failed with status ", status);
}

struct Kernel {
    void *context, *function;
};

Kernel load(const std::string &source, const char *name, int index)
{
    constexpr int major_attribute = 75, minor_attribute = 76;
    int device = 0, major = 0, minor = 0;
    driver("cuDeviceGet", &device, index);
    driver("cuDeviceGetAttribute", &major, major_attribute, device);
    driver("cuDeviceGetAttribute", &minor, minor_attribute, device);
    Kernel kernel{};
    void *module = nullptr;
    driver("cuDevicePrimaryCtxRetain", &kernel.context, device);
    driver("cuCtxSetCurrent", kernel.context);
    driver("cuModuleLoadData", &module, tch::compile_cuda(source, 10 * major + minor).c_str());
    driver("cuModuleGetFunction", &kernel.function, module, name);
    return kernel;
}

} // namespace

std::string tch::compile_cuda(const std::string &source, int capability)
{
    std::string architecture = "--gpu-architecture=sm_" + std::to_string(capability);
    const char *options[] = {architecture.c_str(), "--use_fast_math", "--disable-warnings",
                             "-default-device"};
    void *program = nullptr;
    nvrtc("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
    bool compiled = call(RTLD_DEFAULT, "nvrtcCompileProgram", program,
                         static_cast<int>(std::size(options)), options) == 0;
    size_t size = 0;
    nvrtc(compiled ? "nvrtcGetCUBINSize" : "nvrtcGetProgramLogSize", program, &size);
    std::string result(size, '\0');
    nvrtc(compiled ? "nvrtcGetCUBIN" : "nvrtcGetProgramLog", program, result.data());
    nvrtc("nvrtcDestroyProgram", &program);
    TORCH_CHECK(compiled, result);
    return result;
}

void tch::launch_cuda(const std::string &source, const char *name, int device, unsigned blocks,
                      unsigned threads, void *argument)
{
    static std::mutex mutex;
    static std::map<std::pair<std::string, int>, Kernel> kernels;
    std::lock_guard lock(mutex);
    std::pair key(source, device);
    auto found = kernels.find(key);
    if (found == kernels.end())
        found = kernels.emplace(key, load(source, name, device)).first;
    driver("cuCtxSetCurrent", found->second.context);
    driver("cuLaunchKernel", found->second.function, blocks, 1U, 1U, threads, 1U, 1U, 0U, nullptr,
           &argument, nullptr);
}
