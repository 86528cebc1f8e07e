; invoke, each kind of landingpad clause, and resume.
@kind = external constant ptr
@other = external constant ptr
declare i32 @personality(...)
declare cc 100 i32 @risky(i32, ...)
define i32 @guard(i32 %x) personality ptr @personality {
entry:
  %r = invoke cc 100 noundef i32 (i32, ...) @risky(i32 signext %x, double 1.0) cold to label %again unwind label %clauses
again:
  %s = invoke cc 100 i32 (i32, ...) @risky(i32 %r) to label %done unwind label %tidy
done:
  ret i32 %s
clauses:
  %caught = landingpad { ptr, i32 } catch ptr @kind catch ptr null filter [1 x ptr] [ptr @other] filter [0 x ptr] zeroinitializer
  %selector = extractvalue { ptr, i32 } %caught, 1
  ret i32 %selector
tidy:
  %pending = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pending
}
