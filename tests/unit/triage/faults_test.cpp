// Which findings are shown as one fault.
#include "triage/faults.h"

#include <gmock/gmock.h>

namespace bitwring::triage {
namespace {

using testing::ElementsAre;

StoredFinding found(std::string signature, std::vector<std::string> related = {}) {
  return {.finding = {.signature = std::move(signature)}, .related = std::move(related)};
}

std::vector<std::size_t> sizesOf(const std::vector<StoredFinding> &findings) {
  std::vector<const StoredFinding *> all;
  all.reserve(findings.size());
  for (const StoredFinding &each : findings)
    all.push_back(&each);
  std::vector<std::size_t> sizes;
  for (const Fault &fault : groupByFault(all))
    sizes.push_back(fault.size());
  return sizes;
}

TEST(Faults, OneFieldOrOnePlaceOfDeathIsOneFault) {
  EXPECT_THAT(sizesOf({found("module/DIFile/source"), found("lazy/importing/DIFile/source"),
                       found("module/DIFile/checksum"), found("crash/read/Reader::parse/null"),
                       found("crash/lazy/Reader::parse/null"), found("crash/read/Reader::other/null")}),
              ElementsAre(2, 1, 2, 1));
}

TEST(Faults, WhatAReductionGivesTiesTwoSignatures) {
  EXPECT_THAT(sizesOf({found("module/A/x"), found("module/B/y"), found("module/C/z", {"module/A/x"})}),
              ElementsAre(2, 1));
}

TEST(Faults, ANewFindingIsNeverListedUnderAKnownOrUnsoundOne) {
  std::vector findings(3, found("module/A/x"));
  findings[0].finding.known = true;
  findings[1].sound = false;
  findings.push_back(found("values/A/x"));
  EXPECT_THAT(sizesOf(findings), ElementsAre(1, 1, 2));
  EXPECT_THAT(failingSignatures(findings, FailOn{}), ElementsAre("module/A/x"));
}

} // namespace
} // namespace bitwring::triage
