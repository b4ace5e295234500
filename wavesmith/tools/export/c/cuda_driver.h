// NVIDIA's driver API, from CUDA 12 on. It is opened at run time, so building needs no toolkit.
#define WS_VENDOR "CUDA"
#define WS_INIT cuInit
#define WS_COUNT_DEVICES cuDeviceGetCount

static const char *const ws_libraries[] = {"libcuda.so.1"};
#define WS_PLACES {"", NULL}

enum {
  WS_CAPABILITY_MAJOR = 75,
  WS_CAPABILITY_MINOR = 76,
  WS_MAX_DYNAMIC_SHARED_BYTES = 8,
  WS_PROGRAMMATIC_STREAM_SERIALIZATION = 6,
  WS_MAP_UINT32 = 2,
  WS_MAP_SWIZZLE_128 = 3,
  WS_MAP_PROMOTE_128 = 2
};

// CUlaunchAttribute and CUlaunchConfig.
typedef struct {
  uint64_t id;
  int value[16];
} ws_attribute;

typedef struct {
  unsigned grid[3], block[3], shared_bytes;
  void *stream;
  ws_attribute *attributes;
  unsigned count;
} ws_config;

// CUtensorMap.
typedef struct __attribute__((aligned(128))) {
  uint64_t opaque[16];
} ws_map;

#define WS_DRIVER_CALLS(X) \
  X(int, cuInit, unsigned) \
  X(int, cuDeviceGetCount, int *) \
  X(int, cuGetErrorString, int, const char **) \
  X(int, cuDeviceGet, int *, int) \
  X(int, cuDeviceGetAttribute, int *, int, int) \
  X(int, cuDevicePrimaryCtxRetain, void **, int) \
  X(int, cuCtxGetCurrent, void **) \
  X(int, cuCtxSetCurrent, void *) \
  X(int, cuCtxGetId, void *, unsigned long long *) \
  X(int, cuCtxGetDevice, int *) \
  X(int, cuThreadExchangeStreamCaptureMode, int *) \
  X(int, cuModuleLoadData, void **, const void *) \
  X(int, cuModuleGetFunction, void **, void *, const char *) \
  X(int, cuFuncSetAttribute, void *, int, int) \
  X(int, cuTensorMapEncodeTiled, ws_map *, int, uint32_t, void *, const uint64_t *, const uint64_t *, \
    const uint32_t *, const uint32_t *, int, int, int, int) \
  X(int, cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, \
    void **, void **) \
  X(int, cuLaunchKernelEx, const ws_config *, void *, void **, void **)

#include "driver.h"

static const char *ws_describe(int error) {
  const char *text = NULL;
  ws_driver.cuGetErrorString(error, &text);
  return text ? text : "unknown error";
}

// Code belongs to a context, and no context's id is used again after a reset, as its address may be.
static uint64_t ws_current_identity(ws_call *call) {
  void *context = NULL;
  unsigned long long id = 0;
  int device = 0;
  if (!WS_TRY(call, cuCtxGetCurrent, &context)) return 0;
  // A thread that has chosen no device gets the first, as in CUDA's runtime.
  if (!context && WS_TRY(call, cuDeviceGet, &device, 0) && WS_TRY(call, cuDevicePrimaryCtxRetain, &context, device))
    WS_TRY(call, cuCtxSetCurrent, context);
  if (!call->status) WS_TRY(call, cuCtxGetId, context, &id);
  return id;
}

static void ws_name_device(ws_call *call, int device, char *chip, size_t size) {
  int major = 0, minor = 0;
  if (WS_TRY(call, cuDeviceGetAttribute, &major, WS_CAPABILITY_MAJOR, device) &&
      WS_TRY(call, cuDeviceGetAttribute, &minor, WS_CAPABILITY_MINOR, device))
    snprintf(chip, size, "sm_%d%d", major, minor);
}

static void ws_name_chip(ws_call *call, uint64_t identity, char *chip, size_t size) {
  (void)identity;
  int device = 0;
  if (WS_TRY(call, cuCtxGetDevice, &device)) ws_name_device(call, device, chip, size);
}

static void *ws_load_code(ws_call *call, const ws_code *code) {
  void *module = NULL, *function = NULL;
  int mode = WS_CAPTURE_RELAXED;
  if (!WS_TRY(call, cuThreadExchangeStreamCaptureMode, &mode)) return NULL;
  // Without the attribute, static and dynamic shared memory together may not pass 48 KiB.
  if (WS_TRY(call, cuModuleLoadData, &module, code->image) &&
      WS_TRY(call, cuModuleGetFunction, &function, module, code->symbol) && code->dynamic_lds_bytes)
    WS_TRY(call, cuFuncSetAttribute, function, WS_MAX_DYNAMIC_SHARED_BYTES, (int)code->dynamic_lds_bytes);
  WS_TRY(call, cuThreadExchangeStreamCaptureMode, &mode);
  return function;
}

// Describes a buffer as rows of 32-bit words. The check encodes it too, so that a refusal comes before any launch.
// The rows lie along up to three axes, innermost first. One whose distance is negative is dense.
static inline ws_map *ws_encode(ws_call *call, ws_map *map, const uintptr_t *address, int64_t row_bytes, uint32_t axes,
                                const int64_t *counts, const int64_t *distances, uint32_t box_rows, uint32_t box_bytes,
                                uint32_t row_step, bool is_swizzled) {
  uint64_t sizes[4] = {(uint64_t)row_bytes / 4}, strides[3] = {0}, dense = (uint64_t)row_bytes;
  const uint32_t box[] = {box_bytes / 4, box_rows, 1, 1}, steps[] = {1, row_step, 1, 1};
  for (uint32_t axis = 0; axis < axes; axis++) {
    if (!counts[axis]) return map;
    sizes[axis + 1] = (uint64_t)counts[axis];
    strides[axis] = distances[axis] < 0 ? dense : (uint64_t)distances[axis];
    dense = strides[axis] * sizes[axis + 1];
  }
  if (!call->status && call->pass != WS_QUERY)
    WS_TRY(call, cuTensorMapEncodeTiled, map, WS_MAP_UINT32, axes + 1, (void *)*address, sizes, strides, box, steps, 0,
           is_swizzled ? WS_MAP_SWIZZLE_128 : 0, WS_MAP_PROMOTE_128, 0);
  return map;
}

#define WS_TENSOR_MAP(...) ws_encode(call, &(ws_map){{0}}, __VA_ARGS__)

static void ws_start(ws_call *call, const ws_code *code, void *function, const unsigned *grid, void **parameters) {
  const unsigned *block = code->block;
  if (!code->starts_early) {
    WS_TRY(call, cuLaunchKernel, function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
           code->dynamic_lds_bytes, call->stream, parameters, NULL);
    return;
  }
  ws_attribute early = {WS_PROGRAMMATIC_STREAM_SERIALIZATION, {1}};
  ws_config config = {
      {grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]}, code->dynamic_lds_bytes, call->stream, &early, 1};
  WS_TRY(call, cuLaunchKernelEx, &config, function, parameters, NULL);
}
