#include "names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <regex>

namespace audit {

std::string source_name(std::string_view symbol) {
  std::string name(symbol);
  if (name.starts_with(private_prefix)) {  // then the ID's length, _, the ID, _
    char* end = nullptr;
    const std::size_t length = std::strtoul(&name[private_prefix.size()], &end, 10);
    name.erase(0, end - name.data() + length + 2);
  }
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  static const std::regex private_scope(R"((_INTERNAL_\w+|\(anonymous namespace\))::)");
  return plain ? std::regex_replace(plain.get(), private_scope, "") : name;
}

// A file's ID is a hash, its name's length, and its name with _ for anything but letters and
// digits.
std::string source_file(std::string_view symbol) {
  static const std::regex id(
      R"((?:__nv_static_\d+_|_INTERNAL|_GLOBAL__N_)_[0-9a-f]{8}_(\d{1,3})_)");
  std::cmatch match;
  if (!std::regex_search(symbol.data(), symbol.data() + symbol.size(), match, id)) return "";
  std::string file = match.suffix().str().substr(0, std::stoul(match[1]));
  if (const auto dot = file.rfind('_'); dot != std::string::npos) file[dot] = '.';
  return file;
}

bool made_by_compiler(std::string_view name) {
  return name.find('$') != std::string_view::npos || name.starts_with("__unnamed") ||
         name.starts_with("__cudart_") || name.starts_with("__internal_");
}

}  // namespace audit
