// Applies the screens that the reproducers of a release name.
#include "oracle/known/screens.h"

#include <algorithm>

namespace bitwring::oracle {
namespace {

// Distributions ship LLVM without assertions, so a fault that needs them has been tried only where we have the source.
// One death ends a fuzzer's run, so in a later release built from source it is taken to be still there.
bool mayRemainIn([[maybe_unused]] const Reproducer &reproducer, [[maybe_unused]] unsigned release) {
#ifdef BITWRING_HAS_LLVM_SOURCE
  const unsigned last = reproducer.failsIn.empty() ? release : reproducer.failsIn.back();
  return last < release &&
         std::ranges::none_of(reproducer.cleanIn, [&](unsigned clean) { return last < clean && clean <= release; });
#else
  return false;
#endif
}

template <typename Matches>
const Reproducer *findScreened(const KnownFindings &known, Readers readers, Matches matches) {
  // The shapes come first, since nearly every module has none.
  for (const Screen &screen : screens()) {
    if (!matches(screen))
      continue;
    for (const Reproducer &reproducer : known.reproducers()) {
      if (reproducer.screen != screen.name)
        continue;
      bool applies = readers.oldest == readers.newest && mayRemainIn(reproducer, readers.newest);
      for (unsigned release = readers.oldest; release <= readers.newest && !applies; ++release)
        applies = reproducer.appliesTo(release);
      if (applies)
        return &reproducer;
    }
  }
  return nullptr;
}

} // namespace

const Reproducer *screenedBy(const KnownFindings &known, std::string_view step, const records::Graph &graph,
                             Readers readers) {
  return findScreened(known, readers, [&](const Screen &screen) {
    return screen.step == step && screen.matchesRecords && screen.matchesRecords(graph);
  });
}

const Reproducer *screenedBy(const KnownFindings &known, std::string_view assembly) {
  return findScreened(known, {}, [&](const Screen &screen) {
    return screen.step == AllOfLlvm && screen.matchesText && screen.matchesText(assembly);
  });
}

bool wouldDieOf(std::string_view check, const records::Graph &written, const KnownFindings &known) {
  // A check takes the steps of those that it builds on too. Text has not been through the screen of records.
  const auto takes = [&](std::string_view step) {
    return step == check || (check == "lazy" && step == Importing) || (check == "summary" && step == Analysis) ||
           ((check == "split" || check == "link") && step == Copying) ||
           ((check == "split" || check == "encodings") && step == AllOfLlvm) ||
           (check == "link" && (step == "lazy" || step == Importing || step == "summary"));
  };
  return findScreened(known, {}, [&](const Screen &screen) {
           return takes(screen.step) && screen.matchesRecords && screen.matchesRecords(written);
         }) != nullptr;
}

} // namespace bitwring::oracle
