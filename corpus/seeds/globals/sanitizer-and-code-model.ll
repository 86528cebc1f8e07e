; Sanitizer bits and code models on variables.
@a = global i32 0, no_sanitize_address
@b = global i32 0, no_sanitize_hwaddress, sanitize_address_dyninit
@c = global i32 0, sanitize_memtag
@tiny = global i32 0, code_model "tiny"
@large = global i32 0, code_model "large"
