; Variables whose initializers name themselves, each other, a later alias and a later function.
@self = global ptr @self
@ping = global { ptr, ptr } { ptr @pong, ptr @alias }
@pong = global [2 x ptr] [ptr getelementptr (i8, ptr @ping, i64 8), ptr @function]
@alias = alias ptr, ptr @self
define ptr @function() prefix ptr @function {
  ret ptr @pong
}
