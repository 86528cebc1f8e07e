// Reads the table of retired intrinsics, and looks names up in it.
#include "records/intrinsics/retired.h"

#include "records/intrinsics/table_words.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace bitwring::records {
namespace {

constexpr char Table[] =
#include "records/intrinsics/retired.inc"
    ;

unsigned numberIn(std::string_view word, int base) {
  unsigned number = 0;
  std::from_chars(word.data(), word.data() + word.size(), number, base);
  return number;
}

/// As "i32", "v4f32", "p0i8" and "sl_i32s" are.
bool isMangledType(std::string_view part) {
  constexpr std::string_view Numbered[] = {"i", "f", "bf", "v", "nxv", "p", "a", "ppcf"};
  const std::size_t digit = part.find_first_of("0123456789");
  return part == "x86mmx" || part == "x86amx" || part.starts_with("s_") || part.starts_with("sl_") ||
         (digit != std::string_view::npos && std::ranges::count(Numbered, part.substr(0, digit)) != 0);
}

} // namespace

RetiredIntrinsic parseRetired(std::string_view line) {
  const auto next = [&] { return takeUntil(line, ' '); };
  RetiredIntrinsic row = {.name = next()};
  row.base = row.name.substr(0, row.name.size() - numberIn(next(), 10));
  row.signature = next();
  for (const auto &[from, to] : {std::pair(&row.first, &row.last), {&row.firstWithout, &row.lastWithout}}) {
    std::string_view range = next();
    *from = releaseIn(takeUntil(range, '-'));
    *to = releaseIn(range);
  }
  row.variants = numberIn(next(), 16);
  row.kept = numberIn(next(), 16);
  row.results = next();
  row.source = takeUntil(row.results, ':');
  row.readings = next();
  return row;
}

std::string_view RetiredIntrinsic::resultOf(unsigned variant) const {
  constexpr std::size_t Width = 3;
  const std::size_t at = Width * std::popcount(variants & ((1U << variant) - 1));
  return (variants >> variant & 1) == 0 || at >= results.size() || results[at] == '-' ? "" : results.substr(at, Width);
}

StockReading RetiredIntrinsic::readingBy(Release release) const {
  using Is = StockReading::Is;
  StockReading reading;
  for (std::string_view rest = readings; !rest.empty();) {
    std::string_view what = takeUntil(rest, ',');
    if (releaseIn(takeUntil(what, '=')) > release)
      break;
    reading = what == "call"          ? StockReading{Is::LeftAsCall}
              : what == "broken"      ? StockReading{Is::Broken}
              : what.starts_with('!') ? StockReading{Is::Miscomputed, what.substr(1)}
                                      : StockReading{Is::Upgraded, what};
  }
  return reading;
}

std::string_view RetiredIntrinsic::family() const {
  std::string_view stem = base;
  while (std::ranges::count(stem, '.') > 2) {
    const std::string_view part = stem.substr(stem.rfind('.') + 1);
    if (part.size() > 2 && numberIn(part, 10) == 0 && !isMangledType(part))
      break;
    stem.remove_suffix(part.size() + 1);
  }
  return stem;
}

std::string_view withoutTypes(std::string_view name) {
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1))
    if (isMangledType(name.substr(dot + 1, name.find('.', dot + 1) - dot - 1)))
      return name.substr(0, dot);
  return name;
}

std::span<const RetiredIntrinsic> retiredIntrinsics() {
  static const std::vector<RetiredIntrinsic> all = [] {
    std::vector<RetiredIntrinsic> rows;
    for (std::string_view rest = Table; !rest.empty();)
      if (const std::string_view line = takeUntil(rest, '\n'); !line.empty())
        rows.push_back(parseRetired(line));
    return rows;
  }();
  return all;
}

const RetiredIntrinsic *findRetired(std::string_view name, Release producer) {
  for (std::string_view base = name;;) {
    const RetiredIntrinsic *found = nullptr;
    for (const RetiredIntrinsic &row : std::ranges::equal_range(retiredIntrinsics(), base, {}, &RetiredIntrinsic::base))
      // The table starts at 3.8, and what that has may be older.
      if (row.first <= std::max(producer, Release{3, 8}) && producer <= row.last &&
          (base == name || row.name != row.base) && (!found || (row.name == name && row.last == found->last)))
        found = &row;
    const std::size_t dot = base.rfind('.');
    if (found || dot == std::string_view::npos || !isMangledType(base.substr(dot + 1)))
      return found;
    base = base.substr(0, dot);
  }
}

} // namespace bitwring::records
