// Records against records, in a program that links no LLVM: each exemption excuses its change, and not a near miss.
#include "oracle/input_vs_output/compare_records.h"
#include "records/graph/link.h"
#include "tests/unit/intended/frame.h"
#include "tests/unit/text/texts.h"

#include <gmock/gmock.h>

#include <fstream>
#include <set>

namespace bitwring::oracle {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

struct Judged {
  std::vector<std::string> symptoms, exemptions;
};

Judged judge(const std::string &input, const std::string &output, unsigned release) {
  const records::Linked before = records::link(records::assembled(input)),
                        after = records::link(records::assembled(output));
  intended::Exemptions table({static_cast<std::uint8_t>(release)});
  Judged judged;
  for (const Loss &loss : compareRecords(before.graph, after.graph, table))
    judged.symptoms.push_back(loss.symptom);
  judged.exemptions = table.used();
  return judged;
}

TEST(RecordsAlone, NameWhatChanged) {
  using records::edited;
  using records::Sum;
  EXPECT_THAT(judge(Sum, Sum, 19).symptoms, IsEmpty());
  EXPECT_THAT(judge(Sum, edited(Sum, "flags=2", ""), 19).symptoms, ElementsAre("binop/flags"));
  EXPECT_THAT(judge(Sum, edited(Sum, "[!left none]", "[none none]"), 19).symptoms,
              ElementsAre("metadata-tuple/operands"));
  EXPECT_THAT(judge(Sum, edited(Sum, "nounwind", "cold"), 19).symptoms,
              ElementsAre("attribute/nounwind", "attribute/cold"));
}

TEST(RecordsAlone, TakeTheReleaseAsAValue) {
  const std::string disjoint = framed("  %r = binop lhs=%n rhs=%m opcode=or flags=1"),
                    plain = framed("  %r = binop lhs=%n rhs=%m opcode=or");
  EXPECT_THAT(judge(disjoint, plain, 17).symptoms, IsEmpty());
  EXPECT_THAT(judge(disjoint, plain, 18).symptoms, ElementsAre("binop/flags"));

  const std::string hidden = "@v = variable name=\"v\" type=$i32 flags=explicitType visibility=hidden dsoLocal=";
  EXPECT_THAT(judge(framed(hidden + "0"), framed(hidden + "1"), 6).exemptions, Contains("implied-dso-local"));
  EXPECT_THAT(judge(framed(hidden + "0"), framed(hidden + "1"), 5).exemptions,
              testing::Not(Contains("implied-dso-local")));
}

TEST(RecordsAlone, NeverExcuseTheLossOfAnnotations) {
  const std::string type = "!it = DIDerivedType tag=15 size=64 offset=0 annotations=";
  EXPECT_THAT(judge(framed(type + "!empty"), framed(type + "none"), 19).symptoms,
              ElementsAre("DIDerivedType/annotations/last-operand"));
  EXPECT_THAT(judge(framed(type + "!empty ptrAuth=0"), framed(type + "none ptrAuth=0"), 19).symptoms,
              ElementsAre("DIDerivedType/annotations"));
}

TEST(RecordsAlone, TellSwappedAccessorsFromALostOne) {
  const std::string both = framed("!it = DIObjCProperty setter=!word getter=!versionKey");
  EXPECT_THAT(judge(both, framed("!it = DIObjCProperty setter=!versionKey getter=!word"), 19).symptoms,
              ElementsAre("DIObjCProperty/setter/swapped", "DIObjCProperty/getter/swapped"));
  EXPECT_THAT(judge(both, framed("!it = DIObjCProperty setter=!word"), 19).symptoms,
              ElementsAre("DIObjCProperty/getter"));
}

TEST(RecordsAlone, TellAMergedEnumKindFromALostOne) {
  const std::string type = " = DICompositeType tag=4 size=0 offset=0", kinded = "!it" + type + " enumKind=1\n";
  EXPECT_THAT(judge(framed("!unused" + type + "\n" + kinded), framed("!it" + type), 22).symptoms,
              ElementsAre("DICompositeType/enumKind/merged"));
  EXPECT_THAT(judge(framed(kinded), framed("!it" + type), 22).symptoms, ElementsAre("DICompositeType/enumKind"));
}

struct Case {
  std::string exemption, symptom, lines;
  unsigned release = 0;

  /// The input, the output, and those of the near miss.
  std::string side(std::size_t which) const {
    static const std::regex Choice("«([^]*?)»"), Bar("¦");
    constexpr std::size_t PartOf[][4] = {{0, 1, 0, 1}, {0, 1, 0, 2}, {0, 1, 2, 3}};
    std::string text, rest = std::regex_replace(lines, std::regex("KILOBYTE"), std::string(1024, 'k'));
    for (std::smatch choice; std::regex_search(rest, choice, Choice); rest = choice.suffix()) {
      const std::string closed = choice.str(1) + "¦";
      const std::vector<std::string> parts(std::sregex_token_iterator(closed.begin(), closed.end(), Bar, -1), {});
      text += choice.prefix().str() + parts.at(PartOf[parts.size() - 2][which]);
    }
    return framed(text + rest);
  }
};

std::vector<Case> readCases() {
  std::ifstream file(BITWRING_SOURCE_DIR "/tests/unit/intended/near_misses.txt");
  std::vector<Case> cases;
  for (std::string line; std::getline(file, line);)
    if (line.starts_with("== ")) {
      Case &added = cases.emplace_back();
      std::istringstream(line.substr(3)) >> added.exemption >> added.release >> added.symptom;
    } else if (!cases.empty()) {
      cases.back().lines += line + "\n";
    }
  return cases;
}

TEST(Exemptions, EachExcusesItsChangeAndNotANearMiss) {
  for (const Case &each : readCases()) {
    SCOPED_TRACE(each.exemption + " " + each.symptom);
    const Judged meant = judge(each.side(0), each.side(1), each.release);
    EXPECT_THAT(meant.symptoms, IsEmpty());
    if (each.exemption != "form")
      EXPECT_THAT(meant.exemptions, Contains(each.exemption));
    EXPECT_THAT(judge(each.side(2), each.side(3), each.release).symptoms, Contains(each.symptom));
  }
}

TEST(Exemptions, NoneIsWithoutANearMiss) {
  // Importing needs LLVM: see Lazy.ImportingByDefaultDeclaresTypesAndChangesNothingElse.
  // So does linking: see Link.ExcusesWhatTheLinkerMeansAndNoNearMiss.
  std::set<std::string> tested{"imported-declaration", "linked-declaration-data", "linked-nocallback"}, listed{"form"};
  for (const Case &each : readCases())
    tested.insert(each.exemption);
  for (const intended::Exemption &exemption : intended::exemptions())
    EXPECT_TRUE(listed.emplace(exemption.name).second && !exemption.reason.empty()) << exemption.name;
  EXPECT_THAT(tested, testing::ContainerEq(listed));
}

} // namespace
} // namespace bitwring::oracle
