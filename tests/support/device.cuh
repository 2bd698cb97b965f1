// Streams and memory for GPU tests.
#pragma once

#include "host/cuda_handles.hpp"

using cloth::make_stream;
using cloth::Stream;
using cuconst::check;

/// Zeroed memory that kernels write and the host reads.
template <class T>
std::unique_ptr<T[], cloth::Release<cudaFreeHost>> make_mapped(std::size_t count = 1) {
  T* memory = nullptr;
  check(cudaMallocHost(&memory, count * sizeof(T)));
  std::uninitialized_value_construct_n(memory, count);
  return std::unique_ptr<T[], cloth::Release<cudaFreeHost>>(memory);
}

/// Checks the last launch, and waits for all of them.
inline void finish(cuconst::CallSite where = cuconst::CallSite::current()) {
  check(cudaGetLastError(), where);
  check(cudaDeviceSynchronize(), where);
}
