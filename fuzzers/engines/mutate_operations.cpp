// Mutates programs of the `tracking` target, a whole operation at a time.
#include "fuzzers/engines/mutate_operations.h"

#include "oracle/tracking/program.h"
#include "records/random.h"

#include <algorithm>

namespace bitwring::fuzzers {
namespace {

using namespace oracle::tracking;

std::string_view operationsOf(std::string_view program) {
  program.remove_prefix(std::min(program.size(), OperationsMagic.size()));
  return program.substr(0, program.size() - program.size() % OperationSize);
}

} // namespace

std::string mutateOperations(std::string_view program, std::string_view donor, std::uint64_t seed) {
  records::Random random(seed);
  std::string result(operationsOf(program));
  const auto boundary = [&](std::string_view of) {
    return random.below(of.size() / OperationSize + 1) * OperationSize;
  };
  const auto someLength = [&] { return random.between(1, 4) * OperationSize; };
  const auto draw = [&](std::size_t length) {
    std::string fresh(length, '\0');
    std::ranges::generate(fresh, [&] { return static_cast<char>(random.next()); });
    return fresh;
  };
  // A wrong count or flag brings no new coverage, and shows only several steps later. A long run of operations tries
  // many such chains for the price of one round trip.
  if (random.oneIn(3))
    result += draw(MaxOperations * OperationSize);
  for (unsigned edits = random.between(1, 3); edits != 0; --edits) {
    switch (result.empty() ? 0 : random.below(5)) {
    case 0: {
      const std::string fresh = draw(someLength());
      result.insert(boundary(result), fresh);
      break;
    }
    case 1: {
      const std::size_t from = boundary(result);
      result.erase(from, someLength());
      break;
    }
    case 2: {
      const std::string_view source = donor.empty() ? result : operationsOf(donor);
      const std::size_t from = boundary(source);
      const std::string copy(source.substr(from, someLength()));
      result.insert(boundary(result), copy);
      break;
    }
    default:
      result[random.below(result.size())] = static_cast<char>(random.next());
    }
  }
  return std::string(OperationsMagic) + result.substr(0, MaxOperations * OperationSize);
}

} // namespace bitwring::fuzzers
