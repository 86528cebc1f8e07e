// Holds a symbol table to the module.
#include "oracle/thinlto/globals.h"
#include "oracle/thinlto/models.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/Triple.h"

#include <set>

namespace bitwring::oracle {
namespace {

using namespace records;
using llvm::StringRef;

class SymbolModel {
public:
  explicit SymbolModel(const Graph &module)
      : graph(module), layout(settingOf(graph, Kind::DataLayout)),
        isCoff(llvm::Triple(settingOf(graph, Kind::Triple)).isOSBinFormatCOFF()) {}

  Differences run(const SymbolTable &table) {
    expectText("table/triple", "the triple", settingOf(graph, Kind::Triple), table.triple);
    if (graph.child(graph.module(), Kind::SourceFilename) != NodeId::None)
      expectText("table/source-file", "the source file", settingOf(graph, Kind::SourceFilename), table.sourceFile);
    const std::vector<Global> globals = globalsOf(graph);
    findUsed(globals);
    for (const auto &[place, global] : llvm::enumerate(globals)) {
      if (place >= table.symbols.size() || StringRef(table.symbols[place].irName) != global.name()) {
        found.add(llvm::Twine(global.kindName()) + "/missing", global.title() + " has no symbol in its place");
        return found;
      }
      compareName(global, table.symbols[place]);
      compareFlags(global, table.symbols[place]);
      comparePlace(global, table.symbols[place]);
    }
    for (const Symbol &symbol : llvm::drop_begin(table.symbols, globals.size()))
      if (!symbol.irName.empty())
        found.add("table/extra", "the symbol " + inQuotes(symbol.name) + " is for no global of the module");
    return found;
  }

private:
  void findUsed(const std::vector<Global> &globals) {
    for (const Global &global : globals)
      if (global.name() == "llvm.used" || global.name() == "llvm.compiler.used")
        for (const Operand &element : graph.operands(graph.linkOf(global.node, FieldId::Initializer)))
          used.insert(graph.kind(element.node()) == Kind::ConstCast ? graph.linkOf(element.node(), FieldId::Value)
                                                                    : element.node());
  }

  void expectText(const llvm::Twine &symptom, const llvm::Twine &what, StringRef expected, StringRef actual) {
    if (expected != actual)
      found.add(symptom,
                what + " is " + inQuotes(expected) + " in the module, and " + inQuotes(actual) + " in the table");
  }

  void compareName(const Global &global, const Symbol &symbol) {
    StringRef name = global.name();
    const bool isEscaped = name.consume_front("\1"), isImported = global.number(FieldId::DllStorage) == 1;
    // Each format has its own mark for what is private, and Windows decorates a name with its calling convention.
    const bool isDecorated = global.linkage() == "private" || layout.contains("m:w") || layout.contains("m:x") ||
                             (global.object() && global.object()->number(FieldId::CallingConvention) != 0);
    if (name.empty() || (isDecorated && StringRef(symbol.name).contains(name)))
      return;
    expectText(llvm::Twine(global.kindName()) + "/name", "the symbol of " + global.title(),
               (llvm::Twine(isImported ? "__imp_" : "") + (isEscaped ? "" : symbolPrefixOf(layout)) + name).str(),
               symbol.name);
  }

  void compareFlags(const Global &global, const Symbol &symbol) {
    const auto expect = [&](Symbol::Flag flag, const char *what, std::uint32_t value) {
      const std::uint32_t actual = (symbol.flags & flag) / (flag & -flag);
      if (actual != value)
        found.add(llvm::Twine(global.kindName()) + "/" + what, global.title() + " has " + llvm::Twine(value) +
                                                                   " for `" + what + "` in the module, and " +
                                                                   llvm::Twine(actual) + " in the table");
    };
    const StringRef linkage = global.linkage();
    const bool isVariable = global.kind() == Kind::GlobalVariable;
    const std::uint64_t unnamed = global.number(FieldId::UnnamedAddr);
    expect(Symbol::Visibility, "visibility", global.number(FieldId::Visibility));
    expect(Symbol::Undefined, "undefined", !global.isDefined());
    expect(Symbol::Weak, "weak", linkage.contains("weak") || linkage.starts_with("linkonce"));
    expect(Symbol::Common, "common", linkage == "common");
    expect(Symbol::Indirect, "indirect", global.kind() == Kind::Alias);
    expect(Symbol::Global, "global", !global.isLocal());
    expect(Symbol::FormatSpecific, "format-specific",
           linkage == "private" || global.name().starts_with("llvm.") ||
               (isVariable && global.section() == "llvm.metadata"));
    // The functions of the compiler's runtime count as used too.
    if (used.contains(global.node))
      expect(Symbol::Used, "used", 1);
    // An ifunc's record has no place for the rest.
    if (global.kind() == Kind::IFunc)
      return;
    expect(Symbol::ThreadLocal, "thread-local", global.number(FieldId::ThreadLocal) != 0);
    expect(Symbol::UnnamedAddress, "unnamed-address", unnamed == 1);
    const bool isWritable = isVariable && partOf(graph, global.node, FieldId::Flags, FieldId::Constant) == 0;
    expect(Symbol::MayOmit, "may-omit", linkage == "linkonce_odr" && (unnamed == 1 || (unnamed != 0 && !isWritable)));
    if (const std::optional<Global> object = global.object(); object && object->kind() != Kind::IFunc)
      expect(Symbol::Executable, "executable", object->kind() == Kind::Function);
  }

  void comparePlace(const Global &global, const Symbol &symbol) {
    const std::optional<Global> object = global.object();
    if (!object || object->kind() == Kind::IFunc)
      return;
    const std::string kind(global.kindName());
    expectText(kind + "/section", "the section of " + global.title(), object->section(), symbol.section);
    if (const std::uint64_t align = global.number(FieldId::Align);
        global.linkage() == "common" && align <= 32 && symbol.commonAlignment != (std::uint64_t{1} << align) / 2)
      found.add(kind + "/common-alignment", global.title() + " has another alignment in the table");
    const NodeId comdat = object->comdat();
    // COFF names a comdat by its leader's symbol, and leaves out one whose leader is local.
    if (isCoff && comdat != NodeId::None && !symbol.comdat)
      return;
    if ((comdat != NodeId::None) != symbol.comdat.has_value())
      return found.add(kind + "/comdat", global.title() + " is in a comdat in only one of the module and the table");
    if (symbol.comdat && !isCoff)
      expectText(kind + "/comdat", "the comdat of " + global.title(), graph.textOf(comdat, FieldId::Name),
                 *symbol.comdat);
    if (symbol.selection && *symbol.selection + 1 != graph.numberOf(comdat, FieldId::Selection))
      found.add(kind + "/comdat-kind", "the comdat of " + global.title() + " is of another kind in the table");
  }

  const Graph &graph;
  const StringRef layout;
  const bool isCoff;
  std::set<NodeId> used;
  Differences found;
};

} // namespace

Differences holdToModule(const SymbolTable &table, const Graph &module) {
  if (table.fault.empty())
    return SymbolModel(module).run(table);
  Differences found;
  found.add("table/unusable", table.fault);
  return found;
}

} // namespace bitwring::oracle
