; Prefix data, prologue data, a personality and a collector.
declare i32 @personality(...)
define void @marked() gc "shadow-stack" prefix { i32, i8 } { i32 7, i8 1 } prologue i16 1771 personality i32 (...)* @personality {
  ret void
}
define void @collected() gc "statepoint-example" {
  ret void
}
