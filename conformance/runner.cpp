// Runs the trials. The cache is one JSON file a case, with an entry for each writer and reader.
#include "conformance/runner.h"

#include "conformance/commands.h"
#include "conformance/folder.h"
#include "conformance/links.h"
#include "records/graph/link.h"
#include "support/files.h"
#include "support/paths.h"
#include "support/terminal.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <filesystem>
#include <mutex>
#include <set>

namespace bitwring::conformance {
namespace {

namespace json = llvm::json;

/// The kinds of record in a file, each as "BLOCK/RECORD".
Words recordKindsOf(std::string_view bitcode) {
  std::set<records::Kind> kinds;
  records::link(bitcode, {.onRecord = [&](const records::LinkedRecord &record) { kinds.insert(record.row.kind); }});
  Words names;
  for (const records::Kind kind : kinds)
    if (const records::Row *block = records::findBlockRow(static_cast<std::uint64_t>(records::blockOf(kind))))
      names.push_back(std::string(block->name) + "/" + std::string(records::rowOf(kind).name));
  return names;
}

struct Entry {
  Result result;
  Words recordKinds;
};

std::string cacheFileOf(const std::string &caseName) { return "cache/results/" + fileNameOf(caseName) + ".json"; }

/// The results of one case.
class CaseRun {
public:
  CaseRun(const Case &tried, Trial &itsTrial, const std::string &folder)
      : subject(tried), trial(itsTrial), out(folder), path(out + "/" + cacheFileOf(subject.name)),
        // Commands name their programs from where the folder is.
        identity(support::digest(std::filesystem::absolute(out).string() + subject.group + subject.author +
                                 subject.extension + subject.contents)) {
    std::optional<json::Object> file = llvm::expectedToStdOptional(support::readJsonFile(path));
    if (file && file->getString("build") == support::thisBuild() && file->getString("identity") == identity &&
        file->getObject("entries"))
      cached = std::move(*file->getObject("entries"));
  }

  void run(const Lineup &lineup) {
    for (const Entrant &writer : lineup.roster)
      for (const Entrant &reader : lineup.roster)
        try {
          if (isTested(subject, writer, reader))
            runPair(writer, reader);
        } catch (const support::CouldNotRun &trouble) {
          support::stopIfInterrupted();
          couldNotRun.insert(troubleOf(writer.name + " -> " + reader.name, trouble));
        }
    // A user's own case is published only where a failure needs it.
    if (!entries.empty() && subject.group != "cases" && !lineup.names.contains(subject.group))
      keep(trial.sourcePath(), subject.contents);
    json::Object live;
    for (auto &[pair, entry] : cached)
      if (const auto [writer, reader] = llvm::StringRef(pair).split(' ');
          lineup.names.contains(writer.str()) && lineup.names.contains(reader.str()))
        live[pair] = std::move(entry);
    if (!hasNews && live.size() == cached.size())
      return;
    const json::Value file = json::Object{{"format", support::JsonFormat},
                                          {"build", support::thisBuild()},
                                          {"identity", identity},
                                          {"entries", std::move(live)}};
    support::require(support::writeFile(path, llvm::formatv("{0}\n", file).str()));
  }

  std::vector<Entry> entries;
  std::set<std::string> evidence, couldNotRun;

private:
  void runPair(const Entrant &writer, const Entrant &reader) {
    const std::string pair = writer.name + " " + reader.name, key = trial.cacheKey(writer, reader);
    std::optional<Entry> entry = recall(pair, key);
    if (!entry) {
      entry = {trial.judge(writer, reader), recordKindsOf(trial.written(writer).bitcode)};
      if (isFailure(entry->result.status))
        keepEvidence(writer, reader, entry->result);
      // The next run may find the machine less busy.
      if (!key.empty() && entry->result.status != Status::Timeout) {
        cached[pair] = json::Object{{"key", key}, {"result", entry->result}, {"records", entry->recordKinds}};
        hasNews = true;
      }
    }
    for (const KeptFile &file : entry->result.files)
      evidence.insert(file.path);
    entries.push_back(std::move(*entry));
  }

  std::optional<Entry> recall(const std::string &pair, const std::string &key) const {
    const json::Value *value = cached.get(pair);
    if (!value || key.empty())
      return std::nullopt;
    json::Path::Root root;
    json::ObjectMapper object(*value, root);
    Entry entry;
    std::string keyThen;
    if (!object || !object.map("key", keyThen) || keyThen != key || !object.map("result", entry.result) ||
        !object.map("records", entry.recordKinds) || llvm::any_of(entry.result.files, [&](const KeptFile &file) {
          return implementations::stamp(out + "/" + file.path).empty();
        }))
      return std::nullopt;
    return entry;
  }

  void keep(const std::string &file, const std::string &contents) {
    if (written.insert(file).second)
      support::require(support::writeFile(out + "/" + file, contents));
    evidence.insert(file);
  }

  void keepEvidence(const Entrant &writer, const Entrant &reader, Result &result) {
    const auto add = [&](const std::string &file, const std::string &contents, std::string holds) {
      if (contents.empty() && !result.files.empty())
        return;
      keep(file, contents);
      if (std::ranges::count(result.files, file, &KeptFile::path) == 0)
        result.files.push_back({file, std::move(holds)});
    };
    add(trial.sourcePath(), subject.contents, "the case");
    if (subject.build)
      for (const support::NamedFile &source : sourcesOf(*subject.build))
        add(source.name, source.contents, "a source");
    // The commands of a rewriter and of a re-encoding name what was rewritten too.
    for (const Entrant *each = &writer; each; each = trial.written(*each).base)
      add(trial.bitcodePath(*each), trial.written(*each).bitcode, "written by " + each->name);

    const std::string &bitcode = trial.written(writer).bitcode;
    if (bitcode.empty() || reader.readOutage || !(reader.isLlvm() || reader.prints))
      return;
    // Most writers' files print alike, so a printing is named by what it says.
    const auto addPrinting = [&](const std::string &module, const std::string &holds) {
      if (const oracle::Answer &answer = trial.printed(reader, module); answer.succeeded()) {
        const std::string text = reader.isLlvm() ? answer.text : support::withoutFolders(answer.text);
        add("cases/" + fileNameOf(subject.name) + "~" + support::digest(text) + ".ll", text, holds);
      }
    };
    addPrinting(bitcode, "as " + reader.name + " reads it");
    if (reader.isLlvm() && subject.isAssembly() && std::ranges::count(result.problems, "text", &Problem::check) != 0)
      addPrinting(subject.contents, "as " + reader.name + " parses the case");
  }

  const Case &subject;
  Trial &trial;
  const std::string &out;
  const std::string path, identity;
  json::Object cached;
  bool hasNews = false;
  std::set<std::string> written;
};

void tally(Results &results, const std::vector<Entry> &entries) {
  std::set<std::string_view> counted;
  for (const auto &[result, kinds] : entries) {
    const bool isFirstOfWriter = counted.insert(result.writer).second;
    for (const std::string &kind : kinds) {
      results.records[kind][result.writer].written += isFirstOfWriter;
      Tally &reader = results.records[kind][result.reader];
      reader.read += result.status == Status::Pass;
      reader.failed += isFailure(result.status);
    }
    results.results.push_back(result);
  }
}

} // namespace

void forEachTrial(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                  const std::function<void(const Case &, Trial &)> &work) {
  std::mutex mutex;
  std::size_t done = 0;
  support::Progress progress;
  support::inParallel(cases.size(), jobs, [&](std::size_t index) {
    Trial trial(cases[index], roster);
    work(cases[index], trial);
    const std::scoped_lock lock(mutex);
    progress.update(std::to_string(++done) + " of " + support::counted(cases.size(), "case"));
  });
}

Results runCases(const std::vector<Case> &cases, const Lineup &lineup, unsigned jobs, const std::string &out) {
  Results results = {.couldNotRun = lineup.couldNotRun};
  std::set<std::string> evidence;
  std::mutex mutex;
  forEachTrial(cases, lineup.roster, jobs, [&](const Case &subject, Trial &trial) {
    CaseRun run(subject, trial, out);
    run.run(lineup);
    const std::scoped_lock lock(mutex);
    tally(results, run.entries);
    if (!run.entries.empty())
      results.cases[subject.name] = {subject.group,
                                     run.evidence.contains(trial.sourcePath()) ? trial.sourcePath() : ""};
    results.couldNotRun.merge(run.couldNotRun);
    evidence.merge(run.evidence);
  });
  for (const Entrant &each : lineup.roster)
    if (!each.isReferee)
      results.parties.push_back({each.name, each.version, each.writes(), each.reads()});
  results.sort();
  prune(out, "cases", evidence);
  return results;
}

void pruneCache(const std::string &out, const std::set<std::string> &caseNames, const Lineup &lineup) {
  std::set<std::string> live;
  for (const std::string &caseName : caseNames)
    if (const auto file = llvm::expectedToStdOptional(support::readJsonFile(out + "/" + cacheFileOf(caseName)));
        file && file->getString("build") == support::thisBuild())
      live.insert(cacheFileOf(caseName));
  prune(out, "cache/results", live);
  for (const std::filesystem::path folder : support::listFolder(out + "/cache/work"))
    if (std::error_code ignored; !lineup.names.contains(folder.filename()))
      std::filesystem::remove_all(folder, ignored);
}

} // namespace bitwring::conformance
