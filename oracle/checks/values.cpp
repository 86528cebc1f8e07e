// `values`: each id of B stands for one thing, and each field of a record is what its object has, in M and in M' alike.
#include "oracle/record_vs_module/written.h"

#include "records/graph/describe.h"
#include "records/graph/types.h"

#include "llvm/IR/Module.h"

#ifdef BITWRING_HAS_LLVM_SOURCE
#include <llvm/PrivateWriter/ValueEnumerator.h>
#endif

namespace bitwring::oracle {
namespace {

using records::Graph;
using records::Kind;
using records::NodeId;
using records::Space;

/// Integers lead a block of constants, so that a reader has a structure's indices before it meets their use. Within
/// the integers and within the rest, constants come in the order of their types.
void checkConstantOrder(RoundTrip &trip, const Graph &graph, NodeId owner) {
  std::pair<bool, std::uint32_t> previous;
  for (const NodeId node : graph.children(graph.child(owner, Kind::ConstantsBlock))) {
    const std::pair place(graph.kind(scalarType(graph, graph.type(node))) != Kind::TypeInteger,
                          graph.number(graph.type(node)));
    if (place.first < previous.first)
      return void(
          trip.report("constant-order/integers-first", locate(graph, node) + " follows a constant that is no integer"));
    if (place < previous)
      return trip.report("constant-order/by-type", locate(graph, node) + " follows a constant of a later type");
    previous = place;
  }
}

#ifdef BITWRING_HAS_LLVM_SOURCE
/// Holds the ids that LLVM's own enumerator gives a module to those in B.
class EnumeratorCheck {
public:
  EnumeratorCheck(RoundTrip &running, const llvm::Module &module, const Pairing &paired, std::string_view moduleName,
                  Cause::Kind excuse)
      : trip(running), graph(trip.shared<WrittenGraph>().graph), pairing(paired), which(moduleName),
        cause{excuse, &trip.original()}, enumerator(module, false) {}

  /// Whether all agree.
  bool run() {
    const Sizes inModule = expectIds(graph.module(), {});
    for (const NodeId body : graph.children(graph.module())) {
      if (graph.kind(body) != Kind::FunctionBlock || hasFailed)
        continue;
      enumerator.incorporateFunction(llvm::cast<llvm::Function>(*pairing.object<llvm::Value>(body)));
      expectIds(body, inModule);
      enumerator.purgeFunction();
      expectPurged(body, inModule);
    }
    return !hasFailed;
  }

private:
  struct Sizes {
    std::size_t values = 0, metadata = 0, blocks = 0, types = 0;
    bool operator==(const Sizes &) const = default;
  };

  Sizes sizes() const {
    return {enumerator.getValues().size(), enumerator.numMDs(), enumerator.getBasicBlocks().size(),
            enumerator.getTypes().size()};
  }

  /// Returns how many ids the file has given out by the end of the module's or function's own definitions.
  Sizes expectIds(NodeId owner, Sizes given) {
    const auto expectId = [&](NodeId node) {
      const Space space = graph.row(node).defines;
      const void *object = pairing.objects[index(node)];
      bool agrees = true;
      if (graph.isValue(node)) {
        const std::size_t id = given.values++;
        agrees = id < enumerator.getValues().size() && enumerator.getValues()[id].first == object;
      } else if (space == Space::Metadata) {
        agrees = enumerator.getMetadataOrNullID(pairing.object<llvm::Metadata>(node)) == ++given.metadata;
      } else if (space == Space::Block) {
        const std::size_t id = given.blocks++;
        agrees = id < enumerator.getBasicBlocks().size() && enumerator.getBasicBlocks()[id] == object;
      } else if (space == Space::Type) {
        const std::size_t id = given.types++;
        agrees = id < enumerator.getTypes().size() && enumerator.getTypes()[id] == object;
      }
      if (object && !agrees)
        fail(space == Space::Block ? "block-id" : std::string(name(space)) + "-id",
             locate(graph, node) + " gets another id");
    };
    for (const NodeId node : graph.children(owner)) {
      expectId(node);
      if (graph.kind(node) != Kind::FunctionBlock)
        llvm::for_each(graph.children(node), expectId);
    }
    if (given != sizes())
      fail("count", locate(graph, owner) + " gets more or fewer ids than the written file has");
    return given;
  }

  void expectPurged(NodeId body, const Sizes &inModule) {
    const bool keepsMetadata = llvm::any_of(graph.children(graph.child(body, Kind::MetadataBlock)), [&](NodeId node) {
      return enumerator.getMetadataOrNullID(pairing.object<llvm::Metadata>(node)) != 0;
    });
    if (keepsMetadata || sizes() != inModule)
      fail("purge", locate(graph, body) + " keeps ids after it is purged");
  }

  /// One wrong id shifts the rest, so only the first is reported.
  void fail(const llvm::Twine &rule, const llvm::Twine &message) {
    if (!std::exchange(hasFailed, true))
      trip.report("enumerator/" + rule, "when ValueEnumerator numbers " + which + ", " + message, cause);
  }

  RoundTrip &trip;
  const Graph &graph;
  const Pairing &pairing;
  llvm::StringRef which;
  /// The numbering is about the module as a whole.
  Cause cause;
  llvm::ValueEnumerator enumerator;
  bool hasFailed = false;
};

void checkEnumerator(RoundTrip &trip) {
  const Pairing &original = trip.shared<OriginalPairing>(), &reread = trip.shared<RereadPairing>();
  if (original.mismatches.empty() &&
      EnumeratorCheck(trip, trip.original(), original, "the original module", Cause::Kind::SameObject).run() &&
      reread.mismatches.empty() && trip.has(Needs::VerifiedReread))
    EnumeratorCheck(trip, trip.reread(), reread, "the module read back", Cause::Kind::ModulesDiffer).run();
}
#else
void checkEnumerator(RoundTrip &) {}
#endif

} // namespace

void checkValues(RoundTrip &trip) {
  const WrittenGraph &written = trip.shared<WrittenGraph>();
  if (!written.ok() && written.unknown.names.empty()) {
    const records::Problem &problem = *llvm::find_if(written.problems, std::mem_fn(&records::Problem::isError));
    const auto message = [&] {
      return "the written file, at bit " + std::to_string(problem.bit) + ": " + problem.message;
    };
    if (trip.reportLazily(llvm::Twine("ill-formed/") + problem.rule + (problem.row ? "/" : "") +
                              (problem.row ? problem.row->name : ""),
                          message, {Cause::Kind::ModulesDiffer}))
      return;
  }
  if (const std::string_view why = written.whyUnusable(); !why.empty())
    return trip.skip(why);

  forEachMismatch(trip, [&](const RecordMismatch &mismatch, std::string_view culprit, const Cause &cause) {
    if (mismatch.is == RecordMismatch::Is::Field)
      reportMismatch(trip, mismatch, culprit, cause);
  });
  const Graph &graph = written.graph;
  checkConstantOrder(trip, graph, graph.module());
  for (const NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == Kind::FunctionBlock)
      checkConstantOrder(trip, graph, node);
  checkEnumerator(trip);
}

} // namespace bitwring::oracle
