// The point of the project: every file sees the constants that the host set.
#include "devices.hpp"
#include "host/cuda_handles.hpp"
#include "host/upload.hpp"
#include "support/shell.hpp"

#include <cuconst/scope.cuh>

#include <thread>

namespace {

using namespace cloth;

// No two fields alike, for any seed.
Params numbered(int seed) {
  const auto next = [&] { return static_cast<float>(++seed); };
  Params params{{++seed,
                 ++seed,
                 next(),
                 {next(), next(), next()},
                 next(),
                 static_cast<std::size_t>(++seed),
                 static_cast<std::size_t>(++seed)},
                {next(), next(), next(), next()},
                {{next(), next(), next()}, next(), next(), ++seed},
                {}};
  for (Sphere& sphere : params.spheres) sphere = {{next(), next(), next()}, next(), next()};
  return params;
}

TEST_CASE("Every kernel module sees what the host set", "[gpu]") {
  require_gpu();
  const Stream stream = make_stream();
  for (const int seed : {0, 1000}) {
    cuconst::Scope scope(stream.get());
    upload(scope, numbered(seed));
    CHECK(seen_by<Module::layout>(stream.get()) == numbered(seed));
    CHECK(seen_by<Module::step>(stream.get()) == numbered(seed));
    CHECK(seen_by<Module::step_tiles>(stream.get()) == numbered(seed));
    CHECK(seen_by<Module::measure>(stream.get()) == numbered(seed));
    CHECK(seen_by<Module::springs>(stream.get()) == numbered(seed));
    CHECK(seen_by<Module::collision>(stream.get()) == numbered(seed));
  }
}

constexpr int turns = 20;
constexpr int steps_a_turn = 7;

void take_turns(Simulation& simulation) {
  for (int turn = 0; turn < turns; ++turn) simulation.advance(steps_a_turn);
}

// `together(a, b)` takes all the turns of two cloths that share the constants.
void check_against_solo_runs(auto together) {
  require_gpu();
  const Scene soft =
      parse_scene("sheet = {cols = 40, rows = 31, pins = [[0, 0]]}\nmaterial.stretch = 200", "");
  const Scene stiff =
      parse_scene("sheet = {cols = 23, rows = 50, pins = [[3, 4]]}\nmaterial.stretch = 3000", "");
  const auto solo = [&](const Scene& scene) {
    const auto simulation = on_gpu(scene);
    take_turns(*simulation);
    return particles_of(*simulation, scene);
  };
  const auto a = on_gpu(soft);
  const auto b = on_gpu(stiff);
  together(*a, *b);
  CHECK((particles_of(*a, soft) == solo(soft)));
  CHECK((particles_of(*b, stiff) == solo(stiff)));
}

TEST_CASE("Two cloths stepped in turn each match their solo run", "[gpu]") {
  check_against_solo_runs([](Simulation& a, Simulation& b) {
    for (int turn = 0; turn < turns; ++turn) {
      a.advance(steps_a_turn);
      b.advance(steps_a_turn);
    }
  });
}

TEST_CASE("Two cloths stepped from two threads each match their solo run", "[gpu]") {
  check_against_solo_runs([](Simulation& a, Simulation& b) {
    const std::jthread other([&] { take_turns(a); });
    take_turns(b);
  });
}

TEST_CASE("A sheet too big for the GPU is refused with its size", "[gpu][unsanitized]") {
  require_gpu();
  Scene scene;
  scene.params.grid = {.cols = 1 << 20, .rows = 1 << 20};
  CHECK_THROWS_WITH(on_gpu(scene), ContainsSubstring("needs 57174.60 GB of GPU memory"));
}

}  // namespace
