// `bitwring rewrite`: encodes a module again in a way that means the same.
#include "records/rewrites/rewrite.h"
#include "cli/converting.h"
#include "inputs/inputs.h"
#include "records/graph/link.h"

#include <memory>

namespace bitwring::cli {
namespace {

struct Arguments {
  std::string file, output;
  std::optional<std::uint64_t> seed;
  std::vector<std::string> only;
};

Exit run(const Arguments &arguments) {
  const inputs::Input input = inputs::loadOne(arguments.file);
  if (!input.isModule())
    return refuse(input);
  const std::uint64_t seed = arguments.seed.value_or(0);
  records::Rewrites chosen = arguments.only.empty() ? records::chooseRewrites(seed) : records::Rewrites();
  for (const std::string &name : arguments.only)
    chosen.push_back(records::findRewrite(name));

  records::Linked linked = records::link(input.bytes);
  const auto bytes = linked.ok() ? records::rewrite(std::move(linked.graph), chosen, seed) : std::nullopt;
  return bytes ? writeResult(arguments.output, *bytes)
               : refuse(input.name, "its records do not link; `bitwring lint` says why");
}

} // namespace

Command rewriteCommand() {
  const auto arguments = std::make_shared<Arguments>();
  std::vector<std::string> names;
  for (const records::Rewrite &rewrite : records::rewrites())
    names.emplace_back(rewrite.name);
  return {"rewrite",
          "Encode a module again in a way that means the same",
          {{"FILE", &arguments->file, "The bitcode, or - for standard input", "", true},
           {"-o,--output", &arguments->output, "Where to write it, or - for standard output", "OUT", true},
           {"--seed", &arguments->seed, "The same seed gives the same bytes (default: 0)", "N"},
           {"--only", &arguments->only, "The rewrites to apply (default: a choice made by the seed)", "NAME,...", false,
            names}},
          [arguments] { return run(*arguments); }};
}

} // namespace bitwring::cli
