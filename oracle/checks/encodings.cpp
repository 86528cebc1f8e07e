// The `encodings` check: B, written again in a way that means the same, still reads as M'.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/known/screens.h"
#include "oracle/llvm/leaks.h"
#include "oracle/module_diff/compare.h"
#include "oracle/record_vs_module/written.h"
#include "oracle/refusal.h"
#include "records/rewrites/blame_abbreviations.h"
#include "records/rewrites/rewrite.h"

#include "llvm/IR/Module.h"

#include <algorithm>

namespace bitwring::oracle {
namespace {

class EncodingsCheck {
public:
  EncodingsCheck(Trip &running, const records::Graph &written, unsigned round)
      : trip(running), graph(written), seed(trip.result().writtenHash + round) {}
  virtual ~EncodingsCheck() = default;

  void run(const records::Rewrites &chosen) {
    for (const Difference &difference : tryRewrites(chosen)) {
      if (isOwnFault(difference))
        continue;
      const records::Rewrites culprits = narrow(chosen, difference);
      // A misread abbreviation damages whichever field it happens to hold, so the field tells nothing.
      const bool inBits = !culprits.empty() && culprits.back()->onStream != nullptr;
      trip.reportOn(records::rewrite(graph, culprits, seed).value_or(""),
                    inBits ? blameBits(culprits) : difference.symptom, recipeOf(culprits) + ": " + difference.message,
                    effectOf("encodings/" + difference.symptom));
    }
  }

protected:
  /// How the bytes read otherwise than B.
  virtual std::vector<Difference> tryReading(std::string_view bitcode, std::string_view recipe) const = 0;
  /// B itself shows it.
  virtual bool isOwnFault(const Difference & /*difference*/) const { return false; }
  virtual std::string recipeOf(const records::Rewrites &chosen) const {
    return "after `bitwring rewrite --seed " + std::to_string(seed) + " --only " +
           (chosen.empty() ? std::string(records::rewrites()[0].name) : records::names(chosen)) + "`";
  }

  static bool shows(const std::vector<Difference> &differences, const Difference &wanted) {
    return std::ranges::find(differences, wanted.symptom, &Difference::symptom) != differences.end();
  }

  Trip &trip;
  const records::Graph &graph;
  const std::uint64_t seed;

private:
  records::Rewrites narrow(records::Rewrites needed, const Difference &difference) const {
    for (std::size_t i = needed.size(); i-- > 0;) {
      records::Rewrites fewer = needed;
      fewer.erase(fewer.begin() + i);
      if (shows(tryRewrites(fewer), difference))
        needed = std::move(fewer);
    }
    return needed;
  }

  std::string blameBits(const records::Rewrites &culprits) const {
    const std::string bitcode = records::rewrite(graph, culprits, seed).value_or("");
    const auto fails = [&](const std::string &simplified) {
      return !tryReading(simplified, recipeOf(culprits) + ", with fewer abbreviations").empty();
    };
    return std::string(culprits.back()->name).append("/").append(records::blameAbbreviations(bitcode, fails));
  }

  std::vector<Difference> tryRewrites(const records::Rewrites &chosen) const {
    const std::optional<std::string> bitcode = records::rewrite(graph, chosen, seed);
    return bitcode ? tryReading(*bitcode, recipeOf(chosen)) : std::vector<Difference>();
  }
};

class InMemory final : public EncodingsCheck {
public:
  InMemory(RoundTrip &running, const records::Graph &written, unsigned round)
      : EncodingsCheck(running, written, round), roundTrip(running),
        importing(seed % 2 != 0 && !(trip.options().known && screenedBy(*trip.options().known, Importing, written))) {
    run(records::chooseRewrites(seed));
  }

private:
  /// What importing gets wrong in B itself is the business of the `lazy` check.
  bool isOwnFault(const Difference &difference) const override {
    return importing && shows(tryReading(trip.bitcode(), "as written"), difference);
  }

  std::string recipeOf(const records::Rewrites &chosen) const override {
    return EncodingsCheck::recipeOf(chosen) + (importing ? ", read for importing" : "");
  }

  std::vector<Difference> tryReading(std::string_view bitcode, std::string_view recipe) const override {
    if (trip.options().onReencoding)
      trip.options().onReencoding(recipe, bitcode);
    llvm::Expected<LoadedModule> loaded =
        importing ? mayBeRefused([&] { return readForImporting(bitcode); }) : roundTrip.read(bitcode);
    if (loaded)
      return compareModules(roundTrip.reread(), **loaded).differences;
    const std::string problem = toString(loaded.takeError());
    return {{"rejected/" + symptomOf(problem), "the reader refuses the module: " + problem}};
  }

  llvm::Expected<LoadedModule> readForImporting(std::string_view bitcode) const {
    const ReaderOptions asWritten(ReaderOptions::AsWritten);
    LoadedModule loaded;
    Codec::ModuleOrError module = roundTrip.codec().readLazily({bitcode, "written"}, loaded.context(), true);
    if (!module)
      return module.takeError();
    loaded.adopt(std::move(*module));
    if (llvm::Error error = loaded->materializeAll())
      return error;
    return loaded;
  }

  RoundTrip &roundTrip;
  bool importing;
};

/// For a reader that writes nothing, the input stands for B.
class AsPrinted final : public EncodingsCheck {
public:
  AsPrinted(Exchange &running, const records::Graph &written, const std::string &printed, unsigned round)
      : EncodingsCheck(running, written, round), exchange(running), expected(printed) {
    records::Rewrites chosen = records::chooseRewrites(seed);
    if (const std::optional<records::Release> reader = exchange.subject().release)
      std::erase_if(chosen, [&](const records::Rewrite *rewrite) {
        return isHeldBack(rewrite->name, graph, {reader->major, reader->major});
      });
    run(chosen);
  }

private:
  std::vector<Difference> tryReading(std::string_view bitcode, std::string_view recipe) const override {
    const Answer answer = exchange.ask(bitcode, exchange.showing());
    // Its cause tells one death from another, and each may take long, so none is narrowed down.
    if (answer.died())
      exchange.reportDeath(answer, "encodings", "", ", " + llvm::Twine(recipe), std::string(bitcode));
    if (answer.died() || !answer.offered())
      return {};
    if (!answer.isValid())
      return {{symptomOf(answer), "the reader refuses the module: " + answer.message}};
    if (expected.empty())
      return {};
    const Answer shown = exchange.printed(answer);
    if (!shown.isValid())
      return {{"invalid/" + symptomOf(shown.message), "what comes of it is no module: " + shown.message}};
    std::vector<Difference> differences;
    if (shown.text.empty())
      return differences;
    for (TextDiff::One &one : compareTexts(expected, shown.text, exchange.exemptions().release).all)
      differences.push_back({"printed/" + one.symptom, std::move(one.message)});
    return differences;
  }

  Exchange &exchange;
  const std::string &expected;
};

} // namespace

void checkEncodings(RoundTrip &trip) {
  trip.recogniseByModule();
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);
  if (written.unknown.mayHoldIds)
    return trip.skip("the schema is out of date");
  for (unsigned round = 0; round < trip.options().encodings; ++round)
    InMemory(trip, written.graph, round);
}

void checkEncodings(Exchange &trip) {
  const bool ofInput = trip.bitcode().empty();
  if (ofInput && !trip.inputRecords().problems.empty())
    return trip.skip("the input has records that cannot be renumbered safely");
  const records::Graph *graph = ofInput ? &trip.inputRecords().graph : trip.writtenGraph();
  if (!graph)
    return;
  if (trip.unknown().mayHoldIds)
    return trip.skip("the schema is out of date");
  Answer expected = ofInput ? trip.firstAnswer() : trip.secondAnswer();
  if (trip.showing().print && expected.text.empty())
    expected = trip.ask(ofInput ? trip.input() : trip.bitcode(), trip.showing());
  const std::string text = trip.printed(std::move(expected)).text;
  for (unsigned round = 0; round < trip.options().encodings; ++round)
    AsPrinted(trip, *graph, text, round);
}

} // namespace bitwring::oracle
