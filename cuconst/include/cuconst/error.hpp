// One throwing check for CUDA calls, which names the call site, the error and its likely cause.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>
#include <string>

namespace cuconst {

/// As a default argument, current() is the caller's place. CUDA 12.4 trips over
/// std::source_location.
struct CallSite {
  const char* file;
  int line;

  static constexpr CallSite current(const char* file = __builtin_FILE(),
                                    int line = __builtin_LINE()) {
    return {file, line};
  }
};

class Error : public std::runtime_error {
 public:
  Error(cudaError_t code, const std::string& message, CallSite where)
      : std::runtime_error(std::string(where.file) + ":" + std::to_string(where.line) + ": " +
                           message),
        code_(code) {}

  [[nodiscard]] cudaError_t code() const noexcept { return code_; }

 private:
  cudaError_t code_;
};

namespace detail {

// Only .cu files know the architectures, so they leave them here for the .cpp files too.
inline std::span<const int> built_for;
#ifdef __CUDA_ARCH_LIST__
static constexpr std::array this_file_built_for{__CUDA_ARCH_LIST__};
[[maybe_unused]] static const bool noted = (built_for = this_file_built_for, true);
#endif

inline std::string versions() {
  const auto text = [](int v) {
    return std::to_string(v / 1000) + "." + std::to_string(v % 1000 / 10);
  };
  int driver = 0;
  if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0) {
    return "no NVIDIA driver is installed";
  }
  return "the driver supports CUDA " + text(driver) + " and this program was built with " +
         text(CUDART_VERSION) + "; update the driver, or build with an older toolkit";
}

// Empty if the program has code for exactly this GPU and `unless_built` is set.
inline std::string wrong_gpu(bool unless_built) {
  int device = 0;
  cudaDeviceProp gpu{};
  if (cudaGetDevice(&device) != cudaSuccess ||
      cudaGetDeviceProperties(&gpu, device) != cudaSuccess) {
    return "";
  }
  const int arch = gpu.major * 10 + gpu.minor;
  if (unless_built && std::count(built_for.begin(), built_for.end(), arch * 10) > 0) return "";
  std::string built;
  for (const int each : built_for) built += " sm_" + std::to_string(each / 10);
  return std::string("this ") + gpu.name + " is sm_" + std::to_string(arch) +
         " and the program was built for" + (built.empty() ? " other GPUs" : built) +
         "; rebuild with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(arch);
}

inline std::string likely_cause(cudaError_t code) {
  switch (code) {
    case cudaErrorInvalidSymbol: {
      const std::string other = wrong_gpu(true);
      return "a Constant must be a __constant__ variable, not a local, a member or a host global" +
             (other.empty() ? "" : ". If it is one: " + other);
    }
    case cudaErrorNoKernelImageForDevice:
      return wrong_gpu(false);
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorSymbolNotFound:
      return wrong_gpu(true);
    case cudaErrorInsufficientDriver:
    case cudaErrorUnsupportedPtxVersion:
    case cudaErrorCallRequiresNewerDriver:
      return versions();
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
      return "an earlier kernel failed, and this call only reports it; compute-sanitizer can "
             "find the kernel";
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureImplicit:
      return "this call waits for the GPU while a graph is being captured; upload through a "
             "cuconst::Scope on the capturing stream";
    default:
      return "";
  }
}

}  // namespace detail

/// CUDA's text for an error, its name and, where we know one, its likely cause; on one line.
inline std::string explain(cudaError_t code) {
  const std::string cause = detail::likely_cause(code);
  return std::string(cudaGetErrorString(code)) + " (" + cudaGetErrorName(code) + ")" +
         (cause.empty() ? "" : ": " + cause);
}

/// Throws unless a CUDA call succeeded. After a launch, write `check(cudaGetLastError())`.
inline void check(cudaError_t code, CallSite where = CallSite::current()) {
  if (code == cudaSuccess) return;
  const std::string message = explain(code);
  (void)cudaGetLastError();  // Reported now, so that the next launch is not blamed for it.
  throw Error(code, message, where);
}

}  // namespace cuconst
