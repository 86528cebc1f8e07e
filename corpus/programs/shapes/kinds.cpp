// One class that only this file can name, and one that any could.
#include "shape.h"

Shape::~Shape() = default;

namespace {
struct Triangle final : Shape {
  int sides() const override { return 3; }
};
} // namespace

struct Square : Shape {
  explicit Square(int length) : side(length) {}
  int sides() const override { return 4; }
  int area() const override { return side * side; }
  int side;
};

Shape *makeShape(int sides, int size) {
  if (sides == 3)
    return new Triangle;
  return new Square(size);
}
