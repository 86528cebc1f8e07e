// The intrinsics that some release had and the next renamed, changed or removed, with what stock releases make of each.
// retired.inc is the table, and docs/intrinsics.md says how it is made.
#pragma once

#include "records/schema/schema.h"

namespace bitwring::records {

/// What a call has beside its operands, as bits.
namespace trimming {
enum : unsigned { Tail = 1, FastMath = 2, Attributes = 4, Bundles = 8, Attachments = 16, All = 31 };
} // namespace trimming

/// What a stock release makes of a probe.
struct StockReading {
  enum class Is : std::uint8_t {
    Untried,
    Upgraded,
    Miscomputed, ///< Run on a processor, the upgrade gives another result than the intrinsic did.
    LeftAsCall,  ///< It calls a function that the release knows nothing of.
    Broken,      ///< The reader refuses it or dies, or the result does not verify.
  };
  Is is = Is::Untried;
  /// Of an upgrade: a digest of the names that it calls, a colon, and one of all that it does.
  std::string_view form;
};

struct RetiredIntrinsic {
  /// The second has no types appended, so the two differ only for an overloaded intrinsic.
  std::string_view name, base;
  /// Such as "v4i32(v4i32,#i8,?i8)": `#` marks an immediate, and `?` a mask.
  std::string_view signature;
  /// The releases that have it in this form.
  Release first, last;
  /// Those that have no intrinsic of the name.
  Release firstWithout = NoEnd, lastWithout = NoEnd;
  /// The variants of its probe that `last` verifies, as bits.
  unsigned variants = 0;
  /// What every stock release carries over to the call that replaces it.
  unsigned kept = 0;
  /// The release that computed the results natively, or "vote"; and three characters for each variant.
  std::string_view source, results;
  /// "RELEASE=WHAT,...", each holding until the next.
  std::string_view readings;

  bool isMissingFrom(Release release) const { return firstWithout <= release && release <= lastWithout; }
  /// A digest of what the variant must compute. Empty where nothing can run it.
  std::string_view resultOf(unsigned variant) const;
  /// A release after the newest counts as that one.
  StockReading readingBy(Release release) const;
  /// The name without the parts that only give widths and types, which many share with one cause.
  std::string_view family() const;
};

/// By name, then from the oldest.
std::span<const RetiredIntrinsic> retiredIntrinsics();
/// What a file of this producer means by the name, whatever types are appended to it. May be null.
const RetiredIntrinsic *findRetired(std::string_view name, Release producer);
/// An intrinsic's name up to the first part that spells a type.
std::string_view withoutTypes(std::string_view name);
/// One line of the table, which the result points into.
RetiredIntrinsic parseRetired(std::string_view line);

} // namespace bitwring::records
