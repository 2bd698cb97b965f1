// The fast step; read step.cu first. A block loads a tile of the sheet into shared memory, steps it
// there several times and stores it, which divides both the memory traffic and the launches.
#include "kernels/collision.cuh"
#include "kernels/echo.cuh"
#include "kernels/kernels.hpp"
#include "kernels/relay.cuh"
#include "kernels/tile.cuh"
#include "params/params.cuh"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cloth {
namespace {

constexpr unsigned all_lanes = 0xFFFFFFFF;

__device__ Vec3 from_left(Vec3 v, int lanes) {
  return {__shfl_up_sync(all_lanes, v.x, lanes), __shfl_up_sync(all_lanes, v.y, lanes),
          __shfl_up_sync(all_lanes, v.z, lanes)};
}

// The force on tile[y + n][x], in column i of the sheet. Bit r + 2 of `real_rows` says whether row
// y + r is on the sheet. A lane works out only the springs whose left end is in its column, and
// hands the other end's share to the lanes on its right. Each spring is spelt alike wherever it
// comes up, so the compiler computes it once for the whole strip.
template <class Tile>
__device__ __forceinline__ Vec3 force_in(const Tile& tile, int x, int y, int n, int i,
                                         unsigned real_rows) {
  Vec3 on_column[3]{};  // x, x + 1 and x + 2
  for_each_spring(*material, grid->spacing, [&](int di, int dj, float stiffness, float rest) {
    const unsigned both_rows = real_rows & (dj < 0 ? real_rows << -dj : real_rows >> dj);
    const unsigned real = i >= 0 && i + di < grid->cols ? both_rows : 0;
    const auto spring_from = [&](int r) {
      return pull(tile[y + r][x], tile[y + r + dj][x + di], stiffness, rest, material->damping,
                  (real >> (r + 2) & 1) != 0);
    };
    on_column[0] = on_column[0] + spring_from(n);
    on_column[di] = on_column[di] - spring_from(n - dj);
  });
  return on_column[0] + from_left(on_column[1], 1) + from_left(on_column[2], 2);
}

// As collide() on each particle, but a sphere that misses the strip's box costs one test for all.
template <int N>
__device__ __forceinline__ void collide_strip(Particle (&strip)[N],
                                              const float (&inverse_mass)[N]) {
  for (int s = 0; s < world->sphere_count; ++s) {
    Vec3 low = strip[0].position;
    Vec3 high = low;
#pragma unroll
    for (int n = 1; n < N; ++n) {
      low = lower(low, strip[n].position);
      high = upper(high, strip[n].position);
    }
    s = next_sphere(low, high, s);
    if (s == max_spheres) return;
#pragma unroll
    for (int n = 0; n < N; ++n) {
      if (inverse_mass[n] > 0 && inside(strip[n].position, spheres[s]))
        strip[n] = push_out(strip[n], spheres[s]);
    }
  }
}

template <class T>
__global__ void __launch_bounds__(T::threads, T::resident)
    step_tiles_kernel(Sheet sheet, Relay relay) {
  extern __shared__ float4 shared[];
  auto& tile = *reinterpret_cast<typename T::Tile*>(shared);
  const int2 corner{static_cast<int>(blockIdx.x) * T::kept_cols - T::rim,
                    static_cast<int>(blockIdx.y) * T::kept_rows - T::rim};
  // This thread's strip starts at tile[y][x], which is particle (i, j).
  const int lane = static_cast<int>(threadIdx.x % T::lanes);
  const int team = static_cast<int>(threadIdx.x / T::lanes);
  const int x = lane + team % T::teams * (T::lanes - 2);
  const int y = 2 + team / T::teams * T::strip;
  const int i = corner.x + x;
  const int j = corner.y + y;
  const unsigned real_rows =
      ((1U << min(max(grid->rows - j + 2, 0), 31)) - 1) & (~0U << max(2 - j, 0));

  relay.wait<T::by_rows>();
  start_loading<T>(tile, sheet.particles, corner);
  float inverse_mass[T::strip];
#pragma unroll
  for (int n = 0; n < T::strip; ++n) {
    inverse_mass[n] = on_sheet(*grid, i, j + n) ? inverse_mass_at(sheet.inverse_mass, i, j + n) : 0;
  }
  __pipeline_wait_prior(0);
  __syncthreads();

#pragma unroll 1
  for (int spoilt = 2; spoilt <= T::rim; spoilt += 2) {
    const bool needed =
        __any_sync(all_lanes, y + T::strip > spoilt && y < T::rows - spoilt && j + T::strip > 0 &&
                                  j < grid->rows && i < grid->cols);
    Particle strip[T::strip];
    if (needed) {
#pragma unroll
      for (int n = 0; n < T::strip; ++n) {
        strip[n] = integrate(tile[y + n][x], force_in(tile, x, y, n, i, real_rows), inverse_mass[n],
                             *world);
      }
      collide_strip(strip, inverse_mass);
    }
    __syncthreads();
    if (needed && lane >= 2) {
#pragma unroll
      for (int n = 0; n < T::strip; ++n) tile[y + n][x] = strip[n];
    }
    __syncthreads();
  }

  if (!T::by_rows) Relay::let_next_begin();
  store<T>(tile, sheet.spare, corner);
  if (T::by_rows) relay.count_block();
}

struct Choice {
  Tiles tiles;
  void (*kernel)(Sheet, Relay);
  dim3 kept;
  unsigned threads;
  int bytes, steps;
  bool by_rows;
  float launch_us, block_us;  // a launch, and each block on a multiprocessor, on an H100
};

template <class T>
constexpr Choice choice(Tiles tiles, float launch_us, float block_us) {
  return {tiles,
          step_tiles_kernel<T>,
          {T::kept_cols, T::kept_rows},
          T::threads,
          sizeof(typename T::Tile),
          T::steps,
          T::by_rows,
          launch_us,
          block_us};
}

// In the order of Tiles.
constexpr Choice choices[] = {
    {Tiles::none, nullptr, particle_block, 0, 0, 1, false, 2.4f, 0.39f},
    choice<Tiling<16, 1, 16, 1, 3, 1>>(Tiles::small, 2.2f, 1.34f),
    choice<Tiling<32, 1, 32, 2, 3, 1>>(Tiles::medium, 1.7f, 6.1f),
    choice<Tiling<32, 1, 20, 5, 2, 4>>(Tiles::large, 9.5f, 2.1f),
    choice<Tiling<32, 2, 36, 9, 2, 2>>(Tiles::huge, 16.5f, 6.85f),
};

void launch_tiles(Sheet& sheet, int launches, const Choice& use, cudaStream_t stream) {
  cuconst::check(
      cudaFuncSetAttribute(use.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, use.bytes));
  cudaFuncAttributes compiled{};
  cuconst::check(cudaFuncGetAttributes(&compiled, use.kernel));
  const bool overlap = compiled.ptxVersion >= 90;  // Older code lacks the Relay's waits.
  cudaLaunchAttribute early{};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  const dim3 blocks = blocks_over(sheet.cols, sheet.rows, use.kept);
  const cudaLaunchConfig_t config{blocks, use.threads, static_cast<std::size_t>(use.bytes),
                                  stream, &early,      overlap ? 1U : 0U};

  Relay relay{sheet.progress, 0};
  if (use.by_rows)
    cuconst::check(cudaMemsetAsync(sheet.progress, 0, blocks.y * sizeof(unsigned), stream));
  for (; relay.launch < launches; ++relay.launch) {
    cuconst::check(cudaLaunchKernelEx(&config, use.kernel, sheet, relay));
    std::swap(sheet.particles, sheet.spare);
  }
}

}  // namespace

void step_tiles(Sheet& sheet, int steps, Tiles tiles, cudaStream_t stream) {
  if (tiles != Tiles::none) {
    const Choice& use = choices[static_cast<int>(tiles)];
    launch_tiles(sheet, steps / use.steps, use, stream);
    steps %= use.steps;
  }
  for (int n = 0; n < steps; ++n) step(sheet, stream);
}

// An estimate rather than a trial, so that a scene gives the same bits on every run.
Tiles fastest_tiles(const Sheet& sheet) {
  int device = 0;
  int multiprocessors = 0;
  cuconst::check(cudaGetDevice(&device));
  cuconst::check(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  const auto step_us = [&](const Choice& use) {
    const dim3 blocks = blocks_over(sheet.cols, sheet.rows, use.kept);
    const float each =
        static_cast<float>(blocks.x * blocks.y) / static_cast<float>(multiprocessors);
    const float launch = use.by_rows ? std::max(use.launch_us, each * use.block_us)
                                     : use.launch_us + std::ceil(each) * use.block_us;
    return launch / static_cast<float>(use.steps);
  };
  return std::min_element(std::begin(choices), std::end(choices),
                          [&](auto& a, auto& b) { return step_us(a) < step_us(b); })
      ->tiles;
}

template Params seen_by<Module::step_tiles>(cudaStream_t);

}  // namespace cloth
