// Fuzzes our parsers of containers, and what names the damage of a module.
#include "inputs/containers/container.h"
#include "inputs/inputs.h"
#include "inputs/members.h"
#include "records/bitstream/damage.h"

#include <cstdlib>

using namespace bitwring;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char *>(data), size);
  // Those parsers are LLVM's, and run in a process of their own because they may die.
  if (inputs::isObject(bytes) || inputs::isArchive(bytes) || inputs::isUniversal(bytes))
    return -1;
  inputs::forEachMember("input", bytes, [](const inputs::Member &member) {
    if (member.is == inputs::Member::Is::Damaged && member.contents.empty())
      std::abort();
    if (!inputs::isBitcode(member.contents))
      return;
    records::findMishap(member.contents);
    records::findFramingFault(member.contents);
  });
  return 0;
}
