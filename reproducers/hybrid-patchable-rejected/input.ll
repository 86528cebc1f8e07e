; The attribute must come back.
declare void @f() hybrid_patchable
