// Exports the cases as a test suite of plain files, for a reader's own CI.
#include "conformance/runner.h"
#include "support/files.h"
#include "triage/json.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

namespace bitwring::conformance {

namespace json = llvm::json;

llvm::Expected<std::size_t> exportSuite(const std::vector<Case> &cases, const Roster &roster, unsigned jobs,
                                        const std::string &folder) {
  if (!support::listFolder(folder).empty())
    return llvm::createStringError(folder + " is not empty");
  std::mutex mutex;
  std::map<std::string, json::Object> tests;
  std::vector<support::NamedFile> files;
  const auto addCase = [&](const Case &subject, Trial &trial) {
    for (const Entrant &writer : roster) {
      if (llvm::none_of(roster, [&](const Entrant &reader) { return isTested(subject, writer, reader); }))
        continue;
      // Only what an LLVM of the file's own age reads faithfully can be asked of another reader.
      const Written &output = trial.written(writer);
      const Entrant *referee = output.bitcode.empty() ? nullptr : trial.home(output);
      if (!referee || !subject.hazard.empty() || trial.judge(writer, *referee).status != Status::Pass)
        continue;
      const std::string stem = writer.name + "/" + fileNameOf(subject.name);
      json::Object test{{"case", subject.name},
                        {"writer", writer.name},
                        {"bitcode", stem + ".bc"},
                        {"expected", stem + ".ll"},
                        {"llvm", referee->release->text()}};
      if (subject.header.exitCode)
        test["exit"] = *subject.header.exitCode;
      const std::string &text = trial.printed(*referee, output.bitcode).text;
      const std::scoped_lock lock(mutex);
      tests[stem] = std::move(test);
      files.push_back({stem + ".bc", output.bitcode});
      files.push_back({stem + ".ll", text});
    }
  };
  forEachTrial(cases, roster, jobs, addCase);
  if (tests.empty())
    return 0;

  json::Array list;
  for (auto &test : tests)
    list.push_back(std::move(test.second));
  const json::Value manifest = json::Object{{"format", support::JsonFormat}, {"tests", std::move(list)}};
  files.push_back({"suite.json", llvm::formatv("{0:2}\n", manifest)});
  llvm::Expected<bool> made = support::writeFolder(folder, files);
  if (!made)
    return made.takeError();
  if (!*made)
    return llvm::createStringError(folder + " is not empty");
  return tests.size();
}

} // namespace bitwring::conformance
