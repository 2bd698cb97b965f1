// For large sheets: a warp marches down its tile with a patch in each lane, and everything in
// registers. The second time step follows a row of patches behind the first, as a pipeline. A third
// step would overflow the instruction cache.
#pragma once

#include "kernels/tiled/move.cuh"
#include "kernels/tiled/scheduler.cuh"

namespace cloth {

struct Row {
  Patch<Particle> particles;
  Patch<float> inverse_mass;
};

/// Steps the patch at particle (i, j). `from_above` carries reactions from one row to the next.
__device__ __forceinline__ Row step_row(Row own, Row below, Patch<Vec3>& from_above, int i, int j) {
  const auto from_right = [](float x) { return __shfl_down_sync(all_lanes, x, 1); };
  const float has_left = thread() > 0 ? 1 : 0;
  const auto from_left = [=](float x) { return has_left * __shfl_up_sync(all_lanes, x, 1); };
  const Square<Particle> now{{{own.particles, each_float(own.particles, from_right)},
                              {below.particles, each_float(below.particles, from_right)}}};
  const Square<Vec3> forces = spring_forces(now, i, j);
  const Patch<Vec3> force = forces.at[0][0] + from_above + each_float(forces.at[0][1], from_left);
  from_above = forces.at[1][0];
  from_above.at[0][0] = from_above.at[0][0] + each_float(forces.at[1][1].at[0][0], from_left);
  move(own.particles, force, own.inverse_mass, i, j);
  return own;
}

static __global__ void __launch_bounds__(32, 8) march_kernel(Sheet sheet, TileScheduler scheduler) {
  copy_spheres();
  scheduler.run(sheet, [&](const Job& job) {
    const int i = job.cols.begin + 2 * thread();
    const bool interior = i >= job.cols.interior_begin && i < job.cols.interior_end;
    const auto load_row = [&](int j) -> Row {  // past the tile's end, its last patch again
      const int2 at{min(i, job.cols.end - 1) & ~1, min(j, job.rows.end - 1) & ~1};
      return {load(particle_at(job.from, at.x, at.y), grid->particle_pitch),
              load(inverse_mass_at(sheet.inverse_mass, at.x, at.y), grid->inverse_mass_pitch)};
    };
    scheduler.wait_for_neighbours(job);
    Row own = load_row(job.rows.begin);
    Row below = load_row(job.rows.begin + 2);
    Row stepped{};  // the row above `own`, a step later
    Patch<Vec3> from_above[2]{};
#pragma unroll 1
    for (int j = job.rows.begin; j < job.rows.interior_end + 2; j += 2) {
      const Row stepped_below = step_row(own, below, from_above[0], i, j);
      own = below;
      below = load_row(j + 4);  // arrives during the second step
      if (j >= max(job.rows.interior_begin, 2)) {
        const Row done = step_row(stepped, stepped_below, from_above[1], i, j - 2);
        if (interior && j > job.rows.interior_begin)
          store(particle_at(job.to, i, j - 2), grid->particle_pitch, done.particles);
      }
      stepped = stepped_below;
    }
  });
}

}  // namespace cloth
