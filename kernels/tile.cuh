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
  static constexpr int resident = Resident;      // blocks to a multiprocessor
  static constexpr bool by_rows = Resident > 1;  // see Relay
  static constexpr int cols = Teams * (Lanes - 2) + 4, rows = Rows + 4;
  static constexpr int rim = 2 * Steps;
  static constexpr int kept_cols = cols - 2 * rim, kept_rows = rows - 2 * rim;
  static_assert(rim <= kept_rows, "A tile may read only from the rows of tiles next to its own.");
  using Tile = Particle[rows][cols];
};

// Calls copy(in_tile, chunk, j) for each chunk of 16 bytes that lies `Rim` or more inside the tile,
// whose first particle is `corner`. Neighbouring threads get neighbouring chunks. Two particles are
// three chunks, so if the sheet has an odd width, a row's last chunk ends in its padding.
template <class T, int Rim, class Copy>
__device__ void for_each_chunk(typename T::Tile& tile, int2 corner, Copy copy) {
  constexpr int across = (T::cols - 2 * Rim) / 2 * 3;
  constexpr int down = T::threads / across;
  constexpr int rows = T::rows - 2 * Rim;
  const int x = Rim / 2 * 3 + static_cast<int>(threadIdx.x % across);
  const int first = static_cast<int>(threadIdx.x / across);
  if (first >= down) return;
#pragma unroll
  for (int n = 0; n < rows; n += down) {
    if (n + down > rows && first + n >= rows) return;
    const int y = Rim + first + n;
    copy(reinterpret_cast<float4*>(tile[y]) + x, corner.x / 2 * 3 + x, corner.y + y);
  }
}

__device__ inline int last_chunk() { return (3 * grid->cols - 1) / 2; }

__device__ inline float4* chunk_at(Particle* particles, int chunk, int j) {
  return row(reinterpret_cast<float4*>(particles) + chunk, grid->particle_pitch, j);
}

/// Starts to load the tile; __pipeline_wait_prior(0) waits for it. What is off the sheet gets the
/// nearest chunk, which is as good as any finite value.
template <class T>
__device__ void start_loading(typename T::Tile& tile, Particle* particles, int2 corner) {
  for_each_chunk<T, 0>(tile, corner, [&](float4* to, int chunk, int j) {
    const float4* from =
        chunk_at(particles, max(min(chunk, last_chunk()), 0), max(min(j, grid->rows - 1), 0));
    __pipeline_memcpy_async(to, from, sizeof(float4));
  });
  __pipeline_commit();
}

/// Stores the part of the tile that no step has spoilt.
template <class T>
__device__ void store(typename T::Tile& tile, Particle* particles, int2 corner) {
  for_each_chunk<T, T::rim>(tile, corner, [&](const float4* from, int chunk, int j) {
    if (chunk <= last_chunk() && j < grid->rows) *chunk_at(particles, chunk, j) = *from;
  });
}

}  // namespace cloth
