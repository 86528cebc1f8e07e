; RUN: llvm-as < %s > %t.bc
; RUN: bitwring rewrite %t.bc --seed 5 -o %t.1 && bitwring rewrite - --seed 5 -o - < %t.bc > %t.2
; RUN: cmp %t.1 %t.2 && %exits 1 cmp -s %t.1 %t.bc
; RUN: llvm-dis < %t.1 | FileCheck %s
; RUN: %exits 2 bitwring rewrite %t.bc --only nonsense -o %t.3
; RUN: head -c 200 %t.bc | %exits 3 bitwring rewrite - -o %t.3

; CHECK: @g = global i32 7, !note !0
; CHECK: !0 = !{!"kept"}
@g = global i32 7, !note !0
!0 = !{!"kept"}
