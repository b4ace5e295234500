// What the backend needs of HIP, of CUDA, or of what stands in for them. A call that fails has logged why.
#pragma once

#include "common.h"

enum { MOST_DEVICES = 16, MOST_ARGUMENTS = 512 };

typedef struct platform platform;

typedef struct {
  const platform *platform;
  int index;      // among the backend's devices
  int ordinal;    // among the platform's
  void *context;  // CUDA's
  bool is_integrated;
  char name[32], chip[64], description[256], bus_id[32];
  void *transfers;         // the stream of the copies that a buffer waits for
  _Atomic bool has_failed;  // in a call that ggml gives no way to fail, so its memory may hold anything
  struct ggml_backend_device handle;
  struct ggml_backend_buffer_type memory, pinned_memory;
} device;

// One launch's code object or PTX, and its function on each device that has loaded it.
typedef struct {
  const char *symbol, *image;
  size_t image_bytes;
  unsigned block[3], lds_bytes;
  bool starts_early;
  void *functions[MOST_DEVICES];
} code;

typedef enum { ARGUMENT_POINTER, ARGUMENT_I32, ARGUMENT_I64, ARGUMENT_TENSOR_MAP } argument_kind;

// `extent` counts the bytes behind a pointer. A tensor map has the address in `value`, and a `tensor_map` follows it.
typedef struct {
  int64_t kind, value, extent;
} argument;

typedef struct {
  int64_t row_bytes, axes, counts[3], distances[3], box_rows, box_bytes, row_step, is_swizzled;
} tensor_map;

// Its arguments follow it in memory.
typedef struct {
  const code *code;
  int64_t grid[3], argument_count;
} launch;

struct platform {
  // Describes up to `most` devices, and counts them.
  int (*find)(device *devices, int most);
  bool (*measure)(device *, size_t *free, size_t *total);
  void *(*allocate)(device *, size_t size, bool is_pinned);
  void (*release)(device *, void *memory, size_t size, bool is_pinned);
  bool (*copy)(device *, void *stream, void *to, const void *from, size_t size);
  bool (*fill)(device *, void *stream, void *to, uint8_t value, size_t size);
  void *(*load)(device *, const code *);
  bool (*launch)(device *, void *stream, const launch *);

  // A platform whose calls are over when they return has none of the rest.
  void *(*new_stream)(device *);
  void (*free_stream)(device *, void *stream);
  bool (*finish)(device *, void *stream);
  void *(*new_event)(device *);
  void (*free_event)(device *, void *event);
  bool (*record)(device *, void *stream, void *event);
  bool (*await)(device *, void *stream, void *event);
  bool (*finish_event)(device *, void *event);
  bool (*begin_capture)(device *, void *stream);
  void *(*end_capture)(device *, void *stream);
  bool (*replay)(device *, void *stream, void *graph);
  void (*free_graph)(device *, void *graph);
};

extern const platform hip_platform, cuda_platform, emulated_platform, absent_platform;

// Describes a device for each name in a variable's list of chips.
int find_listed(const char *variable, const char *description, device *devices, int most);

static inline const argument *next_argument(const argument *each) {
  return (const argument *)((const char *)(each + 1) + (each->kind == ARGUMENT_TENSOR_MAP ? sizeof(tensor_map) : 0));
}

static inline bool finish(device *gpu, void *stream) {
  return !gpu->platform->finish || gpu->platform->finish(gpu, stream);
}

// Takes the outcome of a call whose failure ggml cannot be told at once. Every later graph then fails.
static inline bool insist(device *gpu, bool has_succeeded) {
  if (!has_succeeded) gpu->has_failed = true;
  return has_succeeded;
}
