#include "host/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace cloth {
namespace {

class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  void show(std::int64_t done, std::int64_t steps) const {
    if (!shown_) return;
    fmt::print(stderr, "\r[{:<40}] step {} of {}", std::string(40 * done / steps, '#'), done,
               steps);
  }

 private:
  bool shown_ = isatty(fileno(stderr)) != 0;
};

}  // namespace

Outcome run(Simulation& simulation, std::int64_t steps) {
  using Clock = std::chrono::steady_clock;
  const ProgressBar bar;
  Outcome outcome;
  std::int64_t done = 0;
  std::int64_t leg = 120;  // whole passes of every tiling; it grows to a tenth of a second
  do {
    leg = std::min(leg, steps - done);
    if (leg > 0) bar.show(done, steps);
    const auto start = Clock::now();
    simulation.advance(leg);
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    outcome.seconds += seconds;
    done += leg;
    if (seconds < 0.1) leg *= 2;

    outcome.end = simulation.measure();
    if (!std::isfinite(outcome.end.energy())) {
      throw std::runtime_error(
          fmt::format("the cloth diverged by step {}; try a smaller time.step", done));
    }
  } while (done < steps);
  return outcome;
}

}  // namespace cloth
