// What the kernel modules offer the host. Sizes and pitches are not arguments: each module reads
// them from the constants. No call waits for the GPU, unless it says so.
#pragma once

#include "kernels/measurement.hpp"

#include <cuda_runtime.h>

#include <cstddef>

namespace cloth {

/// Pitched device arrays, whose padding is zero.
struct Sheet {
  Particle* particles;
  Particle* spare;  // A step writes here, and swaps the two.
  float* inverse_mass;
  int cols, rows;                // for sizing launches
  unsigned* progress = nullptr;  // a counter for each row, which only step_tiles() needs
};

/// layout.cu: puts the sheet at rest. `pins` is in device memory.
void lay_out(const Sheet& sheet, const int2* pins, int pin_count, cudaStream_t stream);

/// step.cu: one step, with a thread for each particle.
void step(Sheet& sheet, cudaStream_t stream);

/// step_tiles.cu: the same physics, several steps to a launch. step() takes any that are left over,
/// and with Tiles::none all of them. Every choice is right for every sheet.
enum class Tiles { none, small, medium, large, huge };
void step_tiles(Sheet& sheet, int steps, Tiles tiles, cudaStream_t stream);
Tiles fastest_tiles(const Sheet& sheet);

/// measure.cu: writes measure_parts measurements, whose sum is the sheet's, to device memory.
void measure(const Sheet& sheet, Measurement* parts, cudaStream_t stream);
inline constexpr int measure_parts = 1024;

/// The constants as a kernel in the given module sees them. Waits for the stream.
enum class Module { layout, step, step_tiles, measure, springs, collision };
template <Module>
Params seen_by(cudaStream_t stream);

}  // namespace cloth
