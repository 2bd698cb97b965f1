// How one launch of the tiled step hands over to the next. From sm_90 on, a launch may begin before
// the last has ended, and so has to wait for its input itself. On older GPUs nothing waits.
#pragma once

#include <cuda/atomic>

namespace cloth {

/// A block can wait for all of the last launch, which is cheapest for a small sheet. Or it can go
/// by rows of tiles, and wait only for its own and the two beside it, which hold all that it reads
/// and all the readers of what it writes. Then the GPU does not run dry between launches.
struct Relay {
  unsigned* progress;  // the finished blocks in each row of tiles
  int launch;          // since those were zeroed

  /// The next launch begins once all blocks have called this, so it cannot crowd one of them out.
  __device__ static void let_next_begin() {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
  }

  template <bool ByRows>
  __device__ void wait() const {
#if __CUDA_ARCH__ >= 900
    if (!ByRows || launch == 0) cudaGridDependencySynchronize();
    if constexpr (ByRows) {
      let_next_begin();
      const unsigned row = blockIdx.y - 1 + threadIdx.x;
      if (threadIdx.x < 3 && row < gridDim.y) {
        while (counter(row).load(cuda::memory_order_acquire) < launch * gridDim.x) {
        }
      }
      __syncthreads();
    }
#endif
  }

  __device__ void count_block() const {
    __syncthreads();
    if (threadIdx.x == 0) counter(blockIdx.y).fetch_add(1, cuda::memory_order_release);
  }

  [[nodiscard]] __device__ cuda::atomic_ref<unsigned, cuda::thread_scope_device> counter(
      unsigned row) const {
    return cuda::atomic_ref<unsigned, cuda::thread_scope_device>(progress[row]);
  }
};

}  // namespace cloth
