// Tells what a file is, and splits it into modules.
#include "inputs/containers.h"
#include "inputs/inputs.h"
#include "records/bitstream/cursor.h"
#include "records/bitstream/modules.h"
#include "records/text/text.h"
#include "support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bitwring::inputs {
namespace {

/// Linkers and archivers pad what they store, and LLVM's reader refuses more than a few such bytes.
std::size_t sizeWithoutPadding(std::string_view file) {
  if (file.starts_with(records::WrapperMagic))
    return file.size() - file.size() % 4;
  records::Cursor cursor(file, file);
  std::vector<std::uint64_t> operands;
  for (records::Entry entry; cursor.next(entry, operands);) {
    if (entry.type == records::Entry::Type::Padding && cursor.bitsLeft() == 0)
      return entry.bit / 8;
    if (entry.type == records::Entry::Type::EnterBlock && !cursor.skipBlock())
      break;
  }
  return file.size();
}

void addModules(const std::string &name, std::string bytes, std::vector<Input> &inputs) {
  const records::ModuleList list = records::findModules(bytes);
  if (list.modules.size() <= 1) {
    if (!list.fault)
      bytes.resize(sizeWithoutPadding(bytes));
    inputs.push_back({Kind::Bitcode, name, std::move(bytes)});
    return;
  }
  for (const auto &[position, module] : llvm::enumerate(list.modules))
    inputs.push_back(
        {Kind::Bitcode, name + "(module " + std::to_string(position + 1) + ")", records::extractModule(module)});
  if (list.fault)
    inputs.push_back({Kind::NoBitcode, name, std::move(bytes),
                      "damaged at bit " + std::to_string(list.fault->bit) + ": " + list.fault->message});
}

Input classify(const std::string &name, std::string bytes, Accept accept) {
  if (bytes.empty())
    return {Kind::NoBitcode, name, "", "the file is empty"};
  if (records::BitcodeMagic.starts_with(bytes))
    return {Kind::NoBitcode, name, std::move(bytes), "the file is truncated within its magic number"};
  std::string text = support::decodeText(bytes);
  if (!name.ends_with(".ll") && !looksLikeAssembly(text))
    return {Kind::NoBitcode, name, std::move(bytes), "not bitcode, nor an object or archive that could hold any"};
  if (accept == Accept::Bitcode)
    return {Kind::NoBitcode, name, std::move(bytes), "LLVM assembly, not bitcode: assemble it with llvm-as"};
  return {Kind::Assembly, name, std::move(text)};
}

} // namespace

bool isBitcode(std::string_view bytes) { return records::startsLikeBitcode(bytes); }

bool looksLikeAssembly(std::string_view text) {
  static const llvm::Regex TopLevel("^((define|declare) [^(]*@|target +(triple|datalayout) *=|source_filename *=|"
                                    "module +asm|attributes +#|[@%!$^](\"[^\"]*\"|[-A-Za-z$._0-9\\\\]+) *=)");
  for (llvm::StringRef rest = llvm::StringRef(text).ltrim(); !rest.empty();
       rest = rest.substr(rest.find_first_of("\r\n")).ltrim())
    if (!rest.starts_with(";"))
      return TopLevel.match(rest.take_front(1000));
  return text.starts_with("; ModuleID");
}

std::vector<Input> unpack(const std::string &name, std::string bytes, Accept accept) {
  std::vector<Input> inputs;
  if (isBitcode(bytes)) {
    addModules(name, std::move(bytes), inputs);
  } else if (const std::string_view container = containerKind(bytes); !container.empty()) {
    for (Member &member : findMembers(name, bytes))
      if (member.problem.empty())
        addModules(name + member.suffix, std::move(member.bitcode), inputs);
      else
        inputs.push_back(
            {member.unreadable ? Kind::Unreadable : Kind::NoBitcode, name + member.suffix, "", member.problem});
    for (Input &input : inputs)
      input.container = input.name == name ? "" : name;
    if (inputs.empty())
      inputs.push_back({Kind::NoBitcode, name, std::move(bytes),
                        std::string(container) + " with no bitcode in it: compile with -flto or -fembed-bitcode"});
  } else if (const std::string text = support::decodeText(bytes);
             records::isTextForm(text) || name.ends_with(records::TextFormExtension)) {
    if (records::Assembled assembled = records::assemble(text); assembled.error)
      inputs.push_back({Kind::NoBitcode, name, std::move(bytes),
                        "line " + std::to_string(assembled.error->line) + ", column " +
                            std::to_string(assembled.error->column) + ": " + assembled.error->message});
    else
      addModules(name, std::move(assembled.bytes), inputs);
  } else {
    inputs.push_back(classify(name, std::move(bytes), accept));
  }
  return inputs;
}

} // namespace bitwring::inputs
