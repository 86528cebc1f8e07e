// `bitwring dump`: a file's records as text.
#include "cli/converting.h"
#include "records/bitstream/android.h"
#include "records/contracts/contract.h"
#include "records/graph/link.h"
#include "records/text/text.h"
#include "support/terminal.h"

#include "llvm/Support/raw_ostream.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct DumpFlags {
  std::string path, output = "-";
  records::DumpOptions options;
  bool extract = false;
};

/// One text holds all that a container does, as if its modules' files had been concatenated.
std::string dumpAll(const std::vector<inputs::Input> &files, const DumpFlags &flags, Status &status) {
  std::string text;
  for (const inputs::Input &file : files) {
    const records::Dumped dumped = records::dump(file.bytes, flags.options);
    std::string_view lines = dumped.text;
    if (files.size() > 1) {
      const std::string_view declaration = lines.substr(0, lines.find('\n') + 1);
      lines.remove_prefix(declaration.size());
      text.append(text.empty() ? declaration : "magic\n");
      text += "; " + support::printableLine(file.name) + "\n" + (lines.starts_with("wrapper") ? "; " : "");
    }
    text += lines;
    if (dumped.fault)
      status.refuse(file.name, brokenAt(file.bytes, *dumped.fault));
    else if (dumped.firstIrregularBit)
      llvm::errs() << support::printableLine(file.name) << ": warning: bit " << *dumped.firstIrregularBit
                   << ": a number or its padding is not in its plain form, so the text assembles to other bytes\n";
  }
  return text;
}

std::string extractionOf(const inputs::Input &module, Status &status) {
  const records::Linked linked = records::link(module.bytes);
  for (const records::Problem &problem : linked.problems)
    if (problem.rule == "stream")
      status.refuse(module.name, brokenAt(module.bytes, {problem.bit, problem.message}));
  const std::string name = support::printableLine(module.name);
  const std::vector<records::Extraction> all = records::extractAll(linked.graph);
  std::string text = all.empty() ? name + ": no metadata that a known consumer extracts\n" : "";
  for (const records::Extraction &extraction : all) {
    text += name + ": " + std::string(extraction.contract->name) + "\n";
    if (const auto android = androidFields(linked.graph.layout.wrapper))
      text += "  header: api=" + std::to_string(android->apiLevel) +
              " compiler=" + std::to_string(android->compilerVersion) +
              " optimisation=" + std::to_string(android->optimisationLevel) + "\n";
    for (const records::Extraction::Item &item : extraction.items)
      text += "  " + std::string(item.title) + ": " + item.value + "\n";
    for (const records::Breach &breach : extraction.breaches)
      text += "  problem: " + breach.message + "\n";
  }
  return text;
}

std::string extractAll(const std::vector<inputs::Input> &files, Status &status) {
  std::string text;
  for (const inputs::Input &file : files)
    for (const inputs::Input &module : inputs::unpack(file.name, file.bytes))
      text += extractionOf(module, status);
  return text;
}

Exit runDump(const DumpFlags &flags) {
  Status status;
  const std::vector<inputs::Input> files = loadWhole(flags.path, status);
  if (files.empty())
    return status.exit();
  const std::string text = flags.extract ? extractAll(files, status) : dumpAll(files, flags, status);
  return writeResult(flags.output, text, status);
}

} // namespace

Command dumpCommand() {
  const auto flags = std::make_shared<DumpFlags>();
  return {"dump",
          "Write a file's records as text that `asm` reads back",
          {{"FILE", &flags->path, "A file of any container, a member such as lib.a(x.o), or -", "", true},
           {"-o,--output", &flags->output, "Where to write the text, instead of standard output", "OUT"},
           {"--brief", &flags->options.brief, "Leave out abbreviations, the linker's tables and fields that are zero"},
           {"--extract", &flags->extract, "Instead of the records, show what an Android device would extract"},
           {"--positions", &flags->options.positions, "End each line with its bit position, as lint gives them"}},
          [flags] { return runDump(*flags); }};
}

} // namespace bitwring::cli
