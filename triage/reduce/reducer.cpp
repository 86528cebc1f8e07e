// Delta debugging over the passes, with as many candidates in flight as there are jobs.
#include "triage/reduce/reducer.h"

#include "inputs/inputs.h"
#include "records/bitstream/stream.h"
#include "records/schema/kind.h"
#include "support/files.h"
#include "support/terminal.h"
#include "triage/convert.h"
#include "triage/finding_folder.h"
#include "triage/lint_summary.h"
#include "triage/reduce/passes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <unordered_set>

namespace bitwring::triage {
namespace {

using records::BlockId;
using records::Entry;
using Clock = std::chrono::steady_clock;

/// Compared in order. Each accepted candidate is less than the last, which is why reduction ends.
using Size = std::array<std::uint64_t, 4>;

void forEachEntry(const records::Stream &stream, const std::function<void(const Entry &, BlockId)> &visit) {
  std::vector<BlockId> open = {BlockId::File};
  for (const Entry &entry : stream.entries) {
    visit(entry, open.back());
    if (entry.type == Entry::Type::EnterBlock)
      open.push_back(static_cast<BlockId>(entry.code));
    else if (entry.type == Entry::Type::EndBlock && open.size() > 1)
      open.pop_back();
  }
}

Size bitcodeSize(std::string_view input) {
  const records::Stream stream = records::decode(input).stream;
  Size size = {0, 0, 0, input.size()};
  forEachEntry(stream, [&](const Entry &entry, BlockId block) {
    // Taking out an instruction or a global is progress even where a constant has to stand in for it.
    size[0] += entry.type == Entry::Type::Record && (block == BlockId::Function || block == BlockId::Module) ? 4 : 1;
    size[1] += entry.count + (entry.hasBlob ? stream.blob(entry).size() : 0);
    if (entry.type == Entry::Type::Record)
      for (const std::uint64_t operand : stream.operands(entry))
        size[2] += std::bit_width(operand);
  });
  return size;
}

Size textSize(llvm::StringRef text) {
  Size size = {0, 0, 0, text.size()};
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line = line.contains('"') && !line.starts_with(";") ? line : line.split(';').first;
    size[0] += !line.trim().empty();
    size[1] += line.trim().count(' ');
  }
  return size;
}

class Reducer {
public:
  Reducer(std::string input, const Predicate &predicate, const ReduceOptions &options)
      : best(std::move(input)), predicate(predicate), options(options), pool(options.jobs) {
    if (options.budget)
      deadline = Clock::now() + *options.budget;
    pool.stopWhen([this] { return mustStop(); });
    if (inputs::isBitcode(best)) {
      keepWellFormed = summariseLint(best).errors.empty();
      measure = bitcodeSize;
      levels = {graphLevel(true), graphLevel(false)};
      // What the tree could take beyond that is the module's frame, without which its names and its text are lost.
      if (!keepWellFormed || !survives(levels.back().rewrite(best)))
        levels.push_back(treeLevel());
    } else if (inputs::looksLikeAssembly(best)) {
      measure = textSize;
      levels = {moduleLevel(), textLevel()};
    } else {
      measure = [](std::string_view bytes) { return Size{bytes.size()}; };
    }
    if (levels.empty() || (inputs::isBitcode(best) && !keepWellFormed))
      levels.push_back(byteLevel());
    bestSize = measure(best);
    bestDescription = describeSize(best);
  }

  std::string run() {
    // A finer level runs only when the coarser ones have nothing left to take.
    for (std::size_t level = 0; level < levels.size() && !mustStop();)
      level = runLevel(levels[level]) ? 0 : level + 1;
    return std::move(best);
  }

private:
  bool mustStop() const { return support::interrupted() || Clock::now() > deadline; }

  bool survives(const std::optional<std::string> &rewritten) {
    bool interesting = rewritten == best;
    if (rewritten && !interesting && isAllowed(*rewritten)) {
      predicate(pool, *rewritten, [&](bool result) { interesting = result; });
      pool.drain();
    }
    return interesting;
  }

  bool runLevel(const Level &level) {
    const Size before = bestSize;
    if (level.rewrite) {
      std::optional<std::string> rewritten = level.rewrite(best);
      if (!survives(rewritten))
        return false;
      if (measure(*rewritten) < bestSize)
        accept(std::move(*rewritten));
    }
    for (const Pass &pass : level.passes)
      if (!mustStop())
        runPass(pass);
    return bestSize < before;
  }

  void runPass(const Pass &pass) {
    Edits edits = pass.plan(best);
    for (std::size_t run = std::bit_ceil(edits.count); run > 0 && !mustStop(); run /= 2)
      // From the end, since uses tend to follow definitions and an edit leaves the numbers before it alone.
      for (std::size_t end = edits.count; end > 0 && !mustStop();) {
        std::optional<Success> success = firstSuccess(pass, edits, run, end);
        if (!success)
          break;
        edits = {};
        accept(std::move(success->candidate));
        edits = pass.plan(best);
        end = std::min(success->begin, edits.count);
      }
  }

  struct Success {
    std::size_t begin;
    std::string candidate;
  };

  std::optional<Success> firstSuccess(const Pass &pass, const Edits &edits, std::size_t run, std::size_t end) {
    std::optional<Success> success;
    for (; end > 0 && !success && !mustStop(); end -= std::min(end, run)) {
      const std::size_t begin = end - std::min(end, run);
      std::optional<std::string> made = edits.apply(begin, end);
      if (!made)
        continue;
      const std::uint64_t hash = llvm::xxh3_64bits(*made);
      if (failed.contains(hash) || measure(*made) >= bestSize || !isAllowed(*made))
        continue;
      const auto candidate = std::make_shared<std::string>(std::move(*made));
      predicate(pool, *candidate, [&, begin, hash, candidate](bool interesting) {
        if (success)
          return;
        if (interesting)
          success = {begin, std::move(*candidate)};
        else
          failed.insert(hash);
        ++tests;
        if (options.onProgress)
          options.onProgress(bestDescription + " after " + support::counted(tests, "test") + "; removing " +
                             std::string(pass.name));
      });
    }
    pool.stopWhen([&] { return success || mustStop(); });
    if (success)
      pool.cancel();
    pool.drain();
    pool.stopWhen([this] { return mustStop(); });
    return success;
  }

  bool isAllowed(const std::string &candidate) const {
    return !keepWellFormed || summariseLint(candidate).errors.empty();
  }

  void accept(std::string candidate) {
    best = std::move(candidate);
    bestSize = measure(best);
    bestDescription = describeSize(best);
    if (options.onImprovement)
      options.onImprovement(best);
  }

  std::string best, bestDescription;
  Size bestSize;
  const Predicate &predicate;
  const ReduceOptions &options;
  support::Pool pool;
  Clock::time_point deadline = Clock::time_point::max();
  std::function<Size(std::string_view)> measure;
  std::vector<Level> levels;
  bool keepWellFormed = false;
  std::unordered_set<std::uint64_t> failed;
  std::size_t tests = 0;
};

} // namespace

bool holds(const Predicate &predicate, const std::string &candidate) {
  bool result = false;
  support::Pool pool(1);
  pool.stopWhen(support::interrupted);
  predicate(pool, candidate, [&](bool interesting) { result = interesting; });
  pool.drain();
  return result;
}

std::optional<std::string> asAssembly(const std::string &input, const Predicate &predicate) {
  for (const bool keepUseListOrder : {false, true})
    if (std::optional<std::string> text = toAssembly(input, keepUseListOrder); text && holds(predicate, *text))
      return text;
  return std::nullopt;
}

std::string reduce(std::string input, const Predicate &predicate, const ReduceOptions &options) {
  return Reducer(std::move(input), predicate, options).run();
}

std::string describeSize(std::string_view input) {
  std::string bytes = support::counted(input.size(), "byte");
  if (!inputs::isBitcode(input))
    return inputs::looksLikeAssembly(input) ? support::counted(textSize(input)[0], "line") + ", " + bytes : bytes;
  std::size_t count = 0;
  forEachEntry(records::decode(input).stream, [&](const Entry &entry, BlockId block) {
    count += entry.type == Entry::Type::Record && block != BlockId::MetadataKinds && block != BlockId::BundleTags &&
             block != BlockId::SyncScopes && block != BlockId::BlockInfo;
  });
  return support::counted(count, "record") + ", " + bytes;
}

} // namespace bitwring::triage
