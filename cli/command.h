// How a subcommand declares itself. Only main.cpp sees the argument parser, which is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace bitwring::cli {

/// status.h decides between them.
enum class Exit : int { Clean = 0, Fault = 1, CouldNotRun = 2, Refused = 3 };

struct Option {
  /// "--json", "-o,--output", or a word in capitals for a positional argument.
  std::string names;
  /// Must outlive the command: point into a std::shared_ptr that `Command::run` captures.
  std::variant<bool *, unsigned *, std::optional<std::uint64_t> *, std::string *, std::vector<std::string> *> target;
  std::string help;
  /// What the help calls the value, such as "DIR".
  std::string value = {};
  bool required = false;
  /// When not empty, the only values accepted. A list option with choices, or whose `value` ends in ",...",
  /// also splits at commas.
  std::vector<std::string> choices = {};
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  /// Empty where the command only groups `subcommands`.
  std::function<Exit()> run;
  std::vector<Command> subcommands = {};
};

/// Every subcommand, in the order of the help.
std::vector<Command> commands();

} // namespace bitwring::cli
