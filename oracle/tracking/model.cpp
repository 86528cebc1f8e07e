// The rules of uniquing, resolution and replacement that the `tracking` target holds LLVM to.
#include "oracle/tracking/model.h"

#include <algorithm>
#include <tuple>

namespace bitwring::oracle::tracking {

std::optional<unsigned> Model::findTwin(unsigned node) const {
  for (unsigned other = 0; other < nodes.size(); ++other) {
    const Node &twin = nodes[other];
    if (other != node && twin.alive && twin.storage == Storage::Uniqued && twin.generic == nodes[node].generic &&
        std::ranges::equal(twin.operands, nodes[node].operands, {}, &Node::Operand::ref, &Node::Operand::ref))
      return other;
  }
  return std::nullopt;
}

// A uniqued node is resolved, for good, as soon as all its operands are.
void Model::resolveWhatCan() {
  for (bool again = true; again;) {
    again = false;
    for (Node &node : nodes)
      if (node.alive && node.storage == Storage::Uniqued && !node.resolved &&
          std::ranges::none_of(node.operands, [&](const Node::Operand &operand) { return isUnresolved(operand.ref); }))
        node.resolved = again = true;
  }
}

void Model::becomeDistinct(unsigned node) {
  nodes[node].storage = Storage::Distinct;
  nodes[node].resolved = true;
  resolveWhatCan();
}

bool Model::refersToItself(unsigned node) const {
  return std::ranges::count(nodes[node].operands, Ref::node(node), &Node::Operand::ref) != 0;
}

unsigned Model::create(bool generic, Storage storage, const std::vector<Ref> &operands) {
  const unsigned index = nodes.size();
  nodes.push_back({generic, storage, storage == Storage::Distinct, !generic && storage != Storage::Uniqued});
  for (const Ref ref : operands)
    pushOperand(index, ref);
  if (const std::optional<unsigned> twin = storage == Storage::Uniqued ? findTwin(index) : std::nullopt) {
    nodes.pop_back();
    return *twin;
  }
  resolveWhatCan();
  return index;
}

void Model::pushOperand(unsigned node, Ref ref) { nodes[node].operands.push_back({ref, ++clock}); }

void Model::setOperand(unsigned node, unsigned operand, Ref ref) {
  Node &changed = nodes[node];
  const Ref old = changed.operands[operand].ref;
  if (old == ref)
    return;
  changed.operands[operand] = {ref, ++clock};
  if (changed.storage != Storage::Uniqued)
    return;
  if (ref == Ref::node(node) || (ref == Ref() && old.kind == Ref::Kind::Value)) {
    becomeDistinct(node);
    return;
  }
  const std::optional<unsigned> twin = findTwin(node);
  if (!twin) {
    resolveWhatCan();
  } else if (changed.resolved) {
    // Nobody knows the users of a resolved node, so it cannot give way to its twin.
    becomeDistinct(node);
  } else {
    changed.alive = false;
    replaceAllUses(Ref::node(node), Ref::node(*twin));
  }
}

void Model::point(Holder &holder, Ref ref) const {
  // A call never takes null, nor a tuple around nothing or around one constant.
  if (holder.kind == Holder::Kind::CallOperand) {
    if (ref.isNode() && !nodes[ref.index].generic && nodes[ref.index].operands.size() == 1) {
      const Ref only = nodes[ref.index].operands[0].ref;
      ref = only == Ref() || only.kind == Ref::Kind::Value ? only : ref;
    }
    ref = ref == Ref() ? Empty : ref;
  }
  holder.ref = ref;
}

void Model::replaceAllUses(Ref from, Ref to) {
  const Ref killed = to == Ref() ? Ref::value(values::Poison) : to;
  for (Holder &holder : holders) {
    if (from.kind == Ref::Kind::Value)
      std::ranges::replace(holder.arguments, from.index, killed.index);
    if (holder.ref != from)
      continue;
    misused |= holder.kind == Holder::Kind::Attachment && !to.isNode();
    point(holder, holder.kind >= Holder::Kind::RecordLocation ? killed : to);
  }

  std::vector<std::tuple<unsigned, unsigned, unsigned>> uses;
  for (unsigned node = 0; node < nodes.size(); ++node)
    for (unsigned operand = 0; operand < nodes[node].operands.size(); ++operand)
      if (nodes[node].operands[operand].ref == from)
        uses.emplace_back(nodes[node].operands[operand].time, node, operand);
  std::ranges::sort(uses);
  for (const auto &[time, node, operand] : uses) {
    if (nodes[node].alive)
      setOperand(node, operand, to);
    // LLVM holds the replacement by a plain pointer, so a collision must not delete it on the way.
    misused |= to.isNode() && !nodes[to.index].alive;
    if (misused)
      return;
  }
}

void Model::replaceValue(unsigned from, unsigned to) {
  const bool lost =
      values::isLocal(to) && (!values::isLocal(from) || values::functionOf(from) != values::functionOf(to));
  replaceAllUses(Ref::value(from), lost ? Ref() : Ref::value(to));
}

void Model::deleteTemporary(unsigned node) {
  replaceAllUses(Ref::node(node), {});
  nodes[node].alive = false;
}

void Model::makeDistinct(unsigned temporary) { becomeDistinct(temporary); }

unsigned Model::makeUniqued(unsigned temporary) {
  misused |= refersToItself(temporary);
  if (const std::optional<unsigned> twin = findTwin(temporary)) {
    replaceAllUses(Ref::node(temporary), Ref::node(*twin));
    nodes[temporary].alive = false;
    return *twin;
  }
  nodes[temporary].storage = Storage::Uniqued;
  for (Node::Operand &operand : nodes[temporary].operands)
    operand.time = ++clock;
  resolveWhatCan();
  return temporary;
}

void Model::resolveCycles(unsigned node) {
  std::vector<Ref> work = {Ref::node(node)};
  while (!work.empty()) {
    const Ref ref = work.back();
    work.pop_back();
    if (!isUnresolved(ref))
      continue;
    misused |= nodes[ref.index].storage == Storage::Temporary;
    nodes[ref.index].resolved = true;
    for (const Node::Operand &operand : nodes[ref.index].operands)
      work.push_back(operand.ref);
  }
  resolveWhatCan();
}

} // namespace bitwring::oracle::tracking
