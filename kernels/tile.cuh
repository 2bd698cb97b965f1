// The shape of a block's tile, and its way into and out of shared memory.
#pragma once

#include "kernels/pitched.cuh"

#include <cuda_pipeline.h>

#include <cstddef>

namespace cloth {

/// A thread moves a strip of particles, one below the other, and `Strips` of them span the `Rows`
/// that move. `Lanes` threads side by side make a team, and `Teams` teams span the tile's width. A
/// team's first two lanes only lend it their springs. Springs reach two particles, so each of the
/// `Steps` spoils two more all round, and neighbouring tiles overlap by as much.
template <int Lanes, int Teams, int Rows, int Strips, int Steps, int Resident>
struct Tiling {
  static constexpr int lanes = Lanes, teams = Teams, steps = Steps;
  static constexpr int threads = Lanes * Teams * Strips;
  static constexpr int resident = Resident;  // blocks that should fit on a multiprocessor
  static constexpr int cols = Teams * (Lanes - 2) + 4, rows = Rows + 4;
  static constexpr int rim = 2 * Steps;
  static constexpr int kept_cols = cols - 2 * rim, kept_rows = rows - 2 * rim;
  static_assert(rim <= kept_cols && rim <= kept_rows, "A tile may overlap only its neighbours.");
  using Tile = Particle[rows][cols];

  /// The length of a strip in the step that leaves so many particles spoilt all round.
  __host__ __device__ static constexpr int strip(int spoilt) {
    return (rows - 2 * spoilt + Strips - 1) / Strips;
  }
  static constexpr int longest = strip(2), shortest = strip(rim);

  static constexpr bool whole_warps() {
    for (int spoilt = 2; spoilt <= rim; spoilt += 2) {
      const int moving = rows - 2 * spoilt;
      if (moving % strip(spoilt) != 0 || moving / strip(spoilt) * Teams * Lanes % 32 != 0)
        return false;
    }
    return 32 % Lanes == 0;
  }
  static_assert(whole_warps(), "In each step, the strips of whole warps must just fill the rows.");
  static_assert(longest + 4 < 32, "A strip's rows must fit in the bits of an OnSheet.");
};

// Calls copy(in_tile, on_sheet) for each chunk of 16 bytes that is on the sheet and `Rim` or more
// inside the tile, whose first particle is `corner`. Neighbouring threads get neighbouring chunks.
// Two particles are three chunks, so on a sheet of odd width a row's last chunk ends in padding.
template <class T, int Rim, class Copy>
__device__ void for_each_chunk(typename T::Tile& tile, Particle* particles, int2 corner,
                               Copy copy) {
  constexpr int across = (T::cols - 2 * Rim) / 2 * 3;
  constexpr int down = T::threads / across;
  static_assert(down > 0, "A block must have a thread for each chunk of a row.");
  const int x = Rim / 2 * 3 + static_cast<int>(threadIdx.x % across);
  const int first = static_cast<int>(threadIdx.x / across);
  const int chunk = corner.x / 2 * 3 + x;
  const int end = min(grid->rows, corner.y + T::rows - Rim);
  if (first >= down || !below(2 * chunk, 3 * grid->cols)) return;
  int j = max(corner.y + Rim, 0) + first;
  float4* in_tile = reinterpret_cast<float4*>(tile[j - corner.y]) + x;
  float4* on_sheet = row(reinterpret_cast<float4*>(particles) + chunk, grid->particle_pitch, j);
#pragma unroll 1
  for (; j < end; j += down) {
    copy(in_tile, on_sheet);
    in_tile = row(in_tile, sizeof(tile[0]), down);
    on_sheet = row(on_sheet, grid->particle_pitch, down);
  }
}

/// Starts to load the tile; __pipeline_wait_prior(0) waits for it. What is off the sheet stays as
/// it was, and may be anything finite.
template <class T>
__device__ void start_loading(typename T::Tile& tile, Particle* particles, int2 corner) {
  for_each_chunk<T, 0>(tile, particles, corner, [](float4* to, const float4* from) {
    __pipeline_memcpy_async(to, from, sizeof(float4));
  });
  __pipeline_commit();
}

/// Stores the part of the tile that no step has spoilt.
template <class T>
__device__ void store(typename T::Tile& tile, Particle* particles, int2 corner) {
  for_each_chunk<T, T::rim>(tile, particles, corner,
                            [](const float4* from, float4* to) { *to = *from; });
}

}  // namespace cloth
