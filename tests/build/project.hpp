// Small CMake projects that use the installed kit, as a user's would.
#pragma once

#include "nvcc.hpp"
#include "require_gpu.hpp"

#include <string>

inline std::string cmake(const std::string& arguments) { return quote(CMAKE) + " " + arguments; }

/// Configures the current folder into build/, with this build's compilers and link mode.
inline std::string configure_command(const std::string& options) {
  return "CUDAARCHS=80 " +
         cmake("-S . -B build -DCUCONST_MODE=" LINK_MODE " -DCMAKE_CUDA_COMPILER=" + quote(NVCC) +
               " -DCMAKE_CXX_COMPILER=" + quote(CXX) + " -DCUCONST_CUOBJDUMP=" + quote(CUOBJDUMP) +
               " " + options);
}

/// For CUDAARCHS: this machine's GPU, if it has one.
inline std::string runnable_architecture() { return has_gpu() ? "native" : "80"; }

/// The option that makes a project's programs run on this machine's GPU, if it has one.
inline std::string for_this_gpu() { return has_gpu() ? " -DCMAKE_CUDA_ARCHITECTURES=native" : ""; }

/// Starts as a copy of sources/, in which main.cpp sets a constant to 7 and prints 6 times it.
class Project : public Folder {
 public:
  explicit Project(const std::string& targets) {
    fs::copy(SOURCE_DIR "/tests/build/sources", *this / ".");
    succeed(cmake("--install " + quote(BINARY_DIR) + " --prefix kit"));
    write("CMakeLists.txt",
          "cmake_minimum_required(VERSION 3.25)\nproject(user LANGUAGES CXX CUDA)\n"
          "find_package(cuconst REQUIRED PATHS ${CMAKE_SOURCE_DIR}/kit)\n" +
              targets);
  }

  [[nodiscard]] static std::string build(const std::string& options = "") {
    return configure_command(for_this_gpu() + " " + options) + " && " +
           cmake("--build build --verbose");
  }

  /// Builds, checks that there is one copy of the constant, and runs it where there is a GPU.
  // NOLINTNEXTLINE(modernize-use-nodiscard)
  std::string works(const std::string& options = "", const std::string& device_code = "app") const {
    const std::string log = succeed(build(options));
    CHECK_THAT(succeed("kit/bin/cuconst-audit build/" + device_code),
               ContainsSubstring(" 4 1 scale "));
    if (has_gpu()) CHECK(succeed("build/app") == "42 ");
    return log;
  }
};
