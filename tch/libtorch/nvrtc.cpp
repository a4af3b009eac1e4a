#include "tch/libtorch/nvrtc.hpp"

#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/util/Exception.h>
#include <dlfcn.h>
#include <filesystem>
#include <glob.h>
#include <map>
#include <mutex>

namespace
{

/* The first library that matches and loads. */
void *open_matching(const std::string &pattern)
{
    glob_t found{};
    void *library = nullptr;
    if (glob(pattern.c_str(), 0, nullptr, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc && !library; i++)
            library = dlopen(found.gl_pathv[i], RTLD_LAZY);
    globfree(&found);
    return library;
}

/* libtorch does not link NVRTC, but brings it along: in its own folder, or as a wheel in a package
 * beside it. NVRTC later asks for its builtins by name, and finds them only if they are loaded. */
void *open_nvrtc()
{
    TORCH_CHECK(at::detail::getCUDAHooks().isBuilt(), "this build has no CUDA");
    Dl_info libtorch{};
    dladdr(reinterpret_cast<void *>(&at::detail::getCUDAHooks), &libtorch);
    std::string folder = std::filesystem::path(libtorch.dli_fname).parent_path();
    for (const char *place : {"/", "/../../nvidia/*/lib/"}) {
        open_matching(folder + place + "libnvrtc-builtins*.so*");
        for (const char *name : {"libnvrtc.so*", "libnvrtc-[0-9a-f][0-9a-f]*.so*"})
            if (void *library = open_matching(folder + place + name))
                return library;
    }
    void *toolkit = dlopen("libnvrtc.so", RTLD_LAZY);
    TORCH_CHECK(toolkit, "NVRTC is neither in ", folder, " nor on the library path");
    return toolkit;
}

void *nvrtc_library()
{
    static void *library = open_nvrtc();
    return library;
}

/* Both libraries return 0 for success. The arguments must have exactly the declared types. */
template <typename... Arguments>
int call(void *library, const char *name, Arguments... arguments)
{
    void *function = dlsym(library, name);
    TORCH_CHECK(function, "CUDA lacks the function ", name);
    return reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <typename... Arguments>
void nvrtc(const char *name, Arguments... arguments)
{
    int status = call(nvrtc_library(), name, arguments...);
    TORCH_CHECK(status == 0, name, " failed with status ", status);
}

template <typename... Arguments>
void driver(const char *name, Arguments... arguments)
{
    static void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    TORCH_CHECK(library, "there is no NVIDIA driver");
    int status = call(library, name, arguments...);
    TORCH_CHECK(status == 0, name, " failed with status ", status);
}

struct Kernel {
    void *context, *function;
};

Kernel load(const std::string &source, const char *name, int index)
{
    int device = 0;
    driver("cuDeviceGet", &device, index);
    Kernel kernel{};
    void *module = nullptr;
    driver("cuDevicePrimaryCtxRetain", &kernel.context, device);
    driver("cuCtxSetCurrent", kernel.context);
    driver("cuModuleLoadData", &module,
           tch::compile_cuda(source, tch::inspect_gpu(index).capability).c_str());
    driver("cuModuleGetFunction", &kernel.function, module, name);
    return kernel;
}

} // namespace

tch::Gpu tch::inspect_gpu(int index)
{
    constexpr int major_attribute = 75, minor_attribute = 76;
    int device = 0, major = 0, minor = 0;
    char name[256] = "";
    driver("cuInit", 0U);
    driver("cuDeviceGet", &device, index);
    driver("cuDeviceGetName", &name[0], static_cast<int>(sizeof name), device);
    driver("cuDeviceGetAttribute", &major, major_attribute, device);
    driver("cuDeviceGetAttribute", &minor, minor_attribute, device);
    return {name, 10 * major + minor};
}

std::string tch::compile_cuda(const std::string &source, int capability)
{
    std::string architecture = "--gpu-architecture=sm_" + std::to_string(capability);
    const char *options[] = {architecture.c_str(), "--use_fast_math", "--disable-warnings",
                             "-default-device"};
    void *program = nullptr;
    nvrtc("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, nullptr, nullptr);
    bool compiled = call(nvrtc_library(), "nvrtcCompileProgram", program,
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
