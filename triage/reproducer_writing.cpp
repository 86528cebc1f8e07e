// Writes a reproducer's folder, and the index of a folder of them.
#include "triage/reproducers.h"

#include "support/reading.h"
#include "support/terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace bitwring::triage {
namespace {

using oracle::Reproducer;

constexpr llvm::StringLiteral IndexMark =
    "<!-- Generated from the folders beside it by `bitwring promote --index`. -->";

/// TOML's basic strings are JSON's.
std::string tomlString(std::string_view text) {
  return llvm::formatv("{0}", llvm::json::Value(support::printableLine(text)));
}

std::string numbers(const std::vector<unsigned> &releases) {
  return llvm::formatv("{0:$[, ]}", llvm::make_range(releases.begin(), releases.end()));
}

std::string tomlOf(const Reproducer &reproducer) {
  std::string toml = "summary = " + tomlString(reproducer.summary) + "\n";
  toml += "signatures = [" + llvm::join(llvm::map_range(reproducer.signatures, tomlString), ", ") + "]\n";
  toml += "fails_in = [" + numbers(reproducer.failsIn) + "]\n";
  toml += "clean_in = [" + numbers(reproducer.cleanIn) + "]\n";
  toml += reproducer.status == Reproducer::Status::Fault ? "status = \"fault\"\n" : "status = \"intended\"\n";
  if (!reproducer.wellFormed)
    toml += "well_formed = false\n";
  for (const auto &[key, value] : {std::pair{"target", reproducer.target},
                                   {"found_by", reproducer.foundBy},
                                   {"reach", reproducer.reach},
                                   {"duplicate_of", reproducer.duplicateOf},
                                   {"function", reproducer.function},
                                   {"upstream", reproducer.upstream}})
    if (!value.empty())
      toml += key + (" = " + tomlString(value)) + "\n";
  return toml;
}

/// Keeps the code spans that a summary has, and nothing else that Markdown would act on.
std::string cell(std::string_view text) {
  std::string escaped;
  bool inCode = false;
  const bool spansClose = llvm::count(text, '`') % 2 == 0;
  for (const char c : support::printableLine(text)) {
    inCode ^= c == '`' && spansClose;
    if (c == '|' || (!inCode && llvm::StringRef(spansClose ? "\\<>[]*&" : "\\<>[]*&`").contains(c)))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

std::string link(std::string_view text, std::string_view address) {
  std::string encoded;
  for (const char c : address)
    encoded +=
        llvm::isAlnum(c) || llvm::StringRef("-._/:#?=&%").contains(c) ? std::string(1, c) : "%" + llvm::toHex({&c, 1});
  return "[" + cell(text) + "](" + encoded + ")";
}

bool isKeptApart(const Reproducer &reproducer) {
  return std::filesystem::path(reproducer.folder).parent_path().filename() == oracle::IllFormedFolder;
}

std::string row(const Reproducer &reproducer) {
  std::string summary = cell(reproducer.summary);
  if (!reproducer.function.empty())
    summary += " " + cell("(`" + reproducer.function + "`)");
  if (!reproducer.duplicateOf.empty())
    summary += " A duplicate of " + cell(reproducer.duplicateOf) + ".";
  if (reproducer.upstream.starts_with("https://") || reproducer.upstream.starts_with("http://"))
    summary += " " + link("Upstream", reproducer.upstream);
  return "| " + link(reproducer.name, reproducer.name + "/") + " | " + summary + " | " + numbers(reproducer.failsIn) +
         " | " + numbers(reproducer.cleanIn) + " | " + numbers(reproducer.untoldIn) + " | " + cell(reproducer.reach) +
         " | " + (reproducer.foundBy == "bitwring" ? "yes" : "no") + " |\n";
}

enum class Group { Valid, InvalidOrCosmetic, IllFormed, Intended };

Group groupOf(const Reproducer &reproducer) {
  if (reproducer.status == Reproducer::Status::Intended)
    return Group::Intended;
  if (!reproducer.wellFormed || reproducer.reach == "ill-formed")
    return Group::IllFormed;
  return reproducer.cosmetic || reproducer.reach == "invalid-ir" ? Group::InvalidOrCosmetic : Group::Valid;
}

std::string section(std::string_view title, const std::vector<Reproducer> &all, Group group) {
  std::string rows;
  for (const Reproducer &reproducer : all)
    if (groupOf(reproducer) == group)
      rows += row(reproducer);
  if (rows.empty())
    return {};
  return "\n## " + std::string(title) + "\n\n" +
         "| Reproducer | What happens | Fails in LLVM | Clean in | The C API cannot tell in | Reach | Found by "
         "bitwring "
         "|\n|---|---|---|---|---|---|---|\n" +
         rows;
}

/// Counts causes, and only those whose input someone has judged valid.
std::string headline(const std::vector<Reproducer> &all) {
  std::size_t live = 0, own = 0, written = 0, others = 0;
  for (const Reproducer &reproducer : all) {
    if (groupOf(reproducer) != Group::Valid || reproducer.reach.empty() || !reproducer.duplicateOf.empty())
      continue;
    const bool isLive = reproducer.appliesTo(oracle::NewestTriedRelease);
    ++(isLive ? live : others);
    own += isLive && reproducer.foundBy == "bitwring";
    written += isLive && reproducer.reach == "front-end";
  }
  if (live + others == 0)
    return {};
  return llvm::formatv(
      "\nLLVM {0} has {1} distinct faults on valid input, {2} of them found by bitwring.\n"
      "A compiler or an old release writes the input of {3}. Another {4} show only in earlier releases.\n",
      oracle::NewestTriedRelease, live, own, written, others);
}

llvm::Error writePage(const std::filesystem::path &folder, const std::string &text) {
  const std::string path = (folder / "README.md").string();
  if (const auto old = llvm::expectedToOptional(support::readOwnFile(path));
      old && !llvm::StringRef(*old).contains(IndexMark))
    return llvm::createStringError(path + " is not a generated index, so it was left as it is");
  return support::writeFile(path, IndexMark.str() + "\n" + text);
}

} // namespace

llvm::Expected<std::string> addReproducer(const std::string &reproducers, const Reproducer &reproducer,
                                          const support::NamedFile &input) {
  const std::filesystem::path root = reproducers, apart = root / oracle::IllFormedFolder;
  const bool goesApart = !reproducer.wellFormed && llvm::sys::fs::is_directory(apart.string());
  const std::string folder = ((goesApart ? apart : root) / reproducer.name).string();
  if (const std::string other = ((goesApart ? root : apart) / reproducer.name).string(); isReproducerFolder(other))
    return llvm::createStringError(other + " is already there: choose another --name");
  llvm::Expected<bool> written = support::writeFolder(folder, {input, {"finding.toml", tomlOf(reproducer)}});
  if (!written)
    return written.takeError();
  if (!*written)
    return llvm::createStringError(folder + " is already there: choose another --name");
  return folder;
}

llvm::Error writeIndex(const std::string &reproducers) {
  oracle::KnownFindings known;
  if (llvm::Error error = known.addFolder(reproducers))
    return error;
  // A folder that is itself called so holds all of its own.
  const std::filesystem::path subfolder = std::filesystem::path(reproducers) / oracle::IllFormedFolder;
  const bool hasSubfolder = llvm::sys::fs::is_directory(subfolder.string());
  std::vector<Reproducer> own, apart;
  for (const Reproducer &reproducer : known.reproducers())
    (hasSubfolder && isKeptApart(reproducer) ? apart : own).push_back(reproducer);
  const auto sections = [](const std::vector<Reproducer> &all) {
    return section("Valid modules mishandled", all, Group::Valid) +
           section("Invalid IR that the verifier passes, and cosmetic changes", all, Group::InvalidOrCosmetic) +
           section("Crashes on ill-formed input", all, Group::IllFormed) +
           section("Behaviour that LLVM intends", all, Group::Intended);
  };
  std::string text = "# Known faults in LLVM's bitcode reader and writer\n\n"
                     "Each folder holds an input and a `finding.toml`. `bitwring replay FOLDER` shows the fault.\n";
  if (!apart.empty()) {
    text += "Crashes on ill-formed input are [listed apart](ill-formed/README.md).\n";
    if (llvm::Error error =
            writePage(subfolder, "# Known faults on ill-formed input\n\nLLVM promises nothing for such files.\n" +
                                     sections(apart)))
      return error;
  }
  return writePage(reproducers, text + headline(own) + sections(own));
}

} // namespace bitwring::triage
