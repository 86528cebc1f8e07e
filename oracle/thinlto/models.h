// What the tables that LLVM derives from a module must say, worked out from the module's own records.
#pragma once

#include "oracle/module_diff/compare.h"
#include "records/bitstream/symbol_table.h"
#include "records/graph/graph.h"

#include "llvm/ADT/Twine.h"

#include <algorithm>

namespace bitwring::oracle {

/// The first difference of each symptom.
class Differences : public std::vector<Difference> {
public:
  void add(const llvm::Twine &symptom, const llvm::Twine &message) {
    if (!has(symptom.str()))
      push_back({symptom.str(), message.str()});
  }
  bool has(std::string_view symptom) const { return std::ranges::count(*this, symptom, &Difference::symptom) != 0; }
};

/// Each global has its symbol, with its name, binding, visibility, comdat and section.
Differences holdToModule(const records::SymbolTable &table, const records::Graph &module);

/// The module's block with a summary, for ThinLTO or for full LTO. May be None.
records::NodeId summaryOf(const records::Graph &module);
/// Each definition, and each of its references and calls, is listed once.
Differences holdSummaryToModule(const records::Graph &module);

/// Together they define and need what the whole did, with the same linkage and kind of comdat.
Differences holdToWhole(std::span<const records::Graph> halves, const records::Graph &whole);

} // namespace bitwring::oracle
