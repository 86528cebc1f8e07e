// `bitwring upgrade`: 2.7-era bitcode in a dialect that LLVM can read.
#include "records/legacy/upgrade.h"
#include "cli/converting.h"
#include "support/terminal.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct UpgradeFlags {
  std::string path, output;
};

Exit runUpgrade(const UpgradeFlags &flags) {
  const inputs::Input input = inputs::loadOne(flags.path);
  if (!input.isModule())
    return refuse(input);
  const records::Upgraded upgraded = records::upgrade(input.bytes);
  Status refusal;
  for (const records::Diagnostic &error : upgraded.errors)
    refusal.refuse(input.name, error.text());
  if (!refusal.isClean())
    return refusal.exit();
  const Exit status = writeResult(flags.output, upgraded.bytes);
  if (status == Exit::Clean)
    llvm::errs() << support::printableLine(input.name) << ": "
                 << (hasOldTypeTable(upgraded.from)
                         ? "upgraded from the " + std::string(name(upgraded.from)) + " dialect to 3.2\n"
                         : "needs no upgrade, and was copied as it is\n");
  return status;
}

} // namespace

Command upgradeCommand() {
  const auto flags = std::make_shared<UpgradeFlags>();
  return {"upgrade",
          "Rewrite 2.7-era bitcode so that today's LLVM reads it",
          {{"FILE", &flags->path, "A file of one module, a member such as lib.a(x.o), or -", "", true},
           {"-o,--output", &flags->output, "Where to write the result, or - for standard output", "OUT", true}},
          [flags] { return runUpgrade(*flags); }};
}

} // namespace bitwring::cli
