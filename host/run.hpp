#pragma once

#include "host/simulation.hpp"

#include <cstdint>

namespace cloth {

struct Outcome {
  Measurement end;
  double seconds = 0;  // spent stepping
};

/// Takes the steps, with a progress bar if standard error is a terminal. Throws soon after the
/// cloth diverges, or once rounding may have swallowed much of its motion.
Outcome run(Simulation& simulation, std::int64_t steps);

}  // namespace cloth
