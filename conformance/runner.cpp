// Runs the trials. The cache is one JSON file a case, whose entries are keyed by the implementations' identities.
#include "conformance/runner.h"

#include "inputs/inputs.h"
#include "records/graph/link.h"
#include "triage/files.h"
#include "triage/json.h"
#include "triage/terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <atomic>
#include <mutex>
#include <set>
#include <thread>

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

/// The results of one case.
class CaseRun {
public:
  CaseRun(const Case &tried, Trial &itsTrial, const std::string &folder, const std::string &judge)
      : subject(tried), trial(itsTrial), out(folder),
        path(out + "/cache/results/" + fileNameOf(subject.name) + ".json"),
        identity(digest(judge + subject.group + subject.author + subject.extension + subject.contents)) {
    std::optional<json::Object> file = llvm::expectedToStdOptional(readJsonFile(path));
    if (file && file->getString("identity") == identity && file->getObject("entries"))
      cached = std::move(*file->getObject("entries"));
  }

  llvm::Error run(const Roster &roster) {
    for (const Implementation &writer : roster)
      for (const Implementation &reader : roster) {
        if (!isTested(subject, writer, reader))
          continue;
        const std::string key = trial.cacheKey(writer, reader);
        const bool isOutage = writer.writeOutage || reader.readOutage;
        if (std::optional<Entry> entry = isOutage ? std::nullopt : recall(key)) {
          entries.push_back(std::move(*entry));
          continue;
        }
        entries.push_back({trial.judge(writer, reader), recordKindsOf(trial.written(writer).bitcode)});
        const Result &result = entries.back().result;
        // An interruption may have killed the program that was being judged.
        if (triage::interrupted())
          return llvm::Error::success();
        if (isFailure(result.status))
          if (llvm::Error error = keepEvidence(writer))
            return error;
        // The next run may find the machine less busy, or the program back in its place.
        if (!isOutage && result.status != Status::Timeout) {
          cached[key] = json::Object{{"result", result}, {"records", entries.back().recordKinds}};
          hasNews = true;
        }
      }
    if (!hasNews)
      return llvm::Error::success();
    const json::Value file =
        json::Object{{"format", triage::JsonFormat}, {"identity", identity}, {"entries", std::move(cached)}};
    return triage::writeFile(path, llvm::formatv("{0}\n", file).str());
  }

  std::vector<Entry> entries;

private:
  std::optional<Entry> recall(const std::string &key) const {
    const json::Value *value = cached.get(key);
    if (!value)
      return std::nullopt;
    json::Path::Root root;
    json::ObjectMapper object(*value, root);
    Entry entry;
    if (!object || !object.map("result", entry.result) || !object.map("records", entry.recordKinds) ||
        (isFailure(entry.result.status) && !hadEvidence))
      return std::nullopt;
    return entry;
  }

  llvm::Error keepEvidence(const Implementation &writer) {
    const Written &output = trial.written(writer);
    if (!writer.isLlvm() && !output.bitcode.empty())
      if (llvm::Error error = triage::writeFile(out + "/" + trial.bitcodePath(writer), output.bitcode))
        return error;
    return triage::writeFile(out + "/" + trial.sourcePath(), subject.contents);
  }

  const Case &subject;
  Trial &trial;
  const std::string &out;
  const std::string path, identity;
  const bool hadEvidence = !stamp(out + "/" + trial.sourcePath()).empty();
  json::Object cached;
  bool hasNews = false;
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

llvm::Error forEachTrial(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                         const std::function<llvm::Error(const Case &, Trial &)> &work) {
  llvm::Expected<triage::ScratchFolder> scratch = triage::ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t done = 0;
  std::string trouble;
  triage::Progress progress;
  const auto worker = [&](const std::string &folder) {
    for (std::size_t index = 0; !triage::interrupted() && (index = next++) < cases.size();) {
      Trial trial(cases[index], roster, folder);
      llvm::Error error = work(cases[index], trial);
      const std::scoped_lock lock(mutex);
      if (error) {
        trouble = llvm::toString(std::move(error));
        next = cases.size();
      }
      progress.update(std::to_string(++done) + " of " + triage::counted(cases.size(), "case"));
    }
  };
  std::vector<std::thread> threads;
  while (threads.size() < std::min<std::size_t>(jobs != 0 ? jobs : triage::coreCount(), cases.size()))
    threads.emplace_back(worker, *scratch / std::to_string(threads.size()));
  for (std::thread &thread : threads)
    thread.join();
  if (triage::interrupted())
    trouble = "interrupted; the same command goes on from here";
  return trouble.empty() ? llvm::Error::success() : llvm::createStringError(trouble);
}

llvm::Expected<Results> runCases(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                                 const std::string &out) {
  // Another build of this program may judge otherwise.
  const std::string judge = digest(llvm::expectedToStdOptional(inputs::readFile("/proc/self/exe")).value_or(""));
  Results results;
  std::mutex mutex;
  if (llvm::Error error = forEachTrial(cases, roster, jobs, [&](const Case &subject, Trial &trial) {
        CaseRun run(subject, trial, out, judge);
        llvm::Error failure = run.run(roster);
        const std::scoped_lock lock(mutex);
        tally(results, run.entries);
        return failure;
      }))
    return error;
  for (const Implementation &each : roster)
    results.parties.push_back({each.name, each.version, each.writes(), each.reads()});
  results.sort();
  return results;
}

} // namespace bitwring::conformance
