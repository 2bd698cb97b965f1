// Integration and collision for a patch. Only whole warps may call these functions.
#pragma once

#include "kernels/tiled/patch.cuh"

namespace cloth {

/// For next_sphere(), whose lanes each test another sphere. The constant cache would serialise
/// those addresses. A barrier must follow.
__device__ inline const Sphere* spheres_in_shared_memory() {
  __shared__ Sphere copy[max_spheres];
  for (unsigned n = threadIdx.x; n < max_spheres; n += blockDim.x) copy[n] = spheres[n];
  return copy;
}

/// Broad-phase collision: skips, from index `first` on, spheres that miss the bounding box of the
/// lanes' boxes. It returns the next one to try, or an index past the last.
__device__ inline int next_sphere(int first, Vec3 low, Vec3 high, const Sphere* shared_spheres) {
  for (int mask = 1; mask < 32; mask *= 2) {  // a butterfly reduction
    const auto other = [=](float x) { return __shfl_xor_sync(all_lanes, x, mask); };
    low = component_min(low, each_component(low, other));
    high = component_max(high, each_component(high, other));
  }
#pragma unroll 1
  for (; first < world->sphere_count; first += 32) {
    const Sphere& mine = shared_spheres[min(first + threadIdx.x % 32, world->sphere_count - 1)];
    const Vec3 nearest = component_min(component_max(mine.center, low), high);
    const unsigned hits = __ballot_sync(all_lanes, may_hold(mine, nearest));
    if (hits != 0) return first + __ffs(static_cast<int>(hits)) - 1;
  }
  return first;
}

/// As integrate() and then collide(), on the patch that starts at particle (i, j).
__device__ __forceinline__ void move(Patch<Particle>& patch, const Patch<Vec3>& force,
                                     const Patch<float>& inverse_mass, int i, int j,
                                     const Sphere* shared_spheres) {
  const auto rest = [&](int x, int y) { return rest_position(grid->spacing, i + x, j + y); };
  const auto position = [&](int x, int y) { return rest(x, y) + patch.at[y][x].displacement; };
  const auto may_touch = [&](const Sphere& sphere) {
    bool any = false;
    for_each_in_patch([&](int x, int y) { any |= may_hold(sphere, position(x, y)); });
    return __any_sync(all_lanes, any);
  };
  for_each_in_patch([&](int x, int y) {
    patch.at[y][x] = integrate(patch.at[y][x], force.at[y][x], inverse_mass.at[y][x], *world);
  });
  // Tried before the loop, as a constant at a fixed address is an operand and needs no load.
  bool touches = may_touch(spheres[0]);
  if (__builtin_expect(!touches && world->sphere_count <= 1, 1)) return;
#pragma unroll 1
  for (int n = 0; n < world->sphere_count; touches = may_touch(spheres[n])) {
    if (touches) {
      for_each_in_patch([&](int x, int y) {
        patch.at[y][x] =
            push_out(patch.at[y][x], rest(x, y), spheres[n], inverse_mass.at[y][x] > 0);
      });
    }
    if (world->sphere_count - ++n > 3) {  // Fewer are quicker to try than to cull.
      Vec3 low = position(0, 0);
      Vec3 high = low;
      for_each_in_patch([&](int x, int y) {
        low = component_min(low, position(x, y));
        high = component_max(high, position(x, y));
      });
      n = next_sphere(n, low, high, shared_spheres);
    }
    if (n >= world->sphere_count) return;
  }
}

}  // namespace cloth
