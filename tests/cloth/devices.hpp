// Lets one test run on each device, as two CTest tests.
#pragma once

#include "host/simulation.hpp"
#include "require_gpu.hpp"

#include <catch2/catch_test_macros.hpp>

#include <memory>
#include <vector>

using Start = std::unique_ptr<cloth::Simulation> (*)(const cloth::Scene&);

inline std::unique_ptr<cloth::Simulation> start_on_gpu(const cloth::Scene& scene) {
  require_gpu();
  return cloth::on_gpu(scene);
}

#define ON_EACH_DEVICE(function, name)                          \
  void function(Start start);                                   \
  TEST_CASE(name " (CPU)") { function(cloth::on_cpu); }         \
  TEST_CASE(name " (GPU)", "[gpu]") { function(start_on_gpu); } \
  void function(Start start)

inline std::vector<cloth::Particle> particles_of(cloth::Simulation& simulation,
                                                 const cloth::Scene& scene) {
  std::vector<cloth::Particle> particles(static_cast<std::size_t>(scene.params.grid.cols) *
                                         scene.params.grid.rows);
  simulation.read(0, particles);
  return particles;
}
