// bitwring implementations: lists the readers and writers that were found.
#include "cli/examining.h"
#include "cli/parties.h"
#include "cli/status.h"
#include "support/json.h"
#include "support/terminal.h"
#include "support/trouble.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatAdapters.h"
#include "llvm/Support/FormatVariadic.h"

namespace bitwring::cli {
namespace {

struct Flags {
  std::vector<std::string> configurations;
  bool json = false;
};

void list(const Flags &flags, const oracle::Implementation &each, std::size_t width) {
  constexpr std::array<std::string_view, 4> Kinds = {"linked", "library", "tools", "command"};
  const std::string kind(Kinds.at(static_cast<std::size_t>(each.kind)));
  const oracle::Parties parties = {&each};
  const std::string llvm = oracle::versionOf(&parties);
  const std::vector<std::string_view> checks =
      oracle::checksFor(each.kind == oracle::Implementation::Kind::Linked ? oracle::offer::InMemory : each.offers);
  if (flags.json)
    return printJsonLine(llvm::json::Object{{"format", support::JsonFormat},
                                            {"name", each.name},
                                            {"kind", kind},
                                            {"llvm", llvm.empty() ? nullptr : support::jsonText(llvm)},
                                            {"checks", std::vector<std::string>(checks.begin(), checks.end())}});
  const std::string which = checks.size() == oracle::checkNames().size() ? "every check"
                            : checks.empty()                             ? "only for `report`"
                                                                         : llvm::join(checks, ", ");
  print(llvm::formatv("{0}  {1,-7}  {2,-7}  {3}\n", llvm::fmt_align(each.name, llvm::AlignStyle::Left, width), kind,
                      llvm.empty() ? "-" : support::printableLine(llvm), which)
            .str());
}

Exit run(const Flags &flags) {
  implementations::Catalogue catalogue(support::require(implementations::readConfiguration(flags.configurations)),
                                       {.prepares = false});
  std::size_t width = 0;
  for (const implementations::Entry &entry : catalogue.entries())
    width = std::max(width, entry.name.size());
  Status status;
  for (const implementations::Entry &entry : catalogue.entries())
    try {
      if (entry.optional && !entry.isPresent()) {
        llvm::errs() << "bitwring: " << entry.name << " is not installed, and is left out\n";
        continue;
      }
      if (entry.kind != implementations::Entry::Kind::Linked && !entry.isPresent())
        throw support::CouldNotRun("its program or library is missing");
      list(flags, catalogue.named(entry.name), width);
      status.addChecked();
    } catch (const support::CouldNotRun &trouble) {
      status.couldNotRun(entry.name, trouble.what());
    }
  return status.exit();
}

} // namespace

Command implementationsCommand() {
  const auto flags = std::make_shared<Flags>();
  return {.name = "implementations",
          .summary = "List the readers and writers that can be tested, and the checks that each can take",
          .options = {PartyFlags::configOption(flags->configurations),
                      {"--json", &flags->json, "Print one line of JSON for each"}},
          .run = [flags] { return run(*flags); }};
}

} // namespace bitwring::cli
