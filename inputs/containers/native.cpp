// Archives, universal binaries and objects, with LLVM's parsers.
#include "inputs/containers/container.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/MachOUniversal.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

namespace bitwring::inputs {
namespace {

namespace object = llvm::object;
using llvm::file_magic;

template <typename T> T orDamaged(llvm::Expected<T> value) {
  if (!value)
    throw Damaged(llvm::toString(value.takeError()));
  return std::forward<T>(*value);
}

Part memberOf(const object::Archive::Child &child, bool isThin, Parts &parts) {
  Part part = {llvm::expectedToOptional(child.getName()).value_or("?").str(), "", Part::Is::File};
  const std::string file = isThin ? llvm::expectedToOptional(child.getFullName()).value_or("") : "";
  if (!file.empty())
    parts.opening.onOtherFile(file);
  if (isThin && !llvm::sys::fs::is_regular_file(file))
    part.problem = "the file that this thin archive names is missing";
  else if (llvm::Expected<llvm::StringRef> contents = child.getBuffer())
    part.bytes = isThin ? parts.keep(contents->str()) : *contents;
  else
    part.problem = "damaged: " + llvm::toString(contents.takeError());
  return part;
}

} // namespace

bool isArchive(llvm::StringRef start) { return llvm::identify_magic(start) == file_magic::archive; }

std::size_t openArchive(llvm::StringRef bytes, Parts &parts) {
  const auto archive = orDamaged(object::Archive::create({bytes, parts.opening.path}));
  llvm::Error error = llvm::Error::success();
  for (const object::Archive::Child &child : archive->children(error))
    parts.add(memberOf(child, archive->isThin(), parts));
  if (error)
    throw Damaged(llvm::toString(std::move(error)));
  return bytes.size();
}

bool isUniversal(llvm::StringRef start) { return llvm::identify_magic(start) == file_magic::macho_universal_binary; }

std::size_t openUniversal(llvm::StringRef bytes, Parts &parts) {
  const auto universal = orDamaged(object::MachOUniversalBinary::create({bytes, parts.opening.path}));
  for (const auto &slice : universal->objects())
    parts.add({slice.getArchFlagName(), bytes.substr(slice.getOffset(), slice.getSize())});
  return bytes.size();
}

bool isObject(llvm::StringRef start) {
  switch (llvm::identify_magic(start)) {
  case file_magic::coff_object:
    // LLVM takes anything that starts with two zeros for COFF of an unknown machine, which has at least one section.
    return !start.starts_with(llvm::StringRef("\0\0\0\0", 4));
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
  case file_magic::macho_object:
  case file_magic::macho_executable:
  case file_magic::macho_dynamically_linked_shared_lib:
  case file_magic::macho_bundle:
  case file_magic::pecoff_executable:
  case file_magic::wasm_object:
    return true;
  default:
    return false;
  }
}

std::size_t openObject(llvm::StringRef bytes, Parts &parts) {
  const auto file = orDamaged(object::ObjectFile::createObjectFile({bytes, parts.opening.path}));
  // A linker turns what -flto made into machine code.
  parts.advice = file->isRelocatableObject() ? ": compile it with clang's -flto or -fembed-bitcode"
                                             : ": it is linked already, so give the objects that it was made of";
  bool hasOwn = false, hasSections = false;
  for (const object::SectionRef &section : file->sections()) {
    hasSections = true;
    llvm::StringRef name = llvm::expectedToOptional(section.getName()).value_or("");
    if (name.starts_with(".gnu.lto_")) {
      parts.advice = ": GCC's link-time optimiser wrote it, in a format of its own";
    } else if (isOffloadSection(name)) {
      parts.add({"", orDamaged(section.getContents())});
    } else if (name.consume_front("__CLANG_OFFLOAD_BUNDLE__")) {
      // The host's section holds one zero, and stands for the object itself.
      if (const llvm::StringRef image = orDamaged(section.getContents()); image.size() > 1)
        parts.add({name.str(), image});
    } else if (section.isBitcode() || name == ".llvmbc" || name == ".llvm.lto") {
      if (const llvm::StringRef bitcode = orDamaged(section.getContents()).ltrim('\0'); bitcode.empty())
        parts.advice = ": -fembed-bitcode=marker leaves only an empty section, so compile it with -fembed-bitcode=all";
      else
        parts.add({std::exchange(hasOwn, true) ? name.str() : "", bitcode, Part::Is::Bitcode});
    }
  }
  // ELF lists its sections last, and a list of zeros parses.
  if (file->isELF() && hasSections && llvm::all_of(file->sections(), [](const object::SectionRef &section) {
        return llvm::expectedToOptional(section.getName()).value_or("").empty();
      }))
    throw Damaged("none of its sections has a name");
  return bytes.size();
}

} // namespace bitwring::inputs
