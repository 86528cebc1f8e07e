// Text for a terminal: a progress line, colour, and escaping of what came from an input.
#include "support/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Unicode.h"

#include <cstdio>
#include <cstdlib>

#include <sys/ioctl.h>
#include <unistd.h>

namespace bitwring::support {
namespace {

using llvm::sys::Process;

std::string escape(std::string_view text, bool keepLayout) {
  std::string safe;
  const auto *next = reinterpret_cast<const llvm::UTF8 *>(text.data());
  const llvm::UTF8 *end = next + text.size();
  while (next != end) {
    const llvm::UTF8 *start = next;
    llvm::UTF32 character = 0;
    const bool decoded =
        llvm::convertUTF8Sequence(&next, end, &character, llvm::strictConversion) == llvm::conversionOK;
    if (decoded && (llvm::sys::unicode::isPrintable(static_cast<int>(character)) ||
                    (keepLayout && (character == '\n' || character == '\t')))) {
      safe.append(start, next);
    } else {
      safe += "\\x" + llvm::toHex(llvm::ArrayRef<std::uint8_t>(*start), /*LowerCase=*/true);
      next = start + 1;
    }
  }
  return safe;
}

} // namespace

std::string printable(std::string_view text) { return escape(text, true); }
std::string printableLine(std::string_view text) { return escape(text, false); }

std::string indented(std::string_view text, unsigned width) {
  const std::string safe = printable(text);
  std::string lines;
  for (const llvm::StringRef line : llvm::split(llvm::StringRef(safe).rtrim('\n'), '\n'))
    lines.append(line.empty() ? 0 : width, ' ').append(line).append("\n");
  return lines;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string firstFew(const std::vector<std::string> &items, std::size_t most) {
  return llvm::join(llvm::ArrayRef(items).take_front(most), ", ") +
         (items.size() > most ? " and " + std::to_string(items.size() - most) + " more" : "");
}

std::string verdictLine(const std::vector<Grounds> &all) {
  constexpr std::size_t Named = 5;
  std::string grounds;
  for (const auto &[title, items] : all)
    if (!items.empty())
      grounds += "; " + std::string(title) + ": " + firstFew(items, Named);
  // It stands in Markdown too.
  grounds = llvm::join(llvm::split(grounds, '<'), "\\x3c");
  return printableLine(grounds.empty() ? "Verdict: green; nothing fails the run" : "Verdict: red" + grounds);
}

std::string coloured(Colour colour, std::string_view text) {
  const char *noColour = std::getenv("NO_COLOR");
  if ((noColour && *noColour) || !Process::StandardOutHasColors())
    return std::string(text);
  const char *start = colour == Colour::Bold ? Process::OutputBold(/*bg=*/false)
                                             : Process::OutputColor(static_cast<char>(colour), false, false);
  return start + std::string(text) + Process::ResetColor();
}

Progress::Progress(std::chrono::seconds plainInterval)
    : live(Process::StandardErrHasColors()), interval(live ? std::chrono::milliseconds(100) : plainInterval) {}

void Progress::update(std::string_view status) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last < interval)
    return;
  last = now;
  const std::string line = printableLine(status);
  if (!live) {
    std::fprintf(stderr, "%s\n", line.c_str());
    return;
  }
  // A line that wraps could not be redrawn.
  winsize window = {};
  const int width = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1 ? window.ws_col : 80;
  std::fprintf(stderr, "\r%.*s\033[K", width - 1, line.c_str());
  shown = true;
}

void Progress::clear() {
  if (shown)
    std::fputs("\r\033[K", stderr);
  shown = false;
}

} // namespace bitwring::support
