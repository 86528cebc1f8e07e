// Reads the TOML file that adds implementations. docs/implementations.md lists its keys.
#include "implementations/entry.h"
#include "support/toml.h"

#include "support/reading.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace bitwring::implementations {
namespace {

/// Keeps the first mistake.
class Reader {
public:
  explicit Reader(std::string file) : path(std::move(file)) {}

  void readFile(const toml::table &table, Configuration &configuration) {
    for (const auto &[key, node] : table) {
      if (key == "discover")
        configuration.discover = flag(key, node);
      else if (key != "implementation")
        complain(key.source(), "unknown key " + quoted(key) + "; an entry starts with [[implementation]]");
      else if (!node.is_array_of_tables())
        complain(key.source(), "write each entry as [[implementation]], with a `name`");
      else
        for (const toml::node &entry : *node.as_array())
          addEntry(*entry.as_table(), configuration.entries);
    }
  }

  void complain(const toml::source_region &where, const std::string &message) {
    if (mistake.empty())
      mistake = path + ":" + std::to_string(where.begin.line) + ": " + message;
  }

  std::string mistake;

private:
  static std::string quoted(const toml::key &key) { return "`" + std::string(key.str()) + "`"; }

  void addEntry(const toml::table &table, std::vector<Entry> &all) {
    Entry entry;
    for (const auto &[key, node] : table)
      readKey(key, node, entry);
    const auto demand = [&](bool holds, const std::string &message) {
      if (!holds)
        complain(table.source(), message);
    };
    demand(llvm::Regex("^[A-Za-z0-9][A-Za-z0-9._+-]{0,63}$").match(entry.name),
           "the entry needs a `name` of letters, digits and . _ + -");
    demand(entry.name != LintReader && entry.name != GivenWriter && entry.name != LinkedName &&
               !entry.name.starts_with(ReencodingPrefix) &&
               llvm::none_of(all, [&](const Entry &other) { return other.name == entry.name; }),
           "the name \"" + entry.name + "\" is taken");
    const bool hasCommands = !entry.read.empty() || !entry.write.empty() || !entry.rewrite.empty();
    demand((entry.bin.empty() && entry.library.empty()) == hasCommands,
           "the entry needs either `bin` or `library`, or commands (`read`, `write`, `rewrite`)");
    demand(entry.write.empty() || entry.rewrite.empty(), "`write` and `rewrite` need an entry each");
    entry.kind = hasCommands ? Entry::Kind::Command : entry.library.empty() ? Entry::Kind::Tools : Entry::Kind::Library;
    all.push_back(std::move(entry));
  }

  void readKey(const toml::key &key, const toml::node &node, Entry &entry) {
    if (key == "name")
      entry.name = text(key, node);
    else if (key == "bin")
      entry.bin = resolved(text(key, node));
    else if (key == "library")
      entry.library = resolved(text(key, node));
    else if (key == "read")
      entry.read = command(key, node);
    else if (key == "write")
      entry.write = command(key, node);
    else if (key == "rewrite")
      entry.rewrite = command(key, node);
    else if (key == "prepare")
      entry.prepare = command(key, node);
    else if (key == "version")
      entry.versionCommand = command(key, node);
    else if (key == "runtime")
      entry.runtimeCommand = command(key, node);
    else if (key == "takes")
      entry.takes = "." + llvm::StringRef(text(key, node)).ltrim('.').str();
    else if (key == "cases")
      entry.cases = folder(key, node);
    else if (key == "llvm")
      entry.release = release(node);
    else if (key == "prints")
      entry.prints = flag(key, node);
    else if (key == "optional")
      entry.optional = flag(key, node);
    else if (key == "unsupported_exit")
      entry.unsupportedExit = static_cast<int>(number(key, node, 255));
    else if (key == "timeout")
      entry.limits.time = std::chrono::seconds(number(key, node, 86400));
    else if (key == "memory_mb")
      entry.limits.memoryMb = number(key, node, 1 << 24);
    else
      complain(key.source(),
               "unknown key " + quoted(key) +
                   "; an entry takes name, bin, library, read, write, rewrite, prepare, version, runtime, takes, "
                   "cases, llvm, prints, optional, unsupported_exit, timeout and memory_mb");
  }

  std::string text(const toml::key &key, const toml::node &node) {
    std::string value = node.value_or(std::string());
    if (value.empty())
      complain(node.source(), quoted(key) + " must be a string that is not empty");
    return value;
  }

  bool flag(const toml::key &key, const toml::node &node) {
    if (!node.is_boolean())
      complain(node.source(), quoted(key) + " must be true or false");
    return node.value_or(false);
  }

  std::int64_t number(const toml::key &key, const toml::node &node, std::int64_t most) {
    const std::int64_t value = node.value_exact<std::int64_t>().value_or(0);
    if (value < 1 || value > most)
      complain(node.source(), quoted(key) + " must be a whole number from 1 to " + std::to_string(most));
    return value;
  }

  std::optional<records::Release> release(const toml::node &node) {
    const std::string written = node.is_string() ? node.value_or(std::string()) : std::to_string(node.value_or(0.0));
    const auto [major, minor] = llvm::StringRef(written).split('.');
    records::Release value;
    if (major.getAsInteger(10, value.major) || value.major < 3 ||
        (value.major == 3 && minor.take_front().getAsInteger(10, value.minor)))
      complain(node.source(), "`llvm` must be a release, such as 19 or 3.8");
    return value;
  }

  std::string folder(const toml::key &key, const toml::node &node) {
    std::string value = resolved(text(key, node));
    if (!llvm::sys::fs::is_directory(value))
      complain(node.source(), value + " is not a folder");
    return value;
  }

  Words command(const toml::key &key, const toml::node &node) {
    Words words = support::splitCommand(node.value_or(std::string()));
    if (node.is_array() && node.is_homogeneous(toml::node_type::string))
      for (const toml::node &word : *node.as_array())
        words.push_back(word.value_or(std::string()));
    if (words.empty())
      complain(node.source(), quoted(key) + " must be a command: a list of strings, or one string");
    for (std::string &word : words) {
      if (node.is_string() && llvm::is_contained({"|", "<", ">", "&&", ";"}, llvm::StringRef(word)))
        complain(node.source(), "no shell runs a command, so \"" + word + "\" would be an argument; use a script");
      if (word.starts_with("./") || word.starts_with("../") || word.starts_with("~/") ||
          (&word == &words.front() && word.find('/') != std::string::npos && !word.starts_with('{')))
        word = resolved(word);
    }
    return words;
  }

  /// Paths are relative to the file that states them.
  std::string resolved(const std::string &given) const {
    llvm::SmallString<128> expanded, full = llvm::sys::path::parent_path(path);
    llvm::sys::fs::expand_tilde(given, expanded);
    if (llvm::sys::path::is_absolute(expanded))
      return expanded.str().str();
    llvm::sys::path::append(full, expanded);
    std::ignore = llvm::sys::fs::make_absolute(full);
    llvm::sys::path::remove_dots(full);
    return full.str().str();
  }

  std::string path;
};

} // namespace

llvm::Expected<Configuration> readConfiguration(const Words &paths) {
  Configuration configuration;
  for (const std::string &path : paths) {
    llvm::Expected<std::string> text = support::readFile(path);
    if (!text)
      return text.takeError();
    llvm::Expected<toml::table> parsed = support::parseToml(*text, path);
    if (!parsed)
      return parsed.takeError();
    Reader reader(path);
    reader.readFile(*parsed, configuration);
    if (!reader.mistake.empty())
      return llvm::createStringError(reader.mistake);
  }
  return configuration;
}

} // namespace bitwring::implementations
