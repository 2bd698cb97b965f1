// Under plain rdc these are real calls.
#pragma once

#include "kernels/physics.hpp"

#include <cmath>

namespace cloth {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;

/// Empty at first.
struct Box {
  Vec3 low{INFINITY, INFINITY, INFINITY};
  Vec3 high{-INFINITY, -INFINITY, -INFINITY};
};

/// The particle after each sphere in turn has pushed it out. It reads the spheres itself: a
/// reference to them, passed across files, would turn reads of the constant bank into generic
/// loads.
__device__ Particle collide(Particle particle);

/// For a whole warp: skips, from index `first` on, spheres that reach no lane's box. It returns the
/// next one to try, which may miss, or an index past the last. Each lane looks at another sphere.
/// The constant bank would serve those addresses one by one, so they read a copy in shared memory.
__device__ int next_sphere(int first, Box box, const Sphere* shared_spheres);

}  // namespace cloth
