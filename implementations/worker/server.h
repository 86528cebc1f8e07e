// The worker's side of the protocol, for any LLVM. It links none.
#pragma once

#include "implementations/worker/protocol.h"

#include <functional>
#include <string>

namespace bitwring::implementations::worker {

struct Result {
  /// Standard error then says why, in the words of LLVM's tools.
  bool refused = false;
  int code = 0;
  std::string bitcode, text, edges;
};

using Backend = std::function<Result(const Order &order, const std::string &input)>;

/// Forks a session for each socket that arrives at `ControlDescriptor`, until that closes.
[[noreturn]] void serve(const Backend &backend);

/// A backend says how far it has come, in case it dies.
void enter(Stage stage);

/// Each prints the reason as `opt` would.
Result refuse(std::string_view error);
Result refuseAsInvalid(std::string_view complaint);

} // namespace bitwring::implementations::worker
