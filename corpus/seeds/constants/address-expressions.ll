; Constant getelementptr: in bounds or not, from null, with a vector index and with a range.
@table = external global { [4 x ptr], [2 x ptr] }
@slot = global ptr getelementptr inbounds ({ [4 x ptr], [2 x ptr] }, ptr @table, i32 0, i32 1, i32 1)
@size = global ptr getelementptr (double, ptr null, i64 1)
@both = global <2 x ptr> getelementptr (i8, ptr @table, <2 x i64> <i64 1, i64 2>)
@ranged = global ptr getelementptr inbounds inrange(-16, 16) (i8, ptr @table, i64 16)
