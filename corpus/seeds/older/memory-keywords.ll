; The function attributes that the memory attribute replaced.
declare void @none() readnone
declare void @arguments(i8*) argmemonly
declare void @reads(i8*) argmemonly readonly
