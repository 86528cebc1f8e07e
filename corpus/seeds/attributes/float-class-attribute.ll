; nofpclass with single classes and groups.
declare nofpclass(nan inf) float @finite(double nofpclass(snan nzero psub), <2 x half> nofpclass(all))
