; Structs that reach themselves through typed pointers: forward references in the type table.
%list = type { i32, %list* }
%tree = type { %forest*, void (%tree*)* }
%forest = type { [2 x %tree*], %hidden* }
%hidden = type opaque
@empty = global %list { i32 0, %list* @empty }
@wood = external global %forest
