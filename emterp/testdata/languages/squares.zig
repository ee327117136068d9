// Sleeps at every level of a recursion that allocates and fails at the bottom.
const std = @import("std");

fn descend(list: *std.ArrayList(u64), n: u64) error{ Bottom, OutOfMemory }!void {
    if (n == 0) return error.Bottom;
    try list.append(std.heap.page_allocator, n * n);
    std.Thread.sleep(std.time.ns_per_s);
    try descend(list, n - 1);
}

pub fn main() !void {
    var list: std.ArrayList(u64) = .empty;
    var line: [64]u8 = undefined;
    descend(&list, 4) catch |err| {
        try std.fs.File.stdout().writeAll(try std.fmt.bufPrint(&line, "{t} {any}\n", .{ err, list.items }));
    };
}
