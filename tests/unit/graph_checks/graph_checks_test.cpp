// Each rule of `values`, `metadata-order`, `forward-refs` and `records` fires on a faulty reader or writer, and on
// nothing else.
#include "corpus/corpus.h"
#include "oracle/check.h"
#include "oracle/known.h"
#include "oracle/record_vs_module/order_model.h"
#include "oracle/record_vs_module/pairing.h"
#include "records/graph/encode.h"
#include "records/graph/link.h"
#include "records/graph/operators.h"
#include "tests/unit/oracle/tampering.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

#include <gmock/gmock.h>

#include <set>

namespace bitwring::oracle {
namespace {

using records::FieldId;
using records::Graph;
using records::Kind;
using records::NodeId;
using records::Operand;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using Edit = std::function<void(Graph &)>;

const std::vector<std::string> Core{"reread", "module", "values", "metadata-order", "forward-refs"};

NodeId nth(const Graph &graph, Kind kind, std::size_t position = 0) {
  std::vector<NodeId> found;
  graph.forEach([&](NodeId node) {
    if (graph.kind(node) == kind)
      found.push_back(node);
  });
  return found.at(position);
}

std::string edited(std::string_view bitcode, const Edit &edit) {
  Graph graph = records::link(bitcode).graph;
  edit(graph);
  return records::encode(graph).value();
}

Tampering writer(Edit edit) {
  return {.afterWrite = [edit = std::move(edit)](std::string &bitcode) { bitcode = edited(bitcode, edit); }};
}

Edit setNumber(Kind kind, FieldId field, std::uint64_t value) {
  return [=](Graph &graph) { graph.find(nth(graph, kind), field)->setNumber(value); };
}

/// Moves the second node to just before the first.
Edit moveBefore(Kind kind, std::size_t position, Kind movedKind, std::size_t movedPosition) {
  return [=](Graph &graph) {
    const NodeId node = nth(graph, kind, position);
    graph.insert(graph.parent(node), graph.position(node), nth(graph, movedKind, movedPosition));
  };
}

template <typename T> T &first(llvm::Module &module) {
  return llvm::cast<T>(
      *llvm::find_if(llvm::instructions(module.getFunction("f")), [](auto &each) { return llvm::isa<T>(each); }));
}

std::string assemble(std::string_view text) { return std::string(RoundTrip(text, {}).bitcode()); }

constexpr std::string_view Code = R"(
  @target = global ptr blockaddress(@f, %loop)
  define i32 @f(ptr %p, ptr %q) {
  entry:
    %x = load volatile i32, ptr %p, !note !0
    store float 1.0, ptr %q
    store i64 5, ptr %q
    br label %loop
  loop:
    %i = phi i32 [ %x, %entry ], [ %next, %loop ]
    %next = add nsw i32 %i, 7
    %other = add i32 %i, 9
    indirectbr ptr %p, [label %loop, label %done]
  done:
    ret i32 %other
  }
  !0 = !{}
)";

constexpr std::string_view Nodes = R"(
  define void @f() { ret void, !note !5 }
  define void @g() { ret void, !note !6 }
  !list = !{!0, !3, !4}
  !0 = distinct !{!1, !"a", !"b"}
  !1 = !{!2, i32 1}
  !2 = !{i32 2}
  !3 = distinct !{!2}
  !4 = !{!"b"}
  !5 = !{!"only in f"}
  !6 = !{!2, !2}
)";

TEST(GraphChecks, PassASoundReaderAndWriter) {
  for (const std::string_view input : {Code, Nodes}) {
    EXPECT_THAT(signaturesOf(input, Core), IsEmpty());
    EXPECT_THAT(signaturesOf(edited(assemble(input), [](Graph &) {}), {"records"}), IsEmpty());
  }
}

TEST(Values, HoldsEachRecordToItsObject) {
  const auto signatures = [](std::function<void(llvm::Module &)> fault) {
    return signaturesOf(Code, {"values"}, {.afterRead = std::move(fault)});
  };
  using llvm::LoadInst;
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setVolatile(false); }), ElementsAre("values/load/volatile"));
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setOperand(0, m.getFunction("f")->getArg(1)); }),
              ElementsAre("values/load/pointer"));
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setName("y"); }), ElementsAre("values/name/name"));
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setMetadata("note", nullptr); }),
              Contains("values/body/attachments"));
  EXPECT_THAT(signatures([](auto &m) { first<llvm::StoreInst>(m).eraseFromParent(); }),
              ElementsAre("values/body/instructions"));
  EXPECT_THAT(signatures([](auto &m) { m.getFunction("f")->addFnAttr("new"); }),
              ElementsAre("values/function/attributes"));
  EXPECT_THAT(signatures([](auto &m) { m.getGlobalVariable("target")->eraseFromParent(); }),
              ElementsAre("values/module/variables"));
}

TEST(Values, ReportsEveryFaultOfAnInput) {
  const auto faults = [](llvm::Module &module) {
    first<llvm::LoadInst>(module).setVolatile(false);
    first<llvm::BinaryOperator>(module).setHasNoSignedWrap(false);
  };
  EXPECT_THAT(signaturesOf(Code, {"values"}, {.afterRead = faults}),
              ElementsAre("values/load/volatile", "values/binop/flags"));
}

TEST(Values, LeavesADifferenceBetweenTheModulesToTheModuleCheck) {
  EXPECT_THAT(signaturesOf(Code, Core, writer(setNumber(Kind::Load, FieldId::Volatile, 0))),
              ElementsAre(testing::StartsWith("module/")));
  EXPECT_THAT(signaturesOf(Code, {"values"}, writer(setNumber(Kind::Load, FieldId::Volatile, 0))),
              ElementsAre("values/load/volatile"));
}

TEST(Values, SeesAFaultThatTheWriterAndReaderShareBesideAnother) {
  Tampering both = writer(setNumber(Kind::Load, FieldId::Volatile, 0));
  both.afterRead = [](llvm::Module &module) {
    first<llvm::LoadInst>(module).setVolatile(true);
    first<llvm::BinaryOperator>(module).setHasNoSignedWrap(false);
  };
  EXPECT_THAT(signaturesOf(Code, Core, both), ElementsAre(testing::StartsWith("module/"), "values/load/volatile"));
}

TEST(Values, SeesOneThingWithTwoIds) {
  const Edit cloneTuple = [](Graph &graph) {
    const NodeId user = nth(graph, Kind::MdDistinctTuple, 1), shared = graph.linkAt(user, 0);
    const NodeId clone = graph.add(graph.row(shared), graph.operands(shared));
    graph.insert(graph.parent(shared), graph.position(shared), clone);
    graph.operands(user)[0].setLink(clone);
  };
  EXPECT_THAT(signaturesOf(Nodes, Core, writer(cloneTuple)), ElementsAre("values/metadata-tuple/numbered-twice"));
}

TEST(Values, SeesAnIllFormedFileThatTheReaderAccepts) {
  const Edit emptyRecord = [](Graph &graph) {
    graph.append(graph.module(), graph.add(Kind::MetadataValuesUnused, {}));
  };
  EXPECT_THAT(signaturesOf(Nodes, {"values"}, writer(emptyRecord)),
              ElementsAre("values/ill-formed/missing-operand/metadata_values"));
}

TEST(Values, HoldsConstantsToTheirOrder) {
  EXPECT_THAT(signaturesOf(Code, Core, writer(moveBefore(Kind::ConstInteger, 0, Kind::ConstFloat, 0))),
              Contains("values/constant-order/integers-first"));
  EXPECT_THAT(signaturesOf(Code, Core, writer(moveBefore(Kind::ConstInteger, 0, Kind::ConstInteger, 2))),
              Contains("values/constant-order/by-type"));
}

#ifdef BITWRING_HAS_LLVM_SOURCE
TEST(Values, HoldsTheFileToTheEnumerator) {
  EXPECT_THAT(signaturesOf(Code, Core, writer(moveBefore(Kind::ConstInteger, 0, Kind::ConstInteger, 1))),
              ElementsAre("values/enumerator/value-id"));
  EXPECT_THAT(signaturesOf(Code, Core, writer(moveBefore(Kind::TypePointer, 0, Kind::TypeFloat, 0))),
              Contains("values/enumerator/type-id"));
  const Edit unusedType = [](Graph &graph) {
    graph.append(graph.parent(nth(graph, Kind::TypeFloat)), graph.add(Kind::TypeDouble, {}));
  };
  EXPECT_THAT(signaturesOf(Code, Core, writer(unusedType)), ElementsAre("values/enumerator/count"));
  EXPECT_THAT(signaturesOf(Nodes, {"values"}, writer(moveBefore(Kind::MdString, 0, Kind::MdString, 1))),
              ElementsAre("values/enumerator/metadata-id"));
}
#endif

TEST(MetadataOrder, HoldsEachClassToItsPlaceAndSequence) {
  const auto signatures = [](Edit edit) {
    return signaturesOf(Nodes, {"reread", "module", "metadata-order"}, writer(std::move(edit)));
  };
  EXPECT_THAT(signatures(moveBefore(Kind::MdDistinctTuple, 0, Kind::MdTuple, 0)),
              ElementsAre("metadata-order/classes/uniqued-before-distinct"));
  EXPECT_THAT(signatures(moveBefore(Kind::MdString, 0, Kind::MdString, 1)),
              ElementsAre("metadata-order/sequence/string"));
  EXPECT_THAT(signatures(moveBefore(Kind::MdValue, 0, Kind::MdValue, 1)),
              ElementsAre("metadata-order/sequence/constant"));
  EXPECT_THAT(signatures(moveBefore(Kind::MdDistinctTuple, 0, Kind::MdDistinctTuple, 1)),
              ElementsAre("metadata-order/sequence/distinct"));
  EXPECT_THAT(signatures(moveBefore(Kind::MdTuple, 0, Kind::MdTuple, 2)),
              ElementsAre("metadata-order/sequence/uniqued"));
  EXPECT_THAT(signatures(moveBefore(Kind::MdTuple, 0, Kind::MdTuple, 1)),
              ElementsAre("metadata-order/operand-after-user"));
}

TEST(MetadataOrder, HoldsEachNodeToItsBlock) {
  const auto signatures = [](Edit edit) {
    return signaturesOf(Nodes, {"reread", "module", "metadata-order"}, writer(std::move(edit)));
  };
  EXPECT_THAT(signatures(moveBefore(Kind::MdTuple, 2, Kind::MdTuple, 4)),
              ElementsAre("metadata-order/block/needlessly-global"));
  EXPECT_THAT(signatures([](Graph &graph) {
                graph.append(graph.parent(nth(graph, Kind::MdTuple)), graph.add(Kind::MdTuple, {}));
              }),
              ElementsAre("metadata-order/block/unreached"));

  // Each function gets a copy of a node that both reach.
  constexpr std::string_view Shared =
      "define void @f() { ret void, !a !0, !b !1 }\ndefine void @g() { ret void, !a !0, !b !2 }\n"
      "!0 = !{}\n!1 = distinct !{}\n!2 = distinct !{}";
  const Edit copyIntoBodies = [](Graph &graph) {
    graph.remove(nth(graph, Kind::MdTuple));
    for (const std::size_t body : {0, 1}) {
      const NodeId copy = graph.add(Kind::MdTuple, {});
      graph.append(graph.parent(nth(graph, Kind::MdDistinctTuple, body)), copy);
      graph.find(nth(graph, Kind::Attachment, body), FieldId::Nodes)->setLink(copy);
    }
  };
  EXPECT_THAT(signaturesOf(Shared, {"metadata-order"}, writer(copyIntoBodies)),
              ElementsAre("metadata-order/block/not-its-function"));
}

TEST(MetadataOrder, WantsTheSameOrderFromASecondWriting) {
  int writings = 0;
  const Edit swapSecondTime = [&](Graph &graph) {
    if (++writings == 2)
      moveBefore(Kind::MdString, 0, Kind::MdString, 1)(graph);
  };
  EXPECT_THAT(signaturesOf(Nodes, Core, writer(swapSecondTime)), ElementsAre("metadata-order/second-writing"));
}

TEST(MetadataOrder, NeverHoldsTheInputToTheWritersOrder) {
  EXPECT_THAT(signaturesOf(edited(assemble(Nodes), moveBefore(Kind::MdDistinctTuple, 0, Kind::MdTuple, 1))), IsEmpty());
}

TEST(MetadataOrder, FollowsALongChainWithoutRecursion) {
  // Through `pair` and not `examine`, which would lend a larger stack.
  LoadedModule loaded;
  loaded.adopt(std::make_unique<llvm::Module>("chain", loaded.context()));
  llvm::MDNode *node = nullptr;
  for (int i = 0; i < 100000; ++i)
    node = llvm::MDTuple::get(loaded.context(), {node});
  loaded->getOrInsertNamedMetadata("chain")->addOperand(node);
  const Graph graph = records::link(Codec().write(*loaded, {})).graph;
  const Pairing pairing = pair(graph, *loaded);
  EXPECT_THAT(pairing.mismatches, IsEmpty());
  EXPECT_NE(pairing.object<llvm::Metadata>(nth(graph, Kind::MdTuple)), nullptr);
  EXPECT_EQ(predictMetadataOrder(*loaded).places.size(), 100000U);
}

TEST(ForwardRefs, HoldsEachToItsDefinition) {
  const auto signatures = [](std::string_view input, std::function<void(llvm::Module &)> fault) {
    return signaturesOf(input, {"values", "forward-refs"}, {.afterRead = std::move(fault)});
  };
  EXPECT_THAT(signatures(Code,
                         [](auto &m) {
                           first<llvm::PHINode>(m).setIncomingValue(1, first<llvm::BinaryOperator>(m).getNextNode());
                         }),
              ElementsAre("forward-refs/phi/values"));
  EXPECT_THAT(signatures(Code,
                         [](auto &m) {
                           m.getGlobalVariable("target")->setInitializer(
                               llvm::BlockAddress::get(&m.getFunction("f")->back()));
                         }),
              ElementsAre("forward-refs/constant-blockaddress/block"));
  const auto retarget = [](llvm::Module &module) {
    const llvm::NamedMDNode *list = module.getNamedMetadata("list");
    list->getOperand(1)->replaceOperandWith(0, list->getOperand(2));
  };
  EXPECT_THAT(signatures(Nodes, retarget), ElementsAre("forward-refs/metadata-distinct_tuple/operands"));
}

TEST(ForwardRefs, SeesAWrongTargetThatNothingElseRefersTo) {
  constexpr std::string_view Input = "!list = !{!0}\n!0 = distinct !{!1}\n!1 = !{!\"a\"}";
  const auto retarget = [](llvm::Module &module) {
    module.getNamedMetadata("list")->getOperand(0)->replaceOperandWith(0, llvm::MDTuple::get(module.getContext(), {}));
  };
  EXPECT_THAT(signaturesOf(Input, {"forward-refs"}, {.afterRead = retarget}),
              ElementsAre("forward-refs/metadata-distinct_tuple/operands"));
}

TEST(ForwardRefs, SeesEachStandInThatIsLeft) {
  LoadedModule loaded = std::move(*loadModule(Nodes));
  const auto leftovers = [](const llvm::Module &module, const std::string &bitcode) {
    std::set<std::string_view> found;
    for (const RecordMismatch &mismatch : pair(records::link(bitcode).graph, module).mismatches)
      if (mismatch.is == RecordMismatch::Is::Leftover)
        found.insert(mismatch.what);
    return found;
  };
  const std::string nodes = Codec().write(*loaded, {});
  llvm::MDNode *user = loaded->getNamedMetadata("list")->getOperand(1);
  const llvm::TempMDTuple temporary = llvm::MDTuple::getTemporary(loaded.context(), {});
  user->replaceOperandWith(0, temporary.get());
  EXPECT_THAT(leftovers(*loaded, nodes), ElementsAre("temporary-node"));
  user->replaceOperandWith(0, llvm::MDTuple::get(loaded.context(), {temporary.get()}));
  EXPECT_THAT(leftovers(*loaded, nodes), ElementsAre("unresolved-node"));

  LoadedModule code = std::move(*loadModule(Code));
  const std::string instructions = Codec().write(*code, {});
  auto &phi = first<llvm::PHINode>(*code);
  llvm::Argument placeholder(phi.getType());
  const std::unique_ptr<llvm::BasicBlock> orphan(llvm::BasicBlock::Create(code.context()));
  phi.setIncomingValue(1, &placeholder);
  phi.setIncomingBlock(1, orphan.get());
  EXPECT_THAT(leftovers(*code, instructions), ElementsAre("block-placeholder", "value-placeholder"));
  phi.setIncomingValue(1, &phi);

  LoadedModule lazy;
  lazy.adopt(llvm::cantFail(Codec().readLazily({nodes, "lazy"}, lazy.context(), /*importing=*/false)));
  EXPECT_THAT(leftovers(*lazy, nodes), Contains("unread-body"));

  const auto leaveTemporary = [](llvm::Module &module) {
    llvm::MDNode *orphaned = llvm::MDTuple::getTemporary(module.getContext(), {}).release();
    module.getNamedMetadata("list")->getOperand(1)->replaceOperandWith(0, orphaned);
  };
  EXPECT_THAT(signaturesOf(Nodes, {"forward-refs"}, {.afterRead = leaveTemporary}),
              ElementsAre("forward-refs/left/temporary-node"));
}

TEST(Records, SeesALossOnTheFirstReadingThatNoOtherCheckCan) {
  const auto signatures = [](std::function<void(llvm::Module &)> fault) {
    return signaturesOf(assemble(Code), {}, {.afterRead = std::move(fault)});
  };
  using llvm::LoadInst;
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setVolatile(false); }), ElementsAre("records/load/volatile"));
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setMetadata("note", nullptr); }),
              ElementsAre("records/body/attachments"));
  EXPECT_THAT(signatures([](auto &m) { first<LoadInst>(m).setName(""); }), ElementsAre("records/body/names"));
  EXPECT_THAT(signatures([](auto &m) { first<llvm::BinaryOperator>(m).setHasNoUnsignedWrap(); }),
              ElementsAre("records/binop/flags"));
  EXPECT_THAT(signatures([](auto &m) { m.getFunction("f")->addFnAttr(llvm::Attribute::Cold); }),
              ElementsAre("records/attribute/cold"));
  EXPECT_THAT(signatures([](auto &m) { m.setSourceFileName("other"); }), ElementsAre("records/module/source_filename"));
}

TEST(Records, LeavesAnotherReleasesFileAlone) {
  const std::string input = edited(assemble(Code), [](Graph &graph) {
    const Operand text = graph.addText(0, "LLVM14.0.6");
    graph.setOperands(nth(graph, Kind::Producer), {&text, 1});
  });
  EXPECT_THAT(
      signaturesOf(input, {"records"}, {.afterRead = [](auto &m) { first<llvm::LoadInst>(m).setVolatile(false); }}),
      IsEmpty());
}

TEST(Records, WhatTheRealReaderMergesOrImpliesIsNoLoss) {
  constexpr std::string_view Text = R"(
    @a = internal global { i32, i8 } { i32 1, i8 2 }
    @p = global ptr getelementptr (i8, ptr @a, i64 3)
    define i32 @f(i32 %x) { %y = and i32 %x, %x  ret i32 %y }
    !list = !{!0, !1}
    !0 = !{!"a"}
    !1 = !{!"b"})";
  const Edit edits[] = {
      [](Graph &graph) {
        graph.forEach([&](NodeId node) {
          if (graph.kind(node) == Kind::ConstInteger)
            graph.operands(node)[0].setNumber(0);
        });
      },
      [](Graph &graph) {
        graph.operands(nth(graph, Kind::MdTuple, 1))[0] = graph.operands(nth(graph, Kind::MdTuple))[0];
      },
      [](Graph &graph) { graph.operands(nth(graph, Kind::MdTuple))[0].setLink(nth(graph, Kind::MdTuple)); },
      [](Graph &graph) { graph.append(graph.parent(nth(graph, Kind::MdTuple)), graph.add(Kind::MdDistinctTuple, {})); },
      [](Graph &graph) {
        for (int string = 0; string < 2; ++string)
          graph.setRow(nth(graph, Kind::MdString), records::rowOf(Kind::MdStringOld));
      },
      setNumber(Kind::GlobalVariable, FieldId::Visibility, 1),
      setNumber(Kind::GlobalVariable, FieldId::DsoLocal, 0),
      setNumber(Kind::GlobalVariable, FieldId::Linkage, 13)};
  const std::string bitcode = assemble(Text);
  for (const Edit &edit : edits) {
    SCOPED_TRACE(&edit - edits);
    const std::string input = edited(bitcode, edit);
    const Report report = examine(input, {.only = {"records"}});
    EXPECT_EQ(report.verdict, Verdict::Pass) << report.reason;
    EXPECT_THAT(report.skipped, IsEmpty());
  }
}

TEST(Records, FollowsOlderFormsOfMetadata) {
  const std::string input =
      edited(assemble("!list = !{!0}\n!0 = !DIEnumerator(name: \"a\", value: 1)"), [](Graph &graph) {
        const NodeId node = nth(graph, Kind::DIEnumerator), name = graph.linkOf(node, FieldId::Name);
        const Operand complementOfTwo[] = {Operand::makeNumber(0, 0), Operand::makeNumber(1, 5),
                                           Operand::makeLink(2, name)};
        graph.setRow(node, records::rowsOf(Kind::DIEnumerator)[1]);
        graph.setOperands(node, complementOfTwo);
      });
  EXPECT_THAT(signaturesOf(input, {"records"}), IsEmpty());
  EXPECT_THAT(signaturesOf(input, {"records"}, writer(setNumber(Kind::DIEnumerator, FieldId::Value, 5))),
              ElementsAre("records/DIEnumerator/value"));
}

/// Hands out a chosen file as B, and reads the true one, as a writer and reader with the same fault would.
struct Forger : Codec {
  std::string forged, real;
  std::string write(const llvm::Module &, const WriteOptions &) const override { return forged; }
  ModuleOrError read(llvm::MemoryBufferRef, llvm::LLVMContext &context) const override {
    return Codec::read({real, "real"}, context);
  }
};

/// Makes the operand wrong in a way that leaves the file well-formed, if it can.
bool falsify(Graph &graph, NodeId node, std::size_t position) {
  const Operand operand = graph.operands(node)[position];
  const records::Field &field = graph.field(node, operand);
  if (operand.is() == Operand::Is::Text) {
    std::string bytes(graph.text(operand));
    bytes.replace(0, 1, bytes.starts_with('x') ? "y" : "x");
    const Operand text = graph.addText(operand.field(), bytes);
    graph.operands(node)[position] = text;
  } else if (operand.isLink() && field.coding == records::Coding::PlusOne) {
    graph.operands(node)[position].setLink(NodeId::None);
  } else if (field.holdsOperatorFlags) {
    const std::uint64_t bits = records::operatorBitsOf(graph, node, {static_cast<std::uint8_t>(oracle::llvmRelease())});
    graph.operands(node)[position].setNumber(operand.number() ^ (bits & -bits));
    return bits != 0;
  } else if (field.role == records::Role::Flags) {
    graph.operands(node)[position].setNumber(operand.number() ^
                                             std::ranges::find(field.parts, false, &records::Part::form)->mask());
  } else if (field.role == records::Role::Number || field.role == records::Role::Signed ||
             field.role == records::Role::Enum) {
    graph.operands(node)[position].setNumber(operand.number() ^ (field.role == records::Role::Signed ? 2 : 1));
    // An enumerator that the schema lacks is no finding, if it reads back right.
    return field.role != records::Role::Enum || !field.nameOf(operand.number() ^ 1).empty();
  } else {
    return false;
  }
  return true;
}

TEST(GraphChecks, MissNoFieldThatTheSeedsHave) {
  // These say nothing about the module until something refers to them. A field's first occurrence may be in an unused
  // record or under a fold, so each is tried until it is seen.
  const std::set<std::string> boilerplate{"producer/text", "epoch/epoch", "version/version",
                                          "tag/name",      "kind/name",   "scope/name"};
  std::set<std::string> tried, seenByValues, seenByRecords;
  for (const EmbeddedFile &seed : corpus::seeds()) {
    Forger forger;
    forger.real = assemble(seed.contents);
    const Graph graph = records::link(forger.real).graph;
    graph.forEach([&](NodeId node) {
      for (std::size_t i = 0; i < graph.operands(node).size(); ++i) {
        const records::Field &field = graph.field(node, graph.operands(node)[i]);
        const std::string place = labelOf(graph, node) + "/" + std::string(field.name);
        if (field.unused || boilerplate.contains(place) ||
            (seenByValues.contains(place) && seenByRecords.contains(place)))
          continue;
        Graph copy = graph;
        if (!falsify(copy, node, i) || !records::link(forger.forged = records::encode(copy).value()).ok())
          continue;
        tried.insert(place);
        if (!signaturesOf(forger.real, {"values", "forward-refs"}, forger).empty())
          seenByValues.insert(place);
        if (!signaturesOf(forger.real, {"records"}, forger).empty())
          seenByRecords.insert(place);
      }
    });
  }
  EXPECT_GT(tried.size(), 300U);
  EXPECT_THAT(seenByValues, testing::ContainerEq(tried));
  EXPECT_THAT(seenByRecords, testing::ContainerEq(tried));
}

} // namespace
} // namespace bitwring::oracle
