// Module-level assembly that no LLVM may parse. Its writer does so for the symbol table, and obeys every directive.
#pragma once

#include "records/graph/graph.h"

#include <string>
#include <string_view>

namespace bitwring::oracle {

/// Names the first directive that could read a file, print or repeat without end. Empty if there is none.
std::string directiveHazard(std::string_view assembly);

/// The assembly of a module whose records are at hand.
std::string assemblyOf(const records::Graph &graph);

/// `directiveHazard` for a whole module, as bitcode or text of any release. No LLVM sees it.
std::string moduleAssemblyHazard(std::string_view module);

/// The bytes of a string or a name as a `.ll` file writes it, less its quotes.
std::string unescaped(std::string_view written);

} // namespace bitwring::oracle
