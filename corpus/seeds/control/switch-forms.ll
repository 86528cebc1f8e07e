; switch with no case, shared targets, one bit and more than 64 bits.
define i32 @dispatch(i32 %n, i128 %wide, i1 %bit) {
entry:
  switch i32 %n, label %empty [ i32 -2147483648, label %join
                                i32 0, label %join
                                i32 77, label %large ]
empty:
  switch i32 %n, label %flag []
flag:
  switch i1 %bit, label %large [ i1 true, label %join ]
large:
  switch i128 %wide, label %join [ i128 18446744073709551617, label %flag ]
join:
  %r = phi i32 [ 1, %entry ], [ 1, %entry ], [ 2, %flag ], [ %n, %large ]
  ret i32 %r
}
