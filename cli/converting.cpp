// Loading a file whole, and writing a result.
#include "cli/converting.h"

#include "records/bitstream/damage.h"
#include "records/text/text.h"
#include "support/files.h"
#include "support/reading.h"
#include "support/text.h"

#include "llvm/Support/FileSystem.h"

namespace bitwring::cli {

std::vector<inputs::Input> loadWhole(const std::string &path, Status &status, inputs::Accept accept) {
  std::vector<inputs::Input> found;
  if (path != "-" && !llvm::sys::fs::exists(path)) {
    found.push_back(inputs::loadOne(path, accept));
  } else if (llvm::Expected<std::string> contents = support::readFile(path); !contents) {
    status.couldNotRun(contents.takeError());
  } else {
    const std::string name = path == "-" ? "<stdin>" : path;
    if (const std::string text = inputs::isBitcode(*contents) ? "" : support::decodeText(*contents);
        records::isTextForm(text))
      if (records::Assembled assembled = records::assemble(text); !assembled.error)
        *contents = std::move(assembled.bytes);
    if (inputs::isBitcode(*contents))
      found.push_back({inputs::Kind::Bitcode, name, std::move(*contents)});
    else
      found = inputs::unpack(name, std::move(*contents), accept);
  }
  for (const inputs::Input &input : found)
    if (!input.isModule())
      status.refuse(input);
  std::erase_if(found, [](const inputs::Input &input) { return !input.isModule(); });
  return found;
}

std::string brokenAt(std::string_view file, const records::Fault &fault) {
  const std::optional<records::Fault> mishap = records::findMishap(file);
  return (mishap ? mishap->message + "; " : "") + "bit " + std::to_string(fault.bit) + ": " + fault.message;
}

Exit writeResult(const std::string &output, std::string_view contents, Status status) {
  status.couldNotRun(support::writeFile(output, contents));
  status.addChecked();
  return status.exit();
}

} // namespace bitwring::cli
