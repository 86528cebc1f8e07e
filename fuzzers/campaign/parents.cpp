// Tells what an input would gain, and draws parents.
#include "fuzzers/campaign/parents.h"

#include "fuzzers/engines/counters.h"
#include "records/bitstream/modules.h"

#include <algorithm>
#include <cmath>

namespace bitwring::fuzzers {
namespace {

/// Each step is 9% larger than the last.
std::uint8_t classOf(std::size_t size) { return static_cast<std::uint8_t>(8 * std::log2(size + 1)); }

} // namespace

void Parents::addGains(std::span<const std::uint8_t> counters, std::size_t first, std::size_t size,
                       Gains &gains) const {
  // Nearly always there is none, which a loop with no branches can tell many counters at a time.
  constexpr std::size_t Stride = 512;
  const std::uint8_t own = classOf(size);
  for (std::size_t from = 0; from < counters.size(); from += Stride) {
    const std::span<const std::uint8_t> part = counters.subspan(from, std::min(Stride, counters.size() - from));
    const std::size_t place = first + from % EdgeCounters;
    const std::uint8_t *held = &sizes[place];
    std::uint8_t largest = 0;
    for (std::size_t i = 0; i < part.size(); ++i)
      largest = std::max<std::uint8_t>(largest, held[i] & (part[i] == 0 ? 0 : 0xFF));
    if (largest > own)
      forEachHit(part, [&](std::size_t i) {
        if (held[i] > own)
          gains.push_back(place + i);
      });
  }
}

Parents::Gains Parents::gainsOf(std::size_t size) const {
  Gains gains;
  addGains(edgeCounters(), 0, size, gains);
  addGains(featureCounters(), EdgeCounters, size, gains);
  return gains;
}

void Parents::offer(const std::string &input, const Gains &gains, bool hasFindings) {
  const std::uint8_t own = hasFindings ? Vacant - 1 : classOf(input.size());
  std::shared_ptr<const Parent> kept;
  for (const std::uint32_t counter : gains) {
    if (sizes[counter] <= own)
      continue;
    if (!kept)
      kept = all.emplace_back(std::make_shared<const Parent>(
          Parent{input, hasFindings, records::releaseOfProducer(records::producerOf(input)) == release}));
    holders[counter] = kept;
    sizes[counter] = own;
  }
  if (kept && ++joined % 64 == 0)
    std::erase_if(all, [](const auto &each) { return each.use_count() == 1; });
}

std::string_view Parents::pick(records::Random &random) const {
  // Old files are many and small, and would leave little of the work to what only today's format can say.
  constexpr unsigned Draws = 16;
  const bool wantsCurrent = !random.oneIn(4);
  const Parent *chosen = nullptr;
  for (unsigned draws = 0; draws < Draws && !all.empty(); ++draws) {
    // The later ones more often, as less has been tried on them.
    chosen = all[std::max(random.below(all.size()), random.below(all.size()))].get();
    if ((chosen->isCurrent || !wantsCurrent) && (!chosen->hasFindings || random.oneIn(4)))
      break;
  }
  return chosen ? std::string_view(chosen->bytes) : std::string_view();
}

} // namespace bitwring::fuzzers
