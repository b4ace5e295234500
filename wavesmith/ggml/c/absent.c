// A GPU that is not there, for `wavesmith ggml precompile`. Graphs are compiled for it, and nothing is run or kept.
#include <sys/mman.h>

#include "platform.h"

static int find(device *devices, int most) { return find_listed("GGML_WAVESMITH_PRECOMPILE", "absent", devices, most); }

static bool measure(device *gpu, size_t *free, size_t *total) { return *free = *total = (size_t)1 << 42; }

static void *allocate(device *gpu, size_t size, bool is_pinned) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static void release(device *gpu, void *memory, size_t size, bool is_pinned) { munmap(memory, size); }

static bool copy(device *gpu, void *stream, void *to, const void *from, size_t size) { return true; }

static bool fill(device *gpu, void *stream, void *to, uint8_t value, size_t size) { return true; }

static void *load(device *gpu, const code *own) { return (void *)own; }

static bool start(device *gpu, void *stream, const launch *step) { return true; }

const platform absent_platform = {find, measure, allocate, release, copy, fill, load, start};
