; Write with LLVM 14 or older; a struct holds a pointer to a function that takes the struct by value.
%node = type { void (%node)* }
@root = external global %node
