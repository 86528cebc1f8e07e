; Every linkage.
@private = private global i8 1
@internal = internal global i8 2
@available = available_externally global i8 3
@linkonce = linkonce global i8 4
@linkonce_odr = linkonce_odr global i8 5
@weak = weak global i8 6
@weak_odr = weak_odr constant i8 7
@common = common global i8 0
@appending = appending global [1 x i8] c"x"
@extern_weak = extern_weak global i8
@external = external global i8
declare extern_weak void @maybe()
define linkonce_odr void @inline() {
  ret void
}
