// Compiles the NEON callers. What the header does not say, clang's errors do: the range of each immediate, and the
// features that each macro needs.
#include "corpus/neon/generator.h"

#include "corpus/neon/intrinsics.h"
#include "support/process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace bitwring::corpus {
namespace {

using llvm::StringRef;
using Words = std::vector<std::string>;

constexpr std::size_t IntrinsicsInModule = 64;
constexpr std::int64_t OutOfRange = 9999;

/// Before clang 16 the header declares only what these options enable.
Words targetOf(std::string_view architecture) {
  if (architecture == "aarch64")
    return {"--target=aarch64-linux-gnu", "-march=armv8.6-a+fp16+fp16fml+aes+sha2+sha3+sm4"};
  return {"--target=arm-linux-gnueabihf", "-march=armv8.6-a+fp16+bf16+i8mm+dotprod+crypto"};
}

struct Module {
  std::string name;
  std::vector<Intrinsic> intrinsics;
  std::string source, bitcode;
  std::vector<std::pair<std::string, std::string>> refused;
};

class Compiler {
public:
  Compiler(const NeonOptions &options, std::string precompiled) : header(std::move(precompiled)) {
    command = {options.clang,
               "-ffreestanding",
               "-O1",
               "-w",
               "-ferror-limit=0",
               "-fno-caret-diagnostics",
               "-fno-crash-diagnostics",
               "-fno-ident"};
    llvm::append_range(command, targetOf(options.architecture));
  }

  llvm::Expected<std::vector<Intrinsic>> readHeader() const {
    constexpr const char *Include = "#include <arm_neon.h>\n";
    // A precompiled header must come from a file. It spares each module a megabyte of parsing.
    if (llvm::Error error = support::writeFile(header + ".h", Include))
      return error;
    const support::Outcome text = run({"-E", "-dD", "-P", "-x", "c", "-"}, Include);
    const support::Outcome &last = text.succeeded() ? run({"-x", "c-header", header + ".h", "-o", header}, "") : text;
    if (!last.succeeded())
      return llvm::createStringError(command.front() + " cannot read arm_neon.h: " + last.describe() + "\n" + last.err);
    return parseIntrinsics(text.out);
  }

  /// Passes each immediate a value that is too large, one to a line.
  void learnRanges(std::vector<Intrinsic> &intrinsics) const {
    std::string source;
    std::vector<Parameter *> onLine = {nullptr};
    for (Intrinsic &intrinsic : intrinsics) {
      auto immediates =
          llvm::make_filter_range(intrinsic.parameters, [](const Parameter &each) { return each.isImmediate(); });
      for (Parameter &probed : immediates) {
        std::vector<std::int64_t> values;
        for (const Parameter &each : immediates)
          values.push_back(&each == &probed ? OutOfRange : 0);
        source += callerOf(intrinsic, std::to_string(onLine.size()), values);
        onLine.push_back(&probed);
      }
    }
    if (source.empty())
      return;
    static const llvm::Regex range(
        "^<stdin>:([0-9]+):.* value 9999 is outside the valid range \\[(-?[0-9]+), ([0-9]+)\\]");
    const support::Outcome outcome =
        run({"-include-pch", header, "-DFEATURES=", "-fsyntax-only", "-x", "c", "-"}, source);
    for (const StringRef line : llvm::split(outcome.err, '\n')) {
      llvm::SmallVector<StringRef, 4> parts;
      if (std::size_t number = 0;
          range.match(line, &parts) && llvm::to_integer(parts[1], number) && number < onLine.size()) {
        llvm::to_integer(parts[2], onLine[number]->least);
        llvm::to_integer(parts[3], onLine[number]->most);
      }
    }
  }

  /// Leaves out the intrinsics that do not compile alone.
  void build(Module &module) const {
    learnRanges(module.intrinsics);
    support::Outcome outcome = compile(module.intrinsics, module.source);
    if (!outcome.succeeded()) {
      std::erase_if(module.intrinsics, [&](const Intrinsic &intrinsic) {
        const support::Outcome alone = compile({intrinsic}, module.source);
        if (!alone.succeeded())
          module.refused.emplace_back(intrinsic.name, firstError(alone));
        return !alone.succeeded();
      });
      outcome = compile(module.intrinsics, module.source);
    }
    if (outcome.succeeded())
      module.bitcode = std::move(outcome.out);
    else
      for (const Intrinsic &intrinsic : module.intrinsics)
        module.refused.emplace_back(intrinsic.name, firstError(outcome));
  }

private:
  static std::string firstError(const support::Outcome &outcome) {
    const StringRef error = StringRef(outcome.err).split("error: ").second.split('\n').first;
    return error.empty() ? outcome.describe() : error.str();
  }

  support::Outcome compile(const std::vector<Intrinsic> &intrinsics, std::string &source) const {
    std::set<std::string> features;
    std::string callers;
    for (const Intrinsic &intrinsic : intrinsics) {
      features.insert(intrinsic.features.begin(), intrinsic.features.end());
      callers += callersOf(intrinsic);
    }
    static const llvm::Regex needed("(needs|requires) target feature '?([a-z0-9.,-]+)");
    for (;;) {
      source = "#define FEATURES" +
               (features.empty() ? "" : " __attribute__((target(\"" + llvm::join(features, ",") + "\")))") + "\n" +
               callers;
      support::Outcome outcome = run({"-include-pch", header, "-c", "-emit-llvm", "-x", "c", "-", "-o", "-"}, source);
      const std::size_t before = features.size();
      for (const StringRef line : llvm::split(outcome.err, '\n'))
        if (llvm::SmallVector<StringRef, 3> parts; needed.match(line, &parts))
          for (const StringRef feature : llvm::split(parts[2], ','))
            features.insert(feature.str());
      if (outcome.succeeded() || features.size() == before) {
        source = "// " + llvm::join(llvm::drop_begin(command), " ") + "\n#include <arm_neon.h>\n" + source;
        return outcome;
      }
    }
  }

  support::Outcome run(const Words &more, std::string input) const {
    support::Job job = {.command = command, .input = std::move(input), .limits = {.time = std::chrono::minutes(10)}};
    llvm::append_range(job.command, more);
    return support::run(std::move(job));
  }

  Words command;
  std::string header;
};

std::vector<Module> divide(const std::vector<Intrinsic> &all, unsigned minimalModules) {
  std::vector<Module> modules;
  if (minimalModules == 0) {
    for (const auto &[index, intrinsic] : llvm::enumerate(all)) {
      if (index % IntrinsicsInModule == 0)
        modules.push_back({intrinsic.name});
      modules.back().intrinsics.push_back(intrinsic);
    }
    return modules;
  }
  while (modules.size() < minimalModules)
    modules.push_back({std::to_string(modules.size() + 1)});
  const std::vector<Intrinsic> few = coveringSubset(all);
  for (const auto &[index, intrinsic] : llvm::enumerate(few))
    modules[index % minimalModules].intrinsics.push_back(intrinsic);
  return modules;
}

} // namespace

llvm::Expected<NeonSuite> generateNeon(const NeonOptions &options) {
  const support::ScratchFolder scratch;
  const Compiler compiler(options, scratch / "neon.pch");
  llvm::Expected<std::vector<Intrinsic>> all = compiler.readHeader();
  if (!all)
    return all.takeError();
  if (all->empty())
    return llvm::createStringError("no intrinsic was found in the arm_neon.h of " + options.clang);

  std::vector<Module> modules = divide(*all, options.minimalModules);
  support::inParallel(modules.size(), options.jobs, [&](std::size_t index) { compiler.build(modules[index]); });

  NeonSuite suite;
  for (Module &module : modules) {
    llvm::append_range(suite.refused, module.refused);
    if (module.bitcode.empty())
      continue;
    for (const Intrinsic &intrinsic : module.intrinsics) {
      ++suite.intrinsics;
      suite.immediates +=
          llvm::count_if(intrinsic.parameters, [](const Parameter &each) { return each.isImmediate(); });
    }
    const std::string stem = std::string(options.architecture) + "-" + module.name;
    suite.files.push_back({stem + ".bc", std::move(module.bitcode)});
    suite.files.push_back({stem + ".c", std::move(module.source)});
  }
  return suite;
}

std::vector<implementations::InstalledLlvm> installedClangs() {
  std::vector<implementations::InstalledLlvm> releases = implementations::installedLlvms();
  std::erase_if(releases, [](const implementations::InstalledLlvm &each) {
    return !llvm::sys::fs::can_execute(each.tool("clang"));
  });
  return releases;
}

} // namespace bitwring::corpus
