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
#pragma unroll 1
  for (int n = first; n < world->sphere_count; ++n) {
    if (inside(lower(upper(spheres[n].center, low), high), spheres[n])) return n;
  }
  return max_spheres;
}

template Params seen_by<Module::collision>(cudaStream_t);

}  // namespace cloth
