// The `reread` check: the reader accepts what the writer wrote, and the result verifies.
//
// The reader's words are few and vague, so a known "Invalid record" would hide every other. Where the module holds
// something that is known to derail the reader, experiments on copies tell whether that is the cause, and the only one.
#include "oracle/check.h"
#include "oracle/exchange.h"
#include "oracle/intended/data_layout.h"
#include "oracle/known/hazards.h"
#include "oracle/llvm/compat.h"
#include "oracle/module_diff/compare.h"
#include "oracle/refusal.h"
#include "records/bitstream/modules.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/TypeFinder.h"

#include <functional>
#include <set>

namespace bitwring::oracle {
namespace {

/// Takes one kind of thing out of a module, and tells whether there was any.
using Removal = std::function<bool(llvm::Module &)>;

struct Suspect {
  std::string name;
  Removal remove;
};

template <typename Visit> void forEachCall(llvm::Module &module, Visit visit) {
  for (llvm::Function &function : module)
    for (llvm::Instruction &instruction : llvm::instructions(function))
      if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        visit(*call);
}

bool removeAttributes(llvm::Module &module, llvm::function_ref<bool(llvm::Attribute)> unwanted) {
  bool removed = false;
  llvm::LLVMContext &context = module.getContext();
  // An AttributeMask can lose track of names with bytes above 127.
  auto kept = [&](llvm::AttributeSet set) {
    const auto attributes = llvm::to_vector(llvm::make_filter_range(set, std::not_fn(unwanted)));
    removed |= attributes.size() != set.getNumAttributes();
    return llvm::AttributeSet::get(context, attributes);
  };
  auto clean = [&](auto &holder) {
    const llvm::AttributeList list = holder.getAttributes();
    llvm::SmallVector<llvm::AttributeSet> parameters;
    for (unsigned index = 0; index + 2 < list.getNumAttrSets(); ++index)
      parameters.push_back(kept(list.getParamAttrs(index)));
    holder.setAttributes(
        llvm::AttributeList::get(context, kept(list.getFnAttrs()), kept(list.getRetAttrs()), parameters));
  };
  for (llvm::GlobalVariable &variable : module.globals())
    variable.setAttributes(kept(variable.getAttributes()));
  llvm::for_each(module, clean);
  forEachCall(module, clean);
  return removed;
}

bool removeZeroByteAttributes(llvm::Module &module) { return removeAttributes(module, hasZeroByte); }

/// A call or pad takes an operand of any type in its place. Any other instruction goes.
void removeOperand(llvm::Use &operand) {
  auto *user = llvm::cast<llvm::Instruction>(operand.getUser());
  if (!llvm::isa<llvm::CallBase, llvm::FuncletPadInst>(user)) {
    llvm::Value *stand = user->getParent();
    user->replaceAllUsesWith(user->getType()->isLabelTy() ? stand : llvm::PoisonValue::get(user->getType()));
    user->eraseFromParent();
    return;
  }
  operand.set(llvm::ConstantInt::getFalse(user->getContext()));
  auto *call = llvm::dyn_cast<llvm::CallBase>(user);
  if (call && operand.getOperandNo() < call->getFunctionType()->getNumParams()) {
    auto parameters = llvm::to_vector(call->getFunctionType()->params());
    parameters[operand.getOperandNo()] = operand->getType();
    call->mutateFunctionType(llvm::FunctionType::get(call->getType(), parameters, call->getFunctionType()->isVarArg()));
    if (const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand()))
      call->setCalledOperand(llvm::InlineAsm::get(call->getFunctionType(), assembly->getAsmString(),
                                                  assembly->getConstraintString(), assembly->hasSideEffects()));
  }
}

Suspect strayOperands(llvm::StringRef name) {
  return {name.str(), [name](llvm::Module &module) {
            auto isStray = [&](const llvm::Use &use) { return name == llvm::StringRef(strayOperand(use)); };
            bool removed = false;
            for (llvm::Function &function : module)
              for (llvm::Instruction &instruction : llvm::make_early_inc_range(llvm::instructions(function)))
                for (llvm::Use &operand : llvm::make_filter_range(instruction.operands(), isStray)) {
                  bool stays = llvm::isa<llvm::CallBase, llvm::FuncletPadInst>(instruction);
                  if (!stays && (instruction.isTerminator() || instruction.getType()->isVoidTy()))
                    break;
                  removeOperand(operand);
                  removed = true;
                  if (!stays)
                    break;
                }
            return removed;
          }};
}

/// The suspects that `module` holds, which it then no longer does.
std::vector<Suspect> takeSuspects(llvm::Module &module, llvm::StringRef problem) {
  std::vector<Suspect> suspects{{"zero-byte-in-attribute", removeZeroByteAttributes},
                                strayOperands("label-operand"),
                                strayOperands("metadata-operand")};
  std::erase_if(suspects, [&](const Suspect &suspect) { return !suspect.remove(module); });
  if (!problem.contains("attribute kind"))
    return suspects;

  std::set<llvm::Attribute::AttrKind> kinds;
  removeAttributes(module, [&](llvm::Attribute attribute) {
    if (attribute.isEnumAttribute())
      kinds.insert(attribute.getKindAsEnum());
    return attribute.isEnumAttribute();
  });
  for (llvm::Attribute::AttrKind kind : kinds)
    suspects.push_back({"attribute-" + llvm::Attribute::getNameFromAttrKind(kind).str(), [kind](llvm::Module &from) {
                          return removeAttributes(from,
                                                  [kind](llvm::Attribute each) { return each.hasAttribute(kind); });
                        }});
  return suspects;
}

/// No type table can order such a type after its parts. Since LLVM 20 there are none.
bool hasRecursiveStruct(const llvm::Module &module) {
  llvm::TypeFinder structs;
  structs.run(module, /*onlyNamed=*/false);
  return llvm::any_of(structs, [](llvm::Type *whole) {
    llvm::SetVector<llvm::Type *> parts(whole->subtype_begin(), whole->subtype_end());
    for (std::size_t next = 0; next < parts.size() && !parts.contains(whole); ++next)
      parts.insert(parts[next]->subtype_begin(), parts[next]->subtype_end());
    return parts.contains(whole);
  });
}

bool accessesTile(const llvm::Instruction &access) {
  const auto *store = llvm::dyn_cast<llvm::StoreInst>(&access);
  return (store ? store->getValueOperand()->getType() : access.getType())->isX86_AMXTy() &&
         (store || llvm::isa<llvm::LoadInst>(access));
}

bool wrapsLabel(const llvm::Instruction &instruction) {
  return llvm::any_of(instruction.operand_values(), [](const llvm::Value *operand) {
    const auto *wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(operand);
    const auto *local = wrapper ? llvm::dyn_cast<llvm::ValueAsMetadata>(wrapper->getMetadata()) : nullptr;
    return local && llvm::isa<llvm::BasicBlock>(local->getValue());
  });
}

bool anyInstruction(const llvm::Module &module, bool (*test)(const llvm::Instruction &)) {
  return llvm::any_of(module,
                      [&](const llvm::Function &function) { return llvm::any_of(llvm::instructions(function), test); });
}

/// The reader makes an instruction of such an address, which it cannot do outside a function.
bool globalHasScalableAddress(const llvm::Module &module) {
  llvm::SetVector<const llvm::User *> reached;
  for (const llvm::GlobalValue &global : module.global_values())
    reached.insert(&global);
  for (std::size_t next = 0; next < reached.size(); ++next)
    for (const llvm::Value *operand : reached[next]->operand_values())
      if (const auto *constant = llvm::dyn_cast<llvm::Constant>(operand))
        reached.insert(constant);
  return llvm::any_of(reached, [](const llvm::User *user) {
    const auto *address = llvm::dyn_cast<llvm::GEPOperator>(user);
    return address && address->getSourceElementType()->isScalableTy();
  });
}

/// The symptom of a refusal that is known for just such a module, whose words alone would hide others. Else empty.
bool callsArcRuntime(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  const llvm::StringRef callee = call ? call->getCalledOperand()->getName() : "";
  return callee.starts_with("objc_") || callee == "clang.arc.use";
}

std::string knownRefusal(const std::string &symptom, const llvm::Module &module) {
  if (symptom == "rejected/invalid-type-table" && hasRecursiveStruct(module))
    return "recursive-struct";
  if (symptom == "rejected/cannot-load-store-from-pointer" && anyInstruction(module, accessesTile))
    return symptom + "/x86_amx";
  if (symptom == "rejected/invalid-value-reference-from-metadata" && anyInstruction(module, wrapsLabel))
    return symptom + "/label";
  if ((symptom.starts_with("invalid/incorrect-number-of-arguments") || symptom.starts_with("invalid/const-amx")) &&
      anyInstruction(module, callsArcRuntime))
    return symptom + "/arc";
  if (symptom.starts_with("rejected/value-referenced-by-initializer") && globalHasScalableAddress(module))
    return "scalable-address-in-initializer";
  const std::string_view layout = intended::knownLayoutFault(compat::tripleOf(module), module.getDataLayoutStr());
  const bool isOfLayout =
      symptom.starts_with("rejected/address-space-must") || symptom.starts_with("rejected/preferred-alignment");
  return isOfLayout && !layout.empty() ? symptom + std::string(layout) : "";
}

struct Failure {
  std::string symptom, message;
};

Failure invalidity(const std::string &complaint) {
  return {"invalid/" + symptomOf(complaint),
          "the module verified, but no longer does once written and read: " + complaint};
}

Failure refusal(const std::string &problem) {
  return {"rejected/" + symptomOf(problem), "the reader refuses what the writer wrote: " + problem};
}

/// Two words, such as "Invalid record", are what the reader says of a hundred things.
bool isVague(llvm::StringRef symptom) { return symptom.consume_front("rejected/") && symptom.count('-') < 2; }

void reportLocated(RoundTrip &trip, Failure failure, std::string_view bitcode) {
  if (const std::string known = knownRefusal(failure.symptom, trip.original()); !known.empty())
    return trip.report(known, failure.message);
  const auto read = [&](std::string_view bytes) { return trip.ask(bytes, {}); };
  if (isVague(failure.symptom))
    if (const std::optional<RefusedRecord> record = findRefusedRecord(read, bitcode, read(bitcode))) {
      failure.symptom += "/" + record->name;
      failure.message += "\n  at " + record->name + ", bit " + std::to_string(record->bit);
    }
  trip.report(failure.symptom, failure.message);
}

std::optional<Failure> failureOf(const RoundTrip &trip, const llvm::Module &module) {
  llvm::Expected<LoadedModule> reread = trip.read(trip.write(module));
  if (!reread)
    return refusal(toString(reread.takeError()));
  std::optional<std::string> complaint = verifierComplaint(**reread);
  // The experiment itself may have broken the module.
  if (!complaint || verifierComplaint(module))
    return std::nullopt;
  return invalidity(*complaint);
}

} // namespace

void checkReread(RoundTrip &trip) {
  if (trip.has(Needs::VerifiedReread))
    return;
  const Failure whole = (trip.has(Needs::Reread) ? invalidity : refusal)(trip.rereadProblem());
  if (const std::string known = knownRefusal(whole.symptom, trip.original()); !known.empty())
    return trip.report(known, whole.message);
  trip.enter(rereadStageFor(trip.original()));
  LoadedModule cleared = trip.readInputAgain();
  std::vector<Suspect> suspects = takeSuspects(*cleared, trip.rereadProblem());
  std::optional<Failure> remaining = suspects.empty() ? whole : failureOf(trip, *cleared);
  if (remaining)
    reportLocated(trip, *remaining, suspects.empty() ? std::string(trip.bitcode()) : trip.write(*cleared));

  bool explained = remaining.has_value();
  for (const Suspect &suspect : suspects) {
    LoadedModule copy = trip.readInputAgain();
    for (const Suspect &other : suspects)
      if (&other != &suspect)
        other.remove(*copy);
    std::optional<Failure> failure = failureOf(trip, *copy);
    if (failure && (!remaining || failure->symptom != remaining->symptom)) {
      trip.report(suspect.name, failure->message);
      explained = true;
    }
  }
  // What a misread operand stands for depends on all the others, so the suspects may fail only together.
  if (!explained)
    trip.report(suspects.front().name, whole.message);
}

void checkReread(Exchange &trip) {
  const std::string_view bitcode = trip.bitcode();
  if (bitcode.empty() && !trip.subject().has(trip.inputIsText() ? offer::Assembles : offer::Rewrites))
    return trip.skip(trip.subject().name + " writes nothing for this input");
  if (!records::startsLikeBitcode(bitcode))
    return trip.report("invalid/no-bitcode", "the writer succeeded, and wrote no bitcode");
  const Answer &own = trip.secondAnswer(), &refereed = trip.refereesAnswer();
  if (!own.offered() && !refereed.offered())
    return trip.skip("nothing here reads what it writes");
  if (trip.has(Needs::VerifiedReread))
    return;
  const bool isOwn = own.offered() && !own.isValid();
  const Answer &failure = isOwn ? own : refereed;
  const auto read = [&](std::string_view bytes) {
    return trip.ask(isOwn ? trip.subject() : *trip.referee(), bytes, {});
  };
  std::string lead = (isOwn ? "the reader" : trip.referee()->name) + " refuses what the writer wrote";
  if (failure.effect() == Effect::Invalid)
    lead = "the module verified, but no longer does once written and read";
  std::optional<RefusedRecord> record;
  if (failure.refused() && isVague(symptomOf(failure)) && (record = findRefusedRecord(read, bitcode, failure)))
    lead += ", at " + record->name + ", bit " + std::to_string(record->bit);
  trip.reportFailure(failure, lead, record ? record->name : isOwn ? placeOfDeath(trip, bitcode, failure) : "");
}

} // namespace bitwring::oracle
