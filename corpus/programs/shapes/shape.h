// A class whose virtual functions are defined in one file and called in another.
#pragma once

struct Shape {
  virtual ~Shape();
  virtual int sides() const = 0;
  virtual int area() const { return 0; }
};

Shape *makeShape(int sides, int size);
