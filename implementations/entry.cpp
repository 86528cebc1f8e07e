// Makes entries of what is installed, and hands each entry to its kind.
#include "implementations/installed.h"
#include "implementations/kinds.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace bitwring::implementations {

bool Entry::isPresent() const {
  for (const Words *command : {&prepare, &write, &rewrite, &read})
    if (!command->empty()) {
      const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(command->front());
      return found && llvm::sys::fs::can_execute(*found) &&
             !(optional && unsupportedExit && !versionCommand.empty() && !mentions(versionCommand, "{work}") &&
               support::run({.command = versionCommand, .limits = limits}).code == unsupportedExit);
    }
  return library.empty() ? llvm::sys::fs::can_execute(tool("opt")) : llvm::sys::fs::exists(library);
}

std::vector<Entry> installedEntries(const std::vector<Entry> &configured) {
  std::vector<Entry> entries;
  for (const InstalledLlvm &installed : installedLlvms())
    if (std::ranges::count(configured, installed.name(), &Entry::name) == 0)
      entries.push_back({.kind = installed.library.empty() ? Entry::Kind::Tools : Entry::Kind::Library,
                         .name = installed.name(),
                         .version = installed.version,
                         .release = records::releaseOfProducer("LLVM" + installed.version),
                         .bin = installed.bin,
                         .library = installed.library,
                         .isInstalled = true});
  return entries;
}

Entry linkedEntry() {
  return {Entry::Kind::Linked, std::string(LinkedName), oracle::versionOf(nullptr), oracle::releaseOf(nullptr)};
}

std::unique_ptr<oracle::Implementation> open(Entry &entry, const OpenOptions &options) {
  std::unique_ptr<oracle::Implementation> opened = entry.kind == Entry::Kind::Linked    ? openLinked()
                                                   : entry.kind == Entry::Kind::Command ? openCommand(entry, options)
                                                                                        : openLlvm(entry, options);
  opened->kind = entry.kind;
  opened->name = entry.name;
  opened->version = entry.version;
  opened->release = entry.release;
  return opened;
}

Words commandFor(const Entry &entry, std::string_view input, const oracle::Request &request) {
  using Step = oracle::Request::Step;
  if (entry.kind == Entry::Kind::Linked)
    return {};
  if (entry.kind == Entry::Kind::Command)
    return configuredWords(entry, input, request);
  if (!entry.bin.empty()) {
    Words words = toolWords(entry, input, request);
    words.front() = entry.tool(words.front());
    return words;
  }
  return {"bitwring-llvm", entry.library,
          request.step == Step::Link         ? "link"
          : request.step == Step::LinkLazily ? "link-lazily"
          : request.write                    ? "write"
                                             : "print"};
}

Words substituted(Words words, std::string_view placeholder, std::string_view value) {
  for (std::string &word : words)
    for (std::size_t at = 0; (at = word.find(placeholder, at)) != std::string::npos; at += value.size())
      word.replace(at, placeholder.size(), value);
  return words;
}

bool mentions(const Words &words, std::string_view placeholder) {
  return llvm::any_of(words, [&](llvm::StringRef word) { return word.contains(placeholder); });
}

std::string stamp(const std::string &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status) || !llvm::sys::fs::is_regular_file(status))
    return "";
  return " " + std::to_string(status.getSize()) + " " +
         std::to_string(status.getLastModificationTime().time_since_epoch().count());
}

} // namespace bitwring::implementations
