@a = global i8 0
@b = alias target("t"), ptr @a
define ptr @f() {
  ret ptr @b
}
