; Aliases through casts of typed pointers.
@word = global i32 0
@byte = alias i8, i8* bitcast (i32* @word to i8*)
@weak = weak alias i32, i32* @word
