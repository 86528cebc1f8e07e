; A partition on each kind of global.
@variable = global i8 0, partition "left"
@alias = alias i8, ptr @variable, partition "right"
@chosen = ifunc void (), ptr @resolver, partition "left"
define ptr @resolver() partition "other" {
  ret ptr null
}
