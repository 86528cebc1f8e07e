// What the rules that edit an input are given, and their declarations.
#pragma once

#include "oracle/intended/exemptions.h"
#include "records/forms/editor.h"

namespace bitwring::oracle::intended {

/// The input's records, already in the forms of the release that reads them.
struct Upgrade : records::Editor {
  Upgrade(records::Graph &input, records::Release reader);

  /// The oldest for a file that names none. Nothing for a writer that is no LLVM.
  std::optional<records::Release> producer;
  std::string triple;
};

/// As `Upgrade::producer`.
std::optional<records::Release> writerOf(const records::Graph &graph);

/// Makes the records say what the release owes for them.
void applyUpgrades(Exemptions &table, records::Graph &graph);

#define ON_INPUT(rule) bool rule(Upgrade &upgrade);
#include "oracle/intended/exemptions.def"

} // namespace bitwring::oracle::intended
