// The `encodings` check: B, written again in a way that means the same, still reads as M'.
#include "oracle/check.h"
#include "oracle/known/screens.h"
#include "oracle/module_diff/compare.h"
#include "oracle/record_vs_module/written.h"
#include "records/rewrites/blame_abbreviations.h"
#include "records/rewrites/rewrite.h"

#include "llvm/IR/Module.h"

#include <algorithm>

namespace bitwring::oracle {
namespace {

class EncodingsCheck {
public:
  EncodingsCheck(RoundTrip &roundTrip, const records::Graph &written, unsigned round)
      : trip(roundTrip), graph(written), seed(trip.result().writtenHash + round),
        importing(seed % 2 != 0 && !(trip.options().known && screenedBy(*trip.options().known, Importing, written))) {}

  void run() {
    const records::Rewrites chosen = records::chooseRewrites(seed);
    for (const Difference &difference : tryRewrites(chosen)) {
      // What importing gets wrong in B itself is the business of the `lazy` check.
      if (importing && shows(tryReading(trip.bitcode(), "as written"), difference))
        continue;
      const records::Rewrites culprits = narrow(chosen, difference);
      // A misread abbreviation damages whichever field it happens to hold, so the field tells nothing.
      const bool inBits = !culprits.empty() && culprits.back()->onStream != nullptr;
      trip.reportOn(records::rewrite(graph, culprits, seed).value_or(""),
                    inBits ? blameBits(culprits) : difference.symptom, recipeOf(culprits) + ": " + difference.message);
    }
  }

private:
  std::string recipeOf(const records::Rewrites &chosen) const {
    return "after `bitwring rewrite --seed " + std::to_string(seed) + " --only " +
           (chosen.empty() ? std::string(records::rewrites()[0].name) : records::names(chosen)) + "`" +
           (importing ? ", read for importing" : "");
  }

  static bool shows(const std::vector<Difference> &differences, const Difference &wanted) {
    return std::ranges::find(differences, wanted.symptom, &Difference::symptom) != differences.end();
  }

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

  std::vector<Difference> tryReading(std::string_view bitcode, std::string_view recipe) const {
    if (trip.options().onReencoding)
      trip.options().onReencoding(recipe, bitcode);
    llvm::Expected<LoadedModule> loaded = importing ? readForImporting(bitcode) : trip.read(bitcode);
    if (loaded)
      return compareModules(trip.reread(), **loaded).differences;
    const std::string problem = toString(loaded.takeError());
    return {{"rejected/" + symptomOf(problem), "the reader refuses the module: " + problem}};
  }

  llvm::Expected<LoadedModule> readForImporting(std::string_view bitcode) const {
    const ReaderOptions asWritten(ReaderOptions::AsWritten);
    LoadedModule loaded;
    Codec::ModuleOrError module = trip.codec().readLazily({bitcode, "written"}, loaded.context(), true);
    if (!module)
      return module.takeError();
    loaded.adopt(std::move(*module));
    if (llvm::Error error = loaded->materializeAll())
      return error;
    return loaded;
  }

  RoundTrip &trip;
  const records::Graph &graph;
  std::uint64_t seed;
  bool importing;
};

} // namespace

void checkEncodings(RoundTrip &trip) {
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);
  if (written.unknown.mayHoldIds)
    return trip.skip("the schema is out of date");
  for (unsigned round = 0; round < trip.options().encodings; ++round)
    EncodingsCheck(trip, written.graph, round).run();
}

} // namespace bitwring::oracle
