// The fast step; read step.cu first. A block loads a tile of the sheet into shared memory, steps it
// there several times and stores it, which divides both the memory traffic and the launches.
#include "kernels/collision.cuh"
#include "kernels/echo.cuh"
#include "kernels/kernels.hpp"
#include "kernels/tile.cuh"
#include "params/params.cuh"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

namespace cloth {
namespace {

constexpr unsigned all_lanes = 0xFFFFFFFF;

__device__ Vec3 from_left(Vec3 v, int lanes) {
  return {__shfl_up_sync(all_lanes, v.x, lanes), __shfl_up_sync(all_lanes, v.y, lanes),
          __shfl_up_sync(all_lanes, v.z, lanes)};
}

// The force on tile[y][x], which is particle (i, j). A lane works out only the springs whose left
// end is in its column, and hands the other end's share to the lanes on its right. Each spring is
// spelt alike wherever it comes up, so the compiler computes it once for the whole strip.
template <class Tile>
__device__ __forceinline__ Vec3 force_in(const Tile& tile, int x, int y, int i, int j) {
  Vec3 on_column[3]{};  // x, x + 1 and x + 2
  for_each_spring(*material, grid->spacing, [&](int di, int dj, float stiffness, float rest) {
    const auto spring_from = [&](int row) {
      const bool exists = below(i, max(grid->cols - di, 0)) &
                          below(j + row + min(dj, 0), max(grid->rows - abs(dj), 0));
      return pull(tile[y + row][x], tile[y + row + dj][x + di], stiffness, rest, material->damping,
                  exists);
    };
    on_column[0] = on_column[0] + spring_from(0);
    on_column[di] = on_column[di] - spring_from(-dj);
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
__global__ void __launch_bounds__(T::threads, T::resident) step_tiles_kernel(Sheet sheet) {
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

#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();  // This launch may have begun before the last one ended.
#endif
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
        strip[n] =
            integrate(tile[y + n][x], force_in(tile, x, y + n, i, j + n), inverse_mass[n], *world);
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

#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  store<T>(tile, sheet.spare, corner);
}

struct Choice {
  Tiles tiles;
  void (*kernel)(Sheet);
  dim3 kept;
  unsigned threads;
  int bytes, steps;
  float launch_us, block_us;  // a launch, and each further block on a multiprocessor, on an H100
};

template <class T>
constexpr Choice choice(Tiles tiles, float launch_us, float block_us) {
  return {tiles,
          step_tiles_kernel<T>,
          {T::kept_cols, T::kept_rows},
          T::threads,
          sizeof(typename T::Tile),
          T::steps,
          launch_us,
          block_us};
}

const Choice choices[] = {
    {Tiles::none, nullptr, particle_block, 0, 0, 1, 2.4f, 0.39f},
    choice<Tiling<16, 1, 16, 1, 3, 1>>(Tiles::small, 2.1f, 1.17f),
    choice<Tiling<32, 1, 32, 2, 3, 1>>(Tiles::medium, 2.3f, 5.0f),
    choice<Tiling<32, 1, 32, 8, 2, 4>>(Tiles::large, 5.7f, 2.94f),
    choice<Tiling<32, 2, 32, 8, 2, 2>>(Tiles::wide, 8.7f, 5.76f),
};

void launch_tiles(Sheet& sheet, int launches, const Choice& use, cudaStream_t stream) {
  cuconst::check(
      cudaFuncSetAttribute(use.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, use.bytes));
  cudaFuncAttributes compiled{};
  cuconst::check(cudaFuncGetAttributes(&compiled, use.kernel));
  // Launches may overlap only if the kernel was compiled with the wait that makes it safe.
  cudaLaunchAttribute overlap{};
  overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  overlap.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{blocks_over(sheet.cols, sheet.rows, use.kept),
                                  use.threads,
                                  static_cast<std::size_t>(use.bytes),
                                  stream,
                                  &overlap,
                                  compiled.ptxVersion >= 90 ? 1U : 0U};
  for (int n = 0; n < launches; ++n) {
    cuconst::check(cudaLaunchKernelEx(&config, use.kernel, sheet));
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
        std::ceil(static_cast<float>(blocks.x * blocks.y) / static_cast<float>(multiprocessors));
    return (use.launch_us + each * use.block_us) / static_cast<float>(use.steps);
  };
  return std::min_element(std::begin(choices), std::end(choices),
                          [&](auto& a, auto& b) { return step_us(a) < step_us(b); })
      ->tiles;
}

template Params seen_by<Module::step_tiles>(cudaStream_t);

}  // namespace cloth
