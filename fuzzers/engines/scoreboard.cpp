// The scoreboard's tables, and the files that workers add to a campaign's folder.
#include "fuzzers/engines/scoreboard.h"

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace bitwring::fuzzers {

std::optional<std::size_t> targetIndex(std::string_view name) {
  const auto *found = std::ranges::find(TargetNames, name);
  return found == TargetNames.end() ? std::nullopt : std::optional<std::size_t>(found - TargetNames.begin());
}

std::string_view extensionOf(InputKind kind) {
  return kind == InputKind::Operations ? ".ops" : kind == InputKind::Assembly ? ".ll" : ".bc";
}

std::uint64_t hashBytes(std::string_view bytes, std::uint64_t salt) {
  return std::max<std::uint64_t>(std::hash<std::string_view>()(bytes) ^ salt * 0x9E3779B97F4A7C15, 1);
}

void Memory::noteModule(std::uint64_t hash) {
  std::uint8_t &longestRun = sketch[hash % std::size(sketch)];
  if (const int run = std::countl_zero(hash | 0xFFFF) + 1; run > longestRun)
    longestRun = run;
}

std::uint64_t Memory::distinctModules() const {
  const double size = std::size(sketch), empty = std::ranges::count(sketch, 0);
  // While many registers are empty, their number is the better estimate.
  if (empty > size / 50)
    return std::llround(size * std::log(size / empty));
  double sum = 0;
  for (const std::uint8_t run : sketch)
    sum += std::ldexp(1.0, -run);
  return std::llround(0.7213 * size * size / sum);
}

std::uint64_t Memory::reached(std::size_t first, std::size_t end) const {
  std::uint64_t count = 0;
  for (std::size_t counter = first; counter < end; ++counter) {
    std::uint8_t any = 0;
    for (const auto &ofTarget : seen)
      any |= ofTarget[counter];
    count += any != 0;
  }
  return count;
}

std::string Candidate::fileName() const {
  std::ostringstream name;
  name << static_cast<unsigned>(rank) << '_' << target << '_' << key << '_' << check;
  for (const unsigned mutator : mutators)
    name << '_' << mutator;
  return name.str();
}

std::optional<Candidate> Candidate::parse(std::string_view fileName) {
  std::string words(fileName);
  std::ranges::replace(words, '_', ' ');
  std::istringstream in(words);
  Candidate candidate;
  unsigned number = 0;
  if (!(in >> number >> candidate.target >> candidate.key >> candidate.check) || candidate.target >= TargetNames.size())
    return std::nullopt;
  candidate.rank = static_cast<Rank>(number);
  while (in >> number)
    candidate.mutators.push_back(number);
  return candidate;
}

Scoreboard::Sighting &Scoreboard::find(std::uint64_t key) {
  // A table that has filled up shares its entries, which costs at worst a late report.
  constexpr std::size_t MaxProbes = 64;
  for (std::size_t probe = 0;; ++probe) {
    Sighting &entry = sightings[(key + probe) % std::size(sightings)];
    if (entry.key == key || entry.key == 0 || probe == MaxProbes)
      return entry;
  }
}

Scoreboard::Sighting &Scoreboard::sighting(std::uint64_t key) {
  Sighting &entry = find(key);
  std::uint64_t found = 0;
  if (!entry.key.compare_exchange_strong(found, key) && found != key)
    return find(key);
  return entry;
}

// LLVM's own way to do this installs signal handlers, and AFL++'s mutator library has no LLVM in it.
bool Scoreboard::write(const std::string &to, std::string_view contents) {
  const std::string draft = path(Scratch) + "/" + std::to_string(getpid());
  std::ofstream file(draft, std::ios::binary);
  file << contents;
  file.close();
  if (file && std::rename(draft.c_str(), to.c_str()) == 0)
    return true;
  writeError = errno != 0 ? errno : EIO;
  return false;
}

std::string Scoreboard::path(Arrival arrival) const {
  char name[16];
  std::snprintf(name, sizeof name, "/%012llx", static_cast<unsigned long long>(arrival.name));
  return path(Corpus)
      .append("/")
      .append(TargetNames[arrival.target])
      .append(name)
      .append(extensionOf(TargetInputs[arrival.target]));
}

void Scoreboard::addToCorpus(std::size_t from, std::string_view input) {
  const Arrival arrival = {hashBytes(input) >> 16, slot(from).target, from};
  if (write(path(arrival), input))
    arrivals[arrivalCount++ % std::size(arrivals)] = arrival;
}

void Scoreboard::propose(const Slot &from, Candidate::Rank rank, std::uint64_t key) {
  Sighting &entry = sighting(key);
  const std::uint32_t count = ++entry.count;
  if (entry.settled || !std::has_single_bit(count) || std::countr_zero(count) % 2 != 0)
    return;
  const std::span<const std::uint8_t> applied = from.inputHandover.mutators();
  const Candidate candidate = {rank, from.target, key, from.lastCheck, {applied.begin(), applied.end()}};
  write(path(Pending) + "/" + candidate.fileName(), {from.input, from.inputSize});
}

void Scoreboard::salvage(Slot &from) {
  if (!from.running.exchange(false))
    return;
  ++from.crashes;
  const std::uint64_t input = hashBytes({from.input, from.inputSize});
  const std::uint64_t place = from.timedOut         ? from.lastCheck.load()
                              : from.lastStack != 0 ? from.lastStack.load()
                                                    : input;
  using enum Candidate::Rank;
  const bool screened = TargetInputs[from.target] != InputKind::AnyBitcode;
  const Candidate::Rank rank = from.timedOut         ? Timeout
                               : from.passedVerifier ? ValidCrash
                               : screened            ? WellFormedCrash
                                                     : Crash;
  // Until text has been parsed and verified, no code that we test has seen it.
  if (from.passedVerifier || TargetInputs[from.target] != InputKind::Assembly)
    propose(from, rank, hashBytes(std::to_string(place), from.target * 2 + from.passedVerifier + 1));
  // Were it loaded again, a seed would end each new process in turn.
  if (from.inputHandover.origin == Handover::Origin::Seed || from.inputHandover.origin == Handover::Origin::Corpus)
    sighting(hashBytes({from.input, from.inputSize}, from.target)).settled = true;
}

std::optional<Membership> Membership::fromEnvironment() {
  const char *value = std::getenv(Scoreboard::Variable);
  if (!value)
    return std::nullopt;
  int descriptor = -1;
  std::size_t index = 0;
  char colon = 0;
  std::istringstream(value) >> descriptor >> colon >> index;
  struct stat status = {};
  void *memory = MAP_FAILED;
  if (fstat(descriptor, &status) == 0 && static_cast<std::size_t>(status.st_size) >= Scoreboard::sizeFor(index + 1))
    memory = mmap(nullptr, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED || static_cast<Scoreboard *>(memory)->layout != Scoreboard::expectedLayout()) {
    std::fprintf(stderr, "error: %s is set, but not by the bitwring that was built with this program\n",
                 Scoreboard::Variable);
    std::_Exit(2);
  }
  return Membership{static_cast<Scoreboard *>(memory), index};
}

} // namespace bitwring::fuzzers
