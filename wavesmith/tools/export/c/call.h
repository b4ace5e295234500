// A call in progress, and the arithmetic and errors that its checks share.
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#define WS_COUNT(array) ((int)(sizeof(array) / sizeof(*(array))))
#define WS_SIZES(...) ((const int64_t[]){__VA_ARGS__})

// A call is dispatched once to check it, and only then again to launch it. A query has no addresses to check.
typedef enum { WS_QUERY, WS_CHECK, WS_LAUNCH } ws_pass;

// One launch's code object, or PTX.
typedef struct {
  const char *symbol;
  const void *image;
  int chip;  // an index into ws_chips
  unsigned block[3], dynamic_lds_bytes;
  bool starts_early;
} ws_code;

// An argument, a part of one, or a result. Along its last axis, `block` elements take `block_bytes`.
typedef struct {
  const char *name;
  int axes, block, block_bytes;
  bool is_written;
} ws_array;

typedef struct ws_call ws_call;

// A kernel's code for one chip and one set of specialised dimensions. `dispatch` is false if the shapes are not its.
typedef struct {
  int chip;
  bool (*dispatch)(ws_call *call);
  const char *serves;
} ws_build;

typedef struct {
  const char *name;
  const ws_array *arrays;
  int array_count;
  const ws_build *builds;
  int build_count;
} ws_kernel;

// The strides of an array as its code gets them, and the bytes of a row.
typedef struct {
  int64_t strides[WAVESMITH_MAX_AXES], row_bytes;
} ws_layout;

struct ws_call {
  const ws_kernel *kernel;
  const wavesmith_tensor *const *tensors;
  ws_layout *layouts;
  void **numbers;  // where the value of each scalar argument is
  void *scratch;
  size_t scratch_bytes;
  void *stream;
  struct ws_device *device;
  int64_t scratch_needed;
  bool has_work;
  ws_pass pass;
  wavesmith_status status;
};

static _Thread_local char ws_message[1024];

static void ws_vsay(const char *format, va_list values) {
  size_t used = strlen(ws_message);
  vsnprintf(ws_message + used, sizeof ws_message - used, format, values);
}

// Adds to this thread's message.
__attribute__((format(printf, 1, 2))) static void ws_say(const char *format, ...) {
  va_list values;
  va_start(values, format);
  ws_vsay(format, values);
  va_end(values);
}

// The first failure of a call stands, so its later steps need not ask whether there was one.
__attribute__((format(printf, 3, 4))) static void ws_fail(ws_call *call, wavesmith_status status, const char *format,
                                                          ...) {
  if (call->status) return;
  call->status = status;
  ws_message[0] = 0;
  if (call->kernel) ws_say("%s: ", call->kernel->name);
  va_list values;
  va_start(values, format);
  ws_vsay(format, values);
  va_end(values);
}

// The operations of a manifest's expressions, on sizes that are never negative. What overflows stays at INT64_MAX,
// which every limit refuses.
static inline int64_t ws_add(int64_t a, int64_t b) { return __builtin_add_overflow(a, b, &a) ? INT64_MAX : a; }
static inline int64_t ws_mul(int64_t a, int64_t b) { return __builtin_mul_overflow(a, b, &a) ? INT64_MAX : a; }
static inline int64_t ws_sub(int64_t a, int64_t b) { return a == INT64_MAX ? a : a > b ? a - b : 0; }
static inline int64_t ws_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t ws_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t ws_div(int64_t a, int64_t b) { return a == INT64_MAX ? a : a / ws_max(b, 1); }
static inline int64_t ws_ceildiv(int64_t a, int64_t b) { return a == INT64_MAX ? a : a / b + (a % b != 0); }
// No code runs for a size of 0, so any variant serves it.
static inline bool ws_within(int64_t size, int64_t least, int64_t most) {
  return size == 0 || (least <= size && size <= most);
}
