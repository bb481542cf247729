/* What mimalloc uses of this header, which Zig lacks. */
enum { kCCSuccess = 0 };
