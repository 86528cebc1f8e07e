; The largest alignment that the verifier allows must come back.
declare void @f(ptr align 4294967296)
