// The springs and collisions of one thread's strip of a tile. Whole warps must call these.
#pragma once

#include "kernels/collision.cuh"
#include "params/params.cuh"

namespace cloth {

__device__ inline Vec3 from_left(Vec3 v) {
  return {__shfl_up_sync(all_lanes, v.x, 1), __shfl_up_sync(all_lanes, v.y, 1),
          __shfl_up_sync(all_lanes, v.z, 1)};
}

/// The force on tile[y + n][x], in column i of the sheet. Bit r + 2 of `real_rows` says whether row
/// y + r is on the sheet. A lane works out only the springs whose left end is in its column, and
/// hands the other end's share to the lanes on its right. Each spring is spelt alike wherever it
/// comes up, so the compiler computes it once for the whole strip.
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
  return on_column[0] + from_left(on_column[1] + from_left(on_column[2]));
}

/// As collide() on each particle.
template <int N>
__device__ __forceinline__ void collide_strip(Particle (&strip)[N], const float (&inverse_mass)[N],
                                              const Sphere* shared_spheres) {
  const auto collide_with = [&](const Sphere& sphere) {
    bool hit = false;
#pragma unroll
    for (int n = 0; n < N; ++n) hit |= inside(strip[n].position, sphere) & (inverse_mass[n] > 0);
    if (!hit) return;
#pragma unroll
    for (int n = 0; n < N; ++n) strip[n] = push_out(strip[n], sphere, inverse_mass[n] > 0);
  };
  const auto box = [&] {
    Box all;
#pragma unroll
    for (int n = 0; n < N; ++n) {
      all.low = choose(inverse_mass[n] > 0, lower(all.low, strip[n].position), all.low);
      all.high = choose(inverse_mass[n] > 0, upper(all.high, strip[n].position), all.high);
    }
    return all;
  };
  // The first stands apart, as a constant at a fixed address is read with no delay.
  if (world->sphere_count > 0) collide_with(spheres[0]);
#pragma unroll 1
  for (int s = 1; (s = next_sphere(s, box(), shared_spheres)) < world->sphere_count; ++s) {
    collide_with(spheres[s]);
  }
}

}  // namespace cloth
