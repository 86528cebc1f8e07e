; What only COFF's symbols have: decorated names, imports, a comdat's leader, a weak external and the linker's options.
; llvm: 15-
target datalayout = "e-m:x-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"
target triple = "i686-pc-windows-msvc"
$leader = comdat largest
@leader = weak_odr global i32 1, comdat
@follower = private global i32 2, comdat($leader)
@tentative = common global i64 0, align 8
@imported = external dllimport global i32
@fallback = weak alias void (i32), ptr @called

define dllexport x86_stdcallcc void @called(i32 %unused) {
  ret void
}

!llvm.linker.options = !{!0}
!0 = !{!"/DEFAULTLIB:user32.lib"}
