// Chooses a tiling, and launches its kernel.
#include "kernels/tiled/tiled_step.hpp"

#include "kernels/tiled/march_kernel.cuh"
#include "kernels/tiled/tile_kernel.cuh"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cloth {
namespace {

using cuconst::check;

int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

int divide_up(int n, int by) { return (n + by - 1) / by; }

// Along one side of the sheet. None if the tile is too short for its halo.
int tiles_along(int particles, int patches, int steps) {
  if (2 * patches >= particles) return 1;
  return patches < 3 * steps ? 0 : divide_up(particles - 4 * steps, 2 * (patches - 2 * steps));
}

TileScheduler scheduler_for(int cols, int rows, Tiling t) {
  return {t, tiles_along(cols, t.across, t.steps), tiles_along(rows, t.down, t.steps)};
}

// Microseconds a step, fitted on an H200. A few more tiles than resident blocks cost nothing, as
// they fill the waits.
double estimate(const TileScheduler& plan, int sms, int sm_bytes) {
  const Tiling t = plan.tiling;
  const double tiles_per_sm = static_cast<double>(plan.tiles()) / sms;
  if (plan.tiles() == 0) return INFINITY;
  if (t.marches()) return 1.03 * t.down * std::max(tiles_per_sm / 8, 1.48);
  const int block_bytes = shared_bytes(t) + 3200;  // with the spheres, and the driver's share
  const int fit = std::min(512 / t.threads, sm_bytes / block_bytes);
  if (fit == 0) return INFINITY;
  const int resident = std::min(divide_up(plan.tiles(), sms), fit);
  double job = 1.4 + 0.004 * t.across * t.down;
  for (int stale = 1; stale < 2 * t.steps; stale += 2) {  // patches that each step leaves out
    const int patches =
        (t.across - (plan.across > 1 ? stale : 0)) * (t.down - (plan.down > 1 ? stale : 0));
    job += 0.4 * divide_up(patches, t.threads) + 0.139 * resident * divide_up(patches, 32);
  }
  return job * std::max(tiles_per_sm / resident, 1.125) / t.steps;
}

}  // namespace

std::optional<Tiling> fastest_tiling(int cols, int rows) {
  if (device_attribute(cudaDevAttrCooperativeLaunch) == 0) return {};
  const int sms = device_attribute(cudaDevAttrMultiProcessorCount);
  const int sm_bytes = device_attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  std::pair<double, std::optional<Tiling>> best{INFINITY, {}};
  const auto consider = [&](Tiling tiling) {
    const double time = estimate(scheduler_for(cols, rows, tiling), sms, sm_bytes);
    if (time < best.first) best = {time, tiling};
  };
  for (int down = 1; down <= divide_up(rows, 2); ++down) {
    consider({2, 32, down, 32});
    for (const int threads : {64, 96, 128, 192, 256, 384, 512}) {
      for (int across = std::min(divide_up(cols, 2), 4 * threads / down); across > 0; --across)
        for (const int steps : {2, 3, 4, 6}) consider({steps, across, down, threads});
    }
  }
  return best.second;
}

std::size_t workspace_bytes(int cols, int rows, Tiling tiling) {
  return scheduler_for(cols, rows, tiling).counter_bytes();
}

void step_tiled(Sheet& sheet, std::int64_t steps, Tiling tiling, void* workspace,
                cudaStream_t stream) {
  TileScheduler scheduler = scheduler_for(sheet.cols, sheet.rows, tiling);
  scheduler.counters = static_cast<Counter*>(workspace);
  const auto kernel = tiling.marches() ? march_kernel : tile_kernel;
  const int bytes = tiling.marches() ? 0 : shared_bytes(tiling);
  int per_sm = 0;
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, tiling.threads, bytes));
  const int blocks =
      std::min(scheduler.tiles(), per_sm * device_attribute(cudaDevAttrMultiProcessorCount));
  // A launch is kept to about 20 ms of an H100, as a display's watchdog stops one that is long.
  const int most_steps = 2'000'000'000 / (sheet.cols * sheet.rows + 200'000);
  const int most_passes = std::min(most_steps / tiling.steps, max_dividend / scheduler.tiles());

  for (; steps >= tiling.steps; steps -= std::int64_t{scheduler.passes} * tiling.steps) {
    scheduler.passes = static_cast<int>(std::min<std::int64_t>(steps / tiling.steps, most_passes));
    void* arguments[] = {&sheet, &scheduler};
    check(cudaMemsetAsync(workspace, 0, scheduler.counter_bytes(), stream));
    check(cudaLaunchCooperativeKernel(reinterpret_cast<const void*>(kernel), blocks, tiling.threads,
                                      arguments, bytes, stream));
    if (scheduler.passes % 2 != 0) std::swap(sheet.particles, sheet.spare);
  }
  for (; steps > 0; --steps) step(sheet, stream);
}

}  // namespace cloth
