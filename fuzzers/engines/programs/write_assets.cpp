// Usage: write-assets DIR. Writes NAME_seed_corpus/, NAME.dict and NAME.options for each target, as OSS-Fuzz has them.
#include "fuzzers/engines/custom_mutator.h"
#include "fuzzers/engines/mutate_operations.h"
#include "oracle/tracking/program.h"
#include "records/schema/schema.h"

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <set>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

void write(const fs::path &path, std::string_view contents) {
  fs::create_directories(path.parent_path());
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path, std::ios::binary);
  file << contents;
  file.close();
}

/// The start of an unabbreviated record of each row, at each of the eight places in a byte where it could begin.
std::set<std::string> recordTokens() {
  std::set<std::string> tokens = {"BC\xC0\xDE", "\xDE\xC0\x17\x0B"};
  for (const records::Row &row : records::rows()) {
    if (records::codeOf(row.kind) >= 0xF0)
      continue;
    constexpr unsigned AbbrevWidth = 4;
    std::uint64_t bits = records::Unabbreviated;
    unsigned width = AbbrevWidth;
    for (std::uint64_t number : {std::uint64_t{records::codeOf(row.kind)}, std::uint64_t{row.fields.size()}})
      do {
        bits |= (number % 32 + (number >= 32 ? 32 : 0)) << width;
        width += 6;
        number /= 32;
      } while (number != 0);
    for (unsigned shift = 0; shift < 8; ++shift) {
      std::string token;
      for (unsigned bit = 0; bit < width + shift; bit += 8)
        token += static_cast<char>(bits << shift >> bit);
      tokens.insert(token);
    }
  }
  return tokens;
}

/// The names of rows and of enumerators, most of which are keywords of the assembly language.
std::set<std::string> wordTokens() {
  std::set<std::string> tokens;
  for (const records::Row &row : records::rows()) {
    tokens.emplace(row.name);
    for (const records::Field &field : row.fields)
      for (const records::Enumerator &value : field.values)
        tokens.emplace(value.name);
  }
  std::erase_if(tokens, [](const std::string &token) { return token.empty() || token.size() > 32; });
  return tokens;
}

std::string dictionary(InputKind kind) {
  std::string text;
  for (const std::string &token : kind == InputKind::Operations
                                      ? std::set{std::string(oracle::tracking::OperationsMagic)}
                                  : kind == InputKind::Assembly ? wordTokens()
                                                                : recordTokens()) {
    text += '"';
    for (const unsigned char byte : token) {
      char escape[8];
      std::snprintf(escape, sizeof escape, "\\x%02x", byte);
      text += escape;
    }
    text += "\"\n";
  }
  return text;
}

void writeSeeds(const fs::path &folder, InputKind kind) {
  fs::remove_all(folder);
  std::string program;
  for (unsigned seed = 0; kind == InputKind::Operations && seed < 64; ++seed)
    write(folder / (std::to_string(seed) + ".ops"), program = mutateOperations(program, {}, seed));
  const std::vector<EmbeddedFile> seeds = builtInSeeds(kind);
  for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
    const fs::path stem = folder / fs::path(seeds[seed].name).stem();
    write(stem.native() + std::string(extensionOf(kind)), seeds[seed].contents);
    if (kind == InputKind::ValidModule)
      write(stem.native() + ".recipe", std::string{static_cast<char>(seed >> 8), static_cast<char>(seed), 1, 2, 3, 4});
  }
}

} // namespace
} // namespace bitwring::fuzzers

int main(int argc, char **argv) try {
  using namespace bitwring::fuzzers;
  if (argc != 2)
    throw std::invalid_argument("usage: write-assets DIR");
  for (const std::string_view name : TargetNames) {
    const std::string stem = fs::absolute(argv[1]) / name;
    const InputKind kind = TargetInputs[*targetIndex(name)];
    writeSeeds(stem + "_seed_corpus", kind);
    write(stem + ".dict", dictionary(kind));
    write(stem + ".options", std::string("[libfuzzer]\nentropic = 0\nuse_counters = 0\nmax_len = ") +
                                 std::to_string(kind == InputKind::Operations ? 1024 : DefaultMaxSize) + "\n");
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "write-assets: error: %s\n", error.what());
  return 2;
}
