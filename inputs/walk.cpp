// Goes through the files and folders that a user names.
#include "inputs/identify.h"
#include "inputs/inputs.h"
#include "inputs/members.h"
#include "support/reading.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace bitwring::inputs {
namespace {

namespace fs = std::filesystem;

Input unreadable(const std::string &path, std::string problem) {
  return {Kind::Unreadable, support::displayName(path), "", std::move(problem)};
}

std::vector<Input> inputsOfFile(const std::string &path, Accept accept, std::size_t *passedOver = nullptr) {
  support::noteRead(path);
  llvm::ErrorOr<std::string> bytes = support::contentsOf(path);
  if (!bytes)
    return {unreadable(path, bytes.getError().message())};
  return unpack(support::displayName(path), std::move(*bytes), accept, passedOver);
}

/// A missing path may be a member's name. Gives what is in that member, or else the original complaint.
std::vector<Input> inputsOfName(const std::string &path, Accept accept, std::size_t *passedOver = nullptr) {
  if (path.ends_with(')') && !llvm::sys::fs::exists(path))
    for (std::size_t open = path.find('('); open != std::string::npos; open = path.find('(', open + 1)) {
      const std::string file = path.substr(0, open);
      if (!llvm::sys::fs::is_regular_file(file))
        continue;
      std::vector<Input> inputs = inputsOfFile(file, accept);
      std::erase_if(inputs, [&](const Input &input) { return !input.name.starts_with(path); });
      if (inputs.empty())
        inputs.push_back(unreadable(path, file + " has no such member with bitcode in it"));
      return inputs;
    }
  return inputsOfFile(path, accept, passedOver);
}

bool isNamedAsModule(std::string_view path, Accept accept) {
  return path.ends_with(".bc") || path.ends_with(".bct") ||
         (path.ends_with(".ll") && accept == Accept::BitcodeAndAssembly);
}

/// Or should, and is damaged. One that cannot be opened may.
bool mayHoldBitcode(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::string start(1024, '\0');
  start.resize(file.read(start.data(), std::ssize(start)).gcount());
  return !file.is_open() || isBitcode(start) || !containerKind(start).empty() || isRuined(path, start);
}

} // namespace

Walk::Walk(const std::vector<std::string> &paths, Accept accept, Claim claim)
    : accept(accept), claim(std::move(claim)) {
  for (const std::string &path : llvm::reverse(paths))
    steps.push_back({Step::Named, path});
}

std::optional<Input> Walk::next() {
  while (ready.empty() && !steps.empty()) {
    const Step step = std::move(steps.back());
    steps.pop_back();
    take(step);
  }
  if (ready.empty())
    return std::nullopt;
  Input input = std::move(ready.front());
  ready.pop_front();
  folderHadInput = true;
  return input;
}

void Walk::take(const Step &step) {
  std::error_code ignored;
  if (step.role == Step::FolderEnd) {
    if (!folderHadInput)
      ready.push_back(unreadable(step.path, std::string(EmptyFolder)));
  } else if (step.role == Step::Found && fs::is_symlink(step.path, ignored) && fs::is_directory(step.path, ignored)) {
    // Links to folders are not followed: they may form a loop.
  } else if (claim && claim(step.path)) {
    folderHadInput = true;
  } else if (step.role == Step::Named) {
    if (step.path != "-" && fs::is_directory(step.path, ignored)) {
      folderHadInput = false;
      steps.push_back({Step::FolderEnd, step.path});
      enter(step);
    } else {
      std::ranges::move(inputsOfName(step.path, accept, &withoutModule), std::back_inserter(ready));
    }
  } else if (std::error_code error; fs::is_directory(step.path, error)) {
    enter(step);
  } else if (error) {
    ready.push_back(unreadable(step.path, error.message()));
  } else if (fs::is_regular_file(step.path, ignored)) {
    const bool expected = isNamedAsModule(step.path, accept);
    if (!expected && !mayHoldBitcode(step.path)) {
      ++withoutModule;
      return;
    }
    for (Input &input : inputsOfFile(step.path, accept, &withoutModule))
      if (expected || !input.isUnharmed)
        ready.push_back(std::move(input));
      else
        ++withoutModule;
  }
}

void Walk::enter(const Step &folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder.path, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    paths.push_back(entry->path().string());
  if (error)
    ready.push_back(unreadable(folder.path, error.message()));
  std::ranges::sort(paths, std::greater());
  for (std::string &path : paths)
    steps.push_back({Step::Found, std::move(path)});
}

Input loadOne(const std::string &path, Accept accept) {
  std::vector<Input> inputs = inputsOfName(path, accept);
  if (inputs.size() == 1 || (inputs.front().isModule() && inputs.front().name == support::displayName(path)))
    return std::move(inputs.front());
  constexpr std::size_t MaxListed = 4;
  std::string problem = "holds several modules; name one, as in";
  for (const Input &input : llvm::ArrayRef(inputs).take_front(MaxListed))
    problem += " '" + input.name + "'";
  if (inputs.size() > MaxListed)
    problem += " or " + std::to_string(inputs.size() - MaxListed) + " more";
  return unreadable(path, problem);
}

} // namespace bitwring::inputs
