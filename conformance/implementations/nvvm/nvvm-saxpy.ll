; A kernel that its annotation marks, with special registers, fast-math flags and global memory.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare float @llvm.fma.f32(float, float, float)

define void @saxpy(i32 %count, float %scale, float addrspace(1)* noalias %x, float addrspace(1)* %y) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %inside = icmp slt i32 %thread, %count
  br i1 %inside, label %work, label %done
work:
  %from = getelementptr inbounds float, float addrspace(1)* %x, i32 %thread
  %to = getelementptr inbounds float, float addrspace(1)* %y, i32 %thread
  %a = load float, float addrspace(1)* %from, align 4
  %b = load float, float addrspace(1)* %to, align 4
  %sum = call nnan float @llvm.fma.f32(float %scale, float %a, float %b)
  store float %sum, float addrspace(1)* %to, align 4
  br label %done
done:
  ret void
}

!nvvm.annotations = !{!0}
!nvvmir.version = !{!1}
!0 = !{void (i32, float, float addrspace(1)*, float addrspace(1)*)* @saxpy, !"kernel", i32 1}
!1 = !{i32 2, i32 0}
