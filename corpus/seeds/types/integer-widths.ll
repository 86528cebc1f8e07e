; Integer types from one bit to very many.
declare void @widths(i1, i2, i7, i8, i31, i33, i64, i65, i128, i1000, i8388607)
