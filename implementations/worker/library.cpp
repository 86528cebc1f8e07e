// Reads, verifies, links, writes and prints with functions that are looked up by name.
//
// The reader keeps its default options, which every release has. So it verifies a module that has debug info, and
// aborts or strips that, as it does in LLVM's tools. The client tells both by their words.
#include "implementations/worker/library.h"

#include "implementations/worker/coverage.h"
#include "support/descriptor.h"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include <algorithm>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

namespace bitwring::implementations::worker {
namespace {

using Context = struct OpaqueContext *;
using Module = struct OpaqueModule *;
using Buffer = struct OpaqueBuffer *;
using Diagnostic = struct OpaqueDiagnostic *;

void *library = nullptr;
std::string missing;

template <typename Signature> Signature *optional(const std::string &name) {
  return reinterpret_cast<Signature *>(dlsym(library, ("LLVM" + name).c_str()));
}

template <typename Signature> Signature *required(const std::string &name) {
  Signature *function = optional<Signature>(name);
  if (!function)
    missing = "LLVM" + name;
  return function;
}

#define BITWRING_CALL(lookUp, member, name, ...) std::add_pointer_t<__VA_ARGS__> member = lookUp<__VA_ARGS__>(name)
struct Api {
  BITWRING_CALL(required, newContext, "ContextCreate", Context());
  BITWRING_CALL(required, freeContext, "ContextDispose", void(Context));
  BITWRING_CALL(required, onDiagnostic, "ContextSetDiagnosticHandler",
                void(Context, void (*)(Diagnostic, void *), void *));
  BITWRING_CALL(required, wordsOf, "GetDiagInfoDescription", char *(Diagnostic));
  BITWRING_CALL(required, severityOf, "GetDiagInfoSeverity", int(Diagnostic));
  BITWRING_CALL(required, onFatalError, "InstallFatalErrorHandler", void(void (*)(const char *)));
  BITWRING_CALL(required, freeMessage, "DisposeMessage", void(char *));
  BITWRING_CALL(required, newBuffer, "CreateMemoryBufferWithMemoryRange",
                Buffer(const char *, std::size_t, const char *, int));
  BITWRING_CALL(required, startOf, "GetBufferStart", const char *(Buffer));
  BITWRING_CALL(required, sizeOf, "GetBufferSize", std::size_t(Buffer));
  BITWRING_CALL(required, freeBuffer, "DisposeMemoryBuffer", void(Buffer));
  BITWRING_CALL(required, newModule, "ModuleCreateWithNameInContext", Module(const char *, Context));
  BITWRING_CALL(required, freeModule, "DisposeModule", void(Module));
  BITWRING_CALL(required, read, "ParseBitcodeInContext2", int(Context, Buffer, Module *));
  BITWRING_CALL(required, readLazily, "GetBitcodeModuleInContext2", int(Context, Buffer, Module *));
  BITWRING_CALL(required, verify, "VerifyModule", int(Module, int, char **));
  BITWRING_CALL(required, write, "WriteBitcodeToMemoryBuffer", Buffer(Module));
  BITWRING_CALL(required, printToFile, "PrintModuleToFile", int(Module, const char *, char **));
  BITWRING_CALL(required, debugVersionOf, "GetModuleDebugMetadataVersion", unsigned(Module));
  BITWRING_CALL(required, stripDebugInfo, "StripModuleDebugInfo", int(Module));
  BITWRING_CALL(optional, link, "LinkModules2", int(Module, Module));
  BITWRING_CALL(optional, parse, "ParseIRInContext2", int(Context, Buffer, Module *, char **));
  /// The older form, which frees the buffer.
  std::add_pointer_t<int(Context, Buffer, Module *, char **)> parseAndFree =
      parse ? nullptr : required<int(Context, Buffer, Module *, char **)>("ParseIRInContext");

  std::string take(char *message) const {
    std::string text = message ? message : "";
    freeMessage(message);
    return text;
  }
};
#undef BITWRING_CALL

/// One order, in a context of its own.
class Job {
public:
  explicit Job(const Api &calls) : api(calls), context(api.newContext()) {
    const auto note = [](Diagnostic diagnostic, void *self) {
      Job &job = *static_cast<Job *>(self);
      const std::string words = job.api.take(job.api.wordsOf(diagnostic));
      if (job.api.severityOf(diagnostic) != 0)
        dprintf(STDERR_FILENO, "warning: %s\n", words.c_str());
      else if (job.error.empty())
        job.error = words;
    };
    api.onDiagnostic(context, note, this);
  }
  Job(const Job &) = delete;
  Job &operator=(const Job &) = delete;
  ~Job() {
    if (module)
      api.freeModule(module);
    api.freeContext(context);
  }

  Result run(const Order &order, const std::string &input) {
    constexpr int ReturnStatus = 2;
    if (order.task == Task::Describe)
      module = api.newModule("", context);
    else if (!(order.companionSize == 0 ? load(order.task, input) : loadBoth(order, input)))
      return refuse(error);
    enter(Stage::Verify);
    // Asked for its words, the verifier prints every culprit, at a cost that grows with the module each time.
    if (char *complaint = nullptr;
        api.verify(module, ReturnStatus, nullptr) && api.verify(module, ReturnStatus, &complaint))
      return refuseAsInvalid(api.take(complaint));
    Result result;
    if (order.write) {
      enter(Stage::Write);
      Buffer written = api.write(module);
      result.bitcode.assign(api.startOf(written), api.sizeOf(written));
      api.freeBuffer(written);
    }
    if (order.print) {
      enter(Stage::Print);
      result.text = print();
    }
    enter(Stage::Free);
    return result;
  }

private:
  /// By way of a file, since the printer leaves a zero byte in an attribute's name as it is, and a C string ends there.
  std::string print() const {
    const support::Descriptor file(memfd_create("printed", MFD_CLOEXEC));
    char *message = nullptr;
    if (api.printToFile(module, ("/proc/self/fd/" + std::to_string(file.get())).c_str(), &message)) {
      refuse(api.take(message));
      std::exit(1);
    }
    std::string text(lseek(file.get(), 0, SEEK_END), '\0');
    text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), 0), 0));
    return text;
  }

  bool loadBoth(const Order &order, const std::string &input) {
    return load(order.task, input.substr(0, order.companionSize)) &&
           load(order.task, input.substr(order.companionSize));
  }

  bool load(Task task, const std::string &input) {
    // The name is the default source file name, and the one that a tool gives its standard input.
    Buffer buffer = api.newBuffer(input.c_str(), input.size(), "<stdin>", /*RequiresNullTerminator=*/1);
    Module loaded = nullptr;
    if (!input.starts_with("BC\xC0\xDE") && !input.starts_with("\xDE\xC0\x17\x0B")) {
      char *message = nullptr;
      if (api.parse ? api.parse(context, buffer, &loaded, &message)
                    : api.parseAndFree(context, std::exchange(buffer, nullptr), &loaded, &message))
        error = api.take(message);
    } else if (task != Task::LinkLazily) {
      api.read(context, buffer, &loaded);
    } else if (!api.readLazily(context, buffer, &loaded)) {
      buffer = nullptr;
    }
    if (buffer)
      api.freeBuffer(buffer);
    if (!loaded || task == Task::Read)
      return (module = loaded) != nullptr;
    if (!module)
      module = api.newModule("llvm-link", context);
    if (api.link(module, loaded))
      return false;
    // A lazy load leaves this to its caller.
    constexpr unsigned CurrentDebugVersion = 3;
    if (api.debugVersionOf(module) != CurrentDebugVersion)
      api.stripDebugInfo(module);
    return true;
  }

  const Api &api;
  Context context;
  Module module = nullptr;
  std::string error;
};

void registerTargets() {
  for (const char *target :
       {"AArch64", "AMDGPU",    "ARC",  "ARM",         "AVR",  "BPF",   "CSKY",    "DirectX", "Hexagon",
        "Lanai",   "LoongArch", "M68k", "MSP430",      "Mips", "NVPTX", "PowerPC", "RISCV",   "SPIRV",
        "Sparc",   "SystemZ",   "VE",   "WebAssembly", "X86",  "XCore", "Xtensa"})
    for (const char *part : {"TargetInfo", "TargetMC", "AsmParser"})
      if (auto *initialise = optional<void()>(std::string("Initialize") + target + part))
        initialise();
}

Backend refusing(std::string why) {
  return [why = std::move(why)](const Order &, const std::string &) { return refuse(why); };
}

} // namespace

Backend loadLibrary(const char *path, bool withTargets) {
  library = dlopen(path, RTLD_NOW);
  if (!library)
    return refusing(dlerror());
  const Api api;
  if (!missing.empty())
    return refusing(std::string(path) + " is no libLLVM of release 8 or later: it lacks " + missing);
  api.onFatalError([](const char *reason) {
    dprintf(STDERR_FILENO, "LLVM ERROR: %s\n", reason);
    std::abort();
  });
  if (withTargets)
    registerTargets();
  // What LLVM sets up on first use is then there in every session.
  Job(api).run({.task = Task::Describe, .write = true, .print = true}, "");
  takeEdges();
  return [api](const Order &order, const std::string &input) {
    if ((order.task == Task::Link || order.task == Task::LinkLazily) && !api.link)
      return refuse("the library has no linker");
    Result result = Job(api).run(order, input);
    if (order.wantsEdges)
      result.edges = takeEdges();
    if (order.task == Task::Describe) {
      result.text = api.link ? "links" : "";
      result.code = static_cast<int>(edgeCount());
    }
    return result;
  };
}

} // namespace bitwring::implementations::worker
