// The plain step. It reads constants that params.cu defines and the host fills, and calls device
// functions from two other files, which read the same constants.
#include "kernels/collision.cuh"
#include "kernels/echo.cuh"
#include "kernels/kernels.hpp"
#include "kernels/pitched.cuh"
#include "kernels/springs.cuh"
#include "params/params.cuh"

#include <utility>

namespace cloth {
namespace {

__global__ void step_kernel(Sheet sheet) {
  const auto [i, j] = my_particle();
  if (!on_sheet(*grid, i, j)) return;
  const float inverse_mass = inverse_mass_at(sheet.inverse_mass, i, j);
  const Vec3 force = force_on(sheet.particles, i, j);
  const Particle moved = integrate(particle_at(sheet.particles, i, j), force, inverse_mass, *world);
  particle_at(sheet.spare, i, j) = inverse_mass > 0 ? collide(moved) : moved;
}

}  // namespace

void step(Sheet& sheet, cudaStream_t stream) {
  step_kernel<<<blocks_over(sheet.cols, sheet.rows), particle_block, 0, stream>>>(sheet);
  cuconst::check(cudaGetLastError());
  std::swap(sheet.particles, sheet.spare);
}

template Params seen_by<Module::step>(cudaStream_t);

}  // namespace cloth
