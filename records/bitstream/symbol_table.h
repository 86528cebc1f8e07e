// The table from which a linker learns a file's symbols, without reading its modules.
#pragma once

#include "records/bitstream/modules.h"

namespace bitwring::records {

struct Symbol {
  enum Flag : std::uint32_t {
    Visibility = 3,
    HasDetails = 1U << 2,
    Undefined = 1U << 3,
    Weak = 1U << 4,
    Common = 1U << 5,
    Indirect = 1U << 6,
    Used = 1U << 7,
    ThreadLocal = 1U << 8,
    MayOmit = 1U << 9,
    Global = 1U << 10,
    FormatSpecific = 1U << 11,
    UnnamedAddress = 1U << 12,
    Executable = 1U << 13,
  };
  /// As an object file would have it, and as the module does. The second is empty for a symbol of the assembly.
  std::string_view name, irName;
  std::uint32_t flags = 0;
  std::optional<std::string_view> comdat;
  /// From 0, and only in tables from LLVM 13 on.
  std::optional<std::uint32_t> selection;
  std::string_view section;
  std::uint32_t commonAlignment = 0;
};

/// Views into the file.
struct SymbolTable {
  /// A version of LLVM, such as "19.1.7". Any other version makes a table of its own, and reads no more of this one.
  std::string_view producer;
  std::string_view triple, sourceFile;
  /// Those of one module.
  std::vector<Symbol> symbols;
  /// When not empty, what points outside the tables. A linker trusts every offset.
  std::string fault;
};

inline std::string damagedSymbolTable(std::string_view how) {
  return "the symbol table that came with the file is damaged: " + std::string(how);
}

/// Nothing where a linker would find none: the table is missing, is of an unknown version, or lists other modules.
std::optional<SymbolTable> readSymbolTable(const ModuleExtent &module);

/// A line for each thing that differs between the tables of two files with one module. Each release derives its table
/// in its own way, so those of two releases differ only where one is unusable.
std::vector<std::string> diffSymbolTables(const ModuleExtent &first, const ModuleExtent &second);

/// The table's block, with its list of modules narrowed to this one. Empty if there is none that lists the module.
std::string ownSymbolTable(const ModuleExtent &module);

} // namespace bitwring::records
