// The build's tool for the NEON seeds. Usage: make_neon_seeds CLANG FOLDER MODULES
#include "corpus/neon/generator.h"
#include "support/trouble.h"

#include "llvm/ADT/StringExtras.h"

int main(int count, char **arguments) try {
  using namespace bitwring;
  unsigned modules = 0;
  if (count != 4 || !llvm::to_integer(arguments[3], modules))
    return 2;
  const llvm::ExitOnError check("NEON seeds (-DBITWRING_NEON_SEEDS=OFF builds without them): ");
  for (const std::string_view architecture : corpus::NeonArchitectures) {
    const corpus::NeonSuite suite = check(corpus::generateNeon({arguments[1], architecture, modules}));
    for (const support::NamedFile &file : suite.files)
      if (file.name.ends_with(".bc"))
        check(support::writeFile(std::string(arguments[2]) + "/neon-" + file.name, file.contents));
  }
} catch (const bitwring::support::CouldNotRun &trouble) {
  llvm::errs() << "NEON seeds: " << trouble.what() << "\n";
  return 2;
}
