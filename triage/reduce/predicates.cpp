// What makes a candidate interesting: a signature, a refusal, or a user's command.
#include "triage/reduce/reducer.h"

#include "oracle/check.h"
#include "records/bitstream/modules.h"
#include "records/lint/dialect_rules.h"
#include "triage/faults.h"
#include "triage/finding_folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"

namespace bitwring::triage {
namespace {

/// A smaller input that takes far longer has met a hang of its own.
void limitTime(ExamineOptions &options, const Examination &original) {
  const std::chrono::milliseconds ample = std::chrono::seconds(1) + 10 * original.time;
  options.limits.time = options.limits.time.count() == 0 ? ample : std::min(options.limits.time, ample);
}

/// Without names and numbers. The parser's words follow a line and a column.
std::string wordsOf(const oracle::Report &refusal) {
  const llvm::StringRef afterColumn = llvm::StringRef(refusal.reason).split(", column ").second;
  return oracle::symptomOf(afterColumn.empty() ? llvm::StringRef(refusal.reason) : afterColumn.split(": ").second);
}

/// LLVM says "Invalid record" of a hundred things, and this tells them apart.
std::string firstLintError(std::string_view input) {
  if (!records::startsLikeBitcode(input))
    return {};
  const std::vector<records::Diagnostic> errors = records::rules::formatErrors(records::lint(input).errors);
  if (errors.empty())
    return {};
  const records::Diagnostic &first = errors.front();
  return (llvm::Twine(first.rule) + "/" + first.place.record + "/" + first.place.operand).str();
}

} // namespace

Predicate keepsRefusal(std::string_view input, const Examination &original, ExamineOptions options) {
  options.only = {std::string(oracle::checkNames().front())};
  limitTime(options, original);
  return [options, verdict = original.report.verdict, words = wordsOf(original.report), error = firstLintError(input)](
             support::Pool &pool, const std::string &candidate, const std::function<void(bool)> &done) {
    if (firstLintError(candidate) != error)
      return pool.enqueue([done] { done(false); });
    examine(pool, candidate, options,
            [=](const Examination &found) { done(found.report.verdict == verdict && wordsOf(found.report) == words); });
  };
}

Predicate showsSignature(const std::string &signature, const Examination &original, ExamineOptions options) {
  // Later checks cannot matter, but an earlier one may explain the finding away.
  const oracle::Finding *finding = original.find(signature);
  const std::span<const std::string_view> checks = oracle::checkNames();
  if (const auto last = std::ranges::find(checks, finding ? finding->check : ""); last != checks.end())
    options.only.assign(checks.begin(), last + 1);
  // Of another implementation's checks, each stands alone but for those that compare, and some start programs.
  if (finding && oracle::subjectOf(options.target.parties))
    options.only =
        checksAlike(finding->check).empty() ? std::vector{std::string(checks.front())} : checksAlike(finding->check);
  const Crash *crash = original.findCrash(signature);
  if (!crash || crash->verdict != oracle::Verdict::Timeout)
    limitTime(options, original);
  const oracle::Verdict verdict = original.report.verdict;
  if (verdict == oracle::Verdict::Rejected || verdict == oracle::Verdict::Invalid)
    options.only = {"accepts"};
  return [=, valid = original.valid](support::Pool &pool, const std::string &candidate,
                                     const std::function<void(bool)> &done) {
    examine(pool, candidate, options, [=](const Examination &examination) {
      done(examination.find(signature) && (examination.valid || !valid));
    });
  };
}

Predicate andIsReadBy(Predicate predicate, const oracle::Implementation &reader) {
  return [predicate = std::move(predicate), &reader](support::Pool &pool, const std::string &candidate,
                                                     const std::function<void(bool)> &done) {
    predicate(pool, candidate,
              [=, &reader](bool interesting) { done(interesting && reader.take(candidate, {}).isValid()); });
  };
}

void runTest(support::Pool &pool, std::vector<std::string> command, const support::ScratchFolder &scratch,
             support::Limits limits, const std::string &candidate, const std::function<void(support::Outcome)> &done) {
  static std::size_t serial = 0;
  const std::string name = scratch / ("candidate-" + std::to_string(++serial) + extensionOf(candidate));
  support::require(support::writeFile(name, candidate));
  if (std::ranges::none_of(command, [](llvm::StringRef word) { return word.contains("{}"); }))
    command.emplace_back("{}");
  for (std::string &word : command)
    word = llvm::join(llvm::split(word, "{}"), name);
  // The file goes when the pool drops the job, whether it ran or not.
  pool.submit(
      {.command = std::move(command), .input = candidate, .scratch = scratch.path(), .limits = limits},
      [done, file = std::make_shared<llvm::FileRemover>(name)](support::Outcome outcome) { done(std::move(outcome)); });
}

Predicate passesCommand(const std::vector<std::string> &command, const support::ScratchFolder &scratch,
                        support::Limits limits) {
  return [=, &scratch](support::Pool &pool, const std::string &candidate, const std::function<void(bool)> &done) {
    runTest(pool, command, scratch, limits, candidate,
            [done](const support::Outcome &outcome) { done(outcome.succeeded()); });
  };
}

} // namespace bitwring::triage
