// Loading a file whole, and writing a result.
#include "cli/converting.h"

#include "records/text/text.h"
#include "support/files.h"
#include "support/reading.h"
#include "support/text.h"

#include "llvm/Support/FileSystem.h"

namespace bitwring::cli {

std::vector<inputs::Input> loadWhole(const std::string &path, Status &status) {
  std::vector<inputs::Input> found;
  if (path != "-" && !llvm::sys::fs::exists(path)) {
    found.push_back(inputs::loadOne(path));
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
      found = inputs::unpack(name, std::move(*contents), inputs::Accept::Bitcode);
  }
  for (const inputs::Input &input : found)
    if (!input.isModule())
      status.refuse(input);
  std::erase_if(found, [](const inputs::Input &input) { return !input.isModule(); });
  return found;
}

Exit writeResult(const std::string &output, std::string_view contents, Status status) {
  status.couldNotRun(support::writeFile(output, contents));
  status.addChecked();
  return status.exit();
}

} // namespace bitwring::cli
