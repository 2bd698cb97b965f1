#include "report.hpp"

#include <iomanip>

namespace audit {
namespace {

constexpr std::int64_t bank_size = 65536;

std::string listed(const std::set<std::string>& names) {
  constexpr std::size_t most = 12;
  std::string text;
  std::size_t shown = 0;
  for (const std::string& name : names) {
    if (shown == most) return text + " and " + std::to_string(names.size() - most) + " more";
    text += shown++ == 0 ? "" : ", ";
    text += name;
  }
  return text;
}

void print_bank(const Bank& bank, std::ostream& out) {
  out << std::setw(8) << bank.used << std::setw(10) << bank.by_compiler << std::setw(8)
      << bank_size - static_cast<std::int64_t>(bank.used) << "  " << std::left << std::setw(9)
      << bank.architecture << std::right << bank.name << '\n';
}

}  // namespace

void print_tables(const Survey& survey, std::ostream& out) {
  out << "   bytes  copies  constant (where)\n";
  for (const auto& [name, constant] : survey.constants) {
    out << std::setw(8) << constant.size << std::setw(8) << constant.copies() << "  " << name
        << " (" << listed(constant.sources) << ")\n";
    if (!constant.awaits_upload && constant.copies() > 1) {
      out << std::setw(18) << "" << "an initialised table: its copies take "
          << constant.size * (constant.copies() - constant.folded_copies)
          << " bytes, and an upload would reach only one\n";
    }
  }

  out << "\n    used  compiler    free  GPU      device link, of " << bank_size << " bytes each\n";
  std::map<std::string, Bank> sums;
  for (const Bank& bank : survey.banks) {
    print_bank(bank, out);
    if (bank.linked) continue;
    Bank& sum = sums.try_emplace(bank.architecture, Bank{"these rdc objects, linked together",
                                                         bank.architecture, true, 0, 0})
                    .first->second;
    sum.used += bank.used;
    sum.by_compiler += bank.by_compiler;
  }
  for (const auto& [architecture, sum] : sums) print_bank(sum, out);
  out << '\n';
}

bool print_findings(const Survey& survey, const std::set<std::string>& allowed, std::ostream& out) {
  bool any = false;
  for (const auto& [name, constant] : survey.constants) {
    if (!constant.awaits_upload || constant.copies() < 2 || allowed.contains(name)) continue;
    any = true;
    out << "error: the constant '" << name << "' has " << constant.copies() << " copies, in "
        << listed(constant.sources)
        << ". An upload reaches only one, and kernels that read another get no error.\n";
    if (constant.binaries.size() > 1) {
      out << "  They are spread over " << listed(constant.binaries)
          << ". Each shared library has a device link of its own, so keep a constant and all its "
             "readers in one.\n";
    }
  }
  if (any) {
    out << "To fix it, declare the constant `extern __constant__` in one header, with no `static` "
           "and no unnamed namespace, and define it in one .cu file. That needs -rdc=true, or "
           "cuconst_target(). If the copies are meant, write cuconst_target(<target> ALLOW "
           "<name>), or give the audit --allow <name>.\n";
  }
  return any;
}

}  // namespace audit
