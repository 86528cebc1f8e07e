; Calls of Objective-C's runtime from before they were intrinsics, with the marker.
; llvm: -5
target triple = "arm64-apple-ios9.0"
define i8* @keep(i8* %object, i8** %slot) {
  call void asm sideeffect "mov\09fp, fp\09\09# marker for objc_retainAutoreleaseReturnValue", ""()
  %a = tail call i8* @objc_retainAutoreleasedReturnValue(i8* %object)
  %b = call i8* @objc_retain(i8* %a)
  %pool = call i8* @objc_autoreleasePoolPush()
  call void @objc_storeStrong(i8** %slot, i8* %b)
  %c = call i8* @objc_initWeak(i8** %slot, i8* %b)
  %d = notail call i8* @objc_loadWeak(i8** %slot)
  call void (...) @clang.arc.use(i8* %c, i8* %d)
  call void @objc_autoreleasePoolPop(i8* %pool)
  call void @objc_release(i8* %b)
  %e = tail call i8* @objc_autorelease(i8* %a)
  ret i8* %e
}
declare i8* @objc_retainAutoreleasedReturnValue(i8*)
declare i8* @objc_retain(i8*)
declare i8* @objc_autoreleasePoolPush()
declare void @objc_autoreleasePoolPop(i8*)
declare void @objc_storeStrong(i8**, i8*)
declare i8* @objc_initWeak(i8**, i8*)
declare i8* @objc_loadWeak(i8**)
declare void @clang.arc.use(...)
declare void @objc_release(i8*)
declare i8* @objc_autorelease(i8*)
!clang.arc.retainAutoreleasedReturnValueMarker = !{!0}
!0 = !{!"mov\09fp, fp\09\09# marker for objc_retainAutoreleaseReturnValue"}
