// Reads 64-bit ELF, which host files and cubins both are, without loading the whole file.
#pragma once

#include <elf.h>

#include <cstdint>
#include <istream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace audit {

template <class T>
T read_at(std::istream& in, std::uint64_t offset) {
  T value{};
  if (!in.seekg(static_cast<std::streamoff>(offset))
           .read(reinterpret_cast<char*>(&value), sizeof value)) {
    throw std::runtime_error("it is cut short or damaged");
  }
  return value;
}

struct Section : Elf64_Shdr {
  std::string name;
};

struct Symbol : Elf64_Sym {
  std::string name;
};

class Elf {
 public:
  /// `start` is where the ELF data begins in the stream, which must outlive this.
  explicit Elf(std::istream& in, std::uint64_t start = 0);
  static bool starts_at(std::istream& in, std::uint64_t start);

  [[nodiscard]] bool relocatable() const { return header_.e_type == ET_REL; }
  [[nodiscard]] const std::vector<Section>& sections() const { return sections_; }
  [[nodiscard]] const Section* find(std::string_view name) const;
  [[nodiscard]] bool holds(const Section& section, const Symbol& symbol) const;
  [[nodiscard]] std::vector<Symbol> symbols() const;

  /// Up to `count` of a section's bytes.
  [[nodiscard]] std::string bytes(const Section& section, std::uint64_t from = 0,
                                  std::uint64_t count = UINT64_MAX) const;

 private:
  std::istream& in_;
  std::uint64_t start_;
  Elf64_Ehdr header_;
  std::vector<Section> sections_;
};

}  // namespace audit
