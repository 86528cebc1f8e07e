; Zero, undef and poison, whole and as elements.
@zero = global { i8, [2 x float] } zeroinitializer
@undef = global [2 x i32] undef
@poison = global <2 x i16> poison
@mixed = global <4 x i32> <i32 undef, i32 poison, i32 0, i32 1>
@null = global { i8*, i8 } { i8* null, i8 poison }
