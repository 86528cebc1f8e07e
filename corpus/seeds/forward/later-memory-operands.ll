; Memory instructions whose pointer and value are defined later in the stream.
define void @backwards(i32 %x) {
entry:
  br label %define
use:
  %v = load i32, i32* %slot, align 4
  store i32 %int, i32* %slot, align 4
  %next = getelementptr i32, i32* %slot, i32 %int
  %old = atomicrmw add i32* %slot, i32 %int monotonic
  %pair = cmpxchg i32* %slot, i32 %int, i32 %int seq_cst monotonic
  %many = alloca i8, i32 %int, align 1
  ret void
define:
  %slot = alloca i32, align 4
  %int = add i32 %x, 1
  br label %use
}
