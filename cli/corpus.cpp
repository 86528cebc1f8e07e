// `bitwring corpus`: imports, minimises and measures sets of inputs. None of it changes the inputs that it is given.
#include "cli/examining.h"
#include "fuzzers/campaign/corpus_tools.h"
#include "fuzzers/campaign/import.h"
#include "fuzzers/engines/counters.h"
#include "support/files.h"
#include "support/terminal.h"
#include "triage/json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>
#include <memory>

namespace bitwring::cli {
namespace {

namespace fs = std::filesystem;
using llvm::json::Array;
using llvm::json::Object;

struct Flags {
  std::vector<std::string> paths;
  std::string out, target, profile, html;
  unsigned jobs = 0, maxSize = 64 << 10;
  bool json = false, verbose = false;
};

void listSome(const std::vector<std::string> &lines, const char *what, bool all) {
  constexpr std::size_t Most = 5;
  for (const std::string &line : llvm::ArrayRef(lines).take_front(all ? lines.size() : Most))
    llvm::errs() << "bitwring: " << what << ": " << support::printableLine(line) << '\n';
  if (!all && lines.size() > Most)
    llvm::errs() << "bitwring: " << what << ": " << lines.size() - Most << " more (--verbose lists them)\n";
}

Exit importInto(Flags flags) {
  for (std::string &path : flags.paths)
    if (std::error_code ignored; fs::is_directory(fs::path(path) / "llvm/lib/Bitcode", ignored))
      path = fs::path(path) / "llvm/test";
  llvm::Expected<fuzzers::Imported> imported = fuzzers::importModules(
      flags.paths, flags.out,
      {.jobs = flags.jobs, .maxSize = std::min<std::size_t>(flags.maxSize, fuzzers::MaxInputSize)});
  if (!imported)
    return failWith(imported.takeError());
  listSome(imported->passedOver, "passed over", flags.verbose);
  print("Imported " + support::counted(imported->modules, "valid module") + " into " +
        support::printableLine(flags.out) + ", and passed over " + std::to_string(imported->passedOver.size()) + "\n");
  Status status;
  status.addChecked(imported->modules);
  status.addRefused(imported->modules == 0);
  return status.exit();
}

Exit minimise(const Flags &flags) {
  if (!support::listFolder(flags.out).empty())
    return failAt(flags.out, "the folder is not empty");
  llvm::Expected<std::vector<fuzzers::CorpusEntry>> entries =
      fuzzers::loadCorpus(flags.paths, fuzzers::findTarget(flags.target));
  if (!entries)
    return failWith(entries.takeError());
  const fuzzers::Survey survey = fuzzers::survey(*entries, flags.jobs);
  listSome(survey.deaths, "left out", flags.verbose);
  std::vector<support::NamedFile> files;
  files.reserve(survey.essential.size());
  for (const fuzzers::CorpusEntry *entry : survey.essential) {
    std::string name = support::digest(entry->bytes).append(fuzzers::extensionOf(entry->target->input));
    files.push_back({entry->filed ? std::string(entry->target->name).append("/").append(name) : name, entry->bytes});
  }
  if (files.empty())
    return fail("no input is worth keeping");
  const fs::path out = fs::path(flags.out).has_filename() ? fs::path(flags.out) : fs::path(flags.out).parent_path();
  llvm::Expected<bool> written = support::writeFolder(out, files);
  if (!written)
    return failWith(written.takeError());
  if (!*written)
    return failAt(flags.out, "the folder is not empty");
  print("Kept " + std::to_string(files.size()) + " of " + support::counted(entries->size(), "input") + " in " +
        support::printableLine(flags.out) + "\n");
  return Exit::Clean;
}

std::string share(std::int64_t part, std::int64_t whole) {
  return llvm::formatv("{0} of {1} ({2:F1}%)", part, whole, whole == 0 ? 0.0 : 100.0 * part / whole);
}

void printRecords(const std::vector<fuzzers::RecordCoverage> &records, bool verbose) {
  std::string gaps;
  for (const bool obsolete : {false, true}) {
    std::int64_t rows = 0, rowsSeen = 0, aspects = 0, missing = 0;
    for (const fuzzers::RecordCoverage &record : records) {
      if (record.obsolete != obsolete)
        continue;
      ++rows;
      rowsSeen += record.modules != 0;
      aspects += record.aspects;
      missing += record.missing.size();
      if ((record.modules == 0 || !record.missing.empty()) && (verbose || !obsolete))
        gaps +=
            "  " + record.name + ": " + (record.modules == 0 ? "never seen" : llvm::join(record.missing, " ")) + "\n";
    }
    print(std::string(obsolete ? "Older records: " : "Records: ") + share(rowsSeen, rows) +
          "; their fields, flags and enumerators: " + share(aspects - missing, aspects) + "\n");
  }
  print(gaps.empty() ? "" : "Missing:\n" + gaps);
}

Object coverageJson(const fuzzers::Survey &survey, const std::vector<fuzzers::RecordCoverage> &records,
                    const std::vector<fuzzers::FileCoverage> &files) {
  Array ofRecords, ofFiles;
  for (const fuzzers::RecordCoverage &record : records)
    ofRecords.push_back(Object{{"record", record.name},
                               {"obsolete", record.obsolete},
                               {"modules", record.modules},
                               {"missing", Array(record.missing)}});
  for (const fuzzers::FileCoverage &file : files)
    ofFiles.push_back(Object{{"file", support::jsonText(file.name)},
                             {"lines", file.lines.covered},
                             {"lines_total", file.lines.total},
                             {"branches", file.branches.covered},
                             {"branches_total", file.branches.total}});
  return Object{{"format", support::JsonFormat},
                {"edges", survey.edges},
                {"edges_total", fuzzers::edgeCounters().size()},
                {"features", survey.features},
                {"records", std::move(ofRecords)},
                {"files", std::move(ofFiles)}};
}

Exit coverage(const Flags &flags) {
  constexpr const char *NeedsBuild = "the command that the build's target `line_coverage` makes, coverage/bin/bitwring";
  if (!fuzzers::hasSourceCoverage() && !(flags.html.empty() && flags.profile.empty()))
    return fail(std::string("--html and --profile need ") + NeedsBuild);
  llvm::Expected<std::vector<fuzzers::CorpusEntry>> entries =
      flags.paths.empty() ? fuzzers::builtInCorpus()
                          : fuzzers::loadCorpus(flags.paths, fuzzers::findTarget(flags.target));
  if (!entries)
    return failWith(entries.takeError());
  const support::ScratchFolder profiles;
  const fuzzers::Survey survey = fuzzers::survey(*entries, flags.jobs, profiles.path());
  listSome(survey.deaths, "not counted", flags.verbose);
  std::vector<fuzzers::FileCoverage> files;
  if (fuzzers::hasSourceCoverage())
    if (llvm::Error error = fuzzers::coverSource(profiles.path(), flags.profile, flags.html).moveInto(files))
      return failWith(std::move(error));

  const std::vector<fuzzers::RecordCoverage> records = fuzzers::coverRecords(*entries);
  if (flags.json) {
    printJsonLine(coverageJson(survey, records, files));
    return Exit::Clean;
  }
  print(support::counted(entries->size(), "input") + ", " + support::counted(survey.features, "record feature") + "\n");
  printRecords(records, flags.verbose);
  if (!fuzzers::edgeCounters().empty())
    print("Edges of LLVM: " + share(survey.edges, fuzzers::edgeCounters().size()) + "\n");
  for (const fuzzers::FileCoverage &file : files)
    print(llvm::formatv("{0,-28} lines {1,-24} branches {2}\n", support::printableLine(file.name),
                        share(file.lines.covered, file.lines.total), share(file.branches.covered, file.branches.total))
              .str());
  if (files.empty())
    print(std::string("Coverage by source line needs ") + NeedsBuild + ".\n");
  return Exit::Clean;
}

} // namespace

Command neonCommand();

Command corpusCommand() {
  const auto flags = std::make_shared<Flags>();
  const Option jobs = {"-j,--jobs", &flags->jobs, "How many cores to use (default: all)", "N"};
  const Option verbose = {"--verbose", &flags->verbose, "List everything, not only the first few"};
  const Option target = {"--target", &flags->target, "Run every input through this target",
                         "NAME",     false,          {fuzzers::TargetNames.begin(), fuzzers::TargetNames.end()}};
  return {"corpus",
          "Import, minimise or measure a corpus",
          {},
          {},
          {{"import",
            "Copy the valid modules of files, folders or an LLVM checkout's tests into a folder, as bitcode",
            {{"PATH", &flags->paths, "Bitcode in any container, .ll, folders, or an llvm-project tree", "", true},
             {"--out", &flags->out, "The folder to add to", "DIR", true},
             {"--max-size", &flags->maxSize, "Pass over larger bitcode (default: 65536; at most 1048576)", "BYTES"},
             jobs,
             verbose},
            [flags] { return importInto(*flags); }},
           {"minimise",
            "Copy the smallest inputs that together reach all that a corpus does",
            {{"PATH", &flags->paths, "Files and folders, such as a campaign's corpus/", "", true},
             {"--out", &flags->out, "A new or empty folder", "DIR", true},
             target,
             jobs,
             verbose},
            [flags] { return minimise(*flags); }},
           {"coverage",
            "Say which records, fields and lines of LLVM a corpus reaches",
            {{"PATH", &flags->paths, "Files and folders (default: the built-in seeds)"},
             {"--json", &flags->json, "Print one JSON object"},
             {"--html", &flags->html, "Write LLVM's source, annotated by llvm-cov", "DIR"},
             {"--profile", &flags->profile, "Add the source coverage to this profile, and report its total", "FILE"},
             target,
             jobs,
             verbose},
            [flags] { return coverage(*flags); }},
           neonCommand()}};
}

} // namespace bitwring::cli
