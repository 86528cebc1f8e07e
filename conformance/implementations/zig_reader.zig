//! Walks the bitstream on standard input with the reader in Zig's standard library.
const std = @import("std");

pub fn main() u8 {
    var buffer: [4096]u8 = undefined;
    var input = std.fs.File.stdin().readerStreaming(&buffer);
    var reader = std.zig.llvm.BitcodeReader.init(std.heap.smp_allocator, .{ .reader = &input.interface });
    // The reader takes a bare stream, and leaves a wrapper to its caller.
    reader.checkMagic("BC\xC0\xDE") catch return 77;
    while (reader.next() catch |err| {
        std.debug.print("error: {s}\n", .{@errorName(err)});
        return 1;
    }) |_| {}
    return 0;
}
