; Sorting by type and use count puts aggregates and expressions before their operands.
@g = external global i8
@a = global { i16, i64 } { i16 300, i64 add (i64 ptrtoint (i8* @g to i64), i64 5) }
@b = global { i16, i64 } { i16 301, i64 5 }
@c = global { i16, i64 } { i16 302, i64 ptrtoint (i8* @g to i64) }
@d = global [2 x { i16, i64 }] [{ i16, i64 } { i16 301, i64 5 }, { i16, i64 } { i16 301, i64 5 }]
