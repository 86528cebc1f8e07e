// Takes bitcode out of objects, universal binaries and archives, with LLVM's parsers in a process of their own.
#include "inputs/containers.h"

#include "inputs/inputs.h"
#include "support/fork.h"
#include "support/reading.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/MachOUniversal.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <map>
#include <new>
#include <utility>

#include <sys/wait.h>
#include <unistd.h>

namespace bitwring::inputs {
namespace {

namespace object = llvm::object;
using llvm::file_magic;

constexpr unsigned MaxNesting = 8, MaxSeconds = 120;
/// In place of a member's problem, says that its suffix is the path of a file that is about to be opened.
constexpr llvm::StringLiteral Opening = "opening";
/// The child's exit status when it is out of memory.
constexpr int OutOfMemory = 2;

/// Writes each member as three strings, each after its length.
class Unpacker {
public:
  Unpacker(llvm::StringRef path, std::FILE *out) : path(path), out(out) {}

  void unpack(const std::string &suffix, llvm::StringRef bytes, unsigned depth) {
    if (isBitcode(bytes))
      emit(suffix, bytes, "");
    else if (containerKind(bytes).empty())
      return;
    else if (depth == MaxNesting)
      emit(suffix, "", "containers are nested more than " + std::to_string(MaxNesting) + " deep");
    else if (llvm::Error error = open(suffix, {bytes, path}, depth + 1))
      emit(suffix, "", "damaged: " + llvm::toString(std::move(error)));
  }

private:
  llvm::Error open(const std::string &suffix, llvm::MemoryBufferRef buffer, unsigned depth) {
    switch (llvm::identify_magic(buffer.getBuffer())) {
    case file_magic::archive:
      return openArchive(suffix, buffer, depth);
    case file_magic::macho_universal_binary:
      return openUniversal(suffix, buffer, depth);
    default:
      return openObject(suffix, buffer);
    }
  }

  llvm::Error openArchive(const std::string &suffix, llvm::MemoryBufferRef buffer, unsigned depth) {
    auto archive = object::Archive::create(buffer);
    if (!archive)
      return archive.takeError();
    std::map<std::string, unsigned> uses;
    llvm::Error error = llvm::Error::success();
    for (const object::Archive::Child &child : (*archive)->children(error)) {
      std::string name = llvm::expectedToOptional(child.getName()).value_or("?").str();
      if (const unsigned use = ++uses[name]; use > 1)
        name += " #" + std::to_string(use);
      const std::string member = std::string(suffix).append("(").append(name).append(")");
      const std::string file = (*archive)->isThin() ? llvm::expectedToOptional(child.getFullName()).value_or("") : "";
      if (!file.empty())
        emit(file, "", Opening);
      if ((*archive)->isThin() && !llvm::sys::fs::is_regular_file(file))
        emit(member, "", "the file that this thin archive names is missing");
      else if (llvm::Expected<llvm::StringRef> contents = child.getBuffer())
        unpack(member, *contents, depth);
      else
        emit(member, "", "damaged: " + llvm::toString(contents.takeError()));
    }
    return error;
  }

  llvm::Error openUniversal(const std::string &suffix, llvm::MemoryBufferRef buffer, unsigned depth) {
    auto universal = object::MachOUniversalBinary::create(buffer);
    if (!universal)
      return universal.takeError();
    for (const auto &slice : (*universal)->objects())
      unpack(suffix + "(" + slice.getArchFlagName() + ")",
             buffer.getBuffer().substr(slice.getOffset(), slice.getSize()), depth);
    return llvm::Error::success();
  }

  llvm::Error openObject(const std::string &suffix, llvm::MemoryBufferRef buffer) {
    auto file = object::ObjectFile::createObjectFile(buffer);
    if (!file)
      return file.takeError();
    bool first = true;
    for (const object::SectionRef &section : (*file)->sections()) {
      const llvm::StringRef name = llvm::expectedToOptional(section.getName()).value_or("");
      if (!section.isBitcode() && name != ".llvmbc" && name != ".llvm.lto")
        continue;
      llvm::Expected<llvm::StringRef> contents = section.getContents();
      if (!contents)
        return contents.takeError();
      // -fembed-bitcode=marker leaves the section empty, or with one zero.
      if (const llvm::StringRef bitcode = contents->ltrim('\0'); !bitcode.empty()) {
        emit(first ? suffix : suffix + "(" + name.str() + ")", bitcode, "");
        first = false;
      }
    }
    return llvm::Error::success();
  }

  void emit(llvm::StringRef suffix, llvm::StringRef bitcode, llvm::StringRef problem) {
    for (const llvm::StringRef text : {suffix, bitcode, problem}) {
      const std::size_t size = text.size();
      std::fwrite(&size, sizeof size, 1, out);
      std::fwrite(text.data(), 1, size, out);
    }
    std::fflush(out);
  }

  llvm::StringRef path;
  std::FILE *out;
};

bool receive(std::FILE *in, std::string &text) {
  std::size_t size = 0;
  if (std::fread(&size, sizeof size, 1, in) != 1 || size > support::MaxFileSize)
    return false;
  text.resize(size);
  return std::fread(text.data(), 1, size, in) == size;
}

} // namespace

std::string_view containerKind(std::string_view start) {
  switch (llvm::identify_magic(start)) {
  case file_magic::archive:
    return "an archive";
  case file_magic::macho_universal_binary:
    return "a universal binary";
  case file_magic::elf_relocatable:
  case file_magic::elf_executable:
  case file_magic::elf_shared_object:
  case file_magic::macho_object:
  case file_magic::macho_executable:
  case file_magic::macho_dynamically_linked_shared_lib:
  case file_magic::macho_bundle:
  case file_magic::coff_object:
  case file_magic::pecoff_executable:
  case file_magic::wasm_object:
    return "an object file";
  default:
    return {};
  }
}

std::vector<Member> findMembers(const std::string &path, std::string_view bytes) {
  int ends[2];
  if (pipe(ends) != 0)
    return {{.problem = std::strerror(errno), .unreadable = true}};
  const pid_t child = support::forkChild([&] {
    alarm(MaxSeconds);
    std::set_new_handler([] { _exit(OutOfMemory); });
    close(ends[0]);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    Unpacker(path, fdopen(ends[1], "w")).unpack("", bytes, 0);
  });
  close(ends[1]);
  std::vector<Member> members;
  std::FILE *in = fdopen(ends[0], "r");
  for (Member member; receive(in, member.suffix) && receive(in, member.bitcode) && receive(in, member.problem);)
    if (member.problem == Opening)
      support::noteRead(member.suffix);
    else
      members.push_back(std::exchange(member, {}));
  std::fclose(in);
  const int status = child > 0 ? support::waitForChild(child) : -1;
  if (child < 0 || (WIFEXITED(status) && WEXITSTATUS(status) == OutOfMemory))
    members.push_back({.problem = "there is no memory or no process left to open it with", .unreadable = true});
  else if (status != 0)
    members.push_back({.problem = "damaged: LLVM's object parser did not survive it"});
  return members;
}

} // namespace bitwring::inputs
