// Small enough to be imported, with their debug info.
#include "ring.h"

void fill(Ring<> &ring, int last) {
  for (int item = 1; item <= last; ++item)
    ring.push(item);
}

long widest(long first, long second) {
  Ring<long, 1, false> one;
  one.push(first > second ? first : second);
  return one.sum();
}
