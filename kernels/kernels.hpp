// What the kernel modules offer the host. Sizes and pitches are not arguments: each module reads
// them from the constants. No call waits for the GPU, unless it says so.
#pragma once

#include "kernels/measurement.hpp"

#include <cuda_runtime.h>

#include <cstdint>
#include <vector>

namespace cloth {

/// In a cache line of its own, so that the blocks that watch one do not hold up the others.
struct alignas(128) Counter {
  unsigned value;
};

/// Pitched device arrays, zeroed at first. step_tiles() copies some of their padding back and
/// forth, which must be finite, and stays so while the sheet does.
struct Sheet {
  Particle* particles;
  Particle* spare;  // A step writes here, and swaps the two.
  float* inverse_mass;
  int cols, rows;               // for sizing launches
  Counter* counters = nullptr;  // counters_for() of them, only for step_tiles()
};

/// layout.cu: puts the sheet at rest. `pins` is in device memory.
void lay_out(const Sheet& sheet, const int2* pins, int pin_count, cudaStream_t stream);

/// step.cu: one step, with a thread for each particle.
void step(Sheet& sheet, cudaStream_t stream);

/// step_tiles.cu: the same physics, many steps to a launch. step() takes any that are left over.
void step_tiles(Sheet& sheet, std::int64_t steps, int tiling, cudaStream_t stream);
/// The tilings that this GPU can run, the fastest first. Each is right for every sheet.
std::vector<int> tilings_for(int cols, int rows);
int counters_for(int cols, int rows, int tiling);

/// measure.cu: writes measure_parts measurements, whose sum is the sheet's, to device memory.
void measure(const Sheet& sheet, Measurement* parts, cudaStream_t stream);
inline constexpr int measure_parts = 1024;

/// The constants as a kernel in the given module sees them. Waits for the stream.
enum class Module { layout, step, step_tiles, measure, springs, collision };
template <Module>
Params seen_by(cudaStream_t stream);

}  // namespace cloth
