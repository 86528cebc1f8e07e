; Function attributes added between LLVM 5 and 13.
declare void @a() speculatable strictfp willreturn nofree nosync mustprogress
declare void @b() sanitize_hwaddress sanitize_memtag shadowcallstack speculative_load_hardening
declare void @c() nocf_check optforfuzzing nomerge null_pointer_is_valid hot noprofile nocallback
declare void @d() nosanitize_coverage vscale_range(2,16)
