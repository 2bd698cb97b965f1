#pragma once

#include "host_file.hpp"

#include <filesystem>
#include <functional>
#include <string>

namespace audit {

/// The one on the PATH, else the one that the build found.
std::filesystem::path find_cuobjdump();

/// Has cuobjdump unpack one of a binary's fatbins, and calls visit(cubin, architecture) on each
/// cubin. Given a whole library, cuobjdump would hold all of it in memory.
void for_each_cubin(
    const std::filesystem::path& cuobjdump, const std::filesystem::path& binary,
    const Fatbin& fatbin,
    const std::function<void(const std::filesystem::path&, const std::string&)>& visit);

}  // namespace audit
