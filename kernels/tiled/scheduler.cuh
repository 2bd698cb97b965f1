// How the blocks of a persistent kernel share out the tiles, and wait for each other.
#pragma once

#include "kernels/tiled/patch.cuh"
#include "kernels/tiled/tiled_step.hpp"

#include <cuda/atomic>

namespace cloth {

/// n % by and n / by, in a third of the instructions. Exact for n up to `max_dividend`.
__device__ inline int2 divide(int n, int by) {
  const int quotient = __float2int_rz((__int2float_rn(n) + 0.5f) * reciprocal(__int2float_rn(by)));
  return {n - quotient * by, quotient};
}
inline constexpr int max_dividend = 1 << 21;

/// A tile's columns or rows, with its halo and without.
struct Extent {
  int begin, end, interior_begin, interior_end;
};

__device__ inline Extent extent(int tile, int patches, int steps, int sheet) {
  const int begin = 2 * (patches - 2 * steps) * tile;
  const int end = begin + 2 * patches;
  return {begin, min(end, sheet), tile == 0 ? 0 : begin + 2 * steps,
          end < sheet ? end - 2 * steps : sheet};
}

/// One pass over tile (x, y).
struct Job {
  int pass, x, y;
  Extent cols, rows;
  Particle *from, *to;
};

/// In a cache line of its own, so that the blocks that spin on one do not hold up the others.
struct alignas(128) Counter {
  int value;
};

/// Jobs are numbered pass by pass. Each waits only for the previous pass over its own tile and the
/// eight around it: those wrote all that it reads, and read all that it overwrites. The launch is
/// cooperative, so every block is resident, and the lowest unfinished job can always go on.
struct TileScheduler {
  Tiling tiling;
  int across, down;  // tiles
  int passes = 0;
  Counter* counters = nullptr;  // zero at first: each tile's finished passes, then the jobs taken

  [[nodiscard]] __host__ __device__ int tiles() const { return across * down; }
  [[nodiscard]] std::size_t counter_bytes() const { return (tiles() + 1) * sizeof(Counter); }

  /// Calls `work(job)` on all threads of the block, for each job that falls to it. That must call
  /// wait_for_neighbours() before it touches the sheet.
  template <class Work>
  __device__ void run(const Sheet& sheet, Work work) const {
    __shared__ int next;
    const int blocks = static_cast<int>(gridDim.x);
#pragma unroll 1
    for (int n = static_cast<int>(blockIdx.x); n < passes * tiles();) {
      const auto [tile, pass] = divide(n, tiles());
      const auto [x, y] = divide(tile, across);
      const bool even = pass % 2 == 0;
      work(Job{pass, x, y, extent(x, tiling.across, tiling.steps, grid->cols),
               extent(y, tiling.down, tiling.steps, grid->rows),
               even ? sheet.particles : sheet.spare, even ? sheet.spare : sheet.particles});
      // With a block for each tile, that tile's next pass follows. Else the first job not taken.
      const bool leader = threadIdx.x == blockDim.x - 1;
      const auto ticket = [&] { return counter(tiles()).fetch_add(1, cuda::memory_order_relaxed); };
      if (leader) next = blocks + (blocks == tiles() ? n : ticket());
      __syncthreads();  // After this, one thread's release publishes the whole block's stores.
      if (leader) counter(tile).store(pass + 1, cuda::memory_order_release);
      n = __shfl_sync(all_lanes, next, 0);  // Provably uniform, so that shuffles need no guard.
    }
  }

  __device__ void wait_for_neighbours(const Job& job) const {
    const int x = job.x - 1 + thread() % 3;
    const int y = job.y - 1 + thread() / 3;
    const bool watches = thread() < 9 && in_range(x, across) && in_range(y, down);
    const auto done = [&] { return counter(y * across + x).load(cuda::memory_order_acquire); };
    while (__any_sync(all_lanes, watches && done() < job.pass)) continue;
    __syncthreads();
  }

 private:
  using Atomic = cuda::atomic_ref<int, cuda::thread_scope_device>;
  [[nodiscard]] __device__ Atomic counter(int n) const { return Atomic{counters[n].value}; }
};

}  // namespace cloth
