; Nested and very long arrays, and vectors of odd lengths.
@grid = external global [3 x [0 x [2 x i16]]]
@long = external global [4294967297 x i8]
declare <3 x i1> @lanes(<1 x double>, <65536 x i8>, [2 x <5 x half>])
