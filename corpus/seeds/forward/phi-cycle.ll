; Phis that name later values, each other and themselves.
define i32 @swap(i32 %n) {
entry:
  br label %loop
loop:
  %a = phi i32 [ 0, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %sum, %loop ]
  %same = phi i32 [ %n, %entry ], [ %same, %loop ]
  %sum = add i32 %a, %b
  %more = icmp ult i32 %sum, %same
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %a
}
