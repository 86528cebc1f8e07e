// Where LLVM keeps the fields of variables, functions, aliases and ifuncs.
#include "oracle/bindings/table.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalAlias.h"
#include "llvm/IR/GlobalIFunc.h"
#include "llvm/IR/GlobalVariable.h"

namespace bitwring::oracle::bindings {
namespace {

using namespace llvm;

GlobalValue::SanitizerMetadata sanitizerOf(const GlobalValue &global) {
  return global.hasSanitizerMetadata() ? global.getSanitizerMetadata() : GlobalValue::SanitizerMetadata();
}

} // namespace

void bindGlobals(Table &table) {
  Family family(table, Is<Value>{}, Is<GlobalVariable>{Kind::GlobalVariable}, Is<Function>{Kind::Function},
                Is<GlobalAlias>{Kind::Alias}, Is<GlobalIFunc>{Kind::IFunc});
  BIND(GlobalValue, Name, it.getName());
  BIND(GlobalValue, Type, it.getValueType());
  BIND(GlobalValue, AddressSpace, it.getAddressSpace());
  BIND(GlobalValue, Linkage,
       nameAt(it.getLinkage(), {"external", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr",
                                "appending", "internal", "private", "extern_weak", "common"}));
  BIND(GlobalValue, Visibility, nameAt(it.getVisibility(), {"default", "hidden", "protected"}));
  BIND(GlobalValue, DllStorage, nameAt(it.getDLLStorageClass(), {"default", "import", "export"}));
  BIND(GlobalValue, UnnamedAddr, nameAt(it.getUnnamedAddr(), {"none", "local", "global"}));
  BIND(GlobalValue, ThreadLocal,
       nameAt(it.getThreadLocalMode(), {"none", "generaldynamic", "localdynamic", "initialexec", "localexec"}));
  BIND(GlobalValue, DsoLocal, it.isDSOLocal());
  BIND(GlobalValue, Partition, it.getPartition());
  BIND(GlobalObject, Align, it.getAlign());
  BIND(GlobalObject, Section, it.getSection());
  BIND(GlobalObject, Comdat, it.getComdat());

  BIND(GlobalVariable, Constant, it.isConstant());
  BIND(GlobalVariable, Initializer, it.hasInitializer() ? it.getInitializer() : nullptr);
  BIND(GlobalVariable, ExternallyInitialized, it.isExternallyInitialized());
  BIND(GlobalVariable, Attributes, it.getAttributesAsList(AttributeList::FunctionIndex));
  BIND(GlobalVariable, NoAddress, +sanitizerOf(it).NoAddress);
  BIND(GlobalVariable, NoHwAddress, +sanitizerOf(it).NoHWAddress);
  BIND(GlobalVariable, Memtag, +sanitizerOf(it).Memtag);
  BIND(GlobalVariable, DynamicInit, +sanitizerOf(it).IsDynInit);
  BIND(GlobalVariable, CodeModel,
       it.getCodeModel() ? nameAt(*it.getCodeModel(), {"tiny", "small", "kernel", "medium", "large"}) : "none");

  BIND(Function, CallingConvention, it.getCallingConv());
  BIND(Function, Declaration, it.isDeclaration());
  BIND(Function, Attributes, it.getAttributes());
  BIND(Function, Gc, it.hasGC() ? StringRef(it.getGC()) : "");
  BIND(Function, Prologue, it.hasPrologueData() ? it.getPrologueData() : nullptr);
  BIND(Function, Prefix, it.hasPrefixData() ? it.getPrefixData() : nullptr);
  BIND(Function, Personality, it.hasPersonalityFn() ? it.getPersonalityFn() : nullptr);

  BIND(GlobalAlias, Aliasee, it.getAliasee());
  BIND(GlobalIFunc, Resolver, it.getResolver());
}

} // namespace bitwring::oracle::bindings
