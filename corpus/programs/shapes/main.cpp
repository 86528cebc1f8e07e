// Virtual calls across files, in split units.
// flags: -fwhole-program-vtables -fvisibility=hidden -fsplit-lto-unit
// exit: 32
#include "shape.h"

int main(int count, char ** /*arguments*/) {
  int sum = 0;
  for (int sides = 3; sides < 4 + count; ++sides) {
    const Shape *shape = makeShape(sides, 5);
    sum += shape->sides() + shape->area();
    delete shape;
  }
  return sum;
}
