#include "kernels/collision.cuh"

#include "kernels/echo.cuh"
#include "params/params.cuh"

namespace cloth {

__device__ Particle collide(Particle particle) {
#pragma unroll 1
  for (int n = 0; n < world->sphere_count; ++n) {
    if (inside(particle.position, spheres[n])) particle = push_out(particle, spheres[n]);
  }
  return particle;
}

__device__ int next_sphere(Vec3 low, Vec3 high, int first) {
  const auto hit = [&](int n) {
    return inside(lower(upper(spheres[n].center, low), high), spheres[n]);
  };
  int n = first;
#pragma unroll 1  // Four at a time, with no branch between them, so that their loads overlap.
  while (n + 4 <= world->sphere_count && hit(n) + hit(n + 1) + hit(n + 2) + hit(n + 3) == 0) n += 4;
#pragma unroll 1
  for (; n < world->sphere_count; ++n) {
    if (hit(n)) return n;
  }
  return max_spheres;
}

template Params seen_by<Module::collision>(cudaStream_t);

}  // namespace cloth
