// The tracking model's own rules, that LLVM agrees with it, and that the target fires when LLVM does not.
#include "fuzzers/engines/mutate_operations.h"
#include "fuzzers/targets/targets.h"
#include "oracle/known.h"
#include "oracle/tracking/machine.h"
#include "oracle/tracking/model.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugProgramInstruction.h"
#include "llvm/IR/Module.h"

#include <gmock/gmock.h>

namespace bitwring::fuzzers {
namespace {

using namespace oracle::tracking;

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

constexpr Ref Text = {Ref::Kind::String, 1};

TEST(TrackingModel, AnUnresolvedNodeGivesWayToItsTwin) {
  Model model;
  const unsigned twin = model.create(false, Storage::Uniqued, {Text});
  const unsigned temporary = model.create(false, Storage::Temporary, {});
  const unsigned node = model.create(false, Storage::Uniqued, {Ref::node(temporary)});
  const unsigned user = model.create(false, Storage::Uniqued, {Ref::node(node)});
  EXPECT_FALSE(model.nodes[user].resolved);
  model.replaceAllUses(Ref::node(temporary), Text);
  EXPECT_FALSE(model.nodes[node].alive);
  EXPECT_EQ(model.nodes[user].operands[0].ref, Ref::node(twin));
  EXPECT_TRUE(model.nodes[user].resolved);
}

TEST(TrackingModel, AResolvedNodeThatCollidesOrLosesAConstantBecomesDistinct) {
  Model model;
  const unsigned global = values::FirstGlobal;
  const unsigned kept = model.create(false, Storage::Uniqued, {Ref::value(global)});
  const unsigned collided = model.create(false, Storage::Uniqued, {Ref::value(global + 1)});
  model.replaceValue(global + 1, global);
  EXPECT_EQ(model.nodes[collided].storage, Storage::Distinct);
  EXPECT_EQ(model.nodes[kept].storage, Storage::Uniqued);
  model.replaceAllUses(Ref::value(global), {});
  EXPECT_EQ(model.nodes[kept].storage, Storage::Distinct);
}

TEST(TrackingModel, RefusesToResolveCyclesOverATemporary) {
  Model model;
  const unsigned temporary = model.create(false, Storage::Temporary, {});
  model.resolveCycles(model.create(false, Storage::Uniqued, {Ref::node(temporary)}));
  EXPECT_TRUE(model.misused);
}

TEST(TrackingModel, RefusesAReplacementThatACollisionWouldDelete) {
  Model model;
  const auto wrap = [&](unsigned node) { return model.create(false, Storage::Uniqued, {Ref::node(node), Text}); };
  const unsigned temporary = model.create(false, Storage::Temporary, {});
  const unsigned replacement = wrap(wrap(temporary));
  wrap(wrap(replacement));
  model.replaceAllUses(Ref::node(temporary), Ref::node(replacement));
  EXPECT_TRUE(model.misused);
}

TEST(Tracking, LlvmAgreesWithTheModel) {
  std::string program;
  for (std::uint64_t seed = 0; seed < 150; ++seed) {
    program = mutateOperations(seed % 10 == 0 ? "" : program + program.substr(OperationsMagic.size()), {}, seed);
    const oracle::Report report = run(program, {.only = {"reread"}, .known = &oracle::KnownFindings::builtIn()});
    ASSERT_NE(report.verdict, oracle::Verdict::Invalid) << seed << ": " << report.reason;
    for (const oracle::Finding &finding : report.findings)
      ASSERT_TRUE(finding.known) << seed << ": " << finding.signature << ": " << finding.message;
  }
}

std::vector<oracle::Finding> findingsWhen(const std::function<void(llvm::Module &)> &fault) {
  return run(std::string(OperationsMagic) + std::string(OperationSize, '\0'), {}, {}, fault).findings;
}

TEST(Tracking, FiresWhenAnAttachmentMoves) {
  EXPECT_THAT(findingsWhen([](llvm::Module &) {}), IsEmpty());
  EXPECT_THAT(findingsWhen([](llvm::Module &module) {
                module.getNamedGlobal("anchor")->setMetadata("first",
                                                             llvm::MDTuple::getDistinct(module.getContext(), {}));
              }),
              ElementsAre(Field(&oracle::Finding::signature, "tracking/attachment/target")));
}

TEST(Tracking, FiresWhenADebugRecordLosesItsLocation) {
  EXPECT_THAT(findingsWhen([](llvm::Module &module) {
                llvm::Function &function = *module.getFunction("f");
                llvm::cast<llvm::DbgVariableRecord>(*function.front().front().getDbgRecordRange().begin())
                    .setRawLocation(llvm::ValueAsMetadata::get(function.getArg(0)));
              }),
              ElementsAre(Field(&oracle::Finding::signature, "tracking/record-location/target")));
}

} // namespace
} // namespace bitwring::fuzzers
