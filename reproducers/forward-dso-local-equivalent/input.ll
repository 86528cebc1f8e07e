; The function is declared after the constant that stands in for it.
@stand_in = global void ()* dso_local_equivalent @later
declare void @later()
