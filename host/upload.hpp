#pragma once

#include "params/types.hpp"

namespace cuconst {
class Scope;
}

namespace cloth {

/// Fills every constant, for the launches that follow in this scope.
void upload(cuconst::Scope& scope, const Params& params);

}  // namespace cloth
