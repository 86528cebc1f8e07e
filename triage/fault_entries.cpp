// The data of the templates in page/.
#include "triage/fault_entries.h"

#include "inputs/inputs.h"
#include "support/files.h"
#include "support/json.h"
#include "support/reading.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <array>

namespace bitwring {
std::span<const EmbeddedFile> embeddedFaultTemplates();
} // namespace bitwring

namespace bitwring::triage {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using support::jsonText;

struct KindOfFile {
  std::string_view stem, role;
  /// It can only have come of the reduction, and not of the input as it was found.
  bool isReduced;
};
constexpr std::array<KindOfFile, 6> KindsOfFile = {{{"report", "draft bug report", true},
                                                    {"reduced", "reduced input", true},
                                                    {"reencoded", "what the reader was given", false},
                                                    {"test", "lit test", true},
                                                    {"input", "input as found", false},
                                                    {"finding", "description", false}}};

/// The end of the list for a file that triage does not write, such as an editor's backup.
const KindOfFile *kindOf(const std::string &file) {
  if (!llvm::is_contained({".md", ".ll", ".bc", ".bct", ".bin", ".test", ".json"}, llvm::sys::path::extension(file)))
    return KindsOfFile.end();
  return std::ranges::find(KindsOfFile, std::string_view(llvm::sys::path::stem(file)), &KindOfFile::stem);
}

/// Empty where there is no such file.
std::string textIn(const StoredFinding &stored, const char *file) {
  return llvm::expectedToOptional(support::readOwnFile(stored.folder + "/" + file)).value_or("");
}

std::string draftTitleOf(const StoredFinding &stored) {
  const std::string draft = textIn(stored, "report.md");
  llvm::StringRef title = llvm::StringRef(draft).split('\n').first;
  if (!stored.anonymous || !title.consume_front("# "))
    return {};
  title.consume_front("[Bitcode] ");
  return llvm::join(llvm::split(title, '`'), "");
}

/// The start of the reduced input as text, if it may be quoted.
std::string listingOf(const StoredFinding &stored) {
  constexpr std::size_t MostLines = 30, MostBytes = 3000;
  if (!stored.anonymous)
    return {};
  const std::string text = inputs::looksLikeAssembly(stored.reduced) ? stored.reduced : textIn(stored, "reduced.bct");
  const llvm::StringRef whole = llvm::StringRef(text).trim();
  llvm::SmallVector<llvm::StringRef> lines;
  whole.take_front(MostBytes).split(lines, '\n');
  const std::string start = llvm::join(llvm::ArrayRef(lines).take_front(MostLines), "\n");
  return start == whole ? start : start + "\n…";
}

Object findingData(const StoredFinding &stored, const std::string &findings, Audience audience) {
  Array files;
  for (const std::string &file : filesFor(stored, audience))
    files.push_back(Object{{"href", support::urlOf(findings + "/" + nameOf(stored) + "/" + file)},
                           {"file", jsonText(file)},
                           {"role", std::string(kindOf(file)->role)}});
  return Object{{"signature", jsonText(stored.finding.signature)}, {"files", std::move(files)}};
}

Object entryOf(const Fault &fault, const std::string &findings, Audience audience) {
  const auto reduced = std::ranges::find_if(fault, &StoredFinding::anonymous);
  const StoredFinding &first = *fault.front(),
                      &shown = reduced != fault.end() && (*reduced)->valid == first.valid ? **reduced : first;
  Object entry = findingData(shown, findings, audience);
  Array others;
  std::string names = first.finding.reproducer;
  for (const StoredFinding *stored : fault) {
    names += " " + stored->finding.signature + " " + stored->target;
    if (stored != &shown)
      others.push_back(findingData(*stored, findings, audience));
  }
  entry["id"] = jsonText(anchorOf(fault));
  entry["self"] = support::urlOf(anchorOf(fault));
  entry["names"] = jsonText(names);
  entry["known"] = first.finding.known;
  entry["knownAs"] = jsonText(first.finding.reproducer);
  entry["baseline"] = jsonText(first.finding.baseline);
  entry["open"] = !first.finding.known && first.sound;
  entry["effect"] = std::string(oracle::name(shown.finding.effect));
  entry["title"] = jsonText(draftTitleOf(shown));
  entry["target"] = jsonText(shown.target);
  entry["message"] = jsonText(shown.publicMessage());
  entry["listing"] = jsonText(listingOf(shown));
  entry["anonymous"] = shown.anonymous;
  entry["others"] = std::move(others);
  return entry;
}

} // namespace

std::vector<std::string> filesFor(const StoredFinding &stored, Audience audience) {
  std::vector<std::string> files;
  for (const std::string &path : support::listFolder(stored.folder))
    if (const KindOfFile *kind = kindOf(path);
        kind != KindsOfFile.end() && (audience == Audience::Owner || (kind->isReduced && stored.anonymous)))
      files.push_back(llvm::sys::path::filename(path).str());
  std::ranges::sort(files, {}, [](const std::string &file) { return std::pair(kindOf(file), file); });
  return files;
}

std::string nameOf(const StoredFinding &stored) { return llvm::sys::path::filename(stored.folder).str(); }

std::string anchorOf(const Fault &fault) { return "fault-" + nameOf(*fault.front()); }

Object faultEntries(const std::vector<Fault> &faults, const std::string &findings, Audience audience) {
  Array valid, sound, known, damaged, knownDamaged;
  for (const Fault &fault : faults) {
    const StoredFinding &first = *fault.front();
    Array &list = first.finding.known ? (first.sound ? known : knownDamaged)
                  : first.valid       ? valid
                  : first.sound       ? sound
                                      : damaged;
    list.push_back(entryOf(fault, findings, audience));
  }
  damaged.insert(damaged.end(), knownDamaged.begin(), knownDamaged.end());
  const auto listed = [](Array list) {
    return Object{{"count", list.size()}, {"any", !list.empty()}, {"list", std::move(list)}};
  };
  return Object{{"onValid", listed(std::move(valid))},
                {"onSound", listed(std::move(sound))},
                {"alreadyKnown", listed(std::move(known))},
                {"onDamaged", listed(std::move(damaged))}};
}

support::Templates faultTemplates() { return embeddedFaultTemplates(); }

} // namespace bitwring::triage
