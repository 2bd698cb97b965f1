#include "host_file.hpp"

#include "elf.hpp"
#include "names.hpp"

#include <ar.h>

#include <array>
#include <fstream>
#include <map>
#include <regex>

namespace audit {
namespace {

struct FatbinHeader {
  std::uint32_t magic;
  std::uint16_t version, header_size;
  std::uint64_t size;
};
struct EntryHeader {
  std::uint16_t kind, version;
  std::uint32_t header_size;
  std::uint64_t size;
};
constexpr std::uint32_t fatbin_magic = 0xBA55ED50;
constexpr std::uint16_t cubin_kind = 2;

// Unless stripped, each fatbin has a symbol, which follows one for nvcc's temporary file.
std::map<std::uint64_t, std::string> sources_by_offset(const Elf& elf, const Section& section) {
  static const std::regex temporary(R"((?:tmpxft_\w+-\d+_)?(.*?)(\.compute_\w+)?\.cudafe1\.cpp)");
  std::map<std::uint64_t, std::string> sources;
  std::string file;
  for (const Symbol& symbol : elf.symbols()) {
    if (ELF64_ST_TYPE(symbol.st_info) == STT_FILE) file = symbol.name;
    std::smatch match;
    if (symbol.name == "fatbinData" && elf.holds(section, symbol) &&
        std::regex_match(file, match, temporary)) {
      sources[symbol.st_value - section.sh_addr] = match.str(1) + ".cu";
    }
  }
  return sources;
}

void read_fatbins(std::istream& in, std::uint64_t start, const Elf& elf, HostFile& host) {
  // A linked program keeps its rdc objects too, but runs what was linked from them.
  const Section* section = elf.find(".nv_fatbin");
  if (section == nullptr) section = elf.find("__nv_relfatbin");
  if (section == nullptr) return;
  auto sources = sources_by_offset(elf, *section);
  const std::uint64_t base = start + section->sh_offset;
  for (std::uint64_t at = 0; at + sizeof(FatbinHeader) <= section->sh_size;) {
    const auto header = read_at<FatbinHeader>(in, base + at);
    if (header.magic != fatbin_magic) {  // padding
      at = (at + 8) / 8 * 8;
      continue;
    }
    if (header.header_size < sizeof header || header.size > section->sh_size)
      throw std::runtime_error("its device code is damaged");
    Fatbin fatbin{sources[at], base + at, header.header_size + header.size};
    const std::uint64_t end = at + fatbin.size;
    for (at += header.header_size; at < end;) {
      const auto entry = read_at<EntryHeader>(in, base + at);
      if (entry.header_size == 0 || entry.size > header.size)
        throw std::runtime_error("its device code is damaged");
      fatbin.cubins += entry.kind == cubin_kind ? 1 : 0;
      at += entry.header_size + entry.size;
    }
    if (header.size > 0) host.fatbins.push_back(fatbin);
  }
}

void read_registered(const Elf& elf, HostFile& host) {
  constexpr std::size_t piece = 1 << 20;
  constexpr std::size_t longest_name = 1 << 14;
  const Section* strings = elf.find(".rodata");
  for (std::uint64_t from = 0; strings != nullptr && from < strings->sh_size; from += piece) {
    const std::string text = elf.bytes(*strings, from, piece + longest_name);
    for (auto at = text.find(private_prefix); at < piece; at = text.find(private_prefix, at + 1))
      host.registered.insert(&text[at]);
  }
}

}  // namespace

HostFile read_host_file(const std::filesystem::path& path) {
  const std::uint64_t size = std::filesystem::file_size(path);
  std::ifstream in(path, std::ios::binary);
  if (!in) throw std::runtime_error("it cannot be opened");
  HostFile host;
  const auto read_object = [&](std::uint64_t start) {
    if (!Elf::starts_at(in, start)) return;
    const Elf elf(in, start);
    read_fatbins(in, start, elf, host);
    if (!elf.relocatable()) read_registered(elf, host);
  };

  if (size < sizeof(Elf64_Ehdr)) return host;
  if (std::string_view(read_at<std::array<char, SARMAG>>(in, 0).data(), SARMAG) != ARMAG) {
    read_object(0);
    return host;
  }
  for (std::uint64_t at = SARMAG; at < size;) {
    const auto member = read_at<ar_hdr>(in, at);
    const std::uint64_t length = std::stoull(std::string(member.ar_size, sizeof member.ar_size));
    if (length > size) throw std::runtime_error("it is cut short or damaged");
    if (length >= sizeof(Elf64_Ehdr)) read_object(at + sizeof member);
    at += sizeof member + length + length % 2;
  }
  return host;
}

}  // namespace audit
