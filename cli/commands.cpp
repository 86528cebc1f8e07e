// The list of subcommands.
#include "cli/command.h"

#include <cstdio>

namespace bitwring::cli {

#define BITWRING_COMMAND(name) Command name##Command();
#include "cli/commands.def"
#undef BITWRING_COMMAND

std::vector<Command> commands() {
  return {
#define BITWRING_COMMAND(name) name##Command(),
#include "cli/commands.def"
  };
}

Exit fail(const std::string &message) {
  std::fprintf(stderr, "bitwring: error: %s\n", message.c_str());
  return Exit::Usage;
}

} // namespace bitwring::cli
