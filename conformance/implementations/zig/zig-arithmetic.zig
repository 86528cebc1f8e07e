// Odd and wide integers, overflow, floats and vectors.
export fn mix(a: u64, b: u64) u64 {
    const wide = @as(u128, a) * b + (1 << 100);
    const sum = @addWithOverflow(@as(u37, @truncate(wide >> 40)), @as(u37, @truncate(b)));
    return @as(u64, sum[0]) +| sum[1];
}

export fn dot(a: *const @Vector(4, f32), b: *const @Vector(4, f32)) f64 {
    return @floatCast(@as(f80, @reduce(.Add, a.* * b.*)) + 0.5);
}
