// Finds the modules of a bitcode file without decoding them.
#pragma once

#include "records/bitstream/stream.h"

namespace bitwring::records {

/// Whether the bytes begin as bare or wrapped bitcode does.
bool startsLikeBitcode(std::string_view bytes);

/// Views into the file.
struct ModuleExtent {
  /// The identification block, if there is one, and the module block.
  std::string_view blocks;
  /// The whole string table block that serves the module, and its contents. Empty if there is none.
  std::string_view stringTableBlock, strings;
  /// The same of the linker's symbol table.
  std::string_view symbolTableBlock, symbols;
  /// Its place among the modules that share those tables, and their number.
  std::uint32_t place = 0, sharers = 1;
};

struct ModuleList {
  /// After a fault, the modules before it, and one that it cut short.
  std::vector<ModuleExtent> modules;
  std::optional<Fault> fault;
  /// The file is one stream, wrapped or not, and not several that were concatenated.
  bool oneStream = true;
};

/// Sees through wrappers, concatenation and padding.
ModuleList findModules(std::string_view file);

/// The text of the identification block that opens the file, such as "LLVM19.1.7". Empty if it has none.
std::string producerOf(std::string_view file);

/// A bare file that holds this module alone, with a symbol table that lists no other.
std::string extractModule(const ModuleExtent &module);

} // namespace bitwring::records
