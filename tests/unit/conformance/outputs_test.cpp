// Causes, changes since the last run, and how they are written out.
#include "conformance/expectations.h"
#include "conformance/outputs.h"
#include "conformance/site.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace bitwring::conformance {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A result of each problem, in cases of their own.
Results resultsOf(const std::vector<Problem> &problems) {
  Results results = {.parties = {{"w"}, {"r"}}};
  for (const Problem &problem : problems)
    results.results.emplace_back(Result{"case" + std::to_string(results.results.size()), "w", "r"}).add(problem);
  return results;
}

std::vector<std::string> causesIn(const Results &results) {
  std::vector<std::string> lines;
  for (const Cause &cause : causesOf(results))
    lines.push_back(std::to_string(cause.results.size()) + " " + cause.title);
  return lines;
}

TEST(Causes, OneSignatureIsOneWhoeverReadsTheFile) {
  EXPECT_THAT(causesIn(resultsOf({{"read", Status::Rejected, "exit status 1\nBad (Producer: 'a')", "", {"reread/bad"}},
                                  {"read", Status::Rejected, "exit status 1\nBad (Producer: 'b')", "", {"accepts/bad"}},
                                  {"read", Status::Rejected, "exit status 1\nOdd", "", {"accepts/odd"}}})),
              ElementsAre("2 read: Bad", "1 read: Odd"));
}

TEST(Causes, WithNoSignatureNamesAndNumbersDoNotCount) {
  const auto text = [](const char *detail) { return Problem{"text", Status::Changed, detail}; };
  EXPECT_THAT(causesIn(resultsOf({text("in @f:\n- %a = add nsw i8 1, 2\n+ %a = add i8 1, 2"),
                                  text("in @g:\n- %b = mul nsw i32 %x, 7\n+ %b = mul i32 %x, 7"),
                                  text("in @g:\n- load volatile i8, ptr @p\n+ load i8, ptr @p"),
                                  {"lint", Status::Rejected, "bit 10: @f is cut short"},
                                  {"lint", Status::Rejected, "bit 992: @g is cut short"}})),
              testing::UnorderedElementsAre("2 text: nsw was lost", "1 text: volatile was lost",
                                            "2 lint: bit 10: @f is cut short"));
}

TEST(Causes, AnExpectedCheckOfAnUnexpectedResultKeepsItsOwn) {
  Results results = resultsOf({{"lazy", Status::Rejected, "usual"}, {"lazy", Status::Rejected, "other words"}});
  results.results[0].add({"write", Status::Crash, "died"});
  llvm::cantFail(Expectations::parse("* w r lazy:rejected # why", "f")).excuse(results);
  EXPECT_THAT(causesIn(results), ElementsAre("1 write: died", "2 why"));
  EXPECT_TRUE(results.results[0].isUnexpected());

  llvm::cantFail(Expectations::parse("case0 w r write:crash # another", "g")).excuse(results);
  EXPECT_EQ(results.results[0].excuse, "why; another");
}

TEST(Causes, AResultThatBecameUnsupportedHasOne) {
  Results results = {.results = {{"a", "w", "r"}}};
  results.results[0].giveUp("parse", "no such type");
  results.results[0].lapsed = true;
  EXPECT_THAT(causesIn(results), ElementsAre("1 no longer supported: no such type"));
}

TEST(Summary, ANameIsAsPlainAsMarkdownAllows) {
  const auto summaryOf = [](const char *caseName) {
    Results results = resultsOf({{"read", Status::Rejected, "bad"}});
    results.results[0].caseName = caseName;
    const std::string text = markdownSummary(Overview(results, {}, std::nullopt));
    return text.substr(text.find("##"));
  };
  EXPECT_THAT(summaryOf("liblua.a(l_api+1.o)"), HasSubstr(": liblua.a(l_api+1.o) in "));
  EXPECT_THAT(summaryOf("_[a](http://b) <c> *d*"), HasSubstr(R"(: \_\[a\](http\://b) &lt;c\> \*d\* in )"));
}

Campaign campaignOf(const std::vector<std::string> &signatures) {
  Campaign campaign = {.figures = {{"findings", signatures.size()}}};
  for (const std::string &signature : signatures)
    campaign.findings.push_back({.finding = {.signature = signature}});
  return campaign;
}

TEST(Changes, AFaultIsFirstSeenOnce) {
  const Results results = resultsOf({{"read", Status::Rejected, "bad"}});
  const Overview first(results, {}, campaignOf({"module/A/a", "module/B/b"}));
  EXPECT_THAT(first.firstSeen, IsEmpty());

  const Overview without(results, first.history, std::nullopt);
  const Overview second(results, without.history, campaignOf({"module/B/b", "records/B/b", "module/C/c"}));
  ASSERT_EQ(second.firstSeen.size(), 1U);
  EXPECT_EQ(second.firstSeen[0][0]->finding.signature, "module/C/c");
  EXPECT_THAT(second.noLongerFound, ElementsAre("module/A/a"));
  EXPECT_THAT(Overview(results, second.history, second.campaign).firstSeen, IsEmpty());

  std::vector<PastRun> unlisted = first.history;
  unlisted[0].findings.reset();
  EXPECT_THAT(Overview(results, unlisted, second.campaign).firstSeen, IsEmpty());
}

TEST(Site, AStepThatCouldNotRunIsSaidFirst) {
  Results results = {.couldNotRun = {"mine: no such program"}};
  const std::string page = siteFiles(Overview(results, {}, std::nullopt)).back().contents;
  EXPECT_LT(page.find("Could not run: mine: no such program"), page.find("What changed"));
  EXPECT_THAT(page, Not(HasSubstr("Nothing fails the run")));
}

} // namespace
} // namespace bitwring::conformance
