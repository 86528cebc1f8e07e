; RUN: rm -rf %t && mkdir %t && cd %t && llvm-as < %s > in.bc

; The seed decides the mutants, all different, and a second run changes nothing.
; RUN: bitwring mutate in.bc --out a --count 20 --seed 3 | FileCheck %s
; RUN: bitwring mutate in.bc --out b --count 20 --seed 3 && bitwring mutate in.bc --out b --count 20 --seed 3
; RUN: diff -r a b && md5sum a/* | cut -c-32 | sort -u | count 20
; RUN: bitwring mutate in.bc --out c --count 1 --seed 4 && %exits 1 cmp -s a/in-3-000000.bc c/in-4-000000.bc
; CHECK: a/in-3-000000.bc: {{[a-z-]+}}
; CHECK: a/in-3-000019.bc:

; Assembly is assembled first, unless the mutators are those that edit it.
; RUN: bitwring mutate %s --out d --count 1 --mutator flip-distinct
; RUN: bitwring mutate in.bc --out d --count 1 --mutator assembly && test -f d/in-0-000000.ll
; RUN: llvm-dis < d/mutate-0-000000.bc | FileCheck %s --check-prefix FLIPPED
; FLIPPED: !0 = distinct !{!"kept"}

; RUN: bitwring mutate in.bc --out e --mutator flip-distinct 2>&1 | FileCheck %s --check-prefix FEW
; FEW: warning: these mutators found only 1 different mutant
; RUN: %exits 2 bitwring mutate in.bc --out e --mutator move-block 2>&1 | FileCheck %s --check-prefix NONE
; NONE: in.bc{{.*}}nothing that these mutators edit

; A folder gives each module its own mutants, the same as alone. Its own mutants are no parents, and a bad file stops nothing.
; RUN: mkdir -p many/more && cp in.bc many && cp in.bc many/more && head -c 200 in.bc > many/cut.bc
; RUN: %exits 3 bitwring mutate many --out many/out --count 2 --seed 3 && ls many/out | count 4
; RUN: cmp b/in-3-000001.bc many/out/in-3-000001.bc && cmp b/in-3-000001.bc many/out/in~2-3-000001.bc
; RUN: %exits 3 bitwring mutate many --out many/out --count 2 --seed 3 && ls many/out | count 4
; RUN: mkdir own && cp b/in-3-000000.bc own/old.bc && bitwring mutate in.bc in.bc own --out own --count 2 && ls own | count 7
; RUN: llvm-ar rc both.a in.bc b/in-3-000000.bc && bitwring mutate both.a --out members --count 1
; RUN: bitwring mutate 'both.a(in.bc)' --out member --count 1 && cmp members/both-0-000000.bc member/both-0-000000.bc
; RUN: test -f members/both~2-0-000000.bc

; A rewritten mutant is the same module in other bytes.
; RUN: bitwring mutate in.bc --out g --count 1 --seed 3 --rewrite | grep '; rewritten by [a-z]'
; RUN: %exits 1 cmp -s b/in-3-000000.bc g/in-3-000000.bc
; RUN: llvm-dis < b/in-3-000000.bc > plain.ll && llvm-dis < g/in-3-000000.bc | diff plain.ll -
; RUN: %exits 2 bitwring mutate in.bc --out g --mutator assembly --rewrite

; RUN: echo mine > a/in-3-000000.bc && %exits 2 bitwring mutate in.bc --out a --seed 3 && grep -q mine a/in-3-000000.bc
; RUN: %exits 2 bitwring mutate in.bc --out f --mutator nonsense
; RUN: %exits 2 bitwring mutate in.bc --out f --mutator valid,assembly
; RUN: %exits 2 bitwring mutate missing.bc --out f
; RUN: head -c 200 in.bc | %exits 3 bitwring mutate - --out f && test ! -e f

define i32 @f(i32 %a) {
  %sum = add i32 %a, 7, !note !0
  ret i32 %sum
}
!0 = !{!"kept"}
