// For small and narrow sheets: a block keeps its tile in shared memory. It updates that in place,
// row by row and a patch for each thread at a time, as a patch reads only those that come later.
#pragma once

#include "kernels/tiled/move.cuh"
#include "kernels/tiled/scheduler.cuh"

#include <cuda_pipeline.h>

namespace cloth {

/// The forces of a patch's springs on the patches beside it.
struct Reactions {
  Patch<Vec3> right, below;
  Vec3 diagonal;
};

/// Shared memory holds a ring buffer of reactions, a slot of zeros, the tile, and a row of patches
/// and a slot to spare: the last patches read past the tile, where anything finite will do.
extern __shared__ Reactions ring[];
__host__ __device__ inline int ring_size(Tiling t) { return t.threads + t.across + 1; }
__host__ __device__ inline int tile_pitch(Tiling t) {
  return t.across * int{sizeof(Pair<Particle>)};
}
__host__ __device__ inline int shared_bytes(Tiling t) {
  return (ring_size(t) + 2) * int{sizeof(Reactions)} + 2 * (t.down + 1) * tile_pitch(t);
}

/// Steps the interior and `halo` particles around it. The last step, with 0, stores to the sheet.
__device__ __forceinline__ void step_tile(Particle* tile, Tiling tiling, const Job& job, int halo,
                                          const float* inverse_masses) {
  // The patches above and to the left take part too, for their reactions.
  const int left = max(job.cols.interior_begin - halo - 2, 0);
  const int top = max(job.rows.interior_begin - halo - 2, 0);
  const int width = (min(job.cols.interior_end + halo, grid->cols) - left + 1) >> 1;
  const int count = width * ((min(job.rows.interior_end + halo, grid->rows) - top + 1) >> 1);
  const int pitch = tile_pitch(tiling);
  const unsigned slots = ring_size(tiling);
  unsigned slot = thread();
#pragma unroll 1
  for (int first = 0; first < count; first += tiling.threads) {
    const bool has_patch = first + thread() < count;
    const auto [x, y] = divide(min(first + thread(), count - 1), width);
    const int i = left + 2 * x;
    const int j = top + 2 * y;
    Particle* own = row(tile, pitch, j - job.rows.begin) + (i - job.cols.begin);
    const auto inverse_mass = load(inverse_mass_at(inverse_masses, i, j), grid->inverse_mass_pitch);
    __pipeline_wait_prior(0);
    __syncthreads();  // The tile is up to date, and the slots to be written have been read.
    if (!__any_sync(all_lanes, has_patch)) {
      __barrier_sync(1);  // Unlike __syncthreads(), this may be reached in two places.
      continue;
    }
    const Particle* below = row(own, pitch, 2);
    Square<Particle> now{{{load(own[0], pitch), load(own[2], pitch)},
                          {load(below[0], pitch), load(below[2], pitch)}}};
    const Square<Vec3> forces = spring_forces(now, i, j);
    ring[slot] = {forces.at[0][1], forces.at[1][0], forces.at[1][1].at[0][0]};
    const auto back = [&](bool exists, int by) -> const Reactions& {  // min() is a quick % slots
      return ring[exists ? min(slot - by, slot - by + slots) : slots];
    };
    __barrier_sync(1);
    Patch<Vec3> force = forces.at[0][0] + back(x > 0, 1).right + back(y > 0, width).below;
    force.at[0][0] = force.at[0][0] + back(x > 0 && y > 0, width + 1).diagonal;
    move(now.at[0][0], force, inverse_mass, i, j);
    if (has_patch && halo > 0) store(*own, pitch, now.at[0][0]);
    if (has_patch && halo == 0 && i >= job.cols.interior_begin && j >= job.rows.interior_begin)
      store(particle_at(job.to, i, j), grid->particle_pitch, now.at[0][0]);
    slot = min(slot + tiling.threads, slot + tiling.threads - slots);
    __syncwarp();  // Else the compiler allows for divergence, which slows every vote and shuffle.
  }
}

static __global__ void __launch_bounds__(512, 1) tile_kernel(Sheet sheet, TileScheduler scheduler) {
  const Tiling tiling = scheduler.tiling;
  auto* tile = reinterpret_cast<float4*>(ring + ring_size(tiling) + 1);
  for (int n = thread(); n < shared_bytes(tiling) / 16; n += tiling.threads)
    reinterpret_cast<float4*>(ring)[n] = {};
  copy_spheres();
  scheduler.run(sheet, [&](const Job& job) {
    // The copy is in chunks of 16 bytes, three to a pair of particles.
    const int chunks = (job.cols.end - job.cols.begin + 1) / 2 * 3;
    const int rows = (job.rows.end - job.rows.begin + 1) & ~1;
    auto* from = reinterpret_cast<float4*>(&particle_at(job.from, job.cols.begin, job.rows.begin));
    scheduler.wait_for_neighbours(job);
#pragma unroll 4
    for (int n = thread(); n < chunks * rows; n += tiling.threads) {
      const auto [x, y] = divide(n, chunks);
      __pipeline_memcpy_async(row(tile, tile_pitch(tiling), y) + x,
                              row(from, grid->particle_pitch, y) + x, sizeof(float4));
    }
    __pipeline_commit();
#pragma unroll 1
    for (int halo = 2 * (tiling.steps - 1); halo >= 0; halo -= 2)
      step_tile(reinterpret_cast<Particle*>(tile), tiling, job, halo, sheet.inverse_mass);
  });
}

}  // namespace cloth
