; A sound module: which releases read it, and what stops the others.
; RUN: llvm-as < %s > %t.bc
; RUN: bitwring lint - < %t.bc | FileCheck %s --check-prefix=SOUND
; SOUND: <stdin>: well-formed: readable by LLVM 19 or later
; SOUND-NEXT: <stdin>: note: bit {{[0-9]+}}, module/attribute_groups, group, operand 'form': form 'range' needs LLVM 19 or later
; RUN: bitwring lint --json %t.bc | FileCheck %s --check-prefix=JSON
; JSON: "errors":[],"file":"{{.*}}.bc","format":1,"obstacles":[{{.*}}"what":"form 'range'"
; JSON-SAME: "readers":{"newest":null,"oldest":"19"},"summary_only":false,"warnings":[]

; An error is located, and outranks a file with no bitcode. An unreadable path outranks both, and hides neither.
; RUN: head -c 200 %t.bc > %t.cut && echo words > %t.txt
; RUN: %exits 1 bitwring lint %t.cut %t.txt | FileCheck %s --check-prefix=BROKEN
; RUN: %exits 2 bitwring lint %t.cut %t.missing %t.txt | FileCheck %s --check-prefix=BROKEN
; BROKEN: .cut: error: bit {{[0-9]+}}, module{{.*}}: truncated: {{.*}}; the file ends inside block {{[0-9]+}} [stream]
; BROKEN-NEXT: .txt: error: {{.*}} [no-bitcode]
; RUN: %exits 1 bitwring lint --json %t.cut | FileCheck %s --check-prefix=BROKEN-JSON
; BROKEN-JSON: "errors":[{"bit":{{[0-9]+}},"blocks":"module{{.*}}"message":"module{{.*}}"rule":"stream"}]{{.*}}"readers":null
; RUN: %exits 3 bitwring lint %t.txt

; A thin-link file has a summary and stubs for its globals.
; RUN: opt --thinlto-bc --thin-link-bitcode-file=%t.thin %t.bc -o %t.full
; RUN: bitwring lint %t.thin | FileCheck %s --check-prefix=THIN
; THIN: well-formed: a summary with no module, readable by LLVM

define i8 @f(i8 range(i8 1, 9) %x) {
  ret i8 %x
}
