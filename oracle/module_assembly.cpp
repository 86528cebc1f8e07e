// Finds a module's assembly, and the directives in it.
#include "oracle/module_assembly.h"

#include "records/bitstream/modules.h"
#include "records/graph/link.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace bitwring::oracle {
namespace {

using llvm::StringRef;

/// In every target's syntax.
bool isInWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

std::string assemblyOfText(StringRef text) {
  std::string assembly;
  StringRef beforeLast, last;
  while (!text.empty()) {
    if (text.consume_front(";")) {
      text = text.substr(text.find_first_of("\r\n"));
    } else if (text.consume_front("/*")) {
      text = text.split("*/").second;
    } else if (text.consume_front("\"")) {
      // A number or a name may run into the first word.
      if (beforeLast.ends_with("module") && last == "asm")
        assembly += unescaped(text.split('"').first) + "\n";
      text = text.split('"').second;
      last = {};
    } else if (const StringRef word = text.take_while(isInWord); !word.empty()) {
      beforeLast = std::exchange(last, word);
      text = text.drop_front(word.size());
    } else {
      text = text.drop_front();
    }
  }
  return assembly;
}

std::string assemblyOfBitcode(std::string_view bitcode) {
  std::string assembly;
  const records::ModuleList list = records::findModules(bitcode);
  for (std::size_t module = 0; module < list.modules.size(); ++module)
    assembly += assemblyOf(records::link(bitcode, {.module = module, .modules = &list}).graph);
  return assembly;
}

} // namespace

std::string assemblyOf(const records::Graph &graph) {
  std::string assembly;
  for (const records::NodeId node : graph.children(graph.module()))
    if (graph.kind(node) == records::Kind::ModuleAsm)
      assembly.append(graph.textOf(node, records::FieldId::Text)).append("\n");
  return assembly;
}

std::string unescaped(std::string_view written) {
  std::string bytes;
  for (StringRef rest = written; !rest.empty();) {
    std::uint8_t byte = rest.front();
    if (byte == '\\' && rest.size() > 2 && llvm::tryGetHexFromNibbles(rest[1], rest[2], byte))
      rest = rest.drop_front(3);
    else if (!rest.consume_front("\\\\"))
      rest = rest.drop_front();
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

std::string directiveHazard(std::string_view assembly) {
  for (StringRef rest = assembly; !(rest = rest.drop_until(isInWord)).empty();) {
    const std::string word = rest.take_while(isInWord).lower();
    rest = rest.drop_front(word.size());
    // A macro can paste `.include` together from parts.
    if (llvm::is_contained({".include", ".incbin", ".macro", ".irp", ".irpc"}, StringRef(word)))
      return "`" + word + "` could read another file";
    if (llvm::is_contained({".rep", ".rept", ".print"}, StringRef(word)))
      return "`" + word + "` could repeat or print without end";
  }
  return {};
}

std::string moduleAssemblyHazard(std::string_view module) {
  return directiveHazard(records::startsLikeBitcode(module) ? assemblyOfBitcode(module) : assemblyOfText(module));
}

} // namespace bitwring::oracle
