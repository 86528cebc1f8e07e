// bitwring-llvm: any libLLVM as a filter, for a release that has no tools; and as a worker, for bitwring.
#include "implementations/worker/library.h"

#include <cstdio>
#include <iostream>
#include <iterator>

int main(int argc, char **argv) {
  using namespace bitwring::implementations::worker;
  const std::string_view verb = argc == 3 ? argv[2] : "";
  if (verb == "serve" || verb == "serve-without-targets")
    serve(loadLibrary(argv[1], verb == "serve"));
  if (verb != "print" && verb != "write" && verb != "link" && verb != "link-lazily") {
    const bool asks = argc == 2 && (argv[1] == std::string_view("--help") || argv[1] == std::string_view("-h"));
    (asks ? std::cout : std::cerr) << "Usage: bitwring-llvm LIBRARY print|write|link|link-lazily < INPUT > OUTPUT\n"
                                      "Reads and verifies bitcode or assembly through the C API of a libLLVM. `write` "
                                      "gives bitcode, and the others\n"
                                      "assembly. The last two first link the module into an empty one.\n";
    return asks ? 0 : 2;
  }
  const Task task = verb == "link" ? Task::Link : verb == "link-lazily" ? Task::LinkLazily : Task::Read;
  const std::string input(std::istreambuf_iterator<char>(std::cin), {});
  const Result result =
      loadLibrary(argv[1], true)({.task = task, .write = verb == "write", .print = verb != "write"}, input);
  if (!(std::cout << result.bitcode << result.text << std::flush))
    return 2;
  return result.refused ? 1 : 0;
}
