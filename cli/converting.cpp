// Loading a file whole, and writing a result.
#include "cli/converting.h"

#include "cli/examining.h"
#include "records/text/text.h"
#include "triage/files.h"
#include "triage/terminal.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace bitwring::cli {

Exit reject(std::string_view name, std::string_view problem) {
  llvm::errs() << triage::printableLine(name) << ": error: " << triage::printableLine(problem) << "\n";
  return Exit::Rejected;
}

std::vector<inputs::Input> loadWhole(const std::string &path, Exit &status) {
  std::vector<inputs::Input> found;
  if (path != "-" && !llvm::sys::fs::exists(path)) {
    found.push_back(inputs::loadOne(path));
  } else if (llvm::Expected<std::string> contents = inputs::readFile(path); !contents) {
    status = failWith(contents.takeError());
  } else {
    const std::string name = path == "-" ? "<stdin>" : path;
    if (records::isTextForm(*contents))
      if (records::Assembled assembled = records::assemble(*contents); !assembled.error)
        *contents = std::move(assembled.bytes);
    if (inputs::isBitcode(*contents))
      found.push_back({inputs::Kind::Bitcode, name, std::move(*contents)});
    else
      found = inputs::unpack(name, std::move(*contents), inputs::Accept::Bitcode);
  }
  for (const inputs::Input &input : found)
    if (!input.isModule())
      status = worse(status, (input.kind == inputs::Kind::Unreadable ? failAt : reject)(input.name, input.problem));
  std::erase_if(found, [](const inputs::Input &input) { return !input.isModule(); });
  return found;
}

Exit writeResult(const std::string &input, const std::string &output, std::string_view contents) {
  if (output != "-" && llvm::sys::fs::equivalent(input, output))
    return failAt(output, "the output would replace the input");
  if (llvm::Error error = triage::writeFile(output, contents))
    return failWith(std::move(error));
  return Exit::Clean;
}

} // namespace bitwring::cli
