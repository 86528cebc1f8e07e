// Words the steps of an import, and runs any step with no shell.
#include "implementations/script.h"

#include "oracle/thinlto/globals.h"
#include "records/bitstream/modules.h"
#include "records/graph/link.h"
#include "support/reading.h"
#include "support/trouble.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace bitwring::implementations {

Script importScript(std::string_view bitcode) {
  using records::Kind;
  // A step is one line of a test.
  constexpr std::size_t MostCalls = 200;
  const records::Graph graph = records::link(bitcode).graph;
  std::string declarations, calls;
  std::size_t count = 0;
  for (const oracle::Global &global : oracle::globalsOf(graph))
    if (const std::string name = global.title();
        global.kind() == Kind::Function && global.isDefined() && !global.isLocal() && !llvm::isDigit(name[1]) &&
        name[1] != '"' && global.number(records::FieldId::AddressSpace) == 0 && ++count <= MostCalls) {
      declarations += "declare void " + name + "() ";
      calls += "call void " + name + "() ";
    }
  if (calls.empty())
    return {};
  // Without a layout a module has no symbols, and so cannot take part in a link.
  const std::string summarise =
      oracle::settingOf(graph, Kind::DataLayout).empty() ? "opt -module-summary -data-layout=e" : "opt -module-summary";
  std::string triple;
  for (const unsigned char c : oracle::settingOf(graph, Kind::Triple))
    triple += llvm::isAlnum(c) || c == '-' || c == '_' || c == '.' ? std::string(1, static_cast<char>(c))
                                                                   : "\\" + llvm::toHex(c);
  return {summarise + " -bitcode-mdindex-threshold=1 %s -o %t.bc",
          "echo 'target triple = \"" + triple + "\" " + declarations + "define void @importer.main() { " + calls +
              "ret void }' | opt -module-summary -data-layout=e -o %t.importer.bc",
          "llvm-lto -thinlto-action=thinlink %t.bc %t.importer.bc -o %t.index.bc",
          "llvm-lto -thinlto-action=import -import-instr-limit=100000 -thinlto-index %t.index.bc %t.importer.bc -o "
          "%t.imported.bc"};
}

Words splitWords(std::string_view bitcode) {
  Words words = {"opt", "-thinlto-bc", "-thinlto-split-lto-unit"};
  // The writer adds assembly for each local function that it promotes, and then parses that.
  if (oracle::settingOf(records::link(bitcode).graph, records::Kind::Triple).empty())
    words.emplace_back("-mtriple=x86_64");
  return words;
}

std::string shellStep(std::string_view step, std::string_view file) {
  return substituted(substituted({std::string(step)}, "%t", "out"), "%s", file).front();
}

Workbench::Workbench(std::string_view input) : file(records::startsLikeBitcode(input) ? "input.bc" : "input.ll") {
  support::require(support::writeFile(scratch / file, input));
}

support::Outcome Workbench::run(std::string_view step, const Entry &llvm, const support::Limits &limits) const {
  const std::string line = shellStep(step, file);
  support::Job job = {.directory = scratch.path(), .scratch = scratch.path(), .limits = limits};
  llvm::StringRef rest = line;
  if (rest.consume_front("echo '")) {
    job.input = rest.split("' | ").first;
    rest = rest.split("' | ").second;
  }
  const auto [command, output] = rest.split(" > ");
  const auto [words, input] = command.split(" < ");
  job.command = support::splitCommand(words);
  if (const std::string name = job.command[0]; !llvm::is_contained({"diff", "cmp", "grep"}, llvm::StringRef(name)))
    if (job.command[0] = llvm.tool(name); !llvm::sys::fs::exists(job.command[0]))
      return {.ending = support::Ending::NotOffered, .err = llvm.name + " has no " + name};
  if (!input.empty())
    job.input = support::require(support::readOwnFile(scratch / input));
  support::Outcome outcome = support::run(std::move(job));
  if (!output.empty())
    support::require(support::writeFile(scratch / output, std::exchange(outcome.out, {})));
  return outcome;
}

} // namespace bitwring::implementations
