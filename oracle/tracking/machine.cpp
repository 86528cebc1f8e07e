// The operations of the `tracking` target. Each is tried on the model first, and reaches LLVM only if it is legal.
#include "oracle/tracking/machine.h"

#include "oracle/known.h"
#include "oracle/llvm/reader_options.h"
#include "oracle/module_diff/compare.h"
#include "oracle/tracking/world.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BuryPointer.h"

#include <algorithm>
#include <bit>
#include <memory>

namespace bitwring::oracle::tracking {
namespace {

using llvm::MDNode;
using Arguments = std::span<const std::uint8_t, OperationSize - 1>;

constexpr std::size_t MaxNodes = 40;

class Machine {
public:
  Model model;
  World world{model};

  bool create(Arguments bytes) {
    const bool generic = bytes[0] % 4 == 0;
    const auto storage = bytes[1] % 4 == 3 ? Storage::Uniqued : static_cast<Storage>(bytes[1] % 4);
    // Few operands make collisions likely, and more than 15 are stored apart from the node.
    const unsigned count = bytes[0] >= 248 ? 17 : 1 + bytes[0] / 4 % 5 / 2;
    std::vector<Ref> operands;
    for (unsigned index = 0; index < (bytes[0] < 8 ? 0 : count); ++index)
      operands.push_back(pickOperand(bytes[2 + index % 3]));
    if (model.nodes.size() == MaxNodes)
      return false;
    llvm::SmallVector<llvm::Metadata *> real;
    for (const Ref operand : operands)
      real.push_back(world.real(operand));
    return adopt(model.create(generic, storage, operands),
                 generic
                     ? make<llvm::GenericDINode>(storage, llvm::dwarf::DW_TAG_label, llvm::StringRef("header"), real)
                     : make<llvm::MDTuple>(storage, real));
  }

  bool clone(Arguments bytes) {
    const unsigned node = pickNode(bytes[0]);
    std::vector<Ref> operands;
    for (const Node::Operand &operand : model.nodes[node].operands)
      operands.push_back(operand.ref);
    return model.nodes.size() < MaxNodes && adopt(model.create(model.nodes[node].generic, Storage::Temporary, operands),
                                                  world.nodes[node]->clone().release());
  }

  bool setOperand(Arguments bytes) {
    // Only an unresolved node keeps a count of its unresolved operands, and few nodes are.
    const std::optional<unsigned> counting = bytes[3] % 2 == 0 ? pickUnresolved(bytes[0]) : std::nullopt;
    const unsigned node = counting.value_or(pickNode(bytes[0]));
    if (model.nodes[node].operands.empty())
      return false;
    const unsigned operand = bytes[1] % model.nodes[node].operands.size();
    const Ref ref = pickOperand(bytes[2]);
    if (!allows([&] { model.setOperand(node, operand, ref); }))
      return false;
    world.nodes[node]->replaceOperandWith(operand + model.nodes[node].generic, world.real(ref));
    return true;
  }

  bool resize(Arguments bytes) {
    const std::optional<unsigned> node = pick(
        bytes[0], [](const Node &candidate) { return candidate.resizable && candidate.storage != Storage::Uniqued; });
    if (!node)
      return false;
    auto *tuple = llvm::cast<llvm::MDTuple>(world.nodes[*node]);
    if (bytes[1] % 3 == 0 && !model.nodes[*node].operands.empty()) {
      model.nodes[*node].operands.pop_back();
      tuple->pop_back();
    } else {
      model.pushOperand(*node, pickOperand(bytes[2]));
      tuple->push_back(world.real(pickOperand(bytes[2])));
    }
    return true;
  }

  bool replaceTemporary(Arguments bytes) {
    const std::optional<unsigned> node = pickTemporary(bytes[0]);
    const Ref to = pickOperand(bytes[1]);
    if (!node || to == Ref::node(*node) || !allows([&] { model.replaceAllUses(Ref::node(*node), to); }))
      return false;
    world.nodes[*node]->replaceAllUsesWith(world.real(to));
    return true;
  }

  bool deleteTemporary(Arguments bytes) {
    const std::optional<unsigned> node = pickTemporary(bytes[0]);
    if (!node || !allows([&] { model.deleteTemporary(*node); }))
      return false;
    MDNode::deleteTemporary(world.nodes[*node]);
    return true;
  }

  bool makePermanent(Arguments bytes) {
    const std::optional<unsigned> node = pickTemporary(bytes[0]);
    if (!node)
      return false;
    unsigned result = *node;
    const bool uniqued = bytes[1] % 3 != 0 && !model.refersToItself(*node);
    if (!allows([&] { uniqued ? void(result = model.makeUniqued(*node)) : model.makeDistinct(*node); }))
      return false;
    llvm::TempMDNode temporary(world.nodes[*node]);
    return adopt(result, bytes[1] % 3 == 1 ? MDNode::replaceWithPermanent(std::move(temporary))
                         : uniqued         ? MDNode::replaceWithUniqued(std::move(temporary))
                                           : MDNode::replaceWithDistinct(std::move(temporary)));
  }

  bool resolveCycles(Arguments bytes) {
    const std::optional<unsigned> node = pickUnresolved(bytes[0]);
    if (!node || !allows([&] { model.resolveCycles(*node); }))
      return false;
    world.nodes[*node]->resolveCycles();
    return true;
  }

  bool point(Arguments bytes) {
    const unsigned index = bytes[0] % model.holders.size();
    Holder &holder = model.holders[index];
    const auto pickValue = [function = world.holders[index].function](unsigned byte) {
      const unsigned value = byte % (values::FirstLocal + values::Locals);
      return values::isLocal(value) ? value + function * values::Locals : value;
    };
    Ref ref = Ref::value(pickValue(bytes[2]));
    holder.arguments.clear();
    if (holder.kind == Holder::Kind::Attachment) {
      ref = Ref::node(pickNode(bytes[2]));
    } else if (holder.kind == Holder::Kind::RecordAssignId) {
      ref = {Ref::Kind::AssignId, static_cast<unsigned>(bytes[2] % world.assignIds.size())};
    } else if (holder.kind != Holder::Kind::RecordAddress && bytes[1] % 3 == 0) {
      ref = {Ref::Kind::ArgumentList};
      for (const std::uint8_t byte : bytes.last(bytes[1] / 3 % 4))
        holder.arguments.push_back(pickValue(byte));
    } else if (holder.kind <= Holder::Kind::CallOperand && bytes[1] % 3 == 1) {
      ref = pickOperand(bytes[2]);
    }
    holder.ref = ref;
    world.holders[index].set(world.real(holder));
    model.point(holder, ref);
    return true;
  }

  bool relocate(Arguments bytes) {
    world.holders[bytes[0] % world.holders.size()].relocate();
    return true;
  }

  bool replaceValue(Arguments bytes) {
    const unsigned from = pickChangingValue(bytes[0]), to = bytes[1] % values::Count;
    if (from == to || !allows([&] { model.replaceValue(from, to); }))
      return false;
    world.valueList[from]->replaceAllUsesWith(world.valueList[to]);
    return true;
  }

  bool deleteValue(Arguments bytes) {
    const unsigned value = pickChangingValue(bytes[0]);
    const Ref remains = values::isLocal(value) ? Ref::value(world.deletedInstruction()) : Ref();
    if ((values::isLocal(value) && !values::isInstruction(value)) ||
        !allows([&] { model.replaceAllUses(Ref::value(value), remains); }))
      return false;
    world.renew(value);
    return true;
  }

  bool replaceAssignId(Arguments bytes) {
    const unsigned count = world.assignIds.size(), from = bytes[0] % count, to = (from + 1 + bytes[1] % 2) % count;
    model.replaceAllUses({Ref::Kind::AssignId, from}, {Ref::Kind::AssignId, to});
    llvm::at::RAUW(llvm::cast<llvm::DIAssignID>(world.assignIds[from]),
                   llvm::cast<llvm::DIAssignID>(world.assignIds[to]));
    return true;
  }

  /// One step towards a module that can be written. False when there is nothing left to do.
  bool finish(Arguments /*unused*/) {
    constexpr std::uint8_t permanent[OperationSize - 1] = {0, 1}, distinct[OperationSize - 1] = {};
    return makePermanent(permanent) || makePermanent(distinct) || resolveCycles(distinct);
  }

  /// Makes every node reachable, and every call operand what a reader would make of it.
  void publish() {
    llvm::NamedMDNode *all = world.module->getOrInsertNamedMetadata("all");
    for (unsigned node = 0; node < model.nodes.size(); ++node)
      if (model.nodes[node].alive)
        all->addOperand(world.nodes[node]);
    for (const World::RealHolder &holder : world.holders)
      holder.set(holder.get());
  }

  std::optional<Difference> compare() { return wrongResult ? wrongResult : world.compare(model); }

private:
  template <typename Kind, typename... Fields> MDNode *make(Storage storage, const Fields &...fields) {
    llvm::LLVMContext &context = world.module.context();
    return storage == Storage::Uniqued    ? Kind::get(context, fields...)
           : storage == Storage::Distinct ? Kind::getDistinct(context, fields...)
                                          : Kind::getTemporary(context, fields...).release();
  }

  bool adopt(unsigned index, MDNode *node) {
    if (index == world.nodes.size())
      world.nodes.push_back(node);
    if (world.nodes[index] != node)
      wrongResult = {"result", "expected the result to be node " + std::to_string(index)};
    return true;
  }

  bool allows(llvm::function_ref<void()> step) {
    Model before = model;
    step();
    if (!model.misused)
      return true;
    model = std::move(before);
    return false;
  }

  std::optional<unsigned> pick(unsigned byte, bool (*suits)(const Node &)) const {
    llvm::SmallVector<unsigned, MaxNodes> suitable;
    for (unsigned node = 0; node < model.nodes.size(); ++node)
      if (model.nodes[node].alive && suits(model.nodes[node]))
        suitable.push_back(node);
    // Counted from the newest, so that a run of operations means the same wherever a mutation puts it.
    return suitable.empty() ? std::nullopt : std::optional(suitable[suitable.size() - 1 - byte % suitable.size()]);
  }
  unsigned pickNode(unsigned byte) const {
    return pick(byte, [](const Node &) { return true; }).value_or(0);
  }
  std::optional<unsigned> pickTemporary(unsigned byte) const {
    return pick(byte, [](const Node &node) { return node.storage == Storage::Temporary; });
  }
  std::optional<unsigned> pickUnresolved(unsigned byte) const {
    return pick(byte, [](const Node &node) { return !node.resolved && node.storage == Storage::Uniqued; });
  }
  static unsigned pickChangingValue(unsigned byte) {
    return values::FirstGlobal +
           byte % (byte < 96 ? values::FirstLocal - values::FirstGlobal : values::Count - values::FirstGlobal);
  }
  Ref pickOperand(unsigned byte) const {
    return byte < 16    ? Ref()
           : byte < 32  ? Ref{Ref::Kind::String, byte % 2}
           : byte < 88  ? Ref::value(byte % values::FirstLocal)
           : byte < 144 ? Ref::node(pickTemporary(byte).value_or(pickNode(0)))
           : byte < 208 ? Ref::node(pickNode(byte % 4))
                        : Ref::node(pickNode(byte));
  }

  std::optional<Difference> wrongResult;
};

struct Operation {
  std::string_view name;
  /// False when it does not apply, or would misuse LLVM.
  bool (Machine::*apply)(Arguments);
};

// The common ones stand here more than once.
constexpr Operation Operations[] = {
    {"create", &Machine::create},
    {"create", &Machine::create},
    {"create", &Machine::create},
    {"create", &Machine::create},
    {"clone", &Machine::clone},
    {"set-operand", &Machine::setOperand},
    {"resize", &Machine::resize},
    {"replace-temporary", &Machine::replaceTemporary},
    {"delete-temporary", &Machine::deleteTemporary},
    {"make-permanent", &Machine::makePermanent},
    {"resolve-cycles", &Machine::resolveCycles},
    {"point", &Machine::point},
    {"point", &Machine::point},
    {"point", &Machine::point},
    {"relocate", &Machine::relocate},
    {"replace-value", &Machine::replaceValue},
    {"replace-value", &Machine::replaceValue},
    {"delete-value", &Machine::deleteValue},
    {"replace-assign-id", &Machine::replaceAssignId},
};
constexpr Operation Finish = {"finish", &Machine::finish};

// Which operation met how many distinct, dead and unresolved nodes: guidance for an LLVM with no coverage.
void markFeatures(const Operation &operation, const Model &model, std::span<std::uint8_t> features) {
  if (features.empty())
    return;
  std::size_t feature = std::hash<std::string_view>()(operation.name);
  for (const auto count :
       {std::ranges::count(model.nodes, Storage::Distinct, &Node::storage),
        std::ranges::count(model.nodes, false, &Node::alive), std::ranges::count(model.nodes, false, &Node::resolved)})
    feature = feature * 5 + std::min<std::size_t>(std::bit_width<std::size_t>(count), 3);
  features[feature % features.size()] = 1;
}

} // namespace

Report run(std::string_view program, const Options &options, std::span<std::uint8_t> features,
           const std::function<void(llvm::Module &)> &afterStep) {
  const auto enter = [&](std::string_view stage) { options.onStage ? options.onStage(stage) : void(); };
  enter("tracking");
  auto machine = std::make_unique<Machine>();
  std::string history;
  Report report;
  const auto diverge = [&](const Difference &difference) {
    Finding finding = {"tracking", "tracking/" + difference.symptom, difference.message + "\nafter:" + history};
    if (options.known)
      options.known->mark(finding);
    if (options.onFinding)
      options.onFinding(finding);
    report.verdict = Verdict::Divergence;
    report.findings.push_back(std::move(finding));
  };
  const auto step = [&](const Operation &operation, Arguments arguments) {
    if (!((*machine).*operation.apply)(arguments))
      return false;
    history += ' ';
    history += operation.name;
    markFeatures(operation, machine->model, features);
    if (afterStep)
      afterStep(*machine->world.module);
    if (const std::optional<Difference> difference = machine->compare())
      diverge(*difference);
    return report.findings.empty();
  };

  const std::span bytes(reinterpret_cast<const std::uint8_t *>(program.data()),
                        std::min(program.size(), OperationsMagic.size() + MaxOperations * OperationSize));
  for (std::size_t at = OperationsMagic.size(); at + OperationSize <= bytes.size() && report.findings.empty();
       at += OperationSize)
    step(Operations[bytes[at] % std::size(Operations)], bytes.subspan(at + 1).first<OperationSize - 1>());
  constexpr std::uint8_t none[OperationSize - 1] = {};
  while (report.findings.empty() && step(Finish, none)) {
  }
  if (!report.findings.empty()) {
    // Tracking that has gone wrong cannot be trusted to take itself apart.
    llvm::BuryPointer(std::move(machine));
    return report;
  }

  machine->publish();
  llvm::Module &built = *machine->world.module;
  enter("write");
  const std::string bitcode = Codec().write(built, {});
  enter("reread");
  const LoadedModule copy;
  const ReaderOptions asWritten(ReaderOptions::AsWritten);
  auto reread = Codec().read({bitcode, built.getModuleIdentifier()}, copy.context());
  if (!reread) {
    const std::string error = toString(reread.takeError());
    diverge({"reread/" + symptomOf(error), error});
    return report;
  }
  for (const oracle::Difference &difference : compareModules(built, **reread).differences)
    diverge({"reread/" + difference.symptom, difference.message});
  return report.findings.empty() ? examine(bitcode, options) : report;
}

} // namespace bitwring::oracle::tracking
