#pragma once

#include "survey.hpp"

#include <ostream>
#include <set>
#include <string>

namespace audit {

/// Each constant, then the use of the 64 KB.
void print_tables(const Survey& survey, std::ostream& out);

/// Returns whether there were any.
bool print_findings(const Survey& survey, const std::set<std::string>& allowed, std::ostream& out);

}  // namespace audit
