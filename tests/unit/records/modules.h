// Modules for the tests of records/, made and read back by LLVM itself.
#pragma once

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <string>

namespace bitwring::records::testing {

inline std::string assembled(std::string_view text, bool withHash = false) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic diagnostic;
  const auto module = llvm::parseAssemblyString(text, diagnostic, context);
  if (!module)
    llvm::report_fatal_error(diagnostic.getMessage());
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(*module, out, false, nullptr, withHash);
  return bitcode;
}

/// The module as LLVM reads and prints it, or the reader's error.
inline std::string printed(std::string_view bitcode) {
  llvm::LLVMContext context;
  auto module = llvm::parseBitcodeFile({bitcode, "test"}, context);
  if (!module)
    return "error: " + toString(module.takeError());
  std::string text;
  llvm::raw_string_ostream(text) << **module;
  return text;
}

} // namespace bitwring::records::testing
