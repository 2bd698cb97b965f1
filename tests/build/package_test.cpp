// The ways in which an existing project takes the kit.
#include "project.hpp"

#include <catch2/generators/catch_generators.hpp>

namespace {

void use_kit(const Project& project, const std::string& lines) {
  project.write("CMakeLists.txt",
                "cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES CXX CUDA)\n" + lines +
                    "\nadd_executable(app main.cpp params.cu upload.cu scaled.cu "
                    "kernel.cu)\ncuconst_target(app)\n");
}

TEST_CASE("add_subdirectory and FetchContent bring the kit without the sample") {
  const Project project("");
  const std::string parts = "CMakeLists.txt environment.yml cmake cuconst params kernels host";
  project.succeed("mkdir cuconst && (cd " + quote(SOURCE_DIR) + " && tar c " + parts +
                  ") | tar x -C cuconst");
  if (GENERATE(false, true)) {
    project.succeed(
        "cd cuconst && git init -qb main && git add . && git -c user.name=test -c user.email=test "
        "-c commit.gpgsign=false commit -qm kit");
    use_kit(project, R"(
      include(FetchContent)
      FetchContent_Declare(cuconst GIT_REPOSITORY "file://${CMAKE_SOURCE_DIR}/cuconst" GIT_TAG main)
      FetchContent_MakeAvailable(cuconst))");
  } else {
    use_kit(project, "add_subdirectory(cuconst)");
  }
  CHECK_THAT(project.works("-DCUCONST_CONDA=OFF"),
             ContainsSubstring("cuconst-audit") && !ContainsSubstring("cloth"));
  CHECK(project.run("grep -E 'Catch2|CLI11|OpenMP|PNG|fmt_' build/CMakeCache.txt").output.empty());
}

TEST_CASE("A CPack archive works from wherever it is unpacked") {
  const Project project("");
  project.succeed(quote(fs::path(CMAKE).replace_filename("cpack")) + " --config " +
                  quote(BINARY_DIR "/CPackConfig.cmake") + " -B packed");
  project.succeed("rm -r kit && tar xf packed/*.tar.gz && rm -r packed && mv cuconst-* kit");
  // Nothing in it leads back to the checkout or the build tree.
  CHECK(project.run("grep -rIl " + quote(SOURCE_DIR) + " kit; readelf -d kit/bin/* | grep PATH")
            .output.empty());
  use_kit(project, "find_package(cuconst 0.1 REQUIRED PATHS ${CMAKE_SOURCE_DIR}/kit)");
  project.works();
  CHECK_THAT(project.succeed("kit/bin/cloth --steps 1"), ContainsSubstring("wrote cloth.png"));
}

}  // namespace
