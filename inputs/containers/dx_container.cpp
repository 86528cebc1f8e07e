// DirectX's container: a header, the offsets of its parts, and the parts, each with a name of four letters and a size.
#include "inputs/containers/container.h"

namespace bitwring::inputs {

bool isDxContainer(llvm::StringRef start) { return start.starts_with("DXBC"); }

std::size_t openDxContainer(llvm::StringRef bytes, Parts &parts) {
  constexpr std::uint64_t SizeField = 24, ProgramMagic = 8;
  Fields header(bytes, "the file", SizeField);
  bytes = header.at(0, header.number(4), "the container");
  Fields offsets(bytes, "the container", header.position());
  for (std::uint64_t count = offsets.number(4); count != 0; --count) {
    Fields part(bytes, "the container", offsets.number(4));
    const llvm::StringRef name = part.take(4, "a part's name");
    const llvm::StringRef data = part.take(part.number(4), "a part");
    // STAT and ILDB hold a program too, but an older shader's STAT is a table of numbers.
    if (name != "DXIL" && !data.substr(ProgramMagic).starts_with("DXIL"))
      continue;
    Fields program(data, "its part", ProgramMagic + 8);
    const std::uint64_t offset = program.number(4), size = program.number(4);
    parts.add({name.str(), program.at(ProgramMagic + offset, size, "the bitcode"), Part::Is::Bitcode});
  }
  parts.advice = ": a shader of model 5 or earlier has no DXIL";
  return bytes.size();
}

} // namespace bitwring::inputs
