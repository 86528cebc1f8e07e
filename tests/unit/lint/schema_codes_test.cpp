// The schema has every block, record and enumerator that the linked LLVM's LLVMBitCodes.h names.
#include "records/schema/schema.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

namespace bitwring::records {
namespace {

using Enumerators = std::map<std::string, std::uint64_t>;

std::map<std::string, Enumerators> enumerationsIn(llvm::StringRef header) {
  std::string code;
  for (const llvm::StringRef line : llvm::split(header, '\n'))
    code += line.split("//").first.str() + ' ';
  std::map<std::string, Enumerators> enumerations;
  for (llvm::StringRef rest = llvm::StringRef(code).split(" enum ").second; !rest.empty();
       rest = rest.split(" enum ").second) {
    const auto [name, body] = rest.split('}').first.split('{');
    std::uint64_t value = 0;
    for (const llvm::StringRef item : llvm::split(body, ',')) {
      const auto [enumerator, initializer] = item.split('=');
      if (initializer.trim() == "FIRST_APPLICATION_BLOCKID")
        value = static_cast<std::uint64_t>(BlockId::Module);
      llvm::to_integer(initializer.trim(), value);
      if (!enumerator.trim().empty())
        enumerations[name.split(':').first.trim().str()][enumerator.trim().str()] = value++;
    }
  }
  return enumerations;
}

/// The enumerators of the header that the schema lacks, and the enumerations that the header lacks.
std::vector<std::string> lacking(llvm::StringRef header) {
  const std::pair<const char *, BlockId> Records[] = {{"IdentificationCodes", BlockId::Identification},
                                                      {"ModuleCodes", BlockId::Module},
                                                      {"TypeCodes", BlockId::Types},
                                                      {"OperandBundleTagCode", BlockId::BundleTags},
                                                      {"SyncScopeNameCode", BlockId::SyncScopes},
                                                      {"ValueSymtabCodes", BlockId::ValueSymbols},
                                                      {"ModulePathSymtabCodes", BlockId::ModulePaths},
                                                      {"GlobalValueSummarySymtabCodes", BlockId::Summary},
                                                      {"MetadataCodes", BlockId::Metadata},
                                                      {"ConstantsCodes", BlockId::Constants},
                                                      {"FunctionCodes", BlockId::Function},
                                                      {"UseListCodes", BlockId::UseLists},
                                                      {"AttributeCodes", BlockId::AttributeLists},
                                                      {"StrtabCodes", BlockId::StringTable},
                                                      {"SymtabCodes", BlockId::SymbolTable}};
  const std::tuple<const char *, Kind, const char *> Fields[] = {
      {"AttributeKindCodes", Kind::AttributeGroup, "key"},
      {"CastOpcodes", Kind::Cast, "opcode"},
      {"UnaryOpcodes", Kind::Unop, "opcode"},
      {"BinaryOpcodes", Kind::Binop, "opcode"},
      {"RMWOperations", Kind::AtomicRmw, "operation"},
      {"AtomicOrderingCodes", Kind::Fence, "ordering"},
      {"ComdatSelectionKindCodes", Kind::Comdat, "selection"}};
  // Two enumerations also number a record of another block.
  const std::map<std::string, BlockId> Elsewhere = {{"METADATA_ATTACHMENT", BlockId::Attachments},
                                                    {"PARAMATTR_GRP_CODE_ENTRY", BlockId::AttributeGroups}};

  std::map<std::string, Enumerators> enumerations = enumerationsIn(header);
  std::vector<std::string> missing;
  const auto require = [&](const char *enumeration, const auto &has) {
    if (enumerations[enumeration].empty())
      missing.emplace_back(enumeration);
    for (const auto &[enumerator, value] : enumerations[enumeration])
      if (!has(enumerator, value))
        missing.push_back(enumerator);
  };
  require("BlockIDs", [](const std::string &, std::uint64_t id) { return findBlockRow(id) != nullptr; });
  for (const auto &[enumeration, block] : Records)
    require(enumeration, [&](const std::string &enumerator, std::uint64_t code) {
      return findRow(Elsewhere.contains(enumerator) ? Elsewhere.at(enumerator) : block, code, {}) != nullptr;
    });
  for (const auto &[enumeration, kind, field] : Fields)
    require(enumeration, [&](const std::string &, std::uint64_t value) {
      const Row &row = rowOf(kind);
      return std::ranges::count(row.fields[row.fieldNamed(field).value()].values, value, &Enumerator::value) == 1;
    });
  return missing;
}

std::string linkedHeader() {
  for (const llvm::StringRef folder : llvm::split(BITWRING_LLVM_INCLUDE_DIRS, ':'))
    if (const auto file = llvm::MemoryBuffer::getFile(folder + "/llvm/Bitcode/LLVMBitCodes.h"))
      return (*file)->getBuffer().str();
  return {};
}

TEST(SchemaCodes, CoverTheLinkedLlvm) { EXPECT_EQ(lacking(linkedHeader()), std::vector<std::string>()); }

TEST(SchemaCodes, ANewCodeIsNoticed) {
  std::string header = linkedHeader();
  header.insert(header.find("  FUNC_CODE_DECLAREBLOCKS"), "FUNC_CODE_NEW = 200,\n");
  header.insert(header.find("  ATTR_KIND_ALIGNMENT"), "ATTR_KIND_NEW = 999,\n");
  EXPECT_EQ(lacking(header), (std::vector<std::string>{"FUNC_CODE_NEW", "ATTR_KIND_NEW"}));
}

} // namespace
} // namespace bitwring::records
