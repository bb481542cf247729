/* What mimalloc uses of this header, which Zig lacks. */
#include <stddef.h>
#include <stdint.h>

int32_t CCRandomGenerateBytes(void *bytes, size_t count);
