// Patches the program's own code, and handles the traps.
#include "fuzzers/engines/tripwires.h"

#include "support/trouble.h"

#include <algorithm>
#include <csignal>
#include <cstring>

#include <link.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

namespace bitwring::fuzzers::tripwires {
namespace {

constexpr std::uint8_t Breakpoint = 0xCC;
constexpr std::uint32_t EnoughInputs = 50;

struct Wire {
  std::uint8_t *address;
  std::uint32_t line;
  std::uint8_t original;
};

ChangedLines *changed = nullptr;
/// By address. One instruction may belong to several lines.
std::vector<Wire> wires;
/// With room for every wire, so that the handler allocates nothing. Those before `counted` have been collected.
std::vector<const Wire *> fired;
std::size_t counted = 0;
struct sigaction before = {};

std::uint8_t *&programCounter([[maybe_unused]] void *context) {
#ifdef __x86_64__
  return reinterpret_cast<std::uint8_t *&>(static_cast<ucontext_t *>(context)->uc_mcontext.gregs[REG_RIP]);
#else
  std::abort();
#endif
}

void onTrap(int signal, siginfo_t * /*info*/, void *context) {
  std::uint8_t *&next = programCounter(context);
  const auto here = std::ranges::equal_range(wires, next - 1, {}, &Wire::address);
  if (here.empty() || here.front().original == Breakpoint) {
    sigaction(signal, &before, nullptr);
    std::raise(signal);
    return;
  }
  *--next = here.front().original;
  for (const Wire &wire : here) {
    changed->hasRun[wire.line] = true;
    fired.push_back(&wire);
  }
}

} // namespace

void lay(Membership member) {
  changed = &member.board->changed;
  for (const ChangedLines::Place &place : std::span(changed->places, changed->placeCount))
    if (place.target == member.slot().target)
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      wires.push_back({reinterpret_cast<std::uint8_t *>(_r_debug.r_map->l_addr + place.address), place.line, 0});
  if (wires.empty())
    return;
  std::ranges::sort(wires, {}, &Wire::address);
  std::uint8_t *first = wires.front().address - reinterpret_cast<std::uintptr_t>(wires.front().address) % getpagesize();
  if (mprotect(first, wires.back().address + 1 - first, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
    throw support::CouldNotRun(std::string("--changed cannot set breakpoints: ") + std::strerror(errno));
  fired.reserve(wires.size());
  struct sigaction action = {};
  action.sa_sigaction = onTrap;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  sigaction(SIGTRAP, &action, &before);
  for (Wire &wire : wires)
    wire.original = *wire.address;
  for (const Wire &wire : wires)
    *wire.address = Breakpoint;
}

void rearm() {
  for (const Wire *wire : fired)
    if (changed->inputs[wire->line] < EnoughInputs)
      *wire->address = Breakpoint;
  fired.clear();
  counted = 0;
}

bool takeBack() {
  const bool any = fired.size() > counted;
  for (; fired.size() > counted; fired.pop_back())
    *fired.back()->address = Breakpoint;
  return any;
}

Reached collect() {
  std::vector<std::uint32_t> lines;
  for (; counted < fired.size(); ++counted)
    lines.push_back(fired[counted]->line);
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  Reached reached;
  for (std::uint32_t fewest = EnoughInputs; const std::uint32_t line : lines)
    if (const std::uint32_t earlier = changed->inputs[line]++; earlier < fewest) {
      fewest = earlier;
      reached = {line, earlier == 0};
    }
  return reached;
}

} // namespace bitwring::fuzzers::tripwires
