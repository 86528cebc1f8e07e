// Tells what a file is, and splits it into modules.
#include "inputs/containers/container.h"
#include "inputs/identify.h"
#include "inputs/inputs.h"
#include "inputs/members.h"
#include "records/bitstream/cursor.h"
#include "records/bitstream/damage.h"
#include "records/bitstream/modules.h"
#include "records/text/text.h"
#include "support/text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace bitwring::inputs {
namespace {

/// Linkers and other toolchains pad what they store, and LLVM's reader refuses more than a few such bytes.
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

void addModules(const std::string &name, std::string bytes, bool isPadded, std::vector<Input> &inputs) {
  const records::ModuleList list = records::findModules(bytes);
  if (list.modules.size() <= 1) {
    if (!list.fault && isPadded)
      bytes.resize(sizeWithoutPadding(bytes));
    inputs.push_back({Kind::Bitcode, name, std::move(bytes)});
    return;
  }
  for (const auto &[position, module] : llvm::enumerate(list.modules))
    inputs.push_back(
        {Kind::Bitcode, name + "(module " + std::to_string(position + 1) + ")", records::extractModule(module)});
  std::string problem;
  if (const std::optional<records::Fault> mishap = list.fault ? records::findMishap(bytes) : std::nullopt)
    problem = mishap->message;
  else if (list.fault)
    problem = "damaged at bit " + std::to_string(list.fault->bit) + ": " + list.fault->message;
  else if (const std::optional<records::Fault> framing = isPadded ? std::nullopt : records::findFramingFault(bytes))
    problem = framing->message;
  if (!problem.empty())
    inputs.push_back({Kind::NoBitcode, name, std::move(bytes), problem});
}

Input assembly(const std::string &name, std::string text, Accept accept) {
  if (accept == Accept::Bitcode)
    return {Kind::NoBitcode, name, std::move(text), "LLVM assembly, not bitcode: assemble it with llvm-as", "", true};
  return {Kind::Assembly, name, std::move(text)};
}

std::vector<Input> inputsOfContainer(const std::string &name, std::string bytes, Accept accept,
                                     std::size_t *passedOver) {
  using Is = Member::Is;
  std::vector<Input> inputs;
  std::vector<Member> others;
  for (Member &member : findMembers(name, bytes))
    if (const std::string own = name + member.suffix; member.is == Is::File || member.is == Is::Padded)
      addModules(own, std::move(member.contents), member.is == Is::Padded, inputs);
    else if (member.is == Is::Assembly)
      inputs.push_back(assembly(own, std::move(member.contents), accept));
    else if (member.is == Is::Other)
      others.push_back(std::move(member));
    else
      inputs.push_back({member.is == Is::Damaged ? Kind::NoBitcode : Kind::Unreadable, own, "", member.contents});
  for (Input &input : inputs)
    input.container = input.name == name ? "" : name;
  if (!inputs.empty()) {
    if (passedOver)
      *passedOver += others.size();
    return inputs;
  }
  // The first member that has more to say than that it is not bitcode speaks for the rest.
  const auto telling = llvm::find_if(others, [](const Member &one) { return one.contents != NotBitcode; });
  std::string problem = std::string(containerKind(bytes)) + " with no bitcode in it";
  if (telling != others.end())
    problem = telling->suffix.empty() ? telling->contents
                                      : problem + "; " + name + telling->suffix + " is " + telling->contents;
  return {{Kind::NoBitcode, name, std::move(bytes), problem, "", true}};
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

std::vector<Input> unpack(const std::string &name, std::string bytes, Accept accept, std::size_t *passedOver) {
  if (!containerKind(bytes).empty() || (isBitcode(bytes) && !embeddedInHost(bytes).empty()))
    return inputsOfContainer(name, std::move(bytes), accept, passedOver);
  std::vector<Input> inputs;
  if (isBitcode(bytes)) {
    addModules(name, std::move(bytes), false, inputs);
    return inputs;
  }
  std::string text = support::decodeText(bytes);
  if (records::isTextForm(text) || name.ends_with(records::TextFormExtension)) {
    if (records::Assembled assembled = records::assemble(text); assembled.error)
      inputs.push_back({Kind::NoBitcode, name, std::move(bytes),
                        "line " + std::to_string(assembled.error->line) + ", column " +
                            std::to_string(assembled.error->column) + ": " + assembled.error->message});
    else
      addModules(name, std::move(assembled.bytes), false, inputs);
  } else if (!looksLikeAssembly(text) && (!name.ends_with(".ll") || records::BitcodeMagic.starts_with(bytes))) {
    std::string problem = identify(bytes);
    const bool isUnharmed = !isRuined(name, bytes);
    inputs.push_back({Kind::NoBitcode, name, std::move(bytes), std::move(problem), "", isUnharmed});
  } else if (accept == Accept::BitcodeAndAssembly && (isTextBundle(text) || !embeddedInHost(text).empty())) {
    return inputsOfContainer(name, std::move(text), accept, passedOver);
  } else {
    inputs.push_back(assembly(name, std::move(text), accept));
  }
  return inputs;
}

} // namespace bitwring::inputs
