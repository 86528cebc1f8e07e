// What `open` and `commandFor` do for each kind of implementation.
#pragma once

#include "implementations/entry.h"
#include "support/files.h"

namespace bitwring::implementations {

std::unique_ptr<oracle::Implementation> openLinked();
std::unique_ptr<oracle::Implementation> openLlvm(Entry &entry, const OpenOptions &options);
std::unique_ptr<oracle::Implementation> openCommand(Entry &entry, const OpenOptions &options);

/// The tool's name comes first.
Words toolWords(const Entry &entry, std::string_view input, const oracle::Request &request);
const Words &configuredWords(const Entry &entry, std::string_view input, const oracle::Request &request);

/// What the tools in `bin` offer beyond `offer::OfEveryLlvm`.
unsigned offersOfTools(const Entry &entry);
oracle::Answer takeWithTools(const Entry &entry, std::string_view input, const oracle::Request &request);

/// For a request to do both, where a process does one.
inline oracle::Answer printThenWrite(oracle::Request request,
                                     llvm::function_ref<oracle::Answer(const oracle::Request &)> run) {
  request.write = false;
  oracle::Answer printed = run(request);
  if (!printed.succeeded())
    return printed;
  request.write = true;
  request.print = false;
  oracle::Answer written = run(request);
  written.text = std::move(printed.text);
  written.stage = "write";
  return written;
}

} // namespace bitwring::implementations
