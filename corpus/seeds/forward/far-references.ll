; References that reach further ahead, and further back, than one chunk of their encoding can count.
define i32 @f(i32 %x) {
entry:
  br label %body
exit:
  %early = xor i32 %v40, %x
  ret i32 %early
body:
  %v0 = phi i32 [ %x, %entry ], [ %v40, %body ]
  %v1 = add i32 %v0, %x
  %v2 = add i32 %v1, %x
  %v3 = add i32 %v2, %x
  %v4 = add i32 %v3, %x
  %v5 = add i32 %v4, %x
  %v6 = add i32 %v5, %x
  %v7 = add i32 %v6, %x
  %v8 = add i32 %v7, %x
  %v9 = add i32 %v8, %x
  %v10 = add i32 %v9, %x
  %v11 = add i32 %v10, %x
  %v12 = add i32 %v11, %x
  %v13 = add i32 %v12, %x
  %v14 = add i32 %v13, %x
  %v15 = add i32 %v14, %x
  %v16 = add i32 %v15, %x
  %v17 = add i32 %v16, %x
  %v18 = add i32 %v17, %x
  %v19 = add i32 %v18, %x
  %v20 = add i32 %v19, %x
  %v21 = add i32 %v20, %x
  %v22 = add i32 %v21, %x
  %v23 = add i32 %v22, %x
  %v24 = add i32 %v23, %x
  %v25 = add i32 %v24, %x
  %v26 = add i32 %v25, %x
  %v27 = add i32 %v26, %x
  %v28 = add i32 %v27, %x
  %v29 = add i32 %v28, %x
  %v30 = add i32 %v29, %x
  %v31 = add i32 %v30, %x
  %v32 = add i32 %v31, %x
  %v33 = add i32 %v32, %x
  %v34 = add i32 %v33, %x
  %v35 = add i32 %v34, %x
  %v36 = add i32 %v35, %x
  %v37 = add i32 %v36, %x
  %v38 = add i32 %v37, %x
  %v39 = add i32 %v38, %x
  %v40 = add i32 %v39, %x
  %done = icmp eq i32 %v40, 0
  br i1 %done, label %exit, label %body
}
