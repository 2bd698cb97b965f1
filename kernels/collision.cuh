// Under plain rdc these are real calls. They read the spheres themselves, from the constant bank;
// a reference to them, passed across files, would turn those reads into generic loads.
#pragma once

#include "kernels/physics.hpp"

namespace cloth {

/// The particle after each sphere in turn has pushed it out.
__device__ Particle collide(Particle particle);

/// The first sphere, from index `first` on, that reaches into a box; else max_spheres.
__device__ int next_sphere(Vec3 low, Vec3 high, int first);

}  // namespace cloth
