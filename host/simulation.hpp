// One cloth, on the GPU or the CPU.
#pragma once

#include "host/scene.hpp"
#include "kernels/kernels.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace cloth {

/// Simulations are independent: any number may exist, each used by one thread at a time.
/// Every call has finished its work when it returns.
class Simulation {
 public:
  virtual ~Simulation() = default;

  virtual void advance(std::int64_t steps) = 0;
  virtual Measurement measure() = 0;

  /// Copies whole rows out or in, as many as the span holds.
  virtual void read(int first_row, std::span<Particle> rows) = 0;
  virtual void write(int first_row, std::span<const Particle> rows) = 0;

  [[nodiscard]] virtual std::string device() const = 0;
};

/// Both throw if the sheet does not fit in memory. `tiling` is one of tilings_for().
std::unique_ptr<Simulation> on_gpu(const Scene& scene, std::optional<int> tiling = {});
std::unique_ptr<Simulation> on_cpu(const Scene& scene);

/// Why our kernels cannot run here, in one line; nothing if they can.
std::optional<std::string> why_no_gpu();

}  // namespace cloth
