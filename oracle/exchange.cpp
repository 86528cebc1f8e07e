// Asks another implementation for B and B', and runs the checks that it can take.
#include "oracle/exchange.h"

#include "oracle/llvm/compat.h"
#include "oracle/refusal.h"
#include "records/bitstream/modules.h"
#include "records/lint/lint.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/xxhash.h"

namespace bitwring::oracle {
namespace {

using namespace offer;
using records::Release;

struct Check {
  std::string_view name;
  void (*run)(Exchange &);
  Needs needs;
  /// Any one will do.
  unsigned offers;
  std::string_view lack;
};

constexpr Check Checks[] = {
#define BITWRING_CHECK(name, function, needs, offers, lack) {name, function, Needs::needs, offers, lack},
#define BITWRING_IN_MEMORY(name, function, needs) {name, nullptr, Needs::needs, InMemory, "shows no module in memory"},
#include "oracle/checks.def"
};

Verdict verdictOf(const Answer &failure) {
  if (failure.died())
    return failure.ending == support::Ending::Timeout       ? Verdict::Timeout
           : failure.ending == support::Ending::OutOfMemory ? Verdict::OutOfMemory
                                                            : Verdict::Crash;
  return failure.effect() == Effect::Invalid ? Verdict::Invalid : Verdict::Rejected;
}

/// LLVM's printer takes any constant in a subrange for an integer of at most 64 bits, and prints what lies there.
bool isPrintable(const records::Graph &graph) {
  using records::FieldId;
  using records::Kind;
  bool printable = true;
  graph.forEach([&](records::NodeId node) {
    if (graph.kind(node) != Kind::DISubrange)
      return;
    for (const records::Operand &bound : graph.operands(node))
      if (const records::NodeId value = graph.linkOf(bound.node(), FieldId::Value);
          graph.kind(bound.node()) == Kind::MdValue)
        printable &= (graph.kind(value) == Kind::ConstInteger || graph.kind(value) == Kind::ConstNull) &&
                     graph.kind(graph.type(value)) == Kind::TypeInteger && graph.numberAt(graph.type(value), 0) <= 64;
  });
  return printable;
}

std::optional<Release> producerOf(const records::Linked &file) {
  return records::releaseOfProducer(file.graph.producer());
}

} // namespace

std::vector<std::string_view> checksFor(unsigned offers) {
  std::vector<std::string_view> names;
  for (const Check &check : Checks)
    if ((offers & (check.offers | InMemory)) != 0)
      names.push_back(check.name);
  return names;
}

Exchange::Exchange(std::string_view input, const Options &options)
    : Trip(input, options, releaseOf(options.parties).value_or(records::NewestRelease)) {
  recogniseBy([this] { return printedInput().value_or(isText ? std::string(inputBytes) : ""); });
  enter("read");
  const bool isLlvm = subject().has(IsLlvm);
  if (!hazard().empty() && !isLlvm)
    first = {.ending = support::Ending::NotOffered, .message = "in the module's assembly, " + hazard()};
  else if (!subject().has(isText ? Assembles : Reads))
    first = {.ending = support::Ending::NotOffered,
             .message = subject().name + " takes no " + (isText ? "assembly" : "bitcode")};
  else
    first = ask(input, {.write = needsOutput() && hazard().empty() && subject().has(isText ? Assembles : Rewrites),
                        .print = !isText || isLlvm ? subject().has(Prints) && wants("module") : false});
  if (!first.offered())
    return;
  judgeFirst();
  if (has(Needs::Bitcode))
    takeAgain();
}

bool Exchange::needsOutput() const {
  const auto goesByInput = [&](const std::string &check) {
    return check == "summary" || check == "lazy" || (check == "accepts" && !parties().baseline);
  };
  return isText || settings.only.empty() || !llvm::all_of(settings.only, goesByInput);
}

void Exchange::judgeFirst() {
  Answer verified = first;
  if (subject().has(IsLlvm)) {
    isValid = first.isValid() || (first.died() && first.stage != "read" && first.stage != "verify");
  } else {
    const Release release = producerOf(inputRecords()).value_or(subject().release.value_or(compat::LinkedRelease));
    witness = parties().findWitness ? parties().findWitness(release) : nullptr;
    // Where it refuses, that is for `accepts` to ask.
    if (witness && !first.refused())
      verified = ask(*witness, inputBytes, {});
    isValid = verified.isValid() && (first.succeeded() || whyNotOwed(inputBytes, subject().release).empty());
  }
  if (isValid)
    enter(ValidStage);
  if (first.died()) {
    reportDeath(first, first.stage, placeOfDeath(*this, inputBytes, first));
  } else if (!isValid) {
    outcome.verdict = verified.effect() == Effect::Invalid ? Verdict::Invalid : Verdict::Rejected;
    outcome.reason = first.isValid()
                         ? subject().name + " takes it, but " + witness->name + " does not: " + verified.message
                         : first.message;
  }
}

void Exchange::takeAgain() {
  written = first.bitcode;
  outcome.writtenHash = llvm::xxh3_64bits(llvm::StringRef(written.empty() ? inputBytes : written));
  if (written.empty())
    return;
  if (settings.onWritten)
    settings.onWritten(written);
  enter("reread");
  // Where the input's own records can be held to B, B' says little more.
  const bool needsSecondWriting =
      wants("module") || wants("contracts") || wants("use-lists") || !ageOf(*this).isComparableBy(Age::Own);
  if (subject().has(Reads))
    second = ask(written, {.write = subject().has(Rewrites) && needsSecondWriting,
                           .print = subject().has(IsLlvm) && wants("module")});
  if (!witness || !records::startsLikeBitcode(written))
    return;
  const std::optional<Release> writer = producerOf(writtenRecords());
  if (writer > witness->release)
    witness = parties().findWitness(*writer);
  // A command that wraps an LLVM makes the changes that its release intends.
  table.release = subject().release.value_or(writer.value_or(producerOf(inputRecords()).value_or(table.release)));
  if (writer <= witness->release)
    refereed = ask(*witness, written, {.print = wants("module")});
}

Answer Exchange::ask(std::string_view bytes, Request request) {
  if (request.print && subject().has(IsLlvm))
    request.print = isPrintable((written.empty() ? inputRecords() : writtenRecords()).graph);
  Answer answer = ask(subject(), bytes, request);
  // LLVM's printer is not under test, and dies of some modules that verify.
  if (request.print = false; answer.died() && answer.stage == "print")
    answer = ask(subject(), bytes, request);
  outcome.timeElsewhere += answer.time;
  ++outcome.steps;
  return answer;
}

bool Exchange::has(Needs needs) const {
  const auto holds = [](const Answer &answer) { return answer.isValid() || !answer.offered(); };
  return needs == Needs::Nothing ||
         (isValid && first.succeeded() && (needs == Needs::Bitcode || (holds(second) && holds(refereed))));
}

Request Exchange::showing() const {
  return {.write = !subject().has(Prints) && subject().has(Rewrites), .print = subject().has(Prints)};
}

std::optional<std::string> Exchange::printedInput() {
  if (!witness && (!subject().has(IsLlvm) || !first.isValid()))
    return std::nullopt;
  if (!witness && !first.text.empty())
    return first.text;
  Answer answer = witness ? ask(*witness, inputBytes, {.print = true}) : ask(inputBytes, {.print = true});
  return answer.isValid() && !answer.text.empty() ? std::optional(std::move(answer.text)) : std::nullopt;
}

Answer Exchange::printed(Answer answer) const {
  if (!witness || !answer.isValid() || (answer.text.empty() && answer.bitcode.empty()))
    return answer;
  return ask(*witness, answer.text.empty() ? answer.bitcode : answer.text, {.print = true});
}

const records::Linked &Exchange::writtenRecords() {
  if (!linkedOutput)
    linkedOutput = records::link(written);
  return *linkedOutput;
}

const records::Unknown &Exchange::unknown() {
  // A release that the schema knows may pass on a stray bit of its input, and means nothing by it.
  const bool isNewer = table.release > records::NewestRelease;
  if (!lacking)
    lacking = written.empty() || !subject().has(IsLlvm) || !second.isValid()
                  ? records::Unknown()
                  : findUnknown(writtenRecords(), table.release, [&](const auto &...) { return isNewer; });
  return *lacking;
}

const records::Graph *Exchange::writtenGraph() {
  if (written.empty())
    skip(hazard().empty() ? subject().name + " writes nothing for this input"
                          : "in the module's assembly, " + hazard());
  else if (unknown().mayShiftIds || (!writtenRecords().ok() && !unknown().names.empty()))
    skip("the schema is out of date");
  else if (!writtenRecords().ok())
    skip("the written records do not link");
  else
    return &writtenRecords().graph;
  return nullptr;
}

const Exchange::Losses &Exchange::losses() {
  if (!lost)
    lost = findLosses();
  return *lost;
}

Exchange::Losses Exchange::findLosses() {
  Losses found;
  if (written.empty() || unknown().mayShiftIds || !writtenRecords().ok())
    return found;
  const records::Graph &output = writtenRecords().graph;
  table.areOwed = subject().has(IsLlvm);
  if (ageOf(*this).whyNotComparable.empty() && inputBytes != written) {
    found.all = compareRecords(inputRecords().graph, output, table);
    std::erase_if(found.all, [&](const Loss &loss) { return unknown().nodes.contains(loss.out); });
  }
  found.areOfInput = !found.all.empty();
  if (found.areOfInput || second.bitcode.empty() || second.bitcode == written || !records::wellFormed(writtenRecords()))
    return found;
  const records::Linked again = records::link(second.bitcode);
  if (!again.ok())
    return found;
  intended::Exemptions needed(table.release);
  needed.areOwed = table.areOwed;
  found.all = compareRecords(output, again.graph, needed);
  std::erase_if(found.all, [&](const Loss &loss) { return unknown().nodes.contains(loss.in); });
  found.upgradesOwnOutput = !needed.used().empty();
  return found;
}

void Exchange::report(const TextDiff &difference) {
  if (!difference.leftOut.empty())
    skip(difference.leftOut);
  for (const TextDiff::One &one : difference.all)
    reportOn({}, "printed/" + one.symptom, one.message, one.effect);
}

void Exchange::reportFailure(const Answer &answer, const llvm::Twine &lead, const llvm::Twine &place) {
  if (answer.died())
    reportDeath(answer, std::string(running), place.str());
  else
    Trip::reportFailure(answer, lead, place);
}

void Exchange::reportDeath(const Answer &answer, std::string stage, std::string place, const llvm::Twine &lead,
                           std::string reencoded) {
  constexpr std::size_t FramesInMessage = 5;
  const Verdict verdict = verdictOf(answer);
  // Most steps free some copy of the module, and which of them dies first tells nothing.
  const std::string head = std::string(name(verdict)) + "/" + (answer.stage == "free" ? "free" : stage);
  if (place.empty() && verdict == Verdict::Crash && !answer.frames.empty() && answer.symptom != "stack-overflow")
    place = answer.frames.front();
  Finding finding = {.check = stage,
                     .signature = head,
                     .message = ("in stage " + stage + lead + ": " + answer.message).str(),
                     .reencoded = std::move(reencoded),
                     .effect = answer.effect()};
  for (const std::string &part : {place, answer.symptom})
    finding.signature += part.empty() ? "" : "/" + part;
  for (const std::string &frame : llvm::ArrayRef(answer.frames).take_front(FramesInMessage))
    finding.message += "\n  at " + frame;
  if (!add(std::move(finding), head))
    return;
  if (outcome.crashes.empty())
    outcome.verdict = verdict;
  outcome.crashes.push_back(
      {outcome.findings.back().signature, verdict, std::move(stage), answer.message, answer.frames});
}

void Exchange::run(std::string_view name) {
  const Check *check = std::ranges::find(Checks, name, &Check::name);
  if (check == std::end(Checks))
    return;
  running = check->name;
  if (!first.offered())
    return skip(first.message);
  if (first.died())
    return skip(subject().name + " died in stage " + first.stage);
  if (check->needs != Needs::Nothing && !has(Needs::Bitcode))
    return;
  if ((subject().offers & check->offers) == 0)
    return skip(subject().name + " " + std::string(check->lack));
  if (!hazard().empty() && check->needs != Needs::Nothing)
    return skip("in the module's assembly, " + hazard());
  if (!has(check->needs))
    return skip("the written module is not read back");
  if (has(Needs::Bitcode))
    enter(running);
  check->run(*this);
}

Report Exchange::finish() {
  if (has(Needs::Bitcode))
    outcome.unknown = unknown().names;
  outcome.exemptions = table.used();
  return outcome;
}

} // namespace bitwring::oracle
