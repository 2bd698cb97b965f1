// A scene, and its TOML file (docs/cloth.md).
#pragma once

#include "params/types.hpp"

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace cloth {

/// A mistake in what the user gave us, as opposed to a failure while running.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Scene {
  Params params;           // but for the pitches, which the simulation chooses
  std::vector<int2> pins;  // column, row
  std::int64_t steps = 1000;

  // The simulation's positions are relative to `origin`, and so as precise wherever that is.
  double3 origin{};
  double spacing = 0.01;  // the grid's, before rounding

  /// Where particle (i, j) is, in the scene file's coordinates.
  [[nodiscard]] double3 position(int i, int j, Vec3 displacement) const {
    return {origin.x + spacing * i + displacement.x, origin.y + displacement.y,
            origin.z + spacing * j + displacement.z};
  }
};

inline constexpr float default_friction = 0.5f;

/// `center` is relative to the scene's origin.
Sphere sphere_at(double3 center, double radius, float friction = default_friction);

/// These throw BadInput, with the file's name, the line and the key.
Scene parse_scene(std::string_view text, const std::string& name);
Scene read_scene(const std::filesystem::path& file);

/// A sheet that falls over three spheres.
Scene built_in_scene();

}  // namespace cloth
