; The address is a constant to the parser and the verifier, and only an instruction to the reader.
@first = global i8 0
@second = global ptr getelementptr (<vscale x 2 x i8>, ptr @first, i64 1)
