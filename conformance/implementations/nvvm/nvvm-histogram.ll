; Shared and constant memory, a cast between address spaces, a loop, atomics and inline assembly.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@bins = internal addrspace(3) global [4 x i32] undef, align 4
@weights = addrspace(4) global [4 x i32] [i32 1, i32 2, i32 4, i32 8], align 4

define void @histogram(i8* %bytes, i32 %count, i32* %total) {
entry:
  %lane = call i32 asm "mov.u32 $0, %laneid;", "=r"()
  br label %loop
loop:
  %at = phi i32 [ %lane, %entry ], [ %next, %loop ]
  %place = getelementptr i8, i8* %bytes, i32 %at
  %byte = load i8, i8* %place, align 1
  %high = lshr i8 %byte, 6
  %which = zext i8 %high to i32
  %weighed = getelementptr [4 x i32], [4 x i32] addrspace(4)* @weights, i32 0, i32 %which
  %weight = load i32, i32 addrspace(4)* %weighed, align 4
  %bin = getelementptr [4 x i32], [4 x i32]* addrspacecast ([4 x i32] addrspace(3)* @bins to [4 x i32]*), i32 0, i32 %which
  %before = atomicrmw add i32* %bin, i32 %weight seq_cst
  %next = add nuw i32 %at, 32
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %swapped = cmpxchg i32* %total, i32 0, i32 %before seq_cst seq_cst
  ret void
}

!nvvm.annotations = !{!0}
!nvvmir.version = !{!1}
!0 = !{void (i8*, i32, i32*)* @histogram, !"kernel", i32 1}
!1 = !{i32 2, i32 0}
