; A struct passed by value, a device function that returns a pair, a switch and vectors.
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%Job = type { i32, <2 x double>, [3 x i16] }

define internal { i32, double } @choose(i32 %kind, <2 x double> %pair) noinline {
entry:
  switch i32 %kind, label %done [ i32 1, label %second ]
second:
  br label %done
done:
  %lane = phi i32 [ 0, %entry ], [ 1, %second ]
  %value = extractelement <2 x double> %pair, i32 %lane
  %result = insertvalue { i32, double } { i32 7, double undef }, double %value, 1
  ret { i32, double } %result
}

define void @run(%Job %job, double* %out) {
  %kind = extractvalue %Job %job, 0
  %pair = extractvalue %Job %job, 1
  %chosen = call { i32, double } @choose(i32 %kind, <2 x double> %pair)
  %value = extractvalue { i32, double } %chosen, 1
  store double %value, double* %out, align 8
  ret void
}

!nvvm.annotations = !{!0}
!nvvmir.version = !{!1}
!0 = !{void (%Job, double*)* @run, !"kernel", i32 1}
!1 = !{i32 2, i32 0}
