// `bitwring diff`: what differs between two files, numbering aside.
#include "records/diff/diff.h"
#include "cli/converting.h"
#include "records/bitstream/modules.h"
#include "records/forms/modernise.h"
#include "records/graph/link.h"
#include "support/terminal.h"

#include <algorithm>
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
  records::Graph graph;
};

std::vector<Module> modulesOf(const std::string &path, bool keepForms, Status &status) {
  std::vector<Module> modules;
  for (const inputs::Input &file : loadWhole(path, status)) {
    const std::size_t count = std::max<std::size_t>(records::findModules(file.bytes).modules.size(), 1);
    for (std::size_t i = 0; i < count; ++i) {
      records::Linked linked = records::link(file.bytes, {.module = i});
      for (const records::Problem &problem : linked.problems)
        if (problem.rule == "stream" || problem.rule == "no-module")
          status.refuse(file.name, "bit " + std::to_string(problem.bit) + ": " + problem.message);
      if (!keepForms && linked.ok())
        records::modernise(linked.graph, records::NewestRelease);
      modules.push_back(
          {file.name + (count > 1 ? "(module " + std::to_string(i + 1) + ")" : ""), std::move(linked.graph)});
    }
  }
  return modules;
}

Exit runDiff(const DiffFlags &flags) {
  if (flags.limit == 0)
    return fail("--limit must be at least 1");
  if (flags.first == "-" && flags.second == "-")
    return fail("only one of the files can be standard input");
  Status status;
  const std::vector<Module> first = modulesOf(flags.first, flags.forms, status),
                            second = modulesOf(flags.second, flags.forms, status);
  if (!status.isClean())
    return status.exit();
  if (first.size() != second.size()) {
    print("the first has " + support::counted(first.size(), "module") + ", and the second " +
          std::to_string(second.size()) + "\n");
    status.addFaults();
  }
  for (std::size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    const auto differences = records::diff(first[i].graph, second[i].graph, {.limit = std::size_t{flags.limit} + 1});
    status.addChecked();
    if (differences.empty())
      continue;
    status.addFaults();
    print("--- " + support::printableLine(first[i].name) + "\n+++ " + support::printableLine(second[i].name) + "\n");
    for (std::size_t shown = 0; shown < differences.size(); ++shown)
      print(shown < flags.limit ? differences[shown].text() + "\n" : "... and more: raise --limit to see them\n");
  }
  return status.exit();
}

} // namespace

Command diffCommand() {
  const auto flags = std::make_shared<DiffFlags>();
  return {"diff",
          "Show what differs between two files, numbering and encoding aside",
          {{"A", &flags->first, "A file of any container, a member such as lib.a(x.o), or -", "", true},
           {"B", &flags->second, "The file to compare it with", "", true},
           {"--forms", &flags->forms, "Also show where the files only spell a thing as different releases do"},
           {"--limit", &flags->limit, "Show at most this many differences of each module", "N"}},
          [flags] { return runDiff(*flags); }};
}

} // namespace bitwring::cli
