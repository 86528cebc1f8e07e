; Aggregates that nest and share their elements.
%pair = type { i24, [2 x i1] }
@nest = constant [2 x %pair] [%pair { i24 5, [2 x i1] [i1 true, i1 false] }, %pair { i24 5, [2 x i1] zeroinitializer }]
@packed = constant <{ i8, <2 x i24> }> <{ i8 1, <2 x i24> <i24 5, i24 undef> }>
