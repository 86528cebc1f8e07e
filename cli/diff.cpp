// `bitwring diff`: what differs between two files, numbering aside.
#include "records/diff/diff.h"
#include "cli/converting.h"
#include "implementations/catalogue.h"
#include "oracle/module_assembly.h"
#include "records/bitstream/symbol_table.h"
#include "records/forms/modernise.h"
#include "records/graph/link.h"
#include "records/lint/lint.h"
#include "support/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <array>
#include <memory>

namespace bitwring::cli {
namespace {

struct DiffFlags {
  std::string first, second;
  bool forms = false;
  unsigned limit = records::DiffOptions().limit;
};

struct Module {
  std::string name;
  /// The whole file, of which this is module number `place`.
  std::shared_ptr<const std::string> bytes;
  std::size_t place = 0;
  records::ModuleExtent extent = {};
  /// Of that file. May be null.
  std::shared_ptr<const records::ModuleList> list = {};

  bool isText() const { return !inputs::isBitcode(*bytes); }
  /// As LLVM takes it.
  std::string alone() const { return extent.blocks.empty() ? *bytes : records::extractModule(extent); }
};

std::vector<Module> modulesOf(const std::string &path, Status &status) {
  std::vector<Module> modules;
  for (inputs::Input &file : loadWhole(path, status, inputs::Accept::BitcodeAndAssembly)) {
    const auto bytes = std::make_shared<const std::string>(std::move(file.bytes));
    const auto list = std::make_shared<const records::ModuleList>(records::findModules(*bytes));
    const std::vector<records::ModuleExtent> &extents = list->modules;
    if (extents.empty())
      modules.push_back({file.name, bytes});
    for (const auto &[place, extent] : llvm::enumerate(extents))
      modules.push_back({file.name + (extents.size() > 1 ? "(module " + std::to_string(place + 1) + ")" : ""), bytes,
                         place, extent, list});
  }
  return modules;
}

std::optional<records::Graph> graphOf(const Module &module, bool keepForms, Status &status) {
  records::Linked linked = records::link(*module.bytes, {.module = module.place, .modules = module.list.get()});
  for (const records::Problem &problem : linked.problems)
    if (problem.rule == "stream" || problem.rule == "no-module") {
      status.refuse(module.name, brokenAt(*module.bytes, {problem.bit, problem.message}));
      return std::nullopt;
    }
  if (!keepForms && linked.ok())
    records::modernise(linked.graph, records::NewestRelease);
  return std::move(linked.graph);
}

/// Assembly leaves much to whoever assembles it, so one LLVM writes both modules: the linked one, or where that cannot,
/// the installed one that is nearest to the bitcode's.
bool writeBoth(std::array<Module, 2> &pair, implementations::Catalogue &catalogue, Status &status) {
  std::vector<std::pair<std::string, std::string>> complaints;
  const auto tryWith = [&](const oracle::Implementation &llvm) {
    std::array<Module, 2> written;
    for (const auto &[module, result] : llvm::zip(pair, written)) {
      oracle::Answer answer = llvm.take(module.alone(), {.write = true});
      // The reader upgrades what the parser does not, such as a missing data layout.
      if (answer.isValid() && module.isText())
        answer = llvm.take(answer.bitcode, {.write = true});
      if (!answer.isValid()) {
        complaints.emplace_back(module.name, "LLVM " + llvm.version + " does not take it: " +
                                                 answer.message.substr(0, answer.message.find('\n')));
        return false;
      }
      result = {module.name, std::make_shared<const std::string>(std::move(answer.bitcode))};
    }
    pair = std::move(written);
    return true;
  };
  for (const Module &module : pair)
    if (const std::string hazard = oracle::moduleAssemblyHazard(module.alone()); !hazard.empty()) {
      status.refuse(module.name, "no LLVM may write it: in the module's assembly, " + hazard);
      return false;
    }
  if (tryWith(catalogue.named(std::string(implementations::LinkedName))))
    return true;
  const Module &bitcode = pair[pair[0].isText()];
  const records::LintReport linted = bitcode.isText() ? records::LintReport() : records::lint(bitcode.alone());
  const records::Release age =
      records::releaseOfProducer(linted.producer).value_or(std::min(linted.newest, records::NewestRelease));
  if (const oracle::Implementation *nearest = catalogue.witness(age); nearest && tryWith(*nearest))
    return true;
  status.refuse(complaints.front().first, complaints.front().second);
  return false;
}

/// Nothing if one of them was refused.
std::optional<std::vector<std::string>> compare(std::array<Module, 2> pair, const DiffFlags &flags,
                                                implementations::Catalogue &catalogue, Status &status) {
  static const llvm::Regex Naming("^[ \t]*source_filename", llvm::Regex::Newline);
  const bool isUnnamed =
      llvm::any_of(pair, [](const Module &one) { return one.isText() && !Naming.match(*one.bytes); });
  if (llvm::any_of(pair, std::mem_fn(&Module::isText)) && !writeBoth(pair, catalogue, status))
    return std::nullopt;
  std::optional<records::Graph> first = graphOf(pair[0], flags.forms, status),
                                second = graphOf(pair[1], flags.forms, status);
  if (!first || !second)
    return std::nullopt;
  for (records::Graph *graph : {&*first, &*second})
    if (const records::NodeId name = graph->child(graph->module(), records::Kind::SourceFilename);
        isUnnamed && name != records::NodeId::None)
      graph->remove(name);
  std::vector<std::string> lines;
  for (const records::Difference &difference : records::diff(*first, *second, {.limit = std::size_t{flags.limit} + 1}))
    lines.push_back(difference.text());
  // Where the modules differ, so must their tables.
  if (lines.empty())
    for (const std::string &line : records::diffSymbolTables(pair[0].extent, pair[1].extent))
      lines.push_back(support::printableLine(line));
  return lines;
}

Exit runDiff(const DiffFlags &flags) {
  if (flags.limit == 0)
    return fail("--limit must be at least 1");
  if (flags.first == "-" && flags.second == "-")
    return fail("only one of the files can be standard input");
  Status status;
  const std::vector<Module> first = modulesOf(flags.first, status), second = modulesOf(flags.second, status);
  if (!status.isClean())
    return status.exit();
  if (first.size() != second.size()) {
    print("the first has " + support::counted(first.size(), "module") + ", and the second " +
          std::to_string(second.size()) + "\n");
    status.addFaults();
  }
  implementations::Catalogue catalogue({}, {.withTargets = false});
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const std::vector<std::string> differences =
        compare({first[i], second[i]}, flags, catalogue, status).value_or(std::vector<std::string>());
    status.addChecked();
    if (differences.empty())
      continue;
    status.addFaults();
    print("--- " + support::printableLine(first[i].name) + "\n+++ " + support::printableLine(second[i].name) + "\n");
    for (std::size_t shown = 0; shown < differences.size(); ++shown)
      print(shown < flags.limit ? differences[shown] + "\n" : "... and more: raise --limit to see them\n");
  }
  return status.exit();
}

} // namespace

Command diffCommand() {
  const auto flags = std::make_shared<DiffFlags>();
  return {"diff",
          "Show what differs between two files, numbering and encoding aside",
          {{"A", &flags->first, "Bitcode in any container, .ll, a member such as lib.a(x.o), or -", "", true},
           {"B", &flags->second, "The file to compare it with", "", true},
           {"--forms", &flags->forms, "Also show where the files only spell a thing as different releases do"},
           {"--limit", &flags->limit, "Show at most this many differences of each module", "N"}},
          [flags] { return runDiff(*flags); }};
}

} // namespace bitwring::cli
