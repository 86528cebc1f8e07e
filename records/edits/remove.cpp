// Removal: first finds all that must go with the nodes asked for, then mends each link that is left without a target.
#include "records/edits/remove.h"

#include "records/edits/facts.h"
#include "records/edits/flow.h"

#include <numeric>
#include <unordered_map>
#include <utility>

namespace bitwring::records {
namespace {

/// For each node, those that link to it or have it as their type.
class Users {
public:
  explicit Users(const Graph &graph) : starts(graph.size() + 2) {
    const auto forEachUse = [&](auto &&visit) {
      const auto visitNode = [&](NodeId user) {
        for (std::uint32_t i = 0; i < graph.operands(user).size(); ++i)
          if (graph.operands(user)[i].isLink())
            visit(graph.linkAt(user, i), Use{user, i});
        if (graph.type(user) != NodeId::None && graph.type(user) != user)
          visit(graph.type(user), Use{user, AsType});
      };
      graph.forEach(visitNode);
      for (std::uint32_t i = 1; i < graph.size(); ++i)
        if (graph.row(NodeId{i}).defines == Space::Type && graph.parent(NodeId{i}) == NodeId::None)
          visitNode(NodeId{i});
    };
    forEachUse([&](NodeId target, Use) { ++starts[index(target) + 2]; });
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    uses.resize(starts.back());
    forEachUse([&](NodeId target, Use use) { uses[starts[index(target) + 1]++] = use; });
  }

  static constexpr std::uint32_t AsType = ~0U;
  struct Use {
    NodeId user;
    std::uint32_t position;
  };

  std::span<const Use> of(NodeId node) const {
    return {uses.data() + starts[index(node)], uses.data() + starts[index(node) + 1]};
  }

private:
  std::vector<std::uint32_t> starts;
  std::vector<Use> uses;
};

/// What becomes of a link whose target goes.
enum class Fate : std::uint8_t { RemoveUser, Null, LeaveOut, Constant };

class Removal {
public:
  explicit Removal(Graph &subject) : graph(subject), users(subject), marks(subject.size()), places(subject.size()) {
    for (const NodeId body : graph.children(graph.module()))
      if (graph.kind(body) == Kind::FunctionBlock)
        for (std::uint32_t i = 0; i < graph.children(body).size(); ++i)
          places[index(graph.children(body)[i])] = i;
  }

  bool run(std::span<const NodeId> nodes) {
    for (const NodeId node : nodes)
      if (isRemovable(graph, node))
        doom(node);
    if (pending.empty())
      return false;
    while (!pending.empty()) {
      const NodeId node = pending.back();
      pending.pop_back();
      doomParts(node);
      for (const Users::Use use : users.of(node))
        if (use.position == Users::AsType || fateOf(use.user, use.position) == Fate::RemoveUser)
          doom(use.user);
        else if (!std::exchange(marks[index(use.user)].needsMending, true))
          noteDamage(use.user);
    }
    apply();
    return true;
  }

private:
  struct Marks {
    bool doomed = false, needsMending = false, undefined = false, edgesChanged = false;
  };

  bool isDoomed(NodeId node) const { return index(node) < marks.size() && marks[index(node)].doomed; }
  void doom(NodeId node) {
    if (node != NodeId::None && !std::exchange(marks[index(node)].doomed, true))
      pending.push_back(node);
  }

  /// Dooms what a node holds or stands for.
  void doomParts(NodeId node) {
    const Kind kind = graph.kind(node);
    for (const NodeId child : graph.children(node))
      doom(child);
    if (kind == Kind::FunctionBlock)
      loseDefinition(graph.linkAt(node, 0));
    const NodeId body = graph.parent(node);
    if (graph.kind(body) != Kind::FunctionBlock || isDoomed(body))
      return;

    const std::span<const NodeId> siblings = graph.children(body);
    std::size_t position = places[index(node)];
    if (kind == Kind::Argument) {
      doom(graph.linkAt(body, 0));
    } else if (kind == Kind::BasicBlock) {
      if (graph.child(body, Kind::BasicBlock) == node)
        doom(body);
      while (++position < siblings.size() && !graph.row(siblings[position - 1]).is(trait::Terminator))
        doom(siblings[position]);
    } else if (graph.row(node).is(trait::Instruction)) {
      for (std::size_t i = position; i > 0 && graph.kind(siblings[i - 1]) == Kind::OperandBundle; --i)
        doom(siblings[i - 1]);
      for (std::size_t i = position + 1; i < siblings.size() && graph.row(siblings[i]).is(trait::Trailer); ++i)
        doom(siblings[i]);
      if (isPad(kind)) {
        while (position > 0 && graph.kind(siblings[position]) != Kind::BasicBlock)
          --position;
        doom(siblings[position]);
      }
    }
  }

  /// An alias or ifunc needs a definition at the end of its chain of constants.
  void loseDefinition(NodeId global) {
    for (std::vector<NodeId> chain{global}; !chain.empty();) {
      const NodeId node = chain.back();
      chain.pop_back();
      if (std::exchange(marks[index(node)].undefined, true))
        continue;
      for (const Users::Use use : users.of(node))
        if (isIndirectSymbol(use.user))
          doom(use.user);
        else if (blockOf(graph.kind(use.user)) == BlockId::Constants)
          chain.push_back(use.user);
    }
  }

  bool isIndirectSymbol(NodeId node) const {
    return isAnyOf(graph.kind(node), {Kind::Alias, Kind::AliasOld, Kind::IFunc});
  }

  void noteDamage(NodeId user) {
    damaged.push_back(user);
    if (graph.kind(user) == Kind::GlobalVariable && isDoomed(graph.linkOf(user, FieldId::Initializer)))
      loseDefinition(user);
    // The lists of llvm.used and its like hold no null.
    if (graph.kind(user) == Kind::ConstAggregate)
      for (const Users::Use use : users.of(user))
        if (isReserved(graph, use.user))
          doom(use.user);
  }

  Fate fateOf(NodeId user, std::size_t position) const {
    const Operand &operand = graph.operands(user)[position];
    const Field &field = graph.field(user, operand);
    const Kind kind = graph.kind(user);
    const auto [begin, end] = repetitionAt(graph, user, position);
    const bool repeats = begin != end;
    switch (graph.row(operand.node()).defines) {
    case Space::Value:
      return fateOfValue(user, field, operand.node(), repeats);
    case Space::Type:
      return kind == Kind::AttributeGroup ? Fate::LeaveOut : Fate::RemoveUser;
    case Space::Block:
      if (kind == Kind::Br)
        return graph.operands(user).size() == 3 && !isDoomed(graph.linkAt(user, 1 - position)) ? Fate::LeaveOut
                                                                                               : Fate::RemoveUser;
      return repeats && isAnyOf(kind, {Kind::Phi, Kind::Switch, Kind::IndirectBr}) ? Fate::LeaveOut : Fate::RemoveUser;
    case Space::Metadata:
      if (field.space == Space::Value && kind != Kind::OperandBundle)
        return Fate::RemoveUser;
      // The verifier insists on these, or follows them without looking.
      if (field.wants == trait::LocalScope || field.wants == trait::Unit || kind == Kind::DIGlobalVariableExpression ||
          (kind == Kind::DICompileUnit && field.wants == trait::File))
        return Fate::RemoveUser;
      [[fallthrough]];
    default:
      return repeats ? Fate::LeaveOut : field.coding == Coding::PlusOne ? Fate::Null : Fate::RemoveUser;
    }
  }

  Fate fateOfValue(NodeId user, const Field &field, NodeId value, bool repeats) const {
    const Kind kind = graph.kind(user);
    if (repeats &&
        isAnyOf(kind, {Kind::OperandBundle, Kind::Switch, Kind::CatchPad, Kind::CleanupPad, Kind::BlockAddressUsers}))
      return Fate::LeaveOut;
    // A function with pads needs some personality.
    const bool isPlainest = isAnyOf(graph.kind(value), {Kind::ConstNull, Kind::ConstUndef});
    if (field.coding == Coding::PlusOne)
      return field.id == FieldId::Personality && !isPlainest ? Fate::Constant : Fate::Null;
    const bool isExpression = blockOf(kind) == BlockId::Constants && kind != Kind::ConstAggregate;
    if (isPlainest || isExpression || isIndirectSymbol(user) || kind == Kind::FunctionBlock ||
        graph.row(user).is(trait::Annotation) || isAssembly(graph, value) ||
        graph.kind(graph.type(value)) == Kind::TypeToken)
      return Fate::RemoveUser;
    if (isCall(kind) && isReserved(graph, graph.linkOf(user, FieldId::Callee)))
      return Fate::RemoveUser;
    // An index into a struct decides the type of the result.
    return repeats && field.id == FieldId::Indices && !isLocal(graph, value) ? Fate::RemoveUser : Fate::Constant;
  }

  void apply() {
    // A block that stays needs a terminator.
    std::vector<NodeId> bodies;
    for (const NodeId body : graph.children(graph.module())) {
      if (graph.kind(body) != Kind::FunctionBlock || isDoomed(body))
        continue;
      NodeId block = NodeId::None;
      bool edgesChanged = false;
      for (const NodeId node : graph.children(body)) {
        block = graph.kind(node) == Kind::BasicBlock ? node : block;
        if (!graph.row(node).is(trait::Terminator))
          continue;
        edgesChanged |= isDoomed(node) || marks[index(node)].needsMending;
        if (isDoomed(node) && !isDoomed(block))
          stumps.push_back(node);
      }
      if (edgesChanged)
        bodies.push_back(body);
    }
    for (const NodeId terminator : stumps)
      graph.insert(graph.parent(terminator), graph.position(terminator), graph.add(Kind::Unreachable, {}));

    std::vector<std::vector<Fate>> fates;
    std::erase_if(damaged, [&](NodeId node) { return isDoomed(node); });
    for (const NodeId user : damaged) {
      fates.emplace_back(graph.operands(user).size());
      for (std::size_t i = 0; i < fates.back().size(); ++i)
        if (isDoomed(graph.linkAt(user, i)))
          fates.back()[i] = fateOf(user, i);
    }
    graph.removeIf([&](NodeId node) { return isDoomed(node); });

    Builder builder(graph);
    for (std::size_t i = 0; i < damaged.size(); ++i)
      mend(builder, damaged[i], fates[i]);
    for (const NodeId body : bodies)
      mendPhis(builder, body);
    for (const NodeId global : graph.children(graph.module()))
      if (index(global) < marks.size() && marks[index(global)].undefined && graph.row(global).is(trait::Global))
        declare(global);
  }

  void mend(Builder &builder, NodeId user, std::span<const Fate> fates) {
    std::vector<Operand> operands(graph.operands(user).begin(), graph.operands(user).end());
    std::vector<bool> leftOut(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (!isDoomed(operands[i].node()))
        continue;
      if (fates[i] == Fate::Null) {
        operands[i].setLink(NodeId::None);
      } else if (fates[i] == Fate::Constant) {
        const NodeId type = graph.type(operands[i].node());
        NodeId &constant = constants[type];
        operands[i].setLink(constant = constant == NodeId::None ? builder.constant(type) : constant);
      } else if (graph.kind(user) == Kind::Br) {
        builder.remake(user, graph.row(user), {{FieldId::Target, operands[1 - i]}});
        return;
      } else {
        const auto [begin, end] = repetitionAt(graph, user, i);
        std::fill(leftOut.begin() + begin, leftOut.begin() + end, true);
      }
    }
    std::vector<Operand> kept;
    for (std::size_t i = 0; i < operands.size(); ++i)
      if (!leftOut[i])
        kept.push_back(operands[i]);
    graph.setOperands(user, kept);
    // A reader refuses these when they have nothing left to say.
    const bool attaches = isAnyOf(graph.kind(user), {Kind::Attachment, Kind::GlobalAttachment});
    if ((attaches && kept.size() < 2) || (graph.kind(user) == Kind::BlockAddressUsers && kept.empty()))
      graph.remove(user);
    if (graph.kind(user) == Kind::AttributeGroup && graph.find(user, FieldId::Form) == nullptr)
      builder.extend(
          user, {{FieldId::Form, static_cast<unsigned>(AttributeForm::String)}, {FieldId::Name, builder.text("a")}});
  }

  void declare(NodeId global) {
    for (Operand &operand : graph.operands(global)) {
      const FieldId id = graph.field(global, operand).id;
      if (id == FieldId::Linkage || id == FieldId::Declaration)
        operand.setNumber(id == FieldId::Linkage ? valueOf(graph.row(global), id, "external") : 1);
      else if (id == FieldId::Comdat || id == FieldId::Personality)
        operand.setLink(NodeId::None);
    }
  }

  Graph &graph;
  const Users users;
  std::vector<Marks> marks;
  /// For a child of a function's block, its position there.
  std::vector<std::uint32_t> places;
  std::vector<NodeId> pending, damaged, stumps;
  std::unordered_map<NodeId, NodeId> constants;
};

/// Readers take the first two sync scopes by their position.
bool isFixedScope(const Graph &graph, NodeId node) {
  return graph.kind(node) == Kind::SyncScope && graph.position(node) < 2;
}

bool isNameEntry(const Row &row) { return row.defines == Space::MetadataKind || row.defines == Space::BundleTag; }

/// Removes the nodes that are `disposable` and that the others do not reach, and then the empty blocks.
template <typename Predicate> bool sweep(Graph &graph, Predicate &&disposable) {
  std::vector<std::uint8_t> reached(graph.size());
  std::vector<NodeId> pending;
  const auto reach = [&](NodeId node) {
    if (!std::exchange(reached[index(node)], 1))
      pending.push_back(node);
  };
  std::size_t count = 0;
  graph.forEach([&](NodeId root) {
    if (disposable(root))
      return;
    for (reach(root); !pending.empty();) {
      const NodeId node = pending.back();
      pending.pop_back();
      reach(graph.type(node));
      for (const Operand &operand : graph.operands(node))
        reach(operand.node());
    }
  });
  graph.removeIf([&](NodeId node) {
    const Kind kind = graph.kind(node);
    const bool isEmpty =
        isBlock(kind) &&
        !isAnyOf(kind, {Kind::ModuleBlock, Kind::FunctionBlock, Kind::TypesBlock, Kind::UnknownBlock}) &&
        std::ranges::none_of(graph.children(node), [&](NodeId child) { return reached[index(child)]; });
    const bool goes = isEmpty || !reached[index(node)];
    count += goes;
    return goes;
  });
  return count > 0;
}

} // namespace

bool isRemovable(const Graph &graph, NodeId node) {
  const Kind kind = graph.kind(node);
  if (graph.parent(node) == NodeId::None || blockOf(kind) == BlockId::Identification || isFixedScope(graph, node))
    return false;
  if (kind == Kind::BasicBlock)
    return isLaterBlock(graph, node);
  return !isAnyOf(kind, {Kind::ModuleBlock, Kind::Version, Kind::TypesBlock, Kind::Argument, Kind::Unreachable});
}

bool removeNodes(Graph &graph, std::span<const NodeId> nodes) { return Removal(graph).run(nodes); }

bool dropBody(Graph &graph, NodeId function) {
  const NodeId body = graph.kind(function) == Kind::FunctionBlock ? function : bodyOf(graph, function);
  return removeNodes(graph, {&body, 1});
}

bool removeUnused(Graph &graph) {
  bool hasAtomics = false;
  graph.forEach([&](NodeId node) {
    if (graph.row(node).is(trait::Instruction))
      for (const Operand &operand : graph.operands(node))
        hasAtomics |= graph.row(operand.node()).defines == Space::SyncScope;
  });
  return sweep(graph, [&](NodeId node) {
    const Row &row = graph.row(node);
    if (row.defines == Space::Value)
      return blockOf(row.kind) == BlockId::Constants;
    return row.defines != Space::None && row.defines != Space::Block && !(hasAtomics && isFixedScope(graph, node));
  });
}

void dropBoilerplate(Graph &graph) {
  graph.layout.functionOffsets = graph.layout.metadataIndex = graph.layout.hash = false;
  sweep(graph, [&](NodeId node) { return isNameEntry(graph.row(node)); });
}

void replaceUses(Graph &graph, NodeId from, NodeId to) {
  graph.forEach([&](NodeId user) {
    if (graph.row(user).is(trait::Annotation) && graph.row(from).defines != Space::Metadata)
      return;
    for (Operand &operand : graph.operands(user))
      if (operand.node() == from && graph.kind(user) != Kind::FunctionBlock)
        operand.setLink(to);
  });
}

void mendPhis(Builder &builder, NodeId body) {
  Graph &graph = builder.graph;
  const Flow flow(graph, body);
  NodeId block = NodeId::None;
  for (const NodeId node : std::vector(graph.children(body).begin(), graph.children(body).end())) {
    block = graph.kind(node) == Kind::BasicBlock ? node : block;
    if (graph.kind(node) != Kind::Phi)
      continue;
    std::unordered_map<NodeId, NodeId> incoming;
    for (std::size_t i = 1; i + 1 < graph.operands(node).size(); i += 2)
      incoming.emplace(graph.linkAt(node, i + 1), graph.linkAt(node, i));
    Givens givens = builder.givensOf(node);
    std::erase_if(givens,
                  [](const Given &given) { return given.field == FieldId::Values || given.field == FieldId::Blocks; });
    for (const NodeId from : flow.predecessorsOf(block)) {
      givens.emplace_back(FieldId::Values,
                          incoming.contains(from) ? incoming[from] : builder.constant(graph.type(node)));
      givens.emplace_back(FieldId::Blocks, from);
    }
    builder.remake(node, graph.row(node), givens);
  }
}

} // namespace bitwring::records
