// Reads DWARF's line tables, and its entries for inlined calls.
#include "support/line_table.h"

#include "support/trouble.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ObjectFile.h"

#include <filesystem>
#include <map>

namespace bitwring::support {
namespace {

using llvm::DWARFDebugLine;

/// Empty for a file outside the folder.
std::string nameWithin(const std::string &folder, llvm::DWARFUnit &unit, const DWARFDebugLine::LineTable &table,
                       std::uint64_t file) {
  std::string path;
  table.getFileNameByIndex(file, unit.getCompilationDir(),
                           llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath, path);
  std::error_code ignored;
  path = std::filesystem::weakly_canonical(path, ignored);
  return path.starts_with(folder + "/") ? path.substr(folder.size() + 1) : "";
}

void visitUnit(llvm::DWARFUnit &unit, const DWARFDebugLine::LineTable &table, const std::string &folder,
               const LineVisitor &visit) {
  std::map<std::uint64_t, std::string> names;
  const auto offer = [&](std::uint64_t file, std::uint64_t line, std::uint64_t address) {
    const auto [name, isNew] = names.try_emplace(file);
    if (isNew)
      name->second = nameWithin(folder, unit, table, file);
    if (line != 0 && !name->second.empty())
      visit(name->second, line, address);
  };
  // Code that the linker left out is said to begin at zero, so an address counts only if a kept sequence has its row.
  std::map<std::uint64_t, std::uint64_t> startOfKept;
  for (const DWARFDebugLine::Sequence &sequence : table.Sequences) {
    if (sequence.LowPC == 0)
      continue;
    startOfKept[sequence.HighPC] = sequence.LowPC;
    for (unsigned row = sequence.FirstRowIndex; row < sequence.LastRowIndex; ++row)
      if (const DWARFDebugLine::Row &each = table.Rows[row]; each.Address.Address < sequence.HighPC)
        offer(each.File, each.Line, each.Address.Address);
  }
  for (const llvm::DWARFDebugInfoEntry &entry : unit.dies()) {
    const llvm::DWARFDie call(&unit, &entry);
    if (call.getTag() != llvm::dwarf::DW_TAG_inlined_subroutine)
      continue;
    std::uint32_t file = 0, line = 0, column = 0, discriminator = 0;
    call.getCallerFrame(file, line, column, discriminator);
    for (const llvm::DWARFAddressRange &range :
         llvm::expectedToOptional(call.getAddressRanges()).value_or(llvm::DWARFAddressRangesVector()))
      if (const auto kept = startOfKept.upper_bound(range.LowPC);
          kept != startOfKept.end() && kept->second <= range.LowPC)
        offer(file, line, range.LowPC);
  }
}

} // namespace

void forEachLineOfCode(const std::string &program, const std::string &folder, const LineVisitor &visit) {
  auto binary = llvm::object::ObjectFile::createObjectFile(program);
  if (!binary)
    throw CouldNotRun(program + ": " + toString(binary.takeError()));
  const std::unique_ptr<llvm::DWARFContext> dwarf = llvm::DWARFContext::create(*binary->getBinary());
  for (const std::unique_ptr<llvm::DWARFUnit> &unit : dwarf->compile_units())
    if (const DWARFDebugLine::LineTable *table = dwarf->getLineTableForUnit(unit.get()))
      visitUnit(*unit, *table, folder, visit);
}

} // namespace bitwring::support
