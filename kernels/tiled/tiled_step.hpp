// The fast step; read ../step.cu first. This is the same stencil with temporal blocking: a block
// loads a tile and its halo, takes several time steps and stores the interior, which divides the
// memory traffic. Its kernels are persistent: one launch makes many such passes over the sheet.
#pragma once

#include "kernels/kernels.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>

namespace cloth {

/// Lengths are in patches of 2 x 2 particles. The stencil's radius is one patch, so the halo is
/// `steps` wide, except at the sheet's edge. A tile must be three halos long, or span the sheet.
struct Tiling {
  int steps;         // in one pass; they divide 12
  int across, down;  // with the halo
  int threads;       // whole warps

  /// One warp means march_kernel, which takes two steps and is 32 across.
  [[nodiscard]] bool marches() const { return threads == 32; }
};

/// None if the GPU lacks cooperative launch. It is an estimate rather than a trial, so that every
/// run gives the same bits.
std::optional<Tiling> fastest_tiling(int cols, int rows);

/// The device memory that step_tiled() needs as scratch.
std::size_t workspace_bytes(int cols, int rows, Tiling tiling);

/// Does not wait for the GPU. step() takes any steps that are too few for a pass.
void step_tiled(Sheet& sheet, std::int64_t steps, Tiling tiling, void* workspace,
                cudaStream_t stream);

}  // namespace cloth
