// Names addresses from this program's own symbol table. A forked child has the same addresses, so no symboliser runs.
#include "triage/crash.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <dlfcn.h>
#include <sys/auxv.h>

namespace bitwring::triage {
namespace {

class SymbolTable {
public:
  SymbolTable() {
    auto opened = llvm::object::ObjectFile::createObjectFile("/proc/self/exe");
    if (!opened) {
      llvm::consumeError(opened.takeError());
      return;
    }
    program = std::move(*opened);
    const auto &elf = llvm::cast<llvm::object::ELFObjectFileBase>(*program.getBinary());
    const std::uint64_t bias = getauxval(AT_ENTRY) - llvm::cantFail(elf.getStartAddress());
    for (const llvm::object::ELFSymbolRef &symbol : elf.symbols())
      if (symbol.getELFType() == STT_FUNC && symbol.getSize() != 0)
        functions.push_back(
            {llvm::cantFail(symbol.getAddress()) + bias, symbol.getSize(), llvm::cantFail(symbol.getName())});
    std::ranges::sort(functions, {}, [](const Function &function) { return std::pair(function.start, function.name); });
  }

  llvm::StringRef nameAt(std::uint64_t address) const {
    const auto after = std::ranges::upper_bound(functions, address, {}, &Function::start);
    if (after != functions.begin() && address - after[-1].start < after[-1].size)
      return after[-1].name;
    Dl_info library = {};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (dladdr(reinterpret_cast<void *>(address), &library) && library.dli_sname &&
        llvm::StringRef(library.dli_fname).contains("libLLVM"))
      return library.dli_sname;
    return {};
  }

private:
  struct Function {
    std::uint64_t start, size;
    llvm::StringRef name;
  };
  llvm::object::OwningBinary<llvm::object::ObjectFile> program;
  std::vector<Function> functions;
};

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

std::string plainName(llvm::StringRef symbol) {
  std::string mangled = symbol.split('.').first.str();
  llvm::ItaniumPartialDemangler demangler;
  if (demangler.partialDemangle(mangled.c_str()) || !demangler.isFunction())
    return mangled;
  const std::unique_ptr<char, decltype(&std::free)> name(demangler.getFunctionName(nullptr, nullptr), std::free);
  return withoutArguments(name.get());
}

} // namespace

std::vector<std::string> functionNames(std::span<const std::uintptr_t> addresses) {
  std::vector<std::string> names;
  for (const std::uintptr_t address : addresses) {
    static const SymbolTable table;
    // A return address follows its call, which may be the last instruction of a function.
    llvm::StringRef symbol = table.nameAt(address - 1);
    if (symbol.empty())
      symbol = table.nameAt(address);
    if (!symbol.empty())
      names.push_back(plainName(symbol));
  }
  return names;
}

} // namespace bitwring::triage
