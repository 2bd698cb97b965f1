// The constants of some binaries, and what they cost.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace audit {

/// Everything in constant memory that has one name.
struct Constant {
  std::uint64_t size = 0;
  bool awaits_upload = false;    // all zeros, or a Constant<T>'s all ones
  std::map<int, int> copies_in;  // by fatbin, on whichever architecture has most
  int folded_copies = 0;         // that device LTO replaced with their initial value
  std::set<std::string> sources, binaries;

  [[nodiscard]] int copies() const;
};

/// One cubin's share of the 64 KB.
struct Bank {
  std::string name, architecture;
  bool linked;  // An rdc object is not, and shares the 64 KB with the others in its link.
  std::uint64_t used, by_compiler;
};

class Survey {
 public:
  /// Throws, with the reason, unless it could read all of the binary's device code. What it
  /// could read is kept.
  void add(const std::filesystem::path& binary, const std::filesystem::path& cuobjdump);

  std::map<std::string, Constant> constants;
  std::vector<Bank> banks;

 private:
  struct Origin {
    int fatbin;                            // counted over all the binaries
    std::string binary, source, fallback;  // The fallback stands in for an unknown source.
  };
  struct Owner {
    int fatbin;  // where the symbol is counted
    int link;    // the first linked fatbin that has it, or -1
  };

  void add_cubin(const std::filesystem::path& cubin, const std::string& architecture,
                 const Origin& origin, std::set<std::string>& unseen);
  bool counted_elsewhere(const std::string& symbol, int fatbin, bool linked);

  int fatbins_ = 0;
  std::map<std::string, Owner> rdc_symbols_;
};

}  // namespace audit
