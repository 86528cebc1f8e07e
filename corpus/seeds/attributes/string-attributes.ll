; String attributes with and without values, on every position and on a variable.
@placed = global i32 0 #0
declare "on-result" i32 @f(i32 "on-parameter"="1") "bare" "empty"="" "caf\C3\A9"="\FF" "frame-pointer"="all"
attributes #0 = { "bss-section"=".zeroes" }
