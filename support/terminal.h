// Text for a terminal: a progress line, colour, and escaping of what came from an input.
#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bitwring::support {

/// `text` as valid UTF-8 with no control or bidirectional characters but newline and tab: those are written `\xNN`.
std::string printable(std::string_view text);
/// The same on one line: newlines and tabs are escaped too.
std::string printableLine(std::string_view text);
/// `printable(text)` with `width` spaces before each line and a newline after the last.
std::string indented(std::string_view text, unsigned width);
/// "1 module", "2 modules".
std::string counted(std::size_t count, std::string_view noun);

/// The first few of `items`, and the number of the rest: "a, b, c and 2 more".
std::string firstFew(const std::vector<std::string> &items, std::size_t most = 3);

struct Grounds {
  std::string_view title;
  std::vector<std::string> items;
};
/// "Verdict: red; TITLE: a, b; ..." of those grounds that have items, or else that it is green. scripts/nightly repeats
/// it.
std::string verdictLine(const std::vector<Grounds> &all);

enum class Colour { Bold, Red, Green, Yellow };
/// `text` in colour when standard output is a terminal and NO_COLOR is not set.
std::string coloured(Colour colour, std::string_view text);

/// A status on standard error: one line redrawn in place on a terminal, else a plain line now and then.
class Progress {
public:
  explicit Progress(std::chrono::seconds plainInterval = std::chrono::seconds(10));
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress() { clear(); }

  /// Cheap to call often: most calls print nothing.
  void update(std::string_view status);
  /// Takes the live line away. Call it before printing anything else.
  void clear();

private:
  bool live, shown = false;
  std::chrono::milliseconds interval;
  std::chrono::steady_clock::time_point last = std::chrono::steady_clock::now();
};

} // namespace bitwring::support
