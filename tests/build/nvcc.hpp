#pragma once

#include "support/shell.hpp"

#include <string>

/// nvcc with the kit's headers, and with no link mode or with this build's.
inline std::string bare_nvcc(const std::string& arguments) {
  return quote(NVCC) + " -std=c++20 -I" + quote(SOURCE_DIR "/cuconst/include") + " -I" +
         quote(SOURCE_DIR) + " " + arguments;
}

inline constexpr std::string_view link_mode = LINK_MODE;

inline std::string nvcc(const std::string& arguments) {
  if (link_mode == "whole") return bare_nvcc("-DCUCONST_WHOLE_PROGRAM " + arguments);
  return bare_nvcc((link_mode == "lto" ? "-rdc=true -dlto " : "-rdc=true ") + arguments);
}
