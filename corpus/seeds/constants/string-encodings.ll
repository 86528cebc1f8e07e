; Strings that take each abbreviation: six, seven and eight bits, with and without a final zero.
@six = constant [8 x i8] c"az.AZ_9\00"
@seven = constant [5 x i8] c"a b!\00"
@eight = constant [3 x i8] c"\FF\80\00"
@open = constant [3 x i8] c"abc"
@inner = constant [4 x i8] c"a\00b\00"
