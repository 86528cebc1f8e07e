// Makes M, B and M', and runs checks on them.
#include "oracle/check.h"

#include "oracle/first_reading.h"
#include "oracle/intended/module_rules.h"
#include "oracle/known.h"
#include "oracle/known/hazards.h"
#include "oracle/llvm/compat.h"
#include "oracle/llvm/leaks.h"
#include "oracle/module_diff/compare.h"
#include "oracle/record_vs_module/written.h"
#include "records/bitstream/modules.h"
#include "support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <array>

namespace bitwring::oracle {
namespace {

struct Check {
  std::string_view name;
  void (*run)(RoundTrip &);
  Needs needs;
};

constexpr Check Checks[] = {
#define BITWRING_CHECK(name, function, needs, offers, lack) BITWRING_IN_MEMORY(name, function, needs)
#define BITWRING_IN_MEMORY(name, function, needs) {name, function, Needs::needs},
#include "oracle/checks.def"
};

struct SilentDiagnostics : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &) override { return true; }
};

llvm::Expected<LoadedModule> readBitcode(const Codec &codec, llvm::MemoryBufferRef bitcode, ReaderOptions::Which how) {
  const ReaderOptions options(how);
  LoadedModule loaded;
  Codec::ModuleOrError module = codec.read(bitcode, loaded.context());
  if (!module)
    return module.takeError();
  loaded.adopt(std::move(*module));
  return loaded;
}

llvm::Expected<LoadedModule> parseText(std::string_view bytes) {
  const std::string decoded = support::decodeText(bytes);
  const llvm::StringRef text = decoded;
  if (text.trim().empty())
    return llvm::createStringError("the file is empty");
  // The lexer takes zero bytes for white space, so a file that was zeroed would be a valid, empty module.
  if (text.front() == '\0')
    return llvm::createStringError("neither bitcode nor LLVM assembly");

  // The parser needs a terminating zero, and prints its warnings unless the source manager has a handler.
  llvm::SourceMgr sources;
  unsigned buffer = sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(text), {});
  sources.setDiagHandler([](const llvm::SMDiagnostic &, void *) {});
  LoadedModule loaded;
  loaded.adopt(std::make_unique<llvm::Module>("input", loaded.context()));
  llvm::SMDiagnostic error;
  llvm::LLParser parser(sources.getMemoryBuffer(buffer)->getBuffer(), sources, error, &*loaded, nullptr,
                        loaded.context());
  if (compat::parseKeepingDebugIntrinsics([&] { return parser.Run(/*UpgradeDebugInfo=*/false); }))
    return llvm::createStringError("neither bitcode nor LLVM assembly: line " + llvm::Twine(error.getLineNo()) +
                                   ", column " + llvm::Twine(error.getColumnNo() + 1) + ": " + error.getMessage());
  return loaded;
}

} // namespace

llvm::Expected<LoadedModule> loadModule(std::string_view input) {
  static const Codec linked;
  return records::startsLikeBitcode(input) ? readBitcode(linked, {input, "input"}, ReaderOptions::AsWritten)
                                           : parseText(input);
}

LoadedModule::LoadedModule() : ownContext(std::make_unique<llvm::LLVMContext>()) {
  ownContext->setDiagnosticHandler(std::make_unique<SilentDiagnostics>());
}
LoadedModule::LoadedModule(LoadedModule &&) noexcept = default;
LoadedModule::~LoadedModule() = default;

LoadedModule &LoadedModule::operator=(LoadedModule &&other) noexcept {
  // A context deletes its modules, so the old module has to go first.
  ownModule = std::move(other.ownModule);
  ownContext = std::move(other.ownContext);
  return *this;
}

void LoadedModule::adopt(std::unique_ptr<llvm::Module> module) { ownModule = std::move(module); }

RoundTrip::RoundTrip(std::string_view input, const Options &options) : Trip(input, options, compat::LinkedRelease) {
  using intended::Stage;
  enter("read");
  llvm::Expected<LoadedModule> loaded = mayBeRefused([&] { return readInput(ReaderOptions::AsWritten); });
  if (!loaded) {
    outcome = {Verdict::Rejected, toString(loaded.takeError())};
    return;
  }
  first = std::move(*loaded);
  intended::ModuleChange change{**first, isText};
  applyModuleRules(table, Stage::Read, change);

  enter("verify");
  if (std::optional<std::string> complaint = verifierComplaint(**first)) {
    outcome = {Verdict::Invalid, std::move(*complaint)};
    return;
  }
  if (applyModuleRules(table, Stage::Verified, change) && !change.invalid.empty()) {
    outcome = {Verdict::Invalid, std::move(change.invalid)};
    return;
  }
  writeOriginal();
  if (settings.recordsSuffice && !isText && inputIsWellFormed()) {
    enter("records");
    isSettled = recordsComeBack(inputRecords().graph, written, table);
  }
  if (!isSettled)
    readWritten();
  if (settings.onWritten)
    settings.onWritten(written);
  if (!isText || !second)
    return;
  change.readBack = &**second;
  if (!applyModuleRules(table, Stage::ReadBack, change))
    return;
  firstReading = std::exchange(second, std::nullopt);
  isHeldToUpgrade = !change.differsInForm;
  const std::string firstProblem = problem;
  writeOriginal();
  readWritten();
  if (problem.empty())
    problem = firstProblem;
}

void RoundTrip::writeOriginal() {
  enter(ValidStage);
  written = write(**first);
  outcome.writtenHash = llvm::xxh3_64bits(written);
}

void RoundTrip::readWritten() {
  // No bitcode can bring in a hazard: the first reading would have died of it.
  enter(isText ? rereadStageFor(**first) : "reread");
  llvm::Expected<LoadedModule> loaded = read(written);
  if (!loaded) {
    problem = toString(loaded.takeError());
    return;
  }
  second = std::move(*loaded);
  problem = verifierComplaint(**second).value_or("");
}

const Comparison &RoundTrip::comparison() {
  struct BothModules : Comparison {
    explicit BothModules(RoundTrip &trip) : Comparison(compareModules(trip.original(), trip.reread())) {}
  };
  return shared<BothModules>();
}

bool RoundTrip::has(Needs needs) const {
  if (needs == Needs::Nothing)
    return true;
  if (needs == Needs::Bitcode)
    return outcome.verdict == Verdict::Pass || outcome.verdict == Verdict::Divergence;
  return second && (needs == Needs::Reread || problem.empty());
}

const records::Graph *RoundTrip::writtenGraph() {
  const WrittenGraph &records = shared<WrittenGraph>();
  if (records.whyUnusable().empty())
    return &records.graph;
  skip(records.whyUnusable());
  return nullptr;
}

void RoundTrip::recogniseByModule() {
  recogniseBy([this] {
    std::string text;
    llvm::raw_string_ostream(text) << original();
    return text;
  });
}

const Codec &RoundTrip::codec() const {
  static const Codec linked;
  return settings.codec ? *settings.codec : linked;
}

llvm::Expected<LoadedModule> RoundTrip::read(std::string_view bitcode, ReaderOptions::Which how) const {
  // The name is the default source file name, so one that is lost shows as a difference from "input".
  return mayBeRefused([&] { return readBitcode(codec(), {bitcode, "written"}, how); });
}

llvm::Expected<LoadedModule> RoundTrip::readInput(ReaderOptions::Which how) const {
  return isText ? parseText(inputBytes) : readBitcode(codec(), {inputBytes, "input"}, how);
}

LoadedModule RoundTrip::readInputAgain(ReaderOptions::Which how) const {
  using intended::Stage;
  llvm::Expected<LoadedModule> loaded = readInput(how);
  if (!loaded)
    llvm::report_fatal_error("the reader accepts an input once and refuses it the next time", /*gen_crash_diag=*/false);
  intended::Exemptions uncounted(table.release);
  intended::ModuleChange change{**loaded, isText, firstReading ? &**firstReading : nullptr};
  // By default, the reader strips what it should.
  if (isText || how != ReaderOptions::Defaults)
    applyModuleRules(uncounted, Stage::Read, change);
  applyModuleRules(uncounted, Stage::Verified, change);
  if (firstReading)
    applyModuleRules(uncounted, Stage::ReadBack, change);
  return std::move(*loaded);
}

Answer RoundTrip::ask(std::string_view bytes, Request request) { return takeInProcess(codec(), bytes, request); }

std::string RoundTrip::write(const llvm::Module &module, const WriteOptions &how) const {
  return codec().write(module, how);
}

void RoundTrip::report(const Comparison &differing, const llvm::Twine &prefix) {
  for (const Difference &difference : differing.differences)
    report(prefix + difference.symptom, difference.message);
}

void RoundTrip::blame(const Comparison &differing) {
  const auto own = std::ranges::find(outcome.findings, running, &Finding::check);
  if (own != outcome.findings.end())
    for (const void *subject : differing.blamed)
      blamed.try_emplace(subject, own - outcome.findings.begin());
}

bool RoundTrip::expectSame(const llvm::Module &expected, const llvm::Module &actual, const llvm::Twine &prefix) {
  const Comparison compared = compareModules(expected, actual);
  report(compared, prefix);
  return compared.differences.empty();
}

Report RoundTrip::finish() {
  if (has(Needs::Bitcode) && !isSettled)
    outcome.unknown = shared<WrittenGraph>().unknown.names;
  outcome.exemptions = table.used();
  return outcome;
}

void RoundTrip::run(std::string_view name) {
  const Check *check = std::ranges::find(Checks, name, &Check::name);
  if (check == std::end(Checks) || (check->needs != Needs::Nothing && (isSettled || !has(Needs::Bitcode))))
    return;
  running = check->name;
  if (!has(check->needs))
    return skip(second ? "the written module does not verify" : "the reader refuses the written module");
  if (check->needs != Needs::Nothing && settings.mayRun && !settings.mayRun(running, shared<WrittenGraph>().graph))
    return skip("it would die of a known fault");
  if (has(Needs::Bitcode))
    enter(running);
  check->run(*this);
  recogniseBy(nullptr);
}

std::optional<std::string> verifierComplaint(const llvm::Module &module) {
  if (!llvm::verifyModule(module))
    return std::nullopt;
  // Given a stream, the verifier prints every culprit, at a cost that grows with the module each time.
  std::string complaint;
  llvm::raw_string_ostream stream(complaint);
  llvm::verifyModule(module, &stream);
  constexpr std::size_t MostLines = 4, MostBytes = 1000;
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(complaint).take_front(MostBytes).split(lines, '\n', -1, /*KeepEmpty=*/false);
  lines.truncate(std::min(lines.size(), MostLines));
  return lines.empty() ? "the verifier refuses the module" : llvm::join(lines, "\n");
}

} // namespace bitwring::oracle
