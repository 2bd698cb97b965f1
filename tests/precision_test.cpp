// Scenes in which a float could round the motion away.
#include "devices.hpp"
#include "host/run.hpp"
#include "support/shell.hpp"

#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>

#include <cmath>
#include <string>

namespace {

using namespace cloth;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

std::vector<Particle> after_its_steps(Start start, const Scene& scene) {
  const auto simulation = start(scene);
  run(*simulation, scene.steps);
  return particles_of(*simulation, scene);
}

ON_EACH_DEVICE(anywhere, "A scene moves the same wherever its origin is") {
  const auto from = [&](const std::string& origin, const std::string& center) {
    return after_its_steps(
        start, parse_scene("sheet = {cols = 9, rows = 7, origin = " + origin +
                               "}\nspheres = [{radius = 0.125, center = " + center + "}]",
                           ""));
  };
  const auto at_zero = from("[0, 0, 0]", "[0.0625, -0.25, 0]");
  CHECK(at_zero[0].displacement.x < -0.001f);  // It has met the sphere.
  CHECK((from("[-1e6, 5000, 1e7]", "[-999999.9375, 4999.75, 1e7]") == at_zero));
}

ON_EACH_DEVICE(sideways, "A small move counts at the far end of a sheet") {
  const Scene scene = parse_scene(GENERATE("sheet = {cols = 2000, rows = 1}\nworld = {gravity = "
                                           "[9.81, 0, 0], drag = 0}\ntime.step = 1e-6",
                                           "sheet = {cols = 9, rows = 9, spacing = 1024}\nworld = "
                                           "{gravity = [9.81, 0, 0], drag = 0}"),
                                  "");
  const double step = scene.params.world.step;
  CHECK_THAT(after_its_steps(start, scene).back().displacement.x,
             WithinRel(9.81 * step * step * 1000 * 1001 / 2, 1e-3));
}

ON_EACH_DEVICE(faint, "The rounding of stiff springs does not hold a sheet back") {
  const Scene scene = parse_scene(
      "sheet = {cols = 9, rows = 9}\nmaterial.stretch = 1e6\nworld = {gravity = [0.01, 0, 0], drag "
      "= 0}\ntime = {step = 1e-5, steps = 6000}",
      "");
  CHECK_THAT(after_its_steps(start, scene)[40].displacement.x,
             WithinRel(0.01 * 1e-10 * 6000 * 6001 / 2, 1e-2));
}

ON_EACH_DEVICE(huge, "A sheet rests on a sphere as large as a floor") {
  const double radius = GENERATE(1e4, 1e6, 1e9, 1e11);
  const Scene scene = parse_scene(
      "sheet = {cols = 9, rows = 7}\ntime = {step = 1e-4, steps = 3000}\nspheres = [{center = "
      "[0, " +
          std::to_string(-radius - 0.125) + ", 0], radius = " + std::to_string(radius) + "}]",
      "");
  for (const Particle& p : after_its_steps(start, scene))
    CHECK_THAT(p.displacement.y, WithinAbs(-0.125, 1e-6));
}

TEST_CASE("A run stops once rounding may have swallowed much of a steady drift") {
  const Scene scene =
      parse_scene("sheet = {cols = 1, rows = 1}\nworld.drag = 100\ntime.steps = 1e9", "");
  CHECK_THROWS_WITH(after_its_steps(start_on_cpu, scene),
                    ContainsSubstring("float may have rounded away"));
}

// A cloth whose travel is a given function of the step.
struct Scripted : Simulation {
  explicit Scripted(double (*travel)(double)) : travel(travel) {}
  void advance(std::int64_t steps) override { done += static_cast<double>(steps); }
  Measurement measure() override { return {.travel = static_cast<float>(travel(done))}; }
  void read(int /*first_row*/, std::span<Particle> /*rows*/) override {}
  [[nodiscard]] std::string device() const override { return ""; }

  double (*travel)(double);
  double done = 0;
};

TEST_CASE("A long run goes on if the cloth settles, swings or falls only at the end") {
  using Script = double (*)(double);
  Scripted cloth(GENERATE(
      as<Script>(), [](double n) { return 1 - std::exp(-n / 1e5); },
      [](double n) { return std::abs(std::sin(n / 7001)); },
      [](double n) { return std::max(1.0, (n - 9.99e7) / 100); }));
  run(cloth, 100'000'000);
  CHECK(cloth.done == 1e8);
}

}  // namespace
