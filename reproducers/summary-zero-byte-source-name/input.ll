source_filename = "later-pad-to\00ken.ll"
@p = private global i8 0
