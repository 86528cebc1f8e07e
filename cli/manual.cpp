// `bitwring manual` and `bitwring completion`: the man page and the shell's completion, made from the list of commands.
#include "cli/command.h"
#include "cli/converting.h"

#include "llvm/ADT/StringExtras.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct Named {
  /// As typed after "bitwring", such as "corpus import".
  std::string words;
  const Command *command;
};

std::vector<Named> flatten(const std::vector<Command> &list, const std::string &prefix = "") {
  std::vector<Named> all;
  for (const Command &command : list) {
    all.push_back({prefix + command.name, &command});
    for (Named &inner : flatten(command.subcommands, prefix + command.name + " "))
      all.push_back(std::move(inner));
  }
  return all;
}

std::string roff(llvm::StringRef text) {
  std::string escaped = "\\&";
  for (const char character : text)
    escaped += character == '\\' ? "\\e" : character == '-' ? "\\-" : std::string(1, character);
  return escaped + "\n";
}

std::string manPage() {
  std::string page = ".TH BITWRING 1\n.SH NAME\nbitwring \\- fuzz and check LLVM bitcode readers and writers\n"
                     ".SH SYNOPSIS\n.B bitwring\n.I command\n.RI [ options ]\n"
                     ".SH DESCRIPTION\nFinds where an LLVM bitcode reader or writer loses, changes or chokes on a "
                     "valid module, shrinks each\n"
                     "fault to a few records, and says which releases have it.\n.B bitwring \\-\\-version\nnames the "
                     "LLVM under test.\n"
                     ".SH COMMANDS\n";
  const std::vector<Command> list = commands();
  for (const auto &[words, command] : flatten(list)) {
    page += ".SS " + roff(words) + roff(command->summary + ".");
    for (const Option &option : command->options) {
      const std::string choices = option.choices.empty() ? "" : ". One of: " + llvm::join(option.choices, ", ");
      page += ".TP\n.B " + roff(option.names + " " + option.value) + roff(option.help + choices + ".");
    }
  }
  return page + ".SH EXIT STATUS\n.TP\n.B 0\nAll was checked or listed as skipped, and nothing is new.\n"
                ".TP\n.B 1\nA new finding on a sound input, a lint error, a difference or an unexpected result.\n"
                ".TP\n.B 2\nBad usage, a step that could not run, lost output, or nothing checked.\n"
                ".TP\n.B 3\nNothing new, but an input was damaged, rejected or invalid, or the reader died of it.\n"
                ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n"
                ".SH SEE ALSO\nThe pages in share/doc/bitwring/docs, beside this one.\n";
}

std::string namesOf(const std::vector<Command> &list) {
  std::string names;
  for (const Command &command : list)
    names += command.name + " ";
  return names;
}

std::string completionScript() {
  std::string values, words;
  const std::vector<Command> list = commands();
  // In reverse, so that a subcommand's pattern comes before its parent's.
  const std::vector<Named> all = flatten(list);
  for (const auto &[name, command] : llvm::reverse(all)) {
    std::string flags = "--help";
    for (const Option &option : command->options) {
      if (!option.names.starts_with('-'))
        continue;
      for (const llvm::StringRef flag : llvm::split(option.names, ',')) {
        flags += " " + flag.str();
        if (!option.choices.empty())
          values += "  '" + name + " '*'" + flag.str() + " ') words='" + llvm::join(option.choices, " ") + "' ;;\n";
      }
    }
    if (!command->subcommands.empty())
      values += "  '" + name + " ') words='" + namesOf(command->subcommands) + "' ;;\n";
    words += "  '" + name + " '*) [[ $2 != -* ]] || words='" + flags + "' ;;\n";
  }
  return "# Completion for bitwring, in bash or, after `autoload bashcompinit; bashcompinit`, in zsh.\n"
         "_bitwring() {\n  local words=\n  case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n  ' ') words='" +
         namesOf(list) + "--help --version' ;;\n" + values + words +
         "  esac\n  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\ncomplete -o default -F _bitwring bitwring\n";
}

Command printing(std::string name, std::string summary, std::string (*make)()) {
  const auto output = std::make_shared<std::string>("-");
  return {std::move(name),
          std::move(summary),
          {{"-o,--output", output.get(), "Where to write it (default: standard output)", "OUT"}},
          [output, make] { return writeResult(*output, make()); }};
}

} // namespace

Command manualCommand() { return printing("manual", "Print the man page", manPage); }
Command completionCommand() {
  return printing("completion", "Print the completion script for bash and zsh", completionScript);
}

} // namespace bitwring::cli
