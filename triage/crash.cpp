// Names a dead process's fault from its last words and its stack.
#include "triage/crash.h"

#include "implementations/last_words.h"
#include "oracle/check.h"
#include "support/paths.h"
#include "support/symbols.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace bitwring::triage {
namespace {

constexpr std::size_t MaxFrames = 12;

bool isBitcodeCode(llvm::StringRef function) {
  return function.contains("Bitcode") || function.contains("MetadataLoader") || function.contains("ValueEnumerator");
}

/// The stack may end anywhere in a recursion, so this names it by the first in the alphabet of the functions that
/// recur.
std::string recursionOf(const std::vector<std::string> &frames) {
  std::map<std::string, unsigned> counts;
  for (const std::string &frame : frames)
    ++counts[frame];
  const auto recurs = std::ranges::find_if(counts, [](const auto &entry) { return entry.second >= 4; });
  return recurs == counts.end() ? frames.front() : recurs->first;
}

/// The function that died and, unless it is the same, the part of the reader or writer that led there.
std::string placeOf(const std::vector<std::string> &frames) {
  auto caller = std::ranges::find_if(frames, [&](const std::string &f) { return f != frames[0] && isBitcodeCode(f); });
  if (caller == frames.end())
    caller = std::ranges::find_if(frames, [&](const std::string &frame) { return frame != frames[0]; });
  return caller == frames.end() ? frames[0] : *caller + "/" + frames[0];
}

/// "llvm/lib/IR/Value.cpp:507" or "llvm/ADT/APInt.h:99", wherever the tree or the headers were. Empty with no line.
std::string withinLlvm(llvm::StringRef place) {
  const std::size_t library = place.rfind("llvm/lib/");
  const std::size_t start = library != place.npos ? library : place.rfind("llvm/");
  return !place.contains(':') ? "" : start != place.npos ? place.substr(start).str() : place.rsplit('/').second.str();
}

/// Any fault may die in a header or in Support.
std::string sourceOf(const support::Outcome &outcome) {
  if (outcome.ending != support::Ending::Crashed || outcome.stackOverflow)
    return {};
  std::vector<std::string> places = {implementations::causeOf(outcome).place};
  for (const support::Frame &frame : support::framesOf(outcome.stack))
    llvm::append_range(places, frame.places);
  const auto own = llvm::find_if(places, [](llvm::StringRef place) {
    return place.contains("llvm/lib/") && !place.contains("llvm/lib/Support/");
  });
  return own == places.end() ? "" : withinLlvm(*own);
}

oracle::Verdict verdictOf(const support::Outcome &outcome) {
  if (outcome.ending == support::Ending::Timeout)
    return oracle::Verdict::Timeout;
  return outcome.ending == support::Ending::OutOfMemory ? oracle::Verdict::OutOfMemory : oracle::Verdict::Crash;
}

} // namespace

Crash describeCrash(const support::Outcome &outcome, std::string stage, const std::vector<std::string> &functions) {
  const implementations::Cause cause = implementations::causeOf(outcome);
  Crash crash = {.verdict = verdictOf(outcome),
                 .stage = std::move(stage),
                 .cause = support::withoutFolders(cause.text),
                 .frames = implementations::llvmFrames(functions),
                 .source = sourceOf(outcome)};
  // Most checks free some copy of the module, and which of them dies first tells nothing.
  const bool freeing =
      crash.stage != "read" && !crash.frames.empty() && llvm::StringRef(crash.frames.back()).contains("::~");
  crash.signature = std::string(oracle::name(crash.verdict)) + "/" + (freeing ? "free" : crash.stage);
  // After a known hazard the reader takes data for commands, and may die anywhere.
  const bool isDerailed = crash.stage.starts_with("reread/");
  if (!crash.frames.empty() && !isDerailed) {
    // A hang or a slow leak is stopped in any of a loop's callees, so only the reader's own function is dependable.
    const auto own = std::ranges::find_if(crash.frames, [](const std::string &frame) { return isBitcodeCode(frame); });
    if (outcome.stackOverflow)
      crash.signature += "/" + recursionOf(crash.frames);
    else if (crash.verdict != oracle::Verdict::Crash)
      crash.signature += "/" + (own == crash.frames.end() ? recursionOf(crash.frames) : *own);
    else
      crash.signature += "/" + placeOf(crash.frames);
  }
  if (!cause.symptom.empty() && !isDerailed)
    crash.signature += "/" + cause.symptom;
  crash.frames.erase(std::unique(crash.frames.begin(), crash.frames.end()), crash.frames.end());
  crash.frames.resize(std::min(crash.frames.size(), MaxFrames));
  return crash;
}

std::string placesOf(const support::Outcome &outcome, const Crash &crash) {
  constexpr std::size_t MostFrames = 5;
  const std::string assertion = withinLlvm(implementations::causeOf(outcome).place);
  std::string lines = assertion.empty() ? "" : "\n  in " + assertion;
  // Where a hang or a recursion was stopped is chance.
  const bool isExact = outcome.ending == support::Ending::Crashed && !outcome.stackOverflow;
  const std::vector<support::Frame> stack = isExact ? support::framesOf(outcome.stack) : std::vector<support::Frame>();
  auto next = stack.begin();
  for (const std::string &function : llvm::ArrayRef(crash.frames).take_front(MostFrames)) {
    next = std::find_if(next, stack.end(), [&](const support::Frame &frame) {
      return implementations::llvmFrames({frame.function}) == std::vector{function};
    });
    const std::string place = next == stack.end() || next->places.empty() ? "" : withinLlvm(next->places.back());
    lines += "\n  at " + function + (place.empty() ? "" : " (" + place + ")");
  }
  return lines;
}

} // namespace bitwring::triage
