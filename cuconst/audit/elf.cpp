#include "elf.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace audit {
namespace {

std::string name_at(const std::string& table, std::size_t offset) {
  return offset < table.size() ? &table[offset] : "";
}

}  // namespace

bool Elf::starts_at(std::istream& in, std::uint64_t start) {
  return read_at<std::array<char, 5>>(in, start) ==
         std::array<char, 5>{0x7F, 'E', 'L', 'F', ELFCLASS64};
}

Elf::Elf(std::istream& in, std::uint64_t start)
    : in_(in), start_(start), header_(read_at<Elf64_Ehdr>(in, start)) {
  if (header_.e_shoff == 0) throw std::runtime_error("it has no section table");
  // The first entry holds the counts that are too large for the header.
  const auto first = read_at<Elf64_Shdr>(in, start + header_.e_shoff);
  const std::uint64_t count = header_.e_shnum != 0 ? header_.e_shnum : first.sh_size;
  for (std::uint64_t n = 0; n < count; ++n) {
    sections_.push_back({read_at<Elf64_Shdr>(in, start + header_.e_shoff + n * sizeof first), {}});
  }
  const std::string names =
      bytes(sections_.at(header_.e_shstrndx != SHN_XINDEX ? header_.e_shstrndx : first.sh_link));
  for (Section& section : sections_) section.name = name_at(names, section.sh_name);
}

const Section* Elf::find(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &Section::name);
  return found == sections_.end() ? nullptr : &*found;
}

bool Elf::holds(const Section& section, const Symbol& symbol) const {
  return symbol.st_shndx == &section - sections_.data();
}

std::vector<Symbol> Elf::symbols() const {
  const Section* table = find(".symtab");
  if (table == nullptr) return {};
  const std::string entries = bytes(*table);
  const std::string names = bytes(sections_.at(table->sh_link));
  std::vector<Symbol> symbols;
  for (std::size_t at = 0; at + sizeof(Elf64_Sym) <= entries.size(); at += sizeof(Elf64_Sym)) {
    Elf64_Sym entry{};
    std::memcpy(&entry, &entries[at], sizeof entry);
    symbols.push_back({entry, name_at(names, entry.st_name)});
  }
  return symbols;
}

std::string Elf::bytes(const Section& section, std::uint64_t from, std::uint64_t count) const {
  count = std::min(count, section.sh_size - std::min(from, section.sh_size));
  if (count == 0 || section.sh_type == SHT_NOBITS) return {};
  const std::uint64_t begin = start_ + section.sh_offset + from;
  read_at<char>(in_, begin + count - 1);  // before a damaged size is allocated
  std::string text(count, '\0');
  in_.seekg(static_cast<std::streamoff>(begin))
      .read(text.data(), static_cast<std::streamsize>(count));
  return text;
}

}  // namespace audit
