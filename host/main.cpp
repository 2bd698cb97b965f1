// The `cloth` command.
#include "host/mesh.hpp"
#include "host/picture.hpp"
#include "host/run.hpp"
#include "host/scene.hpp"

#include <fmt/format.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <exception>
#include <filesystem>
#include <optional>
#include <string>

namespace cloth {
namespace {

struct Options {
  std::optional<std::string> scene;
  std::string device = "auto";
  std::optional<double> steps;  // not an integer, which CLI11 would read as octal after a 0
  std::string image = "cloth.png";
  std::optional<std::string> mesh;
};

void refuse_same_file(const std::optional<std::string>& a, const std::optional<std::string>& b) {
  if (!a || !b || std::filesystem::is_other(*a)) return;
  const auto resolved = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  if (resolved(*a) == resolved(*b))
    throw BadInput(*b + " is named twice, and one use would overwrite the other");
}

std::unique_ptr<Simulation> start(const Scene& scene, const std::string& device) {
  if (device == "cpu") return on_cpu(scene);
  const auto why = why_no_gpu();
  if (!why) return on_gpu(scene);
  if (device == "gpu") throw std::runtime_error("no usable GPU: " + *why);
  fmt::print(stderr, "cloth: using the CPU, as there is no usable GPU: {}\n", *why);
  return on_cpu(scene);
}

void simulate(const Options& options) {
  Scene scene = options.scene ? read_scene(*options.scene) : built_in_scene();
  if (options.steps) scene.steps = static_cast<std::int64_t>(*options.steps);
  refuse_same_file(options.scene, options.image);
  refuse_same_file(options.scene, options.mesh);
  refuse_same_file(options.image, options.mesh);

  OutputFile image(options.image);  // before the run, so that a bad path costs no time
  std::optional<OutputFile> mesh;
  if (options.mesh) mesh.emplace(*options.mesh);

  const auto simulation = start(scene, options.device);
  const auto [end, seconds] = run(*simulation, scene.steps);

  write_picture(*simulation, scene.params, image);
  image.close();
  if (mesh) {
    write_mesh(*simulation, scene.params.grid, *mesh);
    mesh->commit();
  }
  image.commit();

  fmt::print("device     {}\nlink mode  {}\n", simulation->device(), CLOTH_LINK_MODE);
  fmt::print("sheet      {} x {}, {} steps of {} s\n", scene.params.grid.cols,
             scene.params.grid.rows, scene.steps, scene.params.world.step);
  if (scene.steps > 0)
    fmt::print("time       {:.2f} us a step\n", 1e6 * seconds / static_cast<double>(scene.steps));
  fmt::print("energy     {:.6g} J (kinetic {:.4g}, elastic {:.4g}, potential {:.4g})\n",
             end.energy(), end.kinetic, end.elastic, end.potential);
  fmt::print("bounds     ({:.4g}, {:.4g}, {:.4g}) to ({:.4g}, {:.4g}, {:.4g}) m\n", end.low.x,
             end.low.y, end.low.z, end.high.x, end.high.y, end.high.z);
  fmt::print("wrote      {}{}\n", options.image, options.mesh ? " and " + *options.mesh : "");
}

// A slip such as `--mesh scene.toml` must not overwrite the scene.
CLI::Validator ends_in(const std::string& extension) {
  return {[=](const std::string& path) -> std::string {
            if (path.empty()) return "needs a file name";
            const std::string given = std::filesystem::path(path).extension().string();
            return given.empty() || CLI::detail::to_lower(given) == extension
                       ? ""
                       : "writes " + extension + " files, not " + given;
          },
          ""};
}

int command(int argc, char** argv) {
  Options options;
  CLI::App app("Drapes a mass-spring cloth, and draws it.", "cloth");
  const CLI::Validator count(
      [](const std::string& text) {
        return !text.empty() && text.size() <= 12 &&
                       text.find_first_not_of("0123456789") == std::string::npos
                   ? ""
                   : "must be a whole number of at most 12 digits";
      },
      "");
  app.add_option("scene", options.scene, "A scene file; without one, a built-in scene")
      ->type_name("SCENE.toml");
  app.add_option("--device", options.device, "Where to run")
      ->check(CLI::IsMember({"auto", "gpu", "cpu"}))
      ->capture_default_str();
  app.add_option("--steps", options.steps, "Overrides the scene's time.steps")
      ->type_name("N")
      ->check(count);
  app.add_option("--image", options.image, "The picture")
      ->type_name("FILE.png")
      ->check(ends_in(".png"))
      ->capture_default_str();
  app.add_option("--mesh", options.mesh, "Also write the sheet as a mesh")
      ->type_name("FILE.obj")
      ->check(ends_in(".obj"));
  app.set_version_flag("--version", "cloth " CLOTH_VERSION " (" CLOTH_LINK_MODE ")");
  app.footer("Exit status: 0 done, 1 failed while running, 2 bad input.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  simulate(options);
  return 0;
}

}  // namespace
}  // namespace cloth

int main(int argc, char** argv) {
  try {
    return cloth::command(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cloth: %s\n", error.what());
    return dynamic_cast<const cloth::BadInput*>(&error) != nullptr ? 2 : 1;
  }
}
