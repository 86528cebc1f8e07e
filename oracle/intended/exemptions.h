// The table of differences that LLVM intends. Its rows are in exemptions.def.
#pragma once

#include "records/schema/schema.h"

#include <bitset>

namespace bitwring::oracle::intended {

inline constexpr std::size_t MaxExemptions = 128;

struct Exemption {
  std::string_view name;
  /// The first release whose reader makes the change. All later ones do.
  records::Release since;
  std::string_view reason;
};
std::span<const Exemption> exemptions();

/// Those that hold in one release, and which of them have been needed.
class Exemptions {
public:
  explicit Exemptions(records::Release reader) : release(reader) {}

  records::Release release;
  /// The reader is an LLVM, so it must make each upgrade. Any other may also leave a record as it is.
  bool areOwed = true;

  /// Asks `rule` if the exemption at this place in the table holds, and counts a hit if it says so.
  template <typename Rule> bool tryRule(std::size_t place, Rule rule) {
    if (release < exemptions()[place].since || !rule())
      return false;
    hits.set(place);
    return true;
  }
  /// The names of those that had a hit, in the table's order.
  std::vector<std::string> used() const;

private:
  std::bitset<MaxExemptions> hits;
};

} // namespace bitwring::oracle::intended
