// What a module's records say of its globals, as far as a linker cares. They must have a string table.
#pragma once

#include "records/edits/facts.h"

#include "llvm/ADT/StringRef.h"

namespace bitwring::oracle {

class Global {
public:
  Global(const records::Graph &owner, records::NodeId record) : node(record), graph(&owner) {}

  records::NodeId node;

  records::Kind kind() const { return graph->kind(node); }
  /// "function", "variable", "alias" or "ifunc".
  std::string_view kindName() const { return graph->row(node).name; }
  llvm::StringRef name() const { return graph->textOf(node, records::FieldId::Name); }
  /// As in assembly, such as `@main`.
  std::string title() const;
  llvm::StringRef linkage() const { return enumeratorOf(*graph, node, records::FieldId::Linkage); }
  std::uint64_t number(records::FieldId field) const { return graph->numberOf(node, field); }

  bool isLocal() const { return linkage() == "internal" || linkage() == "private"; }
  bool isDeclaration() const { return records::isDeclaration(*graph, node); }
  /// It has a definition that a linker may take.
  bool isDefined() const { return !isDeclaration() && linkage() != "available_externally"; }

  /// Itself, or for an alias what that stands for. Nothing where that takes arithmetic to tell.
  std::optional<Global> object() const;
  records::NodeId comdat() const { return graph->linkOf(node, records::FieldId::Comdat); }
  llvm::StringRef section() const {
    return graph->textOf(graph->linkOf(node, records::FieldId::Section), records::FieldId::Name);
  }

private:
  const records::Graph *graph;
};

/// Functions, variables, aliases and then ifuncs.
std::vector<Global> globalsOf(const records::Graph &graph);

/// The globals that a value is, or that a constant holds. The address of a block holds none.
class Referents {
public:
  explicit Referents(const records::Graph &owner) : graph(owner), visits(owner.size()) {}

  /// Adds to `found` those that no call since the last `restart` has.
  void collect(records::NodeId value, std::vector<records::NodeId> &found);
  void restart() { ++round; }

private:
  const records::Graph &graph;
  std::vector<std::uint32_t> visits;
  std::uint32_t round = 1;
};

/// The text of a record of the module's own, such as its triple.
llvm::StringRef settingOf(const records::Graph &graph, records::Kind kind);

/// What the data layout puts before each name in an object file.
llvm::StringRef symbolPrefixOf(llvm::StringRef layout);

} // namespace bitwring::oracle
