// Reads a case's header as people type it.
#include "conformance/header.h"

#include "support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bitwring::conformance {
namespace {

using llvm::StringRef;

/// What the last match captured.
using Parts = llvm::SmallVector<StringRef, 8>;

bool fits(StringRef pattern, StringRef text, Parts &parts) {
  return llvm::Regex(pattern, llvm::Regex::IgnoreCase).match(text, &parts);
}

/// Less a remark after it, and a full stop.
StringRef bare(StringRef value) { return value.take_front(value.find_first_of(";(#")).trim().rtrim('.'); }

std::optional<int> exitCodeOf(StringRef value) {
  std::uint8_t code = 0;
  const bool isHex = value.consume_front_insensitive("0x");
  return llvm::to_integer(value, code, isHex ? 16 : 10) ? std::optional<int>(code) : std::nullopt;
}

bool readReleases(StringRef value, Header &header) {
  const std::string release = " *([0-9]+)[.0-9]* *", dash = "(-|\xE2\x80\x93|\\.\\.|to)";
  const auto set = [](StringRef major, unsigned &bound) { return llvm::to_integer(major, bound, 10); };
  Parts parts;
  if (fits("^" + release + dash + release + "$", value, parts))
    return set(parts[1], header.oldest) && set(parts[3], header.newest) && header.oldest <= header.newest;
  if (fits("^" + release + "(\\+|" + dash + "|(or|and) (later|newer|up))$", value, parts) ||
      fits("^>=" + release + "$", value, parts))
    return set(parts[1], header.oldest);
  if (fits("^" + release + "(or|and) (earlier|older)$", value, parts))
    return set(parts[1], header.newest);
  if (fits("^(<=|up to|" + dash + ")" + release + "$", value, parts))
    return set(parts[3], header.newest);
  return fits("^" + release + "$", value, parts) && set(parts[1], header.oldest) && set(parts[1], header.newest);
}

/// Takes one comment into `header`. Returns what is wrong with it, if anything.
std::string readComment(StringRef comment, bool atTop, Header &header) {
  // With no colon it is a statement only if a number is all that follows: "exit 3 times" is prose.
  static const llvm::Regex Statement("^(exit([ _-]?(code|status))?|llvm|write)[ \t]*([:=]?)[ \t]*(.*)$",
                                     llvm::Regex::IgnoreCase);
  Parts parts;
  if (!Statement.match(comment, &parts))
    return {};
  const std::string key = parts[1].take_front(4).lower();
  const bool isMarked = !parts[4].empty();
  const StringRef value = bare(parts[5]);
  const bool isNumber = !value.empty() && value.find_first_not_of("-0123456789") == StringRef::npos;
  Header stated = header;
  if (key == "exit") {
    if (!isNumber && (!isMarked || !atTop || value.empty()))
      return {};
    if (!(stated.exitCode = exitCodeOf(value)))
      return "an exit code is a number from 0 to 255, as in `; exit: 42`, and not `" + value.str() + "`";
    if (header.exitCode && header.exitCode != stated.exitCode)
      return "another exit code has been stated already";
  } else if (key == "llvm") {
    // "LLVM 14" alone may be a title.
    if (llvm::none_of(value, llvm::isDigit) || (!isMarked && !value.ends_with("+") && !value.ends_with("-")))
      return {};
    if (!readReleases(value, stated))
      return atTop ? "releases are stated as `; llvm: 21-`, `; llvm: -14` or `; llvm: 15-19`, and not as `" +
                         value.str() + "`"
                   : "";
  } else if (value.equals_insensitive("summary")) {
    stated.withSummary = true;
  } else {
    const bool isMisspelt = atTop && isMarked && !value.empty() && !value.contains(' ') && value != "debug-intrinsics";
    return isMisspelt ? "`; write:` takes `summary` or `debug-intrinsics`, and not `" + value.str() + "`" : "";
  }
  header = stated;
  return atTop ? "" : "`; " + comment.str() + "` counts only among the comments at the top: move it there";
}

} // namespace

llvm::Expected<Header> readHeader(std::string_view text, std::string_view name) {
  static const llvm::Regex Promise("(^|[^A-Za-z0-9_])main(\\(\\))? +((must|should) +return|returns) +([0-9]+)",
                                   llvm::Regex::IgnoreCase);
  const auto mistake = [&](std::size_t line, const llvm::Twine &what) {
    return llvm::createStringError(llvm::Twine(name) + ":" + llvm::Twine(line) + ": " + what);
  };
  Header header;
  bool atTop = true;
  std::size_t promiseLine = 0;
  StringRef promised;
  for (const auto &[index, raw] : llvm::enumerate(support::splitLines(text))) {
    const StringRef line = StringRef(raw).trim(), comment = line.ltrim("; \t");
    atTop &= line.empty() || line.starts_with(";");
    if (!line.starts_with(";"))
      continue;
    if (const std::string wrong = readComment(comment, atTop, header); !wrong.empty())
      return mistake(index + 1, wrong);
    if (Parts parts; atTop && Promise.match(comment, &parts)) {
      promiseLine = index + 1;
      promised = parts[5];
    }
  }
  if (promiseLine != 0 && !header.exitCode)
    return mistake(promiseLine, "prose does not say what main returns: add `; exit: " + promised +
                                    "` to have the case run as a native program, or reword the comment");
  return header;
}

llvm::Expected<Header> readForeignHeader(std::string_view text, std::string_view name) {
  Header header;
  for (const auto &[index, raw] : llvm::enumerate(support::splitLines(text))) {
    const StringRef line = StringRef(raw).trim(), comment = line.ltrim("/#-!").ltrim();
    if (!line.empty() && !line.starts_with("//") && !line.starts_with("#") && !line.starts_with("--"))
      break;
    if (const std::string wrong = comment.starts_with_insensitive("exit") ? readComment(comment, true, header) : "";
        !wrong.empty())
      return llvm::createStringError(llvm::Twine(name) + ":" + llvm::Twine(index + 1) + ": " + wrong);
  }
  return header;
}

} // namespace bitwring::conformance
