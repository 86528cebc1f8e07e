; A function has ten bits for its calling convention, and the bits beyond them say that it has a collector.
declare cc 4294967294 void @f()
