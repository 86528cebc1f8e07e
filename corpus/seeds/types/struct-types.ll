; Literal, named, packed, empty, opaque and unnamed structs.
%named = type { i32, %packed, {} }
%packed = type <{ i8, i64 }>
%hidden = type opaque
%"needs quotes\01" = type { <{}>, [0 x i8] }
%0 = type { float }
%1 = type { float }
@a = external global %named
@b = external global %hidden
@c = external global %"needs quotes\01"
@d = external global { %0, %1, <{ i1, { i2 } }> }
