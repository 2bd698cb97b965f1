#include "host/run.hpp"

#include "host/output/progress_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <stdexcept>

namespace cloth {
namespace {

// A step's move is added to a float, which can round away 2^-24 of the displacement so far. That
// adds up only while the sheet travels ever further: not at rest, and not while it swings.
class Rounding {
 public:
  static constexpr std::int64_t interval = 12'000;  // steps

  void check(double travel, std::int64_t done) {
    if (travel <= furthest_) return;
    lost_ += std::min(travel - furthest_, 0x1p-24 * interval * travel);
    furthest_ = travel;
    if (lost_ > travel / 32) {
      throw std::runtime_error(
          fmt::format("by step {} the cloth has travelled {:.3g} m, in moves so small that float "
                      "may have rounded away 3% of that; try fewer steps, or a larger time.step",
                      done, travel));
    }
  }

 private:
  double furthest_ = 0;
  double lost_ = 0;  // metres, at most
};

}  // namespace

Outcome run(Simulation& simulation, std::int64_t steps) {
  using Clock = std::chrono::steady_clock;
  const ProgressBar bar;
  Outcome outcome;
  Rounding rounding;
  std::int64_t done = 0;
  std::int64_t most = 120;  // steps between checks; it grows to a tenth of a second
  do {
    const auto batch =
        std::min({most, Rounding::interval - done % Rounding::interval, steps - done});
    if (batch > 0) bar.show(done, steps);
    const auto start = Clock::now();
    simulation.advance(batch);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    outcome.seconds += seconds;
    done += batch;
    if (seconds < 0.1 && batch == most) most *= 2;

    outcome.end = simulation.measure();
    if (!std::isfinite(outcome.end.energy())) {
      throw std::runtime_error(
          fmt::format("the cloth diverged by step {}; try a smaller time.step", done));
    }
    if (done % Rounding::interval == 0) rounding.check(outcome.end.travel, done);
  } while (done < steps);
  return outcome;
}

}  // namespace cloth
