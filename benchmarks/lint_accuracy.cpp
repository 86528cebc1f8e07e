// Holds lint's opinion against the linked LLVM's verdict. docs/figures.md has the commands and their results.
//
//   lint_accuracy PATH...             each module that LLVM reads and verifies lints clean and survives the graph
//   lint_accuracy --edits N PATH...   edits one operand at a time until LLVM has refused N modules
#include "inputs/inputs.h"
#include "records/graph/encode.h"
#include "records/lint/lint.h"
#include "records/random.h"
#include "support/files.h"
#include "support/process.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

#include <map>

using namespace bitwring;
namespace cl = llvm::cl;

namespace {

cl::list<std::string> paths(cl::Positional, cl::OneOrMore, cl::desc("PATH..."));
cl::opt<unsigned> wantedEdits("edits", cl::desc("Edit operands until LLVM has refused this many modules"));
cl::opt<unsigned> seed("seed", cl::init(1), cl::desc("Chooses the edits"));
cl::opt<unsigned> jobs("jobs", cl::init(1), cl::desc("Modules that LLVM reads at once"));
cl::opt<std::string> keep("keep", cl::desc("Save each valid module, or each misjudged edit, in this folder"));

constexpr support::Limits Limits = {.time = std::chrono::seconds(2), .memoryMb = 1024};

struct Silence : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo &) override { return true; }
};

/// A module as LLVM's tools read it, in a context of its own.
struct Loaded {
  explicit Loaded(std::string_view bytes, inputs::Kind kind = inputs::Kind::Bitcode) {
    context.setDiagnosticHandler(std::make_unique<Silence>());
    llvm::SMDiagnostic diagnostic;
    if (kind == inputs::Kind::Assembly)
      module = llvm::parseAssemblyString(bytes, diagnostic, context);
    else if (auto read = llvm::parseBitcodeFile({bytes, ""}, context))
      module = std::move(*read);
    else
      error = llvm::toString(read.takeError());
  }

  bool valid() const { return module && !llvm::verifyModule(*module); }

  std::string bitcode() const {
    std::string bytes;
    llvm::raw_string_ostream out(bytes);
    llvm::WriteBitcodeToFile(*module, out);
    return bytes;
  }

  std::string text() const {
    std::string printed = error;
    llvm::raw_string_ostream out(printed);
    if (module)
      module->print(out, nullptr);
    return printed;
  }

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
  std::string error;
};

/// Sends the module's bitcode if LLVM reads and verifies it, and then what we hold against it, if anything.
void examine(const inputs::Input &input, support::Channel &parent) {
  std::string bytes = input.bytes;
  if (input.kind == inputs::Kind::Assembly) {
    const Loaded parsed(input.bytes, input.kind);
    if (!parsed.valid())
      return;
    bytes = parsed.bitcode();
  }
  const Loaded original(bytes);
  if (!original.valid())
    return;
  const std::string text = original.text();
  parent.send(bytes);
  const records::LintReport report = records::lint(bytes);
  if (!report.errors.empty())
    return parent.send(report.errors.front().text());
  const std::optional<std::string> again = records::encode(records::link(bytes).graph);
  // LLVM upgrades old intrinsics in the order of their addresses, so two readings of one file can differ.
  if (!again || (Loaded(*again).text() != text && Loaded(bytes).text() == text))
    parent.send("linking and encoding it gives another module");
}

/// Calls `use` with each module that LLVM reads and verifies. Returns how many of them we got wrong.
unsigned forEachValidModule(const std::function<void(const std::string &name, const std::string &bytes)> &use) {
  unsigned wrong = 0;
  support::Pool pool(jobs);
  inputs::Walk walk(paths);
  while (const std::optional<inputs::Input> input = walk.next())
    if (input->isModule())
      pool.submit({.function = [&](support::Channel &parent) { examine(*input, parent); }},
                  [&, name = input->name](const support::Outcome &outcome) {
                    if (outcome.messages.empty())
                      return;
                    use(name, outcome.messages.front());
                    if (outcome.succeeded() && outcome.messages.size() == 1)
                      return;
                    ++wrong;
                    llvm::outs() << name << ": " << (outcome.succeeded() ? outcome.messages.back() : outcome.describe())
                                 << '\n';
                  });
  pool.drain();
  return wrong;
}

void save(std::string name, std::string_view bytes) {
  std::ranges::replace(name, '/', '_');
  if (!keep.empty())
    llvm::ExitOnError()(support::writeFile(keep + "/" + name + ".bc", bytes));
}

int sweep() {
  unsigned valid = 0;
  const unsigned wrong = forEachValidModule([&](const std::string &name, const std::string &bytes) {
    ++valid;
    save(name, bytes);
  });
  llvm::outs() << llvm::formatv("{0} modules that LLVM reads and verifies, {1} of them misjudged\n", valid, wrong);
  return wrong != 0;
}

struct Edit {
  std::string bytes, description;
};

/// Picks a record and then one of its operands, each uniformly, and gives it a near, small or far value.
Edit editOneOperand(records::Stream stream, records::Random &random) {
  while (true) {
    records::Entry &entry = stream.entries[random.below(stream.entries.size())];
    if (entry.type != records::Entry::Type::Record || entry.count == 0)
      continue;
    const std::size_t position = random.below(entry.count);
    std::uint64_t &operand = stream.operands(entry)[position];
    const std::uint64_t old = operand, far = random.next();
    const std::array<std::uint64_t, 7> choices = {old + 1,
                                                  old - 1,
                                                  0,
                                                  old ^ (1U << random.below(8)),
                                                  random.below(32),
                                                  random.below(1024),
                                                  far >> random.below(64)};
    operand = choices[random.below(choices.size())];
    if (operand == old)
      continue;
    entry.pinned = true;
    return {records::encode(stream), llvm::formatv("code {0} at bit {1}, operand {2}, {3} to {4}", entry.code,
                                                   entry.bit, position, old, operand)};
  }
}

void judge(std::string_view bytes, support::Channel &parent) {
  const Loaded loaded(bytes);
  parent.send(loaded.module ? "invalid" : "rejected");
  if (!loaded.module || loaded.valid())
    parent.send(loaded.module ? "valid" : loaded.error);
}

int measureEdits() {
  std::vector<std::pair<std::string, records::Stream>> modules;
  forEachValidModule([&](const std::string &name, const std::string &bytes) {
    modules.emplace_back(name, records::decode(bytes).stream);
  });
  if (modules.empty()) {
    llvm::errs() << "no valid module to edit\n";
    return 2;
  }

  struct Tally {
    unsigned edits = 0, flagged = 0;
  };
  std::map<std::string, Tally> byVerdict;
  Tally refused;
  records::Random random(seed);
  support::Pool pool(jobs);
  for (unsigned number = 0; refused.edits < wantedEdits; ++number) {
    const auto &[name, stream] = modules[random.below(modules.size())];
    const Edit edit = editOneOperand(stream, random);
    const auto count = [&, edit, number, name](const support::Outcome &outcome) {
      const std::string verdict = outcome.messages.empty()             ? "died"
                                  : outcome.messages.back() == "valid" ? "valid"
                                                                       : outcome.messages.front();
      const std::vector<records::Diagnostic> errors = records::lint(edit.bytes).errors;
      const bool wasRefused = verdict == "died" || verdict == "rejected";
      ++byVerdict[verdict].edits;
      byVerdict[verdict].flagged += !errors.empty();
      refused.edits += wasRefused;
      refused.flagged += wasRefused && !errors.empty();
      if (wasRefused ? !errors.empty() : errors.empty() || verdict != "valid")
        return;
      const std::string why = !wasRefused ? errors.front().text()
                              : verdict == "died"
                                  ? outcome.describe() + " " + outcome.err.substr(0, outcome.err.find('\n'))
                                  : outcome.messages.back();
      llvm::outs() << llvm::formatv("{0}\t{1}\t{2}\t{3}\t{4}\n", verdict, why, number, name, edit.description);
      save(std::to_string(number), edit.bytes);
    };
    pool.submit({.function = [&](support::Channel &parent) { judge(edit.bytes, parent); }, .limits = Limits}, count);
  }
  pool.cancel();

  for (const auto &[verdict, tally] : byVerdict)
    llvm::outs() << llvm::formatv("{0,-8} {1,6} edits, {2,6} with a lint error\n", verdict, tally.edits, tally.flagged);
  llvm::outs() << llvm::formatv("lint locates an error in {0} of the {1} that LLVM rejects or dies on: {2:P}\n",
                                refused.flagged, refused.edits, 1.0 * refused.flagged / refused.edits);
  return 0;
}

} // namespace

int main(int argc, char **argv) {
  cl::ParseCommandLineOptions(argc, argv);
  llvm::outs().SetUnbuffered();
  return wantedEdits != 0 ? measureEdits() : sweep();
}
