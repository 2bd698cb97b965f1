// Each device has its own copy of a constant, so each has its own lock and state.
#pragma once

#include <cuconst/error.hpp>

#include <map>
#include <mutex>

namespace cuconst::detail {

inline int current_device(CallSite where) {
  int device = 0;
  check(cudaGetDevice(&device), where);
  return device;
}

// Never the same for two contexts. The runtime has no such call, so it fetches the driver's.
inline unsigned long long context_id(CallSite where) {
  static const auto get_id = [where] {
    void* function = nullptr;
#if CUDART_VERSION >= 13000
    check(cudaGetDriverEntryPointByVersion("cuCtxGetId", &function, 12000, 0), where);
#else
    check(cudaGetDriverEntryPoint("cuCtxGetId", &function, 0), where);
#endif
    return reinterpret_cast<int (*)(void* context, unsigned long long* id)>(function);
  }();
  unsigned long long id = 0;
  if (get_id(nullptr, &id) != 0) {  // This thread has no live context yet.
    check(cudaSetDevice(current_device(where)), where);
    if (get_id(nullptr, &id) != 0) check(cudaErrorDeviceUninitialized, where);
  }
  return id;
}

template <class State>
State& state_of(int device) {
  static std::mutex mutex;
  static std::map<int, State> states;
  const std::scoped_lock lock(mutex);
  return states[device];
}

// Recursive, so that the holder of a Scope may still call the blocking set() and get().
inline std::unique_lock<std::recursive_mutex> lock_device(int device) {
  return std::unique_lock(state_of<std::recursive_mutex>(device));
}

}  // namespace cuconst::detail
