// Compares the fields of two modules and of their globals, and drives the rest of the comparison.
#include "oracle/module_diff/comparer.h"

#include "oracle/intended/data_layout.h"
#include "oracle/llvm/compat.h"

namespace bitwring::oracle {
namespace {

std::optional<unsigned> sanitizerBits(const llvm::GlobalValue &global) {
  if (!global.hasSanitizerMetadata())
    return std::nullopt;
  const llvm::GlobalValue::SanitizerMetadata &bits = global.getSanitizerMetadata();
  return bits.NoAddress | bits.NoHWAddress << 1 | bits.Memtag << 2 | bits.IsDynInit << 3;
}

std::optional<llvm::StringRef> comdatName(const llvm::GlobalObject &object) {
  return object.hasComdat() ? std::optional(object.getComdat()->getName()) : std::nullopt;
}

std::optional<llvm::StringRef> collector(const llvm::Function &function) {
  return function.hasGC() ? std::optional<llvm::StringRef>(function.getGC()) : std::nullopt;
}

} // namespace

Comparison compareModules(const llvm::Module &expected, const llvm::Module &actual) {
  return Comparer({&expected, &actual}).run();
}

Comparison Comparer::run() {
  const llvm::Module &expected = *modules.expected, &actual = *modules.actual;
  Owner owner{"Module"};
  BITWRING_FIELD(owner, "source-filename", modules, getSourceFileName());
  field(owner, "triple", compat::tripleOf(expected), compat::tripleOf(actual));
  const std::string layout =
      "data-layout" + std::string(intended::knownLayoutFault(compat::tripleOf(expected), expected.getDataLayoutStr()));
  BITWRING_FIELD(owner, layout.c_str(), modules, getDataLayoutStr());
  BITWRING_FIELD(owner, "assembly", modules, getModuleInlineAsm());

  // Any operand can point forward, even at a block of another function, so everything is paired first.
  std::vector<Pair<llvm::GlobalValue>> globals = pairGlobals("GlobalVariable", expected.globals(), actual.globals());
  llvm::append_range(globals, pairGlobals("Function", expected.functions(), actual.functions()));
  llvm::append_range(globals, pairGlobals("GlobalAlias", expected.aliases(), actual.aliases()));
  llvm::append_range(globals, pairGlobals("GlobalIFunc", expected.ifuncs(), actual.ifuncs()));
  result.values.reserve(globals.size() + expected.getInstructionCount() * 3 / 2);
  for (Pair<llvm::GlobalValue> global : globals) {
    pairValues(global);
    if (global.is<llvm::Function>())
      pairBody(global.as<llvm::Function>());
  }

  for (Pair<llvm::GlobalValue> global : globals)
    compareGlobal(global);
  compareNamedMetadata();
  matchNodes();
  reportTypes();
  return std::move(result);
}

void Comparer::report(const Owner &owner, const llvm::Twine &name, Text expected, Text actual) {
  blame(owner.subject);
  // Expressions are printed inside the instructions that use them.
  result.codeDiffers |= !owner.node || owner.node->getMetadataID() == llvm::Metadata::DIExpressionKind;
  std::string symptom = (llvm::Twine(owner.kind) + "/" + name).str();
  if (!symptoms.insert(symptom).second)
    return;
  std::string place = owner.holder ? placeOf(*owner.holder)
                      : owner.list ? "named metadata " + inQuotes(owner.list->getName())
                                   : "the module";
  if (owner.node)
    place = describe(owner.node) + ", reached from " + place;
  result.differences.push_back({std::move(symptom), (place + ": " + owner.kind + " differs in `" + name +
                                                     "`\n  expected: " + expected() + "\n  actual:   " + actual())
                                                        .str()});
}

void Comparer::report(const Owner &owner, const Mismatch &mismatch) {
  report(owner, mismatch.field, [&] { return mismatch.expected; }, [&] { return mismatch.actual; });
}

void Comparer::blame(Pair<void> subject) {
  ++troubles;
  for (const void *each : {subject.expected, subject.actual})
    if (each)
      result.blamed.insert(each);
}

void Comparer::pairValues(Pair<llvm::Value> pair) { result.values[pair.expected] = pair.actual; }

/// Pairs by name, and what is left in order, so that one lost or moved global does not shift all the others.
template <typename List>
std::vector<Pair<llvm::GlobalValue>> Comparer::pairGlobals(const char *kind, List expected, List actual) {
  std::vector<Pair<llvm::GlobalValue>> pairs;
  for (const auto &[one, other] : llvm::zip(expected, actual))
    pairs.push_back({&one, &other});
  std::size_t count = std::distance(expected.begin(), expected.end());
  if (count == std::size_t(std::distance(actual.begin(), actual.end())) &&
      llvm::all_of(pairs, [](auto pair) { return pair.expected->getName() == pair.actual->getName(); }))
    return pairs;

  auto namesake = [](const llvm::GlobalValue &global, const llvm::Module *module) -> const llvm::GlobalValue * {
    const llvm::GlobalValue *found = global.hasName() ? module->getNamedValue(global.getName()) : nullptr;
    return found && found->getValueID() == global.getValueID() ? found : nullptr;
  };
  std::deque<const llvm::GlobalValue *> spare, named;
  for (const llvm::GlobalValue &global : actual)
    (namesake(global, modules.expected) ? named : spare).push_back(&global);

  pairs.clear();
  for (const llvm::GlobalValue &global : expected) {
    const llvm::GlobalValue *mate = namesake(global, modules.actual);
    Owner owner{kind, {}, &global};
    if (mate) {
      field(owner, "order", global.getName(), named.front()->getName());
      named.pop_front();
    } else if (!spare.empty()) {
      mate = spare.front();
      spare.pop_front();
    }
    if (mate)
      pairs.push_back({&global, mate});
    else
      report({kind, {&global}, &global}, {"missing", describe(&global), "nothing"});
  }
  for (const llvm::GlobalValue *extra : spare)
    report({kind, {nullptr, extra}}, {"extra", "nothing", describe(extra)});
  return pairs;
}

void Comparer::compareGlobal(Pair<llvm::GlobalValue> global) {
  Owner owner{kindOf(*global.expected), global, global.expected};
  BITWRING_FIELD(owner, "name", global, getName());
  compareType(owner, "type", {global.expected->getValueType(), global.actual->getValueType()});
  BITWRING_FIELD(owner, "address-space", global, getAddressSpace());
  // Local linkage forces the next three, and any visibility but the default forces the last.
  if (BITWRING_FIELD(owner, "linkage", global, getLinkage()) ||
      global.expected->hasLocalLinkage() == global.actual->hasLocalLinkage()) {
    BITWRING_FIELD(owner, "dll-storage", global, getDLLStorageClass());
    if (BITWRING_FIELD(owner, "visibility", global, getVisibility()))
      BITWRING_FIELD(owner, "dso-local", global, isDSOLocal());
  }
  BITWRING_FIELD(owner, "thread-local", global, getThreadLocalMode());
  BITWRING_FIELD(owner, "unnamed-addr", global, getUnnamedAddr());
  BITWRING_FIELD(owner, "partition", global, getPartition());
  field(owner, "sanitizer", sanitizerBits(*global.expected), sanitizerBits(*global.actual));

  if (global.is<llvm::GlobalAlias>()) {
    compareValue(owner, "aliasee", {global.expected->getOperand(0), global.actual->getOperand(0)});
    return;
  }

  Pair<llvm::GlobalObject> object = global.as<llvm::GlobalObject>();
  BITWRING_FIELD(owner, "section", object, getSection());
  if (field(owner, "comdat", comdatName(*object.expected), comdatName(*object.actual)) && object.expected->hasComdat())
    BITWRING_FIELD(owner.inner("Comdat", {}), "selection", object, getComdat()->getSelectionKind());
  Attachments expected, actual;
  object.expected->getAllMetadata(expected);
  object.actual->getAllMetadata(actual);
  compareAttachments(owner, expected, actual);

  if (global.is<llvm::GlobalIFunc>()) {
    compareValue(owner, "resolver", {global.expected->getOperand(0), global.actual->getOperand(0)});
  } else if (global.is<llvm::Function>()) {
    compareFunction(owner, global.as<llvm::Function>());
  } else {
    Pair<llvm::GlobalVariable> variable = global.as<llvm::GlobalVariable>();
    BITWRING_FIELD(owner, "alignment", variable, getAlign());
    BITWRING_FIELD(owner, "constant", variable, isConstant());
    BITWRING_FIELD(owner, "externally-initialized", variable, isExternallyInitialized());
    BITWRING_FIELD(owner, "code-model", variable, getCodeModel());
    compareAttributes(owner, variable.expected->getAttributes(), variable.actual->getAttributes());
    auto initializer = [](const llvm::GlobalVariable *of) {
      return of->hasInitializer() ? of->getOperand(0) : nullptr;
    };
    compareValue(owner, "initializer", {initializer(variable.expected), initializer(variable.actual)});
  }
}

void Comparer::compareFunction(const Owner &owner, Pair<llvm::Function> function) {
  const llvm::Function &expected = *function.expected, &actual = *function.actual;
  BITWRING_FIELD(owner, "alignment", function, getAlign());
  BITWRING_FIELD(owner, "calling-convention", function, getCallingConv());
  BITWRING_FIELD(owner, "materializable", function, isMaterializable());
  field(owner, collector(expected) == "" ? "empty-gc" : "gc", collector(expected), collector(actual));
  compareAttributes(owner, expected.getAttributes(), actual.getAttributes());

  auto optional = [&](const char *name, auto has, auto get) {
    compareValue(owner, name,
                 {(expected.*has)() ? (expected.*get)() : nullptr, (actual.*has)() ? (actual.*get)() : nullptr});
  };
  optional("personality", &llvm::Function::hasPersonalityFn, &llvm::Function::getPersonalityFn);
  optional("prefix", &llvm::Function::hasPrefixData, &llvm::Function::getPrefixData);
  optional("prologue", &llvm::Function::hasPrologueData, &llvm::Function::getPrologueData);
  compareBody(expected);
}

void Comparer::compareNamedMetadata() {
  auto next = modules.actual->named_metadata_begin();
  bool sameNames = modules.expected->named_metadata_size() == modules.actual->named_metadata_size() &&
                   llvm::all_of(modules.expected->named_metadata(), [&](const llvm::NamedMDNode &list) {
                     return modules.actual->getNamedMetadata(list.getName());
                   });
  for (const llvm::NamedMDNode &list : modules.expected->named_metadata()) {
    Pair<llvm::NamedMDNode> lists{&list, modules.actual->getNamedMetadata(list.getName())};
    Owner owner{"NamedMDNode", lists, nullptr, &list};
    if (!lists.actual) {
      report(owner, {"missing", inQuotes(list.getName()), "nothing"});
      continue;
    }
    if (sameNames)
      field(owner, "order", list.getName(), (next++)->getName());
    if (BITWRING_FIELD(owner, "operand-count", lists, getNumOperands()))
      for (unsigned index = 0; index < list.getNumOperands(); ++index)
        compareMetadata(owner, "operand", {list.getOperand(index), lists.actual->getOperand(index)});
  }
  if (!sameNames)
    for (const llvm::NamedMDNode &list : modules.actual->named_metadata())
      if (!modules.expected->getNamedMetadata(list.getName()))
        report({"NamedMDNode", {nullptr, &list}}, {"extra", "nothing", inQuotes(list.getName())});
}

} // namespace bitwring::oracle
