// The blocks, the module's own records, and the tables of names.
#include "records/schema/table.h"

namespace bitwring::records::spelling {
namespace {

// clang-format off
constexpr Enumerator Linkages[] = {
    {0, "external"}, {1, "weak_old", {3, 0}, {3, 5}}, {2, "appending"}, {3, "internal"},
    {4, "linkonce_old", {3, 0}, {3, 5}}, {5, "dllimport", {3, 0}, {3, 4}}, {6, "dllexport", {3, 0}, {3, 4}},
    {7, "extern_weak"}, {8, "common"}, {9, "private"}, {10, "weak_odr_old", {3, 0}, {3, 5}},
    {11, "linkonce_odr_old", {3, 0}, {3, 5}}, {12, "available_externally"}, {13, "linker_private", {3, 0}, {3, 4}},
    {14, "linker_private_weak", {3, 0}, {3, 4}}, {15, "linkonce_odr_auto_hide", {3, 0}, {3, 3}}, {16, "weak", {3, 6}},
    {17, "weak_odr", {3, 6}}, {18, "linkonce", {3, 6}}, {19, "linkonce_odr", {3, 6}}};
constexpr Enumerator Visibilities[] = {{0, "default"}, {1, "hidden"}, {2, "protected"}};
constexpr Enumerator ThreadLocalModes[] = {
    {0, "none"}, {1, "generaldynamic"}, {2, "localdynamic"}, {3, "initialexec"}, {4, "localexec"}};
constexpr Enumerator UnnamedAddresses[] = {{0, "none"}, {1, "global"}, {2, "local", {3, 9}}};
constexpr Enumerator DllStorages[] = {{0, "default"}, {1, "import"}, {2, "export"}};
constexpr Enumerator CodeModels[] = {{0, "none"}, {1, "tiny"}, {2, "small"}, {3, "kernel"}, {4, "medium"}, {5, "large"}};
constexpr Enumerator Selections[] = {{1, "any"}, {2, "exactmatch"}, {3, "largest"}, {4, "nodeduplicate"}, {5, "samesize"}};
constexpr Part VariableFlags[] = {{"constant", 0}, {"explicitType", 1, 1, true}, {"addressSpace", 2, 24}};
constexpr Part Sanitizers[] = {{"noAddress", 0}, {"noHwAddress", 1}, {"memtag", 2}, {"dynamicInit", 3}};
// clang-format on

constexpr Draft Name = text("name", Coding::StringTable).when(Condition::Test::StringTable);
constexpr Draft Linkage = choice("linkage", Linkages);
constexpr Draft Visibility = choice("visibility", Visibilities);
constexpr Draft ThreadLocal = choice("threadLocal", ThreadLocalModes);
constexpr Draft UnnamedAddress = choice("unnamedAddr", UnnamedAddresses);
constexpr Draft DllStorage = choice("dllStorage", DllStorages).since(3, 5);
constexpr Draft Section = id("section", Space::Section, Coding::PlusOne);
constexpr Draft InComdat = id("comdat", Space::Comdat, Coding::PlusOne).since(3, 5);
constexpr Draft Attributes = id("attributes", Space::AttributeList, Coding::PlusOne);
constexpr Draft DsoLocal = boolean("dsoLocal").since(6);
constexpr Draft Partition = text("partition", Coding::StringTable).since(9);
constexpr Draft AddressSpace = number("addressSpace", Max24).enforced();

consteval Draft optionalConstant(std::string_view name) {
  return id(name, Space::Value, Coding::PlusOne).wants(trait::Constant);
}

void addBlocks(Table &table) {
  table.add(Kind::BlockInfoBlock, "blockinfo").is(trait::Derived);
  table.add(Kind::ModuleBlock, "module");
  table.add(Kind::AttributeListsBlock, "attribute_lists");
  table.add(Kind::AttributeGroupsBlock, "attribute_groups").since(3, 3);
  table.add(Kind::ConstantsBlock, "constants");
  table.add(Kind::FunctionBlock, "body", {absolute("function").wants(trait::Function)});
  table.add(Kind::IdentificationBlock, "identification").since(3, 8);
  table.add(Kind::ValueSymbolsBlock, "symbols");
  table.add(Kind::MetadataBlock, "metadata");
  table.add(Kind::AttachmentsBlock, "attachments");
  table.add(Kind::TypesBlock, "types");
  table.add(Kind::UseListsBlock, "use_lists").since(3, 6);
  table.add(Kind::ModulePathsBlock, "module_paths").since(3, 8);
  table.add(Kind::SummaryBlock, "summary").since(3, 8);
  table.add(Kind::BundleTagsBlock, "bundle_tags").since(3, 8);
  table.add(Kind::MetadataKindsBlock, "metadata_kinds").since(3, 8);
  table.add(Kind::StringTableBlock, "string_table").is(trait::Derived).since(5);
  table.add(Kind::FullLtoSummaryBlock, "full_lto_summary").since(5);
  table.add(Kind::SymbolTableBlock, "linker_symbols").is(trait::Derived).since(5);
  table.add(Kind::SyncScopesBlock, "sync_scopes").since(5);
}

void addGlobals(Table &table) {
  const auto global = [&](Kind kind, std::string_view name, std::initializer_list<Draft> fields) {
    return table.add(kind, name, fields).defines(Space::Value).is(trait::Global | trait::Constant);
  };
  global(Kind::GlobalVariable, "variable",
         {Name, type(), flags("flags", VariableFlags).enforced(), optionalConstant("initializer"), Linkage, alignment(),
          Section, Visibility.optional(), ThreadLocal.optional(), UnnamedAddress.optional(),
          boolean("externallyInitialized").since(3, 3), DllStorage, InComdat, Attributes.since(5), DsoLocal, Partition,
          flags("sanitizer", Sanitizers).since(15), choice("codeModel", CodeModels).enforced().since(18)});
  global(Kind::Function, "function",
         {Name,
          type(),
          number("callingConvention", 1023).enforced(),
          boolean("declaration"),
          Linkage,
          Attributes,
          alignment(),
          Section,
          Visibility,
          id("gc", Space::Gc, Coding::PlusOne).optional(),
          UnnamedAddress.optional(),
          optionalConstant("prologue").since(3, 4),
          DllStorage,
          InComdat,
          optionalConstant("prefix").since(3, 6),
          optionalConstant("personality").since(3, 7),
          DsoLocal,
          AddressSpace.since(8),
          Partition,
          number("preferredAlign", 33).enforced().since(23)})
      .is(trait::Function);
  global(Kind::Alias, "alias",
         {Name, type(), AddressSpace, constant("aliasee"), Linkage, Visibility.optional(), DllStorage,
          ThreadLocal.optional(), UnnamedAddress.optional(), DsoLocal, Partition})
      .since(3, 8);
  global(Kind::AliasOld, "alias_old",
         {Name, type(), constant("aliasee"), Linkage, Visibility.optional(), DllStorage, ThreadLocal.since(3, 5),
          UnnamedAddress.since(3, 5)})
      .until(3, 7);
  global(Kind::IFunc, "ifunc",
         {Name, type(), AddressSpace, constant("resolver"), Linkage, Visibility.optional(), DsoLocal, Partition})
      .since(3, 9);
}

void addNameTables(Table &table) {
  table.add(Kind::ValueName, "name", {absolute("value"), text("name")}).is(trait::Annotation);
  table.add(Kind::BasicBlockName, "block_name", {block("block"), text("name")}).is(trait::Annotation);
  // Where it has a name, the graph holds it as a ValueName.
  table
      .add(Kind::FunctionEntry, "function_entry",
           {absolute("value").wants(trait::Function), offset("offset"), text("name")})
      .is(trait::Derived)
      .since(3, 8);
  table.add(makeKind(BlockId::ValueSymbols, 5), "combined_entry", {number("value"), number("guid")})
      .since(3, 9)
      .until(4);

  table.add(Kind::UseList, "use_list", {number("order").repeat(1, 1), absolute("value")})
      .is(trait::Annotation)
      .since(3, 6);
  table.add(Kind::BasicBlockUseList, "block_use_list", {number("order").repeat(1, 1), block("block")})
      .is(trait::Annotation)
      .since(3, 6);

  table.add(Kind::BundleTag, "tag", {text("name")}).defines(Space::BundleTag).since(3, 8);
  table.add(Kind::MdKind, "kind", {ownId(), text("name")}).defines(Space::MetadataKind).since(3, 8);
  table.add(Kind::SyncScope, "scope", {text("name")}).defines(Space::SyncScope).since(5);
  table.add(Kind::StringTable, "strings", {text("blob", Coding::Blob)}).is(trait::Derived).since(5);
  table.add(Kind::SymbolTable, "table", {text("blob", Coding::Blob)}).is(trait::Derived).since(5);
}

} // namespace

void addModuleRows(Table &table) {
  addBlocks(table);

  table.add(Kind::SetBlockId, "set_block", {number("id")}).is(trait::Derived);
  table.add(Kind::BlockName, "block_name", {text("name")}).is(trait::Derived);
  table.add(Kind::RecordName, "record_name", {number("code"), text("name")}).is(trait::Derived);

  table.add(Kind::Producer, "producer", {text("text")}).since(3, 8);
  table.add(Kind::Epoch, "epoch", {number("epoch", 0).enforced()}).since(3, 8);

  table.add(Kind::Version, "version", {number("version", 2).enforced()});
  table.add(Kind::Triple, "triple", {text("text")});
  table.add(Kind::DataLayout, "datalayout", {text("text")});
  table.add(Kind::ModuleAsm, "asm", {text("text")});
  // A key, a zero byte and a value, for the assembly that follows.
  table.add(Kind::AsmProperty, "asm_property", {text("text")}).since(23);
  table.add(Kind::SourceFilename, "source_filename", {text("text")}).since(3, 9);
  table.add(Kind::SectionName, "section", {text("name")}).defines(Space::Section);
  table.add(Kind::GcName, "gc", {text("name")}).defines(Space::Gc);
  table.add(Kind::DependentLibrary, "dependent_library", {text("name").unused()}).until(3, 2);
  table.add(Kind::PurgeValues, "purge_values", {number("count")}).until(3, 0);
  table.add(Kind::MetadataValuesUnused, "metadata_values", {number("count").unused()}).since(3, 8).until(3, 8);
  table
      .add(Kind::Comdat, "comdat",
           {Name, choice("selection", Selections),
            text("oldName", Coding::Sized).until(4).when(Condition::Test::NoStringTable)})
      .defines(Space::Comdat)
      .since(3, 5);
  table.add(Kind::SymbolTableOffset, "symbols_offset", {offset("offset")}).is(trait::Derived).since(3, 8);
  table.add(Kind::Hash, "hash", {number("words", Max32).repeat()}).is(trait::Derived).since(3, 9);

  // The high and the low half of a GUID for each value id. Only a summary's reader looks, and beside one ids stay.
  table.add(Kind::GuidList, "guids", {number("guid", Max32).unused().repeat(2), number("guidLow", Max32).unused()})
      .since(23);

  addGlobals(table);
  addNameTables(table);
}

} // namespace bitwring::records::spelling
