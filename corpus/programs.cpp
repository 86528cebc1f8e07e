// Gathers the embedded files by their folders.
#include "corpus/programs.h"

#include <span>
#include <sstream>

namespace bitwring {
std::span<const EmbeddedFile> embeddedPrograms();
} // namespace bitwring

namespace bitwring::corpus {
namespace {

std::istringstream statementIn(std::string_view source, std::string_view key) {
  source.remove_prefix(source.find(key) + key.size());
  return std::istringstream(std::string(source.substr(0, source.find('\n'))));
}

std::vector<Program> gather() {
  std::vector<Program> all;
  for (const EmbeddedFile &file : embeddedPrograms()) {
    const std::string_view folder = file.name.substr(0, file.name.find('/')),
                           name = file.name.substr(folder.size() + 1);
    Program &program = !all.empty() && all.back().name == folder ? all.back() : all.emplace_back(Program{folder});
    program.files.push_back({name, file.contents});
    if (!name.ends_with(".h"))
      program.units.emplace(name.starts_with("main.") ? program.units.end() : program.units.begin(), name);
    if (!name.starts_with("main."))
      continue;
    statementIn(file.contents, "// exit:") >> program.exitCode;
    std::istringstream flags = statementIn(file.contents, "// flags:");
    for (std::string flag; flags >> flag;)
      program.flags.push_back(flag);
  }
  return all;
}

} // namespace

const std::vector<Program> &programs() {
  static const std::vector<Program> All = gather();
  return All;
}

} // namespace bitwring::corpus
