// Runs each variant of a probe, and lists what running cannot show.
#include "oracle/intrinsics/behaviour.h"

#include "records/edits/facts.h"
#include "records/graph/attributes.h"
#include "records/graph/describe.h"

namespace bitwring::oracle {

using namespace records;

namespace {

void addTraits(const Graph &graph, NodeId node, std::multiset<std::string> &traits) {
  constexpr FieldId Unseen[] = {FieldId::Align,     FieldId::Volatile, FieldId::Ordering,
                                FieldId::Operation, FieldId::Flags,    FieldId::FastMath};
  const auto add = [&](std::string_view what, const std::string &value) {
    traits.insert(std::string(graph.row(node).name).append(" ").append(what).append(" ").append(value));
  };
  for (const Operand &operand : graph.operands(node)) {
    const Field &field = graph.field(node, operand);
    if (field.id == FieldId::SyncScope || field.id == FieldId::Kinds)
      add(field.name, std::string(graph.textOf(operand.node(), FieldId::Name)));
    else if (field.id == FieldId::Nodes)
      add(field.name, std::to_string(graph.operands(operand.node()).size()));
    else if (operand.number() != 0 && std::ranges::count(Unseen, field.id) != 0 &&
             (graph.kind(node) != Kind::Call || field.id != FieldId::Flags))
      add(field.name, std::to_string(operand.number()));
  }
  if (graph.kind(node) == Kind::Call)
    for (const ListedAttribute &attribute : AttributeSet(graph, graph.linkOf(node, FieldId::Attributes)).all)
      add(std::to_string(attribute.slot).append(attribute.name),
          attribute.form == AttributeForm::Integer ? std::to_string(attribute.value[0].number()) : "");
}

} // namespace

NodeId bodyOfVariant(const Graph &probe, unsigned variant) {
  for (const NodeId node : probe.children(probe.module()))
    if (probe.kind(node) == Kind::FunctionBlock &&
        nameOfGlobal(probe, probe.linkOf(node, FieldId::Function)) == probeFunctionName(variant))
      return node;
  return NodeId::None;
}

void addRun(lanes::Digest &digest, const Graph &graph, NodeId body, const lanes::Value &result,
            std::string_view memory) {
  digest.add(graph, signatureOf(graph, graph.linkOf(graph.linkOf(body, FieldId::Function), FieldId::Type))->result,
             result);
  digest.add(memory);
}

Behaviour behaviourOf(const Graph &upgraded) {
  Behaviour behaviour;
  lanes::Digest calls, form;
  for (unsigned variant = 0; variant < TrimmedVariant; ++variant) {
    const NodeId body = bodyOfVariant(upgraded, variant);
    if (body == NodeId::None)
      continue;
    lanes::Digest results;
    bool isRun = true;
    for (unsigned run = 0; run < RunsPerVariant; ++run) {
      lanes::Operands operands(upgraded, body, seedOfRun(variant, run));
      const lanes::Evaluated evaluated = lanes::evaluate(upgraded, body, operands);
      addRun(results, upgraded, body, evaluated.result, operands.memory);
      form.add(evaluated.unseen.word());
      behaviour.calls.insert(evaluated.unknown.begin(), evaluated.unknown.end());
      isRun &= evaluated.unknown.empty();
    }
    if (isRun)
      behaviour.results[variant] = results.text(ResultDigits);
    form.add(results.word());
    std::multiset<std::string> traits;
    upgraded.forEach(
        [&](NodeId node) {
          if (upgraded.row(node).is(trait::Instruction) || upgraded.kind(node) == Kind::Attachment)
            addTraits(upgraded, node, traits);
        },
        body);
    for (const std::string &each : traits)
      form.add(each);
  }
  for (const std::string &name : behaviour.calls)
    calls.add(name);
  behaviour.form = calls.text(3) + ":" + form.text(5);
  return behaviour;
}

} // namespace bitwring::oracle
