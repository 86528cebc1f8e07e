%mlr = type {%packed}
%packed = type <{%packed}>
@a = external global %mlr
