// Chooses a tiling for the fast step (tile_kernel.cuh), and launches it.
#include "kernels/echo.cuh"
#include "kernels/kernels.hpp"
#include "kernels/tile_kernel.cuh"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

namespace cloth {
namespace {

using cuconst::check;

struct Choice {
  void (*kernel)(Sheet, Relay);
  dim3 kept;
  int threads, bytes, steps;
  float first_us, next_us;  // on an H100: one block's job, and what each block beside it adds
};

template <class T>
constexpr Choice choice(float first_us, float next_us) {
  constexpr dim3 kept(T::kept_cols, T::kept_rows);
  return {step_tiles_kernel<T>, kept, T::threads, sizeof(Shared<T>), T::steps, first_us, next_us};
}

// Small tiles spread a small sheet over the whole GPU. Large ones overlap less.
constexpr Choice choices[] = {
    choice<Tiling<16, 1, 16, 16, 3, 1>>(3.3f, 0.9f),   // the best at 64 x 64
    choice<Tiling<16, 1, 16, 16, 2, 1>>(2.8f, 0.75f),  // at 110 x 110, and so on
    choice<Tiling<16, 1, 20, 4, 2, 8>>(3.2f, 0.58f),   // 180, and narrow sheets
    choice<Tiling<32, 1, 32, 8, 3, 1>>(6.4f, 3.05f),   // 256
    choice<Tiling<32, 1, 20, 4, 2, 4>>(3.8f, 1.2f),    // 512
    choice<Tiling<32, 1, 28, 4, 2, 4>>(5.6f, 1.35f),   // 720
    choice<Tiling<32, 2, 44, 4, 3, 2>>(14.8f, 6.2f),
};

int of_this_gpu(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

// The blocks that a multiprocessor can hold at once.
int resident(const Choice& use) {
  int blocks = 0;
  check(cudaFuncSetAttribute(use.kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, use.bytes));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use.kernel, use.threads, use.bytes));
  return blocks;
}

unsigned tiles_over(int cols, int rows, const Choice& use) {
  const dim3 tiles = blocks_over(cols, rows, use.kept);
  return tiles.x * tiles.y;
}

// An estimate rather than a trial, so that a scene gives the same bits on every run.
float step_us(int cols, int rows, const Choice& use) {
  const float each = static_cast<float>(tiles_over(cols, rows, use)) /
                     static_cast<float>(of_this_gpu(cudaDevAttrMultiProcessorCount));
  const float together = std::min(std::ceil(each), static_cast<float>(resident(use)));
  const float job_us = use.first_us + (together - 1) * use.next_us;
  return job_us * std::max(each / together, 1.0f) / static_cast<float>(use.steps);
}

void launch(Sheet& sheet, unsigned passes, const Choice& use, cudaStream_t stream) {
  const dim3 tiles = blocks_over(sheet.cols, sheet.rows, use.kept);
  Relay relay{sheet.counters, tiles.x, tiles.y, passes};
  const unsigned room = of_this_gpu(cudaDevAttrMultiProcessorCount) * resident(use);
  void* arguments[] = {&sheet, &relay};
  check(cudaMemsetAsync(sheet.counters, 0, (relay.tiles() + 1) * sizeof(Counter), stream));
  check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(use.kernel),
                                    std::min(relay.tiles(), room), use.threads, arguments,
                                    use.bytes, stream));
  if (passes % 2 != 0) std::swap(sheet.particles, sheet.spare);
}

}  // namespace

std::vector<int> tilings_for(int cols, int rows) {
  std::vector<int> tilings;
  for (int n = 0; n < std::ssize(choices); ++n) {
    if (choices[n].bytes < of_this_gpu(cudaDevAttrMaxSharedMemoryPerBlockOptin))
      tilings.push_back(n);
  }
  std::sort(tilings.begin(), tilings.end(), [&](int a, int b) {
    return step_us(cols, rows, choices[a]) < step_us(cols, rows, choices[b]);
  });
  return tilings;
}

int counters_for(int cols, int rows, int tiling) {
  return static_cast<int>(tiles_over(cols, rows, choices[tiling])) + 1;
}

void step_tiles(Sheet& sheet, std::int64_t steps, int tiling, cudaStream_t stream) {
  const Choice& use = choices[tiling];
  // A launch is kept to about 20 ms of an H100, as a display's watchdog stops one that is long.
  const auto most =
      1 + static_cast<std::int64_t>(20'000 / step_us(sheet.cols, sheet.rows, use)) / use.steps;
  while (steps >= use.steps) {
    const std::int64_t passes = std::min(steps / use.steps, most);
    launch(sheet, static_cast<unsigned>(passes), use, stream);
    steps -= passes * use.steps;
  }
  for (; steps > 0; --steps) step(sheet, stream);
}

template Params seen_by<Module::step_tiles>(cudaStream_t);

}  // namespace cloth
