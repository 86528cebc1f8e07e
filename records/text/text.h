// Bitcode as text that a person can read, edit and keep in git, and back. docs/text-form.md describes the format.
//
//   std::string text = dump(bytes).text;
//   Assembled assembled = assemble(text);   // the same bytes
#pragma once

#include "records/bitstream/stream.h"

namespace bitwring::records {

inline constexpr std::string_view TextFormExtension = ".bct";

struct DumpOptions {
  /// Leaves out abbreviations, the layout of the string table, the linker's symbol table and fields that are zero. The
  /// text then assembles to the same records in other bytes, so a fault in how a file is encoded may be lost.
  bool brief = false;
  /// Ends each line with a comment that gives its bit position, as lint's messages do.
  bool positions = false;
};

struct Dumped {
  /// After a fault, all that could be read.
  std::string text;
  std::optional<Fault> fault;
  /// As Decoded has it: from here on, the text assembles to the same records in other bytes.
  std::optional<std::uint64_t> firstIrregularBit;
};

/// Takes a whole file: bare or wrapped, of one module or several, valid or not.
Dumped dump(std::string_view file, const DumpOptions &options = {});

struct TextError {
  /// Both count from 1.
  std::size_t line = 0, column = 0;
  std::string message;

  /// "3:14: error: MESSAGE", to follow a file's name and a colon.
  std::string text() const;
};

struct Assembled {
  /// Empty after an error.
  std::string bytes;
  std::optional<TextError> error;
};

Assembled assemble(std::string_view text);

/// Whether the first line that is not blank or a comment declares the text form.
bool isTextForm(std::string_view bytes);

} // namespace bitwring::records
