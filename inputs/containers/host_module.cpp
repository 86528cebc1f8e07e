// Finds the device's code that a host's module carries as the contents of a variable.
#include "inputs/containers/container.h"
#include "records/bitstream/cursor.h"
#include "records/bitstream/modules.h"
#include "records/schema/kind.h"
#include "support/text.h"

#include "llvm/ADT/StringExtras.h"

namespace bitwring::inputs {
namespace {

using records::BlockId;
using records::Entry;
using records::Kind;

bool isOffloaded(llvm::StringRef start) {
  return isOffloadBinary(start) || isBundle(start) || isCompressedBundle(start);
}

/// Sections are named before the constants, so a module with no such section costs only its first records.
void searchRecords(std::string_view file, std::string_view blocks, std::vector<std::string> &found) {
  records::Cursor cursor(file, blocks);
  std::vector<std::uint64_t> operands;
  bool isHost = false, inConstants = false;
  for (Entry entry; cursor.next(entry, operands); operands.clear()) {
    if (entry.type == Entry::Type::EnterBlock) {
      const auto block = static_cast<BlockId>(entry.code);
      inConstants = block == BlockId::Constants;
      if ((inConstants && !isHost) || block == BlockId::Function)
        return;
      if (!inConstants && block != BlockId::Module && block != BlockId::BlockInfo)
        cursor.skipBlock();
    } else if (entry.type == Entry::Type::EndBlock && inConstants) {
      return;
    } else if (entry.type == Entry::Type::Record && !inConstants) {
      isHost |=
          entry.code == codeOf(Kind::SectionName) && isOffloadSection(std::string(operands.begin(), operands.end()));
    } else if (entry.type == Entry::Type::Record &&
               (entry.code == codeOf(Kind::ConstString) || entry.code == codeOf(Kind::ConstCString))) {
      std::string contents(operands.begin(), operands.end());
      if (isOffloaded(contents))
        found.push_back(std::move(contents.append(entry.code == codeOf(Kind::ConstCString), '\0')));
    }
  }
}

std::string unescaped(llvm::StringRef text) {
  std::string bytes;
  while (!text.empty())
    if (text.consume_front("\\\\")) {
      bytes += '\\';
    } else if (text.size() >= 3 && text.front() == '\\') {
      bytes += static_cast<char>(llvm::hexDigitValue(text[1]) << 4 | llvm::hexDigitValue(text[2]));
      text = text.drop_front(3);
    } else {
      bytes += text.front();
      text = text.drop_front();
    }
  return bytes;
}

} // namespace

bool isOffloadSection(llvm::StringRef name) {
  return name == ".llvm.offloading" || name == ".llvm.rodata.offloading" || name == ".hip_fatbin";
}

std::vector<std::string> embeddedInHost(llvm::StringRef module) {
  std::vector<std::string> found;
  if (records::startsLikeBitcode(module)) {
    for (const records::ModuleExtent &extent : records::findModules(module).modules)
      searchRecords(module, extent.blocks, found);
    return found;
  }
  for (const llvm::StringRef line : support::splitLines(module))
    if (line.starts_with("@") && isOffloadSection(line.split(" section \"").second.split('"').first))
      if (std::string contents = unescaped(line.split(" c\"").second.split('"').first); isOffloaded(contents))
        found.push_back(std::move(contents));
  return found;
}

} // namespace bitwring::inputs
