// Templates that two files share, with debug info.
// flags: -g
// exit: 47
#include "ring.h"

int main(int count, char ** /*arguments*/) {
  Ring<> ring;
  fill(ring, 5 + count);
  ring.push(10);
  return ring.sum() + Ring<>::pushes + static_cast<int>(widest(count, 15));
}
