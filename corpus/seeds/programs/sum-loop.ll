; Adds 1 to 9 in a loop of phis.
; exit: 45
define i32 @main() {
entry:
  br label %loop
exit:
  ret i32 %total
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add nsw i32 %sum, %i
  %next = add nuw i32 %i, 1
  %done = icmp eq i32 %next, 10
  br i1 %done, label %exit, label %loop
}
