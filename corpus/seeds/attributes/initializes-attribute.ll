; initializes, whose value is a list of ranges.
declare void @fill(ptr initializes((0, 4)), ptr initializes((-8, -4), (16, 4294967296)))
