// Defines seen_by(). Each module instantiates it, and so compiles a kernel that reads the
// constants from that module's file. The tests compare them with what the host set.
#pragma once

#include "kernels/kernels.hpp"
#include "params/params.cuh"

#include <memory>

namespace cloth {

template <Module>
__global__ void echo_kernel(Params* seen) {
  seen->grid = *grid;
  seen->material = *material;
  seen->world = *world;
  for (int n = 0; n < max_spheres; ++n) seen->spheres[n] = spheres[n];
}

template <Module M>
Params seen_by(cudaStream_t stream) {
  Params* pinned = nullptr;
  cuconst::check(cudaMallocHost(&pinned, sizeof(Params)));
  const std::unique_ptr<Params, decltype(&cudaFreeHost)> seen(pinned, cudaFreeHost);
  echo_kernel<M><<<1, 1, 0, stream>>>(seen.get());
  cuconst::check(cudaGetLastError());
  cuconst::check(cudaStreamSynchronize(stream));
  return *seen;
}

}  // namespace cloth
