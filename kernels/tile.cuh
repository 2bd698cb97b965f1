// The shape of a block's tile, and its way into and out of shared memory.
#pragma once

#include "kernels/pitched.cuh"

#include <cuda_pipeline.h>

#include <cstddef>

namespace cloth {

/// A thread moves a strip of particles, one below the other. `Lanes` threads side by side make a
/// team, and `Teams` teams side by side span the tile. A team's first two lanes only lend it their
/// springs. Springs reach two particles, so the tile has a border of two, each step after the
/// first spoils two more all round, and neighbouring tiles overlap by as much.
template <int Lanes, int Teams, int Rows, int Strip, int Steps, int Resident>
struct Tiling {
  static constexpr int lanes = Lanes, teams = Teams, strip = Strip, steps = Steps;
  static constexpr int threads = Lanes * Teams * Rows / Strip;
  static constexpr int resident = Resident;  // blocks to a multiprocessor
  static constexpr int cols = Teams * (Lanes - 2) + 4, rows = Rows + 4;
  static constexpr int rim = 2 * Steps;
  static constexpr int kept_cols = cols - 2 * rim, kept_rows = rows - 2 * rim;
  using Tile = Particle[rows][cols];
};

// Calls copy(in_tile, in_sheet, on_sheet) for each 16 bytes that lie `Rim` or more inside the tile,
// whose first particle is `corner`. Neighbouring threads get neighbouring bytes. Two particles are
// three such chunks; if the sheet has an odd width, its last chunk ends in the row's padding.
template <class T, int Rim, class Copy>
__device__ void for_each_chunk(typename T::Tile& tile, Particle* particles, int2 corner,
                               Copy copy) {
  constexpr int across = (T::cols - 2 * Rim) / 2 * 3;
  constexpr int down = T::threads / across;
  const int x = Rim / 2 * 3 + static_cast<int>(threadIdx.x % across);
  const int top = Rim + static_cast<int>(threadIdx.x / across);
  if (top >= Rim + down) return;
  const int chunk = corner.x / 2 * 3 + x;
  const bool in_row = below(2 * chunk, 3 * grid->cols);
  auto* global = reinterpret_cast<float4*>(&particle_at(particles, 0, corner.y + top)) + chunk;
#pragma unroll
  for (int n = 0; n < T::rows - 2 * Rim; n += down) {
    const int y = top + n;
    if (y < T::rows - Rim)
      copy(reinterpret_cast<float4*>(tile[y]) + x, global,
           in_row && below(corner.y + y, grid->rows));
    global = row(global, grid->particle_pitch, down);
  }
}

/// Starts to load the tile, with zeros off the sheet. __pipeline_wait_prior(0) waits for it.
template <class T>
__device__ void start_loading(typename T::Tile& tile, Particle* particles, int2 corner) {
  for_each_chunk<T, 0>(tile, particles, corner, [](float4* to, const float4* from, bool real) {
    if (real) {
      __pipeline_memcpy_async(to, from, sizeof(float4));
    } else {
      *to = {};
    }
  });
  __pipeline_commit();
}

/// Stores the part of the tile that no step has spoilt.
template <class T>
__device__ void store(typename T::Tile& tile, Particle* particles, int2 corner) {
  for_each_chunk<T, T::rim>(tile, particles, corner, [](const float4* from, float4* to, bool real) {
    if (real) *to = *from;
  });
}

}  // namespace cloth
