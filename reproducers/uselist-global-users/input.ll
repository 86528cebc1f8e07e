; Variables are read before functions, so both initializers point forward.
declare void @target()
@first = global void ()* @target
@second = global void ()* @target
