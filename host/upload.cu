#include "host/upload.hpp"

#include "params/params.cuh"

#include <cuconst/scope.cuh>

namespace cloth {

void upload(cuconst::Scope& scope, const Params& params) {
  scope.set(grid, params.grid);
  scope.set(material, params.material);
  scope.set(world, params.world);
  scope.set(spheres, params.spheres);
}

}  // namespace cloth
