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

/// Shared memory has a ring buffer of reactions, one that stays zero, and the tile. The last
/// patches read past the tile, where anything finite will do.
__host__ __device__ inline int ring_size(Tiling t) { return t.threads + t.across + 1; }
__host__ __device__ inline int shared_bytes(Tiling t) {
  if (t.marches()) return 0;
  return static_cast<int>((ring_size(t) + 1) * sizeof(Reactions) +
                          (4 * (t.down + 1) * t.across + 2) * sizeof(Particle));
}

/// Starts to copy the tile in chunks of 16 bytes, three to a pair of particles.
__device__ inline void start_loading(Particle* tile, int pitch, const Job& job) {
  const int chunks = (job.cols.end - job.cols.begin + 1) / 2 * 3;
  const auto* corner =
      reinterpret_cast<float4*>(&particle_at(job.from, job.cols.begin, job.rows.begin));
#pragma unroll 4
  for (int n = thread(); n < chunks * (job.rows.end - job.rows.begin);
       n += static_cast<int>(blockDim.x)) {
    const auto [x, y] = divide(n, chunks);
    __pipeline_memcpy_async(row(reinterpret_cast<float4*>(tile), pitch, y) + x,
                            row(corner, grid->particle_pitch, y) + x, sizeof(float4));
  }
  __pipeline_commit();
}

static __global__ void __launch_bounds__(512, 1) tile_kernel(Sheet sheet, TileScheduler scheduler) {
  extern __shared__ Reactions ring[];
  const Tiling tiling = scheduler.tiling;
  const unsigned slots = ring_size(tiling);
  auto* tile = reinterpret_cast<Particle*>(ring + slots + 1);
  const int pitch = 2 * tiling.across * static_cast<int>(sizeof(Particle));
  for (int n = thread(); n < shared_bytes(tiling) / 16; n += tiling.threads)
    reinterpret_cast<float4*>(ring)[n] = {};
  const Sphere* shared_spheres = spheres_in_shared_memory();

  scheduler.run(sheet, [&](const Job& job) {
    scheduler.wait_for_neighbours(job);
    start_loading(tile, pitch, job);
#pragma unroll 1
    for (int halo = 2 * (tiling.steps - 1); halo >= 0; halo -= 2) {
      // What later steps need, and the patches above it and to its left, for their reactions.
      const int left = max(job.cols.interior_begin - halo - 2, 0);
      const int top = max(job.rows.interior_begin - halo - 2, 0);
      const int width = (min(job.cols.interior_end + halo, grid->cols) - left + 1) >> 1;
      const int count = width * ((min(job.rows.interior_end + halo, grid->rows) - top + 1) >> 1);
      unsigned slot = thread();
#pragma unroll 1
      for (int first = 0; first < count; first += tiling.threads) {
        const bool has_patch = first + thread() < count;
        const auto [x, y] = divide(min(first + thread(), count - 1), width);
        const int i = left + 2 * x;
        const int j = top + 2 * y;
        Particle* own = row(tile, pitch, j - job.rows.begin) + (i - job.cols.begin);
        const Patch<float> inverse_mass =
            load(inverse_mass_at(sheet.inverse_mass, i, j), grid->inverse_mass_pitch);
        __pipeline_wait_prior(0);
        __syncthreads();  // The tile is up to date, and the slots to be written have been read.
        if (!__any_sync(all_lanes, has_patch)) {
          __barrier_sync(1);
          continue;
        }
        Patch<Patch<Particle>> square;
        for_each_in_patch([&](int dx, int dy) {
          square.at[dy][dx] = load(*(row(own, pitch, 2 * dy) + 2 * dx), pitch);
        });
        auto forces = spring_forces(square, i, j);
        ring[slot] = {forces.at[0][1], forces.at[1][0], forces.at[1][1].at[0][0]};
        // Of two unsigned indices, the one that has not wrapped round is the smaller.
        const auto back = [&](bool exists, int by) {
          return ring + (exists ? min(slot - by, slot - by + slots) : slots);
        };
        const Reactions* senders[]{back(x > 0, 1), back(y > 0, width),
                                   back(x > 0 && y > 0, width + 1)};
        __barrier_sync(1);  // Unlike __syncthreads(), this may be reached in two places.
        const Reactions received{senders[0]->right, senders[1]->below, senders[2]->diagonal};
        Patch<Vec3>& force = forces.at[0][0];
        for_each_in_patch([&](int dx, int dy) {
          force.at[dy][dx] =
              force.at[dy][dx] + received.right.at[dy][dx] + received.below.at[dy][dx];
        });
        force.at[0][0] = force.at[0][0] + received.diagonal;
        move(square.at[0][0], force, inverse_mass, i, j, shared_spheres);
        if (has_patch && halo > 0) store(*own, pitch, square.at[0][0]);
        if (has_patch && halo == 0 && i >= job.cols.interior_begin && j >= job.rows.interior_begin)
          store(particle_at(job.to, i, j), grid->particle_pitch, square.at[0][0]);
        slot = min(slot + tiling.threads, slot + tiling.threads - slots);
        __syncwarp();
      }
    }
  });
}

}  // namespace cloth
