// The list of subcommands.
#include "cli/command.h"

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

} // namespace bitwring::cli
