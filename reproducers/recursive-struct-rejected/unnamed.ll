%0 = type {%0}
%b = type {%0}
@a = external global %b
