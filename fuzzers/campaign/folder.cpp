// Prepares, locks and saves a campaign's folder.
#include "fuzzers/campaign/folder.h"

#include "fuzzers/engines/counters.h"
#include "support/files.h"
#include "support/reading.h"

#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

namespace bitwring::fuzzers {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view MemoryFile = "/state/memory";

llvm::Error systemError(const llvm::Twine &what) { return llvm::createStringError(what + ": " + std::strerror(errno)); }

} // namespace

llvm::Expected<std::unique_ptr<Folder>> Folder::open(const std::string &path, std::size_t slots,
                                                     const std::string &underTest) {
  std::unique_ptr<Folder> folder(new Folder);
  folder->slotCount = slots;
  folder->memoryHeader = llvm::formatv("bitwring-memory 1, {0} bytes, {1}, {2} counters\n", sizeof(Memory), underTest,
                                       edgeCounters().size());
  if (llvm::Error error = folder->mapBoard(path))
    return error;
  // Once to refuse before touching anything, and again for what the last holder of the lock wrote.
  for (const auto step : {&Folder::readSummary, &Folder::lock, &Folder::readSummary})
    if (llvm::Error error = (*folder.*step)())
      return error;

  const Scoreboard &board = folder->board();
  std::error_code error;
  fs::remove_all(board.path(Scoreboard::Scratch), error);
  std::vector<std::string> folders = {board.path("/findings"), board.path(Scoreboard::Pending),
                                      board.path(Scoreboard::Scratch)};
  for (const std::string_view target : TargetNames)
    folders.push_back(board.path(Scoreboard::Corpus).append("/").append(target));
  for (const std::string &inside : folders)
    if (fs::create_directories(inside, error); error)
      return llvm::createStringError("cannot make " + inside + ": " + error.message());
  const std::string own = board.path("");
  if (llvm::Error unread = readRuns(own, folder->earlierSummary).moveInto(folder->runs))
    return unread;
  // A summary that stands for the earlier runs is about to be replaced.
  if (folder->runs.size() == 1)
    if (llvm::Error unwritten = writeRun(own, folder->runs.begin()->first, folder->runs.begin()->second))
      return unwritten;
  if (!folder->earlierSummary.empty())
    folder->recall(own);
  return folder;
}

Folder::~Folder() {
  if (std::error_code ignored; locked)
    fs::remove_all(scoreboard->path(Scoreboard::Scratch), ignored);
  if (scoreboard)
    munmap(scoreboard, Scoreboard::sizeFor(slotCount));
  for (const int open : {descriptor, lockDescriptor})
    if (open >= 0)
      close(open);
}

llvm::Error Folder::mapBoard(const std::string &path) {
  std::error_code error;
  const std::string absolute = fs::weakly_canonical(fs::absolute(path, error), error);
  if (absolute.empty() || absolute.size() >= sizeof scoreboard->folder)
    return llvm::createStringError("cannot use '" + path + "' as a campaign's folder");
  const std::size_t size = Scoreboard::sizeFor(slotCount);
  descriptor = memfd_create("bitwring-campaign", MFD_CLOEXEC);
  void *memory = MAP_FAILED;
  if (descriptor >= 0 && ftruncate(descriptor, size) == 0)
    memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED)
    return systemError("cannot make the campaign's shared memory");
  scoreboard = static_cast<Scoreboard *>(memory);
  scoreboard->layout = Scoreboard::expectedLayout();
  absolute.copy(scoreboard->folder, absolute.size());
  return llvm::Error::success();
}

llvm::Error Folder::readSummary() {
  const std::string path = scoreboard->path("/summary.json");
  std::error_code ignored;
  if (!fs::exists(path, ignored)) {
    for (const std::string &other :
         {scoreboard->path("/index.html"), scoreboard->path("/runs"), scoreboard->path(Scoreboard::Scratch)})
      if (fs::exists(other, ignored) && !fs::exists(scoreboard->path("/state/lock"), ignored))
        return llvm::createStringError(other + " is not a campaign's, and would be overwritten: choose another --out");
    return llvm::Error::success();
  }
  std::optional<llvm::json::Object> object = llvm::expectedToOptional(summaryOf(scoreboard->path("")));
  if (!object)
    return llvm::createStringError(path + " is not a campaign's, and would be overwritten: choose another --out");
  earlierSummary = std::move(*object);
  return llvm::Error::success();
}

llvm::Error Folder::lock() {
  const std::string state = scoreboard->path("/state");
  std::error_code error;
  if (fs::create_directories(state, error); error)
    return llvm::createStringError("cannot make " + state + ": " + error.message());
  lockDescriptor = ::open((state + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lockDescriptor < 0)
    return systemError("cannot write in " + state);
  // The children of a campaign that was just killed may hold it a moment longer.
  for (int attempt = 0; flock(lockDescriptor, LOCK_EX | LOCK_NB) != 0; ++attempt) {
    if (errno != EWOULDBLOCK)
      return systemError("cannot lock " + state);
    if (attempt == 20)
      return llvm::createStringError("another campaign is running in " + scoreboard->path(""));
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  locked = true;
  return llvm::Error::success();
}

void Folder::recall(const std::string &path) {
  const std::string saved = llvm::expectedToOptional(support::readOwnFile(path + std::string(MemoryFile))).value_or("");
  const std::size_t start = saved.find('\n') + 1;
  if (saved.size() != start + sizeof(Memory))
    return;
  const auto theirs = std::make_unique<Memory>();
  std::memcpy(theirs.get(), saved.data() + start, sizeof *theirs);
  const auto join = [](std::span<std::uint8_t> ours, std::span<const std::uint8_t> more) {
    std::ranges::transform(ours, more, ours.begin(), [](std::uint8_t a, std::uint8_t b) { return std::max(a, b); });
  };
  join(scoreboard->memory.sketch, theirs->sketch);
  for (std::size_t target = 0; target < TargetNames.size(); ++target)
    if (saved.starts_with(memoryHeader) &&
        !support::listFolder((path + std::string(Scoreboard::Corpus)).append("/").append(TargetNames[target])).empty())
      join(scoreboard->memory.seen[target], theirs->seen[target]);
}

llvm::Error Folder::save(const llvm::json::Object &counts, const llvm::json::Object &summary,
                         std::string_view page) const {
  if (!counts.empty())
    if (llvm::Error error = writeRun(scoreboard->path(""), runId, counts))
      return error;
  const std::string json = llvm::formatv("{0:2}\n", llvm::json::Value(llvm::json::Object(summary)));
  const std::string memory =
      std::string(memoryHeader).append(reinterpret_cast<const char *>(&scoreboard->memory), sizeof(Memory));
  if (llvm::Error error = support::writeFile(scoreboard->path("/summary.json"), json))
    return error;
  if (llvm::Error error = support::writeFile(scoreboard->path("/index.html"), page))
    return error;
  return support::writeFile(scoreboard->path(MemoryFile), memory);
}

} // namespace bitwring::fuzzers
