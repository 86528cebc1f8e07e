// Parses the command line and runs the subcommand that it names.
#include "cli/command.h"
#include "cli/status.h"
#include "cli/version.h"

#include "llvm/Support/ErrorHandling.h"

#include <CLI/CLI.hpp>
#include <csignal>
#include <sstream>

#include <charconv>

#include <fcntl.h>
#include <unistd.h>

namespace bitwring::cli {
namespace {

// The parser's own conversion would take "-1" for a huge number and "010" for eight.
template <typename Number> Number parseNumber(const Option &option, const std::string &text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size())
    throw CLI::ValidationError(option.names, "expected a whole number from 0 to " +
                                                 std::to_string(std::numeric_limits<Number>::max()) + ", not '" + text +
                                                 "'");
  return number;
}

struct OptionAdder {
  CLI::App &app;
  const Option &option;

  CLI::Option *operator()(bool *flag) const { return app.add_flag(option.names, *flag, option.help); }
  CLI::Option *operator()(std::string *text) const { return app.add_option(option.names, *text, option.help); }
  CLI::Option *operator()(unsigned *number) const { return addNumber<unsigned>(number); }
  CLI::Option *operator()(std::optional<std::uint64_t> *number) const { return addNumber<std::uint64_t>(number); }
  CLI::Option *operator()(std::vector<std::string> *list) const {
    CLI::Option *added = app.add_option(option.names, *list, option.help);
    // A named option takes one word at a time, so that it does not swallow the paths after it.
    added->allow_extra_args(!option.names.starts_with('-'));
    return option.choices.empty() && !option.value.ends_with(",...") ? added : added->delimiter(',');
  }

  template <typename Number, typename Target> CLI::Option *addNumber(Target *target) const {
    const auto store = [target, &spec = option](const std::string &text) { *target = parseNumber<Number>(spec, text); };
    return app.add_option_function<std::string>(option.names, store, option.help);
  }
};

void addCommands(CLI::App &parent, const std::vector<Command> &list, const Command *&chosen) {
  parent.require_subcommand(0, 1);
  for (const Command &command : list) {
    CLI::App &app = *parent.add_subcommand(command.name, command.summary);
    for (const Option &option : command.options) {
      CLI::Option *added = std::visit(OptionAdder{app, option}, option.target);
      added->required(option.required)->type_name(option.value);
      if (!option.choices.empty())
        added->check(CLI::IsMember(option.choices));
    }
    if (command.run)
      app.callback([&chosen, &command] { chosen = chosen ? chosen : &command; });
    addCommands(app, command.subcommands, chosen);
  }
}

Exit run(int argc, char **argv) {
  CLI::App app("Finds where an LLVM bitcode reader or writer loses, changes or chokes on a valid module.", "bitwring");
  app.set_version_flag("--version", Version, "Print the version, and which LLVM is under test");
  const std::vector<Command> list = commands();
  const Command *chosen = nullptr;
  addCommands(app, list, chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    print(text.str());
    return Exit::Clean;
  } catch (const CLI::ParseError &error) {
    return fail(std::string(error.what()) + " (see --help)");
  }
  if (!chosen) {
    std::cerr << app.help();
    return Exit::CouldNotRun;
  }
  return chosen->run();
}

[[noreturn]] void giveUp(const char *why) {
  std::fprintf(stderr, "bitwring: error: %s\n", why);
  _exit(static_cast<int>(Exit::CouldNotRun));
}

/// Whatever the machine denies this process ends it with a message and status 2.
void expectTrouble() {
  std::set_new_handler([] { giveUp("out of memory"); });
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { giveUp("out of memory"); });
  llvm::install_fatal_error_handler([](void *, const char *why, bool) { giveUp(why); });
  // A limit on the size of files is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // A standard stream that was closed must fail, and not turn into the next file that is opened.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

} // namespace
} // namespace bitwring::cli

int main(int argc, char **argv) {
  using namespace bitwring;
  cli::expectTrouble();
  try {
    return static_cast<int>(cli::run(argc, argv));
  } catch (const std::runtime_error &trouble) {
    return static_cast<int>(cli::fail(trouble.what()));
  }
}
