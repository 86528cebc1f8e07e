// A template with defaulted parameters and a static member, which each file instantiates.
#pragma once

template <typename Item = int, unsigned Size = 4, bool Counts = true> struct Ring {
  void push(Item item) {
    items[next++ % Size] = item;
    pushes += Counts;
  }
  Item sum() const {
    Item total = 0;
    for (const Item item : items)
      total += item;
    return total;
  }

  Item items[Size] = {};
  unsigned next = 0;
  static int pushes;
};
template <typename Item, unsigned Size, bool Counts> int Ring<Item, Size, Counts>::pushes = 0;

void fill(Ring<> &ring, int last);
long widest(long first, long second);
