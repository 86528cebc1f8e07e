// Names a dead process's fault from its last words and its stack.
#include "triage/crash.h"

#include "oracle/check.h"
#include "support/paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <cstring>
#include <map>

namespace bitwring::triage {
namespace {

constexpr std::size_t MaxFrames = 12;

/// Code that any fault may die in, and that one build inlines where another does not.
bool isHelper(llvm::StringRef function) {
  static const llvm::Regex Helper(
      "^(_|std::|operator|bitwring::(support|triage)::)|^[a-z_]*(alloc|free|abort|raise|exit|mem[a-z]+|str[a-z]+)$|"
      "^llvm::(Small|Dense|String(Map|Ref)|ArrayRef|MutableArrayRef|MapVector|SetVector|FoldingSet|BumpPtr|Pointer("
      "Union|"
      "IntPair)|Expected|Error|Twine|Cast|raw_|hash|detail::|function_ref|ilist|iplist|simple_ilist|unique_function)|"
      "^llvm::(cast|dyn_cast|isa|report_|llvm_unreachable|allocate_buffer|deallocate_buffer|safe_|cantFail|append_"
      "range)|^llvm::DI[A-Za-z]+::get[A-Z][A-Za-z]*$");
  return Helper.match(function);
}

bool isBitcodeCode(llvm::StringRef function) {
  return function.contains("Bitcode") || function.contains("MetadataLoader") || function.contains("ValueEnumerator");
}

/// Stops at our own code, which stands in only when it died by itself.
std::vector<std::string> llvmFrames(const std::vector<std::string> &functions) {
  std::vector<std::string> frames;
  for (llvm::StringRef function : functions) {
    const bool ours = function.starts_with("bitwring::");
    if (ours && !frames.empty())
      break;
    if (isHelper(function))
      continue;
    function.consume_front("llvm::");
    const bool isLoader = function.consume_front("MetadataLoader::MetadataLoaderImpl::");
    frames.push_back((isLoader ? "MetadataLoader::" : "") + function.str());
    if (ours)
      break;
  }
  return frames;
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

struct Cause {
  std::string text, symptom;
};

Cause assertionCause(llvm::StringRef function, llvm::StringRef condition) {
  Cause cause = {"Assertion `" + condition.str() + "' failed"};
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (llvm::Regex("\\[(with )?To = (llvm::)?([A-Za-z0-9_]+)").match(function, &parts)) {
    cause.text += " [To = " + parts[3].str() + "]";
    cause.symptom = (condition.contains("incompatible") ? "bad-cast-to-" : "null-cast-to-") + parts[3].str();
  } else {
    std::string words = (llvm::Regex("\"([^\"]+)\"[) ]*$").match(condition, &parts) ? parts[1] : condition).str();
    std::ranges::replace_if(words, [](char c) { return !llvm::isAlnum(c) && c != '\''; }, ' ');
    cause.symptom = oracle::symptomOf(words);
  }
  return cause;
}

Cause causeOf(const support::Outcome &outcome) {
  if (outcome.ending == support::Ending::Timeout || outcome.ending == support::Ending::OutOfMemory)
    return {outcome.describe()};
  if (outcome.stackOverflow)
    return {"stack overflow", "stack-overflow"};
  llvm::SmallVector<llvm::StringRef, 4> parts;
  const llvm::StringRef lastWords = llvm::StringRef(outcome.err).take_back(8192).rtrim();
  const auto says = [&](llvm::StringRef pattern) { return llvm::Regex(pattern).match(lastWords, &parts); };
  if (says("([^\n]*): Assertion [`']([^\n]*)' failed\\.$"))
    return assertionCause(parts[1], parts[2]);
  if (says("AddressSanitizer: ([A-Za-z-]+)[^\n]*$"))
    return {parts[0].str(), parts[1].str()};
  if (says("([^\n]*)\nUNREACHABLE executed[^\n]*$"))
    return {"UNREACHABLE: " + parts[1].str(), oracle::symptomOf(parts[1])};
  if (says("LLVM ERROR: ([^\n]*)"))
    return {parts[0].str(), oracle::symptomOf(parts[1])};
  if (says("terminate(d| called| due)[^\n]*(std::([a-z_]+))"))
    return {"uncaught " + parts[2].str(), parts[3].str()};
  if (outcome.ending != support::Ending::Crashed)
    return {outcome.describe(), "exit"};
  const char *signal = sigabbrev_np(outcome.code);
  // The C library says what it found wrong with the heap before it aborts.
  const std::string lastLine = lastWords.substr(lastWords.rfind('\n') + 1).str();
  return {outcome.describe() + (lastLine.empty() ? "" : ": " + lastLine), std::string("SIG") + (signal ? signal : "")};
}

oracle::Verdict verdictOf(const support::Outcome &outcome) {
  if (outcome.ending == support::Ending::Timeout)
    return oracle::Verdict::Timeout;
  return outcome.ending == support::Ending::OutOfMemory ? oracle::Verdict::OutOfMemory : oracle::Verdict::Crash;
}

} // namespace

Crash describeCrash(const support::Outcome &outcome, std::string stage, const std::vector<std::string> &functions) {
  const Cause cause = causeOf(outcome);
  Crash crash = {.verdict = verdictOf(outcome),
                 .stage = std::move(stage),
                 .cause = support::withoutFolders(cause.text),
                 .frames = llvmFrames(functions)};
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

} // namespace bitwring::triage
