; Function attributes added between LLVM 14 and 19.
declare void @a() disable_sanitizer_instrumentation nosanitize_bounds fn_ret_thunk_extern skipprofile
declare void @b() presplitcoroutine coro_only_destroy_when_complete optdebug uwtable(sync)
declare void @c() sanitize_numerical_stability vscale_range(1,0)
