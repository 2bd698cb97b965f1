// What the host side of a binary tells about its device code, and cuobjdump does not.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace audit {

/// One device link, or one file's device code: a cubin for each architecture, and maybe PTX.
struct Fatbin {
  std::string source;          // empty if the binary does not tell
  std::uint64_t offset, size;  // in the binary
  int cubins = 0;
};

struct HostFile {
  std::vector<Fatbin> fatbins;

  /// The private symbols that host code registers with the runtime. Device LTO folds a copy that
  /// no host code sets into its initial value, and then this is the only trace of it.
  std::set<std::string> registered;
};

HostFile read_host_file(const std::filesystem::path& path);

}  // namespace audit
