// Names addresses in this process. A forked child has the same addresses, so no other program is started.
#include "support/symbols.h"

#include "llvm/DebugInfo/Symbolize/Symbolize.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <memory>

#include <dlfcn.h>
#include <link.h>

namespace bitwring::support {
namespace {

llvm::symbolize::LLVMSymbolizer &symbolizer() {
  static auto &only = *new llvm::symbolize::LLVMSymbolizer({.Demangle = false});
  return only;
}

/// By the symbol table alone, so that debug information and inlining have no say in a signature.
std::string symbolAt(std::uintptr_t address) {
  Dl_info file = {};
  link_map *mapping = nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (!dladdr1(reinterpret_cast<void *>(address), &file, reinterpret_cast<void **>(&mapping), RTLD_DL_LINKMAP))
    return {};
  if (*mapping->l_name)
    return file.dli_sname && llvm::StringRef(file.dli_fname).contains("libLLVM") ? file.dli_sname : "";
  const auto found = llvm::expectedToOptional(symbolizer().symbolizeData(
      std::string("/proc/self/exe"), {address - mapping->l_addr, llvm::object::SectionedAddress::UndefSection}));
  return found && found->Size != 0 ? found->Name : "";
}

/// Takes away what is in brackets, and with it `(anonymous namespace)`. A lambda counts as the function that holds it.
std::string withoutArguments(llvm::StringRef name) {
  std::string plain;
  int depth = 0;
  for (; !name.empty(); name = name.drop_front()) {
    name.consume_front("(anonymous namespace)::");
    if (depth == 0 && (name.starts_with("::$_") || name.starts_with("::'lambda")))
      break;
    if (depth == 0 && name.starts_with("::operator"))
      return plain + "::operator";
    const char c = name.front();
    if (c == '<' || c == '(' || c == '[')
      ++depth;
    else if (c == '>' || c == ')' || c == ']')
      --depth;
    else if (depth == 0 && c == ' ' && !name.starts_with(" const"))
      plain.clear(); // That was a return type.
    else if (depth == 0 && c == ' ')
      name = name.drop_front(5);
    else if (depth == 0)
      plain += c;
  }
  return plain;
}

} // namespace

std::string plainName(std::string_view symbol) {
  std::string mangled(symbol.substr(0, symbol.find('.')));
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return mangled;
  const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr), std::free);
  return withoutArguments(name.get());
}

std::vector<std::string> functionNames(std::span<const std::uintptr_t> addresses) {
  std::vector<std::string> names;
  for (const std::uintptr_t address : addresses) {
    // A return address follows its call, which may be the last instruction of a function.
    std::string symbol = symbolAt(address - 1);
    if (symbol.empty())
      symbol = symbolAt(address);
    if (!symbol.empty())
      names.push_back(plainName(symbol));
  }
  return names;
}

std::vector<Frame> framesOf(std::span<const std::uintptr_t> addresses) {
  std::vector<Frame> stack;
  for (const std::uintptr_t &address : addresses) {
    const std::vector<std::string> name = functionNames({&address, 1});
    Frame &frame = stack.emplace_back(Frame{name.empty() ? "" : name.front()});
    Dl_info file = {};
    link_map *mapping = nullptr;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (!dladdr1(reinterpret_cast<void *>(address), &file, reinterpret_cast<void **>(&mapping), RTLD_DL_LINKMAP) ||
        *mapping->l_name)
      continue;
    const auto calls = llvm::expectedToOptional(symbolizer().symbolizeInlinedCode(
        std::string("/proc/self/exe"), {address - 1 - mapping->l_addr, llvm::object::SectionedAddress::UndefSection}));
    for (unsigned i = 0; calls && i < calls->getNumberOfFrames(); ++i)
      if (const llvm::DILineInfo &call = calls->getFrame(i); call.FileName != llvm::DILineInfo::BadString)
        frame.places.push_back(call.Line == 0 ? call.FileName : call.FileName + ":" + std::to_string(call.Line));
  }
  return stack;
}

} // namespace bitwring::support
