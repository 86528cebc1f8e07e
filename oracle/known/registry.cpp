// Reads finding.toml files and looks signatures up in them.
#include "oracle/known.h"

#include "oracle/known/recognise.h"
#include "oracle/known/screens.h"
#include "support/embedded_file.h"
#include "support/toml.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <algorithm>
#include <span>

namespace bitwring {
std::span<const EmbeddedFile> embeddedFindings();
} // namespace bitwring

namespace bitwring::oracle {
namespace {

/// Reads the keys of one file, and keeps the first complaint.
class Keys {
public:
  explicit Keys(const toml::table &parsed) : table(parsed) {}

  template <typename T> void optional(std::string_view key, T &into, std::string_view shape) {
    ours.emplace_back(key);
    if (const toml::node *node = table.get(key); node && !convert(*node, into))
      complain(key, shape);
  }

  template <typename T> void required(std::string_view key, T &into, std::string_view shape) {
    if (!table.contains(key))
      complain(key, shape);
    optional(key, into, shape);
  }

  void complain(std::string_view key, std::string_view shape) {
    if (complaint.empty())
      complaint = "`" + std::string(key) + "` must be " + std::string(shape);
  }

  /// Call it once every key has been asked for. It outranks the complaint that the right key is missing.
  void findMisspelling() {
    for (const auto &[key, node] : table) {
      const llvm::StringRef written = key.str();
      if (llvm::is_contained(ours, written))
        continue;
      const auto distance = [&](llvm::StringRef known) { return known.edit_distance_insensitive(written); };
      const llvm::StringRef nearest = std::ranges::min(ours, {}, distance);
      if (distance(nearest) <= 2)
        complaint = ("unknown key `" + written + "`; did you mean `" + nearest + "`?").str();
    }
  }

  std::string complaint;

private:
  template <typename T> static bool convert(const toml::node &node, T &into) {
    std::optional<T> value = node.value<T>();
    if (value)
      into = *value;
    return value.has_value();
  }

  template <typename T> static bool convert(const toml::node &node, std::vector<T> &into) {
    const toml::array *items = node.as_array();
    return items && llvm::all_of(*items, [&](const toml::node &item) { return convert(item, into.emplace_back()); });
  }

  const toml::table &table;
  std::vector<llvm::StringRef> ours;
};

} // namespace

unsigned llvmRelease() { return LLVM_VERSION_MAJOR; }

bool Reproducer::appliesTo(unsigned release) const {
  if (release == 0)
    return !isBuiltIn;
  auto above = std::ranges::lower_bound(failsIn, release);
  if (above != failsIn.end() && *above == release)
    return true;
  if (above == failsIn.begin())
    return false;
  unsigned below = *std::prev(above);
  if (above == failsIn.end() && below < NewestTriedRelease &&
      llvm::none_of(untoldIn, [&](unsigned untold) { return untold <= release; }))
    return false;
  unsigned limit = above == failsIn.end() ? release : *above;
  return llvm::none_of(cleanIn, [&](unsigned clean) { return below < clean && clean <= limit; });
}

llvm::Expected<Reproducer> parseReproducer(std::string_view path, std::string_view bytes) {
  llvm::Expected<toml::table> parsed = support::parseToml(bytes, path);
  if (!parsed)
    return parsed.takeError();
  const auto failure = [&](const llvm::Twine &what) { return llvm::createStringError(path + (": " + what)); };

  constexpr std::string_view Releases = "a list of LLVM releases, such as [19, 22]";
  constexpr std::string_view Statuses = R"("fault" or "intended")";
  constexpr std::string_view ReachNames = R"("front-end", "hand-written", "invalid-ir" or "ill-formed")";
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  Reproducer reproducer{.name = llvm::sys::path::filename(folder).str(), .folder = folder.str()};
  std::string status = "fault";
  Keys keys(*parsed);
  keys.required("signatures", reproducer.signatures, "a list of strings");
  keys.required("fails_in", reproducer.failsIn, Releases);
  keys.optional("clean_in", reproducer.cleanIn, Releases);
  keys.optional("untold_in", reproducer.untoldIn, Releases);
  keys.optional("status", status, Statuses);
  keys.optional("summary", reproducer.summary, "a string");
  keys.optional("upstream", reproducer.upstream, "a string");
  keys.optional("found_by", reproducer.foundBy, "a string");
  keys.optional("well_formed", reproducer.wellFormed, "true or false");
  keys.optional("target", reproducer.target, "a string");
  keys.optional("function", reproducer.function, "a string");
  keys.optional("in_report", reproducer.inReport, "a list of strings");
  keys.optional("also_in_report", reproducer.alsoInReport, "a list of strings");
  keys.optional("report_group", reproducer.reportGroup, "a string");
  keys.optional("screen", reproducer.screen, "a string");
  if (!reproducer.screen.empty() && std::ranges::count(screens(), reproducer.screen, &Screen::name) == 0)
    keys.complain(
        "screen",
        "one of " +
            llvm::join(llvm::map_range(screens(), [](const Screen &screen) { return llvm::StringRef(screen.name); }),
                       ", "));
  keys.optional("recognise_signatures", reproducer.recogniseSignatures, "a list of patterns");
  for (const auto &[key, pattern] : {std::pair("recognise_message", &reproducer.recogniseMessage),
                                     {"recognise_module", &reproducer.recogniseModule}}) {
    keys.optional(key, *pattern, "a regular expression");
    if (!pattern->empty() && !llvm::Regex(*pattern).isValid())
      keys.complain(key, "a regular expression");
  }
  keys.optional("recognise_broken_intrinsic", reproducer.recogniseBrokenIntrinsic, "true or false");
  keys.optional("reach", reproducer.reach, ReachNames);
  keys.optional("duplicate_of", reproducer.duplicateOf, "a string");
  keys.optional("cosmetic", reproducer.cosmetic, "true or false");
  keys.optional("erratic", reproducer.erratic, "true or false");
  if (!reproducer.reach.empty() && !llvm::is_contained(Reaches, reproducer.reach))
    keys.complain("reach", ReachNames);
  keys.findMisspelling();
  if (status == "intended")
    reproducer.status = Reproducer::Status::Intended;
  else if (status != "fault")
    keys.complain("status", Statuses);
  if (!keys.complaint.empty())
    return failure(keys.complaint);

  std::ranges::sort(reproducer.failsIn);
  std::ranges::sort(reproducer.cleanIn);
  for (unsigned release : reproducer.failsIn)
    if (llvm::is_contained(reproducer.cleanIn, release))
      return failure("both `fails_in` and `clean_in` list " + llvm::Twine(release));
  return reproducer;
}

const KnownFindings &KnownFindings::builtIn() {
  static const KnownFindings known = [] {
    KnownFindings all;
    for (const EmbeddedFile &file : embeddedFindings()) {
      llvm::Expected<Reproducer> reproducer = parseReproducer(file.name, file.contents);
      if (!reproducer)
        llvm::report_fatal_error("reproducers/" + llvm::Twine(toString(reproducer.takeError())),
                                 /*gen_crash_diag=*/false);
      reproducer->isBuiltIn = true;
      all.add(std::move(*reproducer));
    }
    return all;
  }();
  return known;
}

llvm::Error KnownFindings::addFolder(std::string_view folder) {
  namespace fs = llvm::sys::fs;
  llvm::SmallString<128> root;
  std::error_code error = fs::real_path(folder, root);
  std::vector<std::string> folders{std::string(root)};
  const auto addAllIn = [&](const llvm::Twine &parent) {
    for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error))
      folders.push_back(entry->path());
  };
  if (!error && !fs::exists(root + "/finding.toml"))
    addAllIn(root);
  if (const std::string apart = (root + "/" + IllFormedFolder).str();
      !error && folders.size() > 1 && fs::is_directory(apart))
    addAllIn(apart);
  if (error)
    return llvm::createFileError(folder, error);

  std::ranges::sort(folders);
  for (const std::string &each : folders) {
    std::string path = each + "/finding.toml";
    if (!fs::exists(path))
      continue;
    auto text = llvm::MemoryBuffer::getFile(path);
    if (!text)
      return llvm::createFileError(path, text.getError());
    llvm::Expected<Reproducer> reproducer = parseReproducer(path, (*text)->getBuffer());
    if (!reproducer)
      return reproducer.takeError();
    add(std::move(*reproducer));
  }
  return llvm::Error::success();
}

void KnownFindings::add(Reproducer reproducer) {
  auto place = std::ranges::lower_bound(all, reproducer.name, {}, &Reproducer::name);
  if (place != all.end() && place->name == reproducer.name)
    *place = std::move(reproducer);
  else
    all.insert(place, std::move(reproducer));
}

const Reproducer *KnownFindings::find(std::string_view signature, unsigned release, bool wellFormed) const {
  const std::string twin = twinOf(signature);
  for (const Reproducer &reproducer : all)
    if (isSignatureAs(signature, reproducer) ||
        ((llvm::is_contained(reproducer.signatures, signature) || llvm::is_contained(reproducer.signatures, twin)) &&
         reproducer.appliesTo(release) && (reproducer.wellFormed || !wellFormed)))
      return &reproducer;
  return nullptr;
}

void KnownFindings::mark(Finding &finding, unsigned release, bool wellFormed) const {
  const Reproducer *reproducer = find(finding.signature, release, wellFormed);
  finding.known = reproducer != nullptr || !finding.baseline.empty();
  finding.reproducer = reproducer ? reproducer->name : "";
}

} // namespace bitwring::oracle
