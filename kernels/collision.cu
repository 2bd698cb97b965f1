#include "kernels/collision.cuh"

#include "kernels/echo.cuh"
#include "params/params.cuh"

namespace cloth {
namespace {

__device__ bool reaches(const Sphere& sphere, Box box) {
  return inside(lower(upper(sphere.center, box.low), box.high), sphere);
}

__device__ Vec3 exchange(Vec3 v, int lane_bit) {
  return {__shfl_xor_sync(all_lanes, v.x, lane_bit), __shfl_xor_sync(all_lanes, v.y, lane_bit),
          __shfl_xor_sync(all_lanes, v.z, lane_bit)};
}

}  // namespace

__device__ Particle collide(Particle particle) {
#pragma unroll 1
  for (int n = 0; n < world->sphere_count; ++n) {
    if (inside(particle.position, spheres[n])) particle = push_out(particle, spheres[n]);
  }
  return particle;
}

__device__ int next_sphere(int first, Box box, const Sphere* shared_spheres) {
  if (world->sphere_count - first <= 3) return first;  // quicker to try than to rule out
  for (int bit = 1; bit < 32; bit *= 2) {
    box = {lower(box.low, exchange(box.low, bit)), upper(box.high, exchange(box.high, bit))};
  }
#pragma unroll 1
  for (; first < world->sphere_count; first += 32) {
    const int mine = first + static_cast<int>(threadIdx.x % 32);
    const unsigned hits =
        __ballot_sync(all_lanes, mine < world->sphere_count && reaches(shared_spheres[mine], box));
    if (hits != 0) return first + __ffs(static_cast<int>(hits)) - 1;
  }
  return first;
}

template Params seen_by<Module::collision>(cudaStream_t);

}  // namespace cloth
