// `make new`, and the project that it writes.
#include "project.hpp"

#include <catch2/generators/catch_generators.hpp>

namespace {

std::string make_new(const std::string& name, const fs::path& folder) {
  return "make -C " + quote(SOURCE_DIR) + " new NAME=" + quote(name) + " DIR=" + quote(folder);
}

TEST_CASE("A new project builds and tests on its own") {
  const Folder folder;
  folder.succeed(make_new("2d-heat", folder / "my project"));
  const std::string there = "cd 'my project' && ";
  CHECK(
      folder.run(there + "grep -rIlE " + quote("cloth|starter|" SOURCE_DIR) + " .").output.empty());
  CHECK(std::stoi(folder.succeed(
            there + "cat CMakeLists.txt Makefile params/* kernels/* host/* tests/* | wc -l")) <
        150);

  // This build's tools and Catch2 spare it the downloads.
  const std::string tools = "CUDAARCHS=" + runnable_architecture() + " ";
  folder.succeed(there + "unset CUCONST_CUDA; " + tools +
                 cmake("--preset " LINK_MODE " -DCMAKE_CUDA_COMPILER=" + quote(NVCC) +
                       " -DCUCONST_CUOBJDUMP=" + quote(CUOBJDUMP) +
                       " -DCatch2_DIR=" + quote(CATCH2_DIR)));
  const std::string make = there + "unset CUCONST_CUDA; make ";
  CHECK_THAT(folder.succeed(make + "test MODES=" LINK_MODE),
             ContainsSubstring("Both kernel files see each upload") &&
                 ContainsSubstring(LINK_MODE ": no test failed"));
  const Ran ran = folder.run(make + "run MODE=" LINK_MODE);
  CHECK((ran.status == 0) == has_gpu());
  CHECK_THAT(ran.output, ContainsSubstring(has_gpu() ? " 3 7 11 15 " : "compute.cu:"));
}

TEST_CASE("An unusable name or folder is refused with nothing written") {
  const auto [name, place, message] = GENERATE(table<std::string, std::string, std::string>({
      {"", "new", "Usage"},
      {"my app", "new", "NAME must be"},
      {"-x", "new", "NAME must be"},
      {"$(shell touch x)", "new", "NAME must be"},
      {"kernels", "new", "already uses the name"},
      {"test", "new", "already uses the name"},
      {"app", "a;b", "cannot build in"},
      {"app", "$(HOME)", "cannot build in"},
      {"app", "full", "not an empty folder"},
      {"app", "full/.hidden", "not an empty folder"},
  }));
  CAPTURE(name, place);
  const Folder folder;
  folder.write("full/.hidden", "mine");
  CHECK_THAT(folder.fail(make_new(name, folder / place)), ContainsSubstring(message));
  CHECK(folder.succeed("find . -mindepth 1") == "./full ./full/.hidden ");
  CHECK_FALSE(fs::exists(SOURCE_DIR "/x"));
}

}  // namespace
