// Reads refusals, assertions, fatal errors and panics out of standard error.
#include "implementations/last_words.h"

#include "support/paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <cstring>

namespace bitwring::implementations {
namespace {

using support::Ending;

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

Cause assertionCause(llvm::StringRef function, llvm::StringRef condition) {
  Cause cause = {"Assertion `" + condition.str() + "' failed"};
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (llvm::Regex("\\[(with )?To = (llvm::)?([A-Za-z0-9_]+)").match(function, &parts)) {
    cause.text += " [To = " + parts[3].str() + "]";
    cause.symptom = (condition.contains("incompatible") ? "bad-cast-to-" : "null-cast-to-") + parts[3].str();
  } else {
    if (llvm::Regex("\\[(with )?X = (llvm::)?([A-Za-z0-9_]+)").match(function, &parts))
      cause.text += " [To = " + parts[3].str() + "]";
    std::string words = (llvm::Regex("\"([^\"]+)\"[) ]*$").match(condition, &parts) ? parts[1] : condition).str();
    std::ranges::replace_if(words, [](char c) { return !llvm::isAlnum(c) && c != '\''; }, ' ');
    cause.symptom = oracle::symptomOf(words);
  }
  return cause;
}

/// Without a stack trace or a folder's name.
std::string lastWordsOf(llvm::StringRef said) {
  constexpr std::size_t MostDetail = 1500;
  for (const llvm::StringRef backtrace :
       {"PLEASE submit a bug report", "Stack dump:", "#0 0x", "0  libLLVM", "0  opt "})
    said = said.take_front(said.find(backtrace));
  said = said.trim().take_front(MostDetail);
  return said.contains('/') ? support::withoutFolders(said) : said.str();
}

/// The first error, less the name of the program and of its input. A parser's line and column stay.
std::string refusalIn(llvm::StringRef said) {
  const std::size_t label = said.find("error: ");
  if (label == llvm::StringRef::npos)
    return said.split('\n').first.str();
  llvm::StringRef line = said.substr(said.rfind('\n', label) + 1).split('\n').first;
  const auto [before, words] = line.rsplit("error: ");
  const auto [row, column] = before.split("<stdin>:").second.rtrim(": ").split(':');
  if (unsigned number = 0; !row.getAsInteger(10, number) && !column.getAsInteger(10, number))
    return ("line " + row + ", column " + column + ": " + words).str();
  return words.str();
}

/// What the verifier said before a tool or the reader drew its conclusion.
std::string complaintIn(llvm::StringRef said) {
  constexpr std::size_t MostLines = 4;
  llvm::SmallVector<llvm::StringRef> lines;
  said.split(lines, '\n', -1, /*KeepEmpty=*/false);
  llvm::erase_if(lines, [](llvm::StringRef line) {
    return line.contains("warning: ") || line.contains("input module is broken") || line.contains("LLVM ERROR: ") ||
           line.contains("does not verify as correct");
  });
  lines.truncate(std::min(lines.size(), MostLines));
  return lines.empty() ? "the verifier refuses the module" : llvm::join(lines, "\n");
}

} // namespace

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

Cause causeOf(const support::Outcome &outcome) {
  if (outcome.ending == support::Ending::Timeout || outcome.ending == support::Ending::OutOfMemory)
    return {outcome.describe()};
  if (outcome.stackOverflow)
    return {"stack overflow", "stack-overflow"};
  llvm::SmallVector<llvm::StringRef, 4> parts;
  const llvm::StringRef lastWords = llvm::StringRef(outcome.err).take_back(8192).rtrim();
  const auto says = [&](llvm::StringRef pattern) { return llvm::Regex(pattern).match(lastWords, &parts); };
  if (says("([^\n]*): Assertion [`']([^\n]*)' failed\\.$")) {
    Cause cause = assertionCause(parts[1], parts[2]);
    if (llvm::Regex("([^ :][^:]*:[0-9]+): ").match(parts[1], &parts))
      cause.place = parts[1];
    return cause;
  }
  if (says("AddressSanitizer: ([A-Za-z-]+)[^\n]*$"))
    return {parts[0].str(), parts[1].str()};
  if (says("([^\n]*)\nUNREACHABLE executed( at ([^\n]*:[0-9]+))?[^\n]*$"))
    return {"UNREACHABLE: " + parts[1].str(), oracle::symptomOf(parts[1]), parts[3].str()};
  if (says("LLVM ERROR: ([^\n]*)"))
    return {parts[0].str(), oracle::symptomOf(parts[1])};
  if (says("terminate(d| called| due)[^\n]*(std::([a-z_]+))"))
    return {"uncaught " + parts[2].str(), parts[3].str()};
  // As Zig and Go say it, and Rust on the next line.
  if (says("panic: ([^\n]*)") || says("panicked at [^\n]*:\n([^\n]*)"))
    return {"panic: " + parts[1].str(), oracle::symptomOf(parts[1])};
  if (outcome.ending != support::Ending::Crashed)
    return {outcome.describe(), "exit"};
  const char *signal = sigabbrev_np(outcome.code);
  // The C library says what it found wrong with the heap before it aborts.
  const std::string lastLine = lastWords.substr(lastWords.rfind('\n') + 1).str();
  return {outcome.describe() + (lastLine.empty() ? "" : ": " + lastLine), std::string("SIG") + (signal ? signal : "")};
}

oracle::Answer answerOf(const support::Outcome &outcome) {
  oracle::Answer answer = {.ending = outcome.ending, .code = outcome.code};
  const llvm::StringRef errors = outcome.err;
  answer.stripped = outcome.succeeded() && errors.contains("ignoring invalid debug info");
  if (answer.isValid())
    return answer;
  const std::string said = lastWordsOf(errors);
  answer.detail = outcome.describe() + (said.empty() ? "" : "\n" + said);
  // With a debug-info version in the module, the reader runs the verifier itself and aborts.
  answer.invalid = !outcome.succeeded() && outcome.ending != Ending::Timeout &&
                   (errors.contains("input module is broken") || errors.contains("Broken module found") ||
                    errors.contains("does not verify as correct"));
  if (answer.invalid)
    answer.ending = Ending::Refused;
  else if (outcome.died() && (errors.contains("LLVM ERROR: out of memory") || errors.contains("std::bad_alloc")))
    answer.ending = Ending::OutOfMemory;

  if (answer.invalid || answer.stripped) {
    answer.message = complaintIn(said);
  } else if (answer.refused()) {
    answer.message = said.empty() ? outcome.describe() : refusalIn(said);
  } else {
    support::Outcome death = outcome;
    death.ending = answer.ending;
    death.err = errors.take_front(errors.find("PLEASE submit a bug report"));
    const Cause cause = causeOf(death);
    answer.message = support::withoutFolders(cause.text);
    answer.symptom = cause.symptom;
  }
  return answer;
}

oracle::Answer notOffered(std::string what) { return {.ending = Ending::NotOffered, .message = std::move(what)}; }

} // namespace bitwring::implementations
