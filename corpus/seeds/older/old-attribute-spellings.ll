; Attributes that later releases spell otherwise, or give the type that a pointer implied.
; llvm: -8
%frame = type { i64, i32 }
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 7, void ()* @all }]
@llvm.global_dtors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 9, void ()* @none }]
define void @all() uwtable "no-frame-pointer-elim"="true" "no-frame-pointer-elim-non-leaf" { ret void }
define void @none() "no-frame-pointer-elim"="false" "null-pointer-is-valid"="false" { ret void }
define void @leaf() "no-frame-pointer-elim"="false" "no-frame-pointer-elim-non-leaf" { ret void }
define void @zero() "null-pointer-is-valid"="true" "implicit-section-name"=".text.zero" { ret void }
define x86_intrcc void @handler(%frame* %saved) { ret void }
declare void @reads(i8* nocapture readonly) readonly
declare void @nothing() readnone
declare void @arguments(i8*) argmemonly
declare void @hidden() inaccessiblememonly
declare void @either(i8*) inaccessiblemem_or_argmemonly
declare void @pass(%frame* sret, i64* byval)
declare void @stacked(<{ i32 }>* inalloca)
define i64 @caller(%frame* %f, i64* %p, i16* %q) {
  %args = alloca inalloca <{ i32 }>
  call void @stacked(<{ i32 }>* inalloca %args)
  call void @pass(%frame* sret %f, i64* byval %p)
  %r = call i32 asm "", "=r,=*m,r,*m,~{memory}"(i16* %q, i32 1, i64* %p)
  %loaded = call i64 @llvm.aarch64.ldxr.p0i16(i16* %q)
  %failed = call i32 @llvm.aarch64.stxr.p0i64(i64 %loaded, i64* %p)
  ret i64 %loaded
}
declare i64 @llvm.aarch64.ldxr.p0i16(i16*)
declare i32 @llvm.aarch64.stxr.p0i64(i64, i64*)
