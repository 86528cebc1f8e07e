// Finds the options by name, since LLVM keeps them private.
#include "oracle/llvm/reader_options.h"

#include "llvm/Support/CommandLine.h"

#include <array>
#include <utility>

namespace bitwring::oracle {
namespace {

/// Both are off by default.
bool &option(std::size_t which) {
  static const auto Options = [] {
    const auto find = [](llvm::StringRef name) {
      llvm::cl::Option *found = llvm::cl::getRegisteredOptions().lookup(name);
      if (!found)
        llvm::report_fatal_error("this LLVM has no option -" + name, /*gen_crash_diag=*/false);
      return static_cast<llvm::cl::opt<bool> *>(found);
    };
    return std::array{find("disable-auto-upgrade-debug-info"), find("import-full-type-definitions")};
  }();
  return Options[which]->getValue();
}

} // namespace

ReaderOptions::ReaderOptions(Which which)
    : before{std::exchange(option(0), which == AsWritten), std::exchange(option(1), which == AsWritten)} {}

ReaderOptions::~ReaderOptions() {
  option(0) = before[0];
  option(1) = before[1];
}

} // namespace bitwring::oracle
