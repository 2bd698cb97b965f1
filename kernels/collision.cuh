// Under plain rdc these are real calls. They read the spheres themselves, from the constant bank;
// a reference to them, passed across files, would turn those reads into generic loads.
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

/// The particle after each sphere in turn has pushed it out.
__device__ Particle collide(Particle particle);

/// For a whole warp: the first sphere, from index `first` on, that may reach into a lane's box. If
/// none can, an index past the last. Each lane tries other spheres. The constant bank would serve
/// those addresses one after another, so the lanes read a copy in shared memory.
__device__ int next_sphere(int first, Box box, const Sphere* shared_spheres);

}  // namespace cloth
