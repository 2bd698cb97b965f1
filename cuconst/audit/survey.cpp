#include "survey.hpp"

#include "cuobjdump.hpp"
#include "elf.hpp"
#include "host_file.hpp"
#include "names.hpp"

#include <algorithm>
#include <fstream>

namespace audit {

namespace fs = std::filesystem;

int Constant::copies() const {
  int all = folded_copies;
  for (const auto& [fatbin, count] : copies_in) all += count;
  return all;
}

void Survey::add(const fs::path& binary, const fs::path& cuobjdump) {
  if (!fs::is_regular_file(binary)) throw std::runtime_error("there is no such file");
  HostFile host = read_host_file(binary);
  if (host.fatbins.empty())
    throw std::runtime_error("it is no executable, library or object with device code");

  for (int number = 0; const Fatbin& fatbin : host.fatbins) {
    const Origin origin{fatbins_++, binary.string(), fatbin.source,
                        binary.filename().string() + " #" + std::to_string(++number)};
    if (fatbin.cubins == 0) continue;
    for_each_cubin(cuobjdump, binary, fatbin,
                   [&](const fs::path& cubin, const std::string& architecture) {
                     add_cubin(cubin, architecture, origin, host.registered);
                   });
  }

  for (const std::string& symbol : host.registered) {
    const auto known = constants.find(source_name(symbol));
    if (known == constants.end()) continue;
    ++known->second.folded_copies;
    known->second.sources.insert(source_file(symbol));
  }

  if (std::ranges::count(host.fatbins, 0, &Fatbin::cubins) > 0) {
    throw std::runtime_error(
        "it has device code that is only PTX or LTO bitcode; audit the linked program, built for a "
        "real architecture");
  }
}

// nvlink makes one constant of an rdc symbol, however many objects have it, and an archive may
// hold both the objects and their link. Only two links make two copies.
bool Survey::counted_elsewhere(const std::string& symbol, int fatbin, bool linked) {
  Owner& owner = rdc_symbols_.try_emplace(symbol, Owner{fatbin, -1}).first->second;
  if (linked && owner.link < 0) owner.link = fatbin;
  return owner.fatbin != fatbin && (!linked || owner.link == fatbin);
}

void Survey::add_cubin(const fs::path& cubin, const std::string& architecture, const Origin& origin,
                       std::set<std::string>& unseen) {
  std::ifstream in(cubin, std::ios::binary);
  const Elf elf(in);
  const std::vector<Symbol> symbols = elf.symbols();
  for (const Symbol& symbol : symbols) unseen.erase(symbol.name);
  const Section* bank = elf.find(".nv.constant3");  // The other banks hold arguments and literals.
  if (bank == nullptr) return;

  const std::string place = origin.source.empty() ? origin.fallback : origin.source;
  std::map<std::string, int> copies;
  Bank use{place, architecture, !elf.relocatable(), bank->sh_size, 0};
  for (const Symbol& symbol : symbols) {
    if (!elf.holds(*bank, symbol) || symbol.st_size == 0 ||
        ELF64_ST_TYPE(symbol.st_info) == STT_SECTION)
      continue;
    const std::string name = source_name(symbol.name);
    if (made_by_compiler(name)) {
      use.by_compiler += symbol.st_size;
      continue;
    }
    const bool rdc =
        ELF64_ST_BIND(symbol.st_info) != STB_LOCAL || symbol.name.starts_with(private_prefix);
    if (rdc && counted_elsewhere(symbol.name, origin.fatbin, use.linked)) {
      if (!use.linked) use.used -= symbol.st_size;
      continue;
    }
    const std::string value = elf.bytes(*bank, symbol.st_value, symbol.st_size);
    const auto all = [&](char byte) { return value.find_first_not_of(byte) == std::string::npos; };
    const std::string file = source_file(symbol.name);
    Constant& constant = constants[name];
    constant.size = std::max(constant.size, symbol.st_size);
    constant.awaits_upload |= all('\0') || all('\xFF');
    int& most = constant.copies_in[origin.fatbin];
    most = std::max(most, ++copies[name]);
    constant.sources.insert(origin.source.empty() && !file.empty() ? file : place);
    constant.binaries.insert(origin.binary);
  }
  banks.push_back(use);
}

}  // namespace audit
