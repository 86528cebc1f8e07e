// Makes the reader's move of local imports on a printed module.
#include "oracle/intended/printed_rules.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace bitwring::oracle::intended {
namespace {

using llvm::StringRef;
using Ids = std::vector<StringRef>;

bool is(const Line &node, StringRef kind) {
  return llvm::any_of(llvm::ArrayRef(node).take_front(2),
                      [&](const Token &token) { return token.text.starts_with(kind); });
}

/// The place of the field's name, or the node's size.
std::size_t placeOf(const Line &node, StringRef field) {
  return std::ranges::find(node, field, &Token::text) - node.begin();
}

StringRef valueOf(const Line &node, StringRef field) {
  const std::size_t value = placeOf(node, field) + 2;
  return value < node.size() ? node[value].text : "";
}

Ids elementsOf(const Line &tuple) {
  Ids ids;
  for (const Token &token : tuple)
    if (token.isNodeId() || token.text == "null")
      ids.push_back(token.text);
  return ids;
}

/// Empty for a scope that is in no function.
StringRef subprogramOf(const Printed &module, StringRef scope) {
  for (std::size_t steps = 0; steps < module.nodes.size() && is(module.nodes.lookup(scope), "!DILexicalBlock"); ++steps)
    scope = valueOf(module.nodes.lookup(scope), "scope");
  return is(module.nodes.lookup(scope), "!DISubprogram") ? scope : "";
}

/// The list that was there may be another node's too, so the field gets a new one.
void setList(Printed &module, StringRef owner, StringRef field, const Ids &elements) {
  const StringRef id = module.madeUp.emplace_back("!0" + std::to_string(module.madeUp.size()));
  Line tuple = {{"!"}, {"{"}};
  for (const StringRef element : elements) {
    if (tuple.size() > 2)
      tuple.push_back({","});
    tuple.push_back({element});
  }
  tuple.push_back({"}"});
  module.nodes[id] = std::move(tuple);

  Line &node = module.nodes[owner];
  if (!valueOf(node, field).empty()) {
    node[placeOf(node, field) + 2] = {id};
    return;
  }
  std::size_t place = node.size() - 1;
  for (const StringRef later : {"thrownTypes", "annotations", "targetFuncName", "keyInstructions"})
    place = std::min(place, placeOf(node, later) - 1);
  node.insert(node.begin() + place, {{","}, {field}, {":"}, {id}});
}

} // namespace

bool moveImportsOf(Printed &module) {
  bool moved = false;
  for (const Line &units : module.definitions.lookup("!llvm.dbg.cu"))
    for (const StringRef unit : elementsOf(units)) {
      Ids staying;
      llvm::MapVector<StringRef, Ids> moving;
      for (const StringRef entity : elementsOf(module.nodes.lookup(valueOf(module.nodes.lookup(unit), "imports")))) {
        const StringRef subprogram = subprogramOf(module, valueOf(module.nodes.lookup(entity), "scope"));
        if (subprogram.empty())
          staying.push_back(entity);
        else if (!llvm::is_contained(moving[subprogram], entity))
          moving[subprogram].push_back(entity);
      }
      for (const auto &[subprogram, entities] : moving) {
        Ids retained = elementsOf(module.nodes.lookup(valueOf(module.nodes.lookup(subprogram), "retainedNodes")));
        llvm::append_range(retained, entities);
        setList(module, subprogram, "retainedNodes", retained);
      }
      if (!moving.empty())
        setList(module, unit, "imports", staying);
      moved |= !moving.empty();
    }
  return moved;
}

} // namespace bitwring::oracle::intended
