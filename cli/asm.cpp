// `bitwring asm`: the text form back to bitcode.
#include "cli/converting.h"
#include "records/text/text.h"
#include "support/reading.h"
#include "support/terminal.h"
#include "support/text.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct AsmFlags {
  std::string path, output;
};

Exit runAsm(const AsmFlags &flags) {
  llvm::Expected<std::string> contents = support::readFile(flags.path);
  if (!contents)
    return failWith(contents.takeError());
  const std::string name = flags.path == "-" ? "<stdin>" : flags.path;
  if (inputs::isBitcode(*contents))
    return refuse(name, "this is bitcode already: `bitwring dump` makes text of it");
  const records::Assembled assembled = records::assemble(support::decodeText(*contents));
  if (!assembled.error)
    return writeResult(flags.output, assembled.bytes);
  llvm::errs() << support::printableLine(name) << ":" << assembled.error->text() << "\n";
  return Exit::Refused;
}

} // namespace

Command asmCommand() {
  const auto flags = std::make_shared<AsmFlags>();
  return {"asm",
          "Turn the text that `dump` writes back into bitcode",
          {{"FILE", &flags->path, "The text, or - for standard input", "", true},
           {"-o,--output", &flags->output, "Where to write the bitcode, or - for standard output", "OUT", true}},
          [flags] { return runAsm(*flags); }};
}

} // namespace bitwring::cli
