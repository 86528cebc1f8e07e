// Assembles a seed in the text form while the project is built, when `bitwring asm` does not exist yet.
#include "records/text/text.h"

#include <fstream>
#include <iostream>
#include <sstream>

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: assemble_text_seed IN.bct OUT.bc\n";
    return 2;
  }
  std::ostringstream text;
  text << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const bitwring::records::Assembled assembled = bitwring::records::assemble(text.str());
  if (assembled.error) {
    std::cerr << argv[1] << ":" << assembled.error->text() << "\n";
    return 1;
  }
  return std::ofstream(argv[2], std::ios::binary) << assembled.bytes << std::flush ? 0 : 1;
}
