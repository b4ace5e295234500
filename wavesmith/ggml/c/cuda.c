// NVIDIA's GPUs. What HIP and CUDA do alike is in gpu.h.
#include "platform.h"

#define WS_MORE_DRIVER_CALLS(X) \
  X(int, cuDeviceGetName, char *, int, int) \
  X(int, cuDeviceGetPCIBusId, char *, int, int) \
  X(int, cuMemGetInfo_v2, size_t *, size_t *) \
  X(int, cuMemAlloc_v2, void **, size_t) \
  X(int, cuMemFree_v2, void *) \
  X(int, cuMemHostAlloc, void **, size_t, unsigned) \
  X(int, cuMemFreeHost, void *) \
  X(int, cuMemcpyAsync, void *, const void *, size_t, void *) \
  X(int, cuMemsetD8Async, void *, unsigned char, size_t, void *) \
  X(int, cuStreamCreate, void **, unsigned) \
  X(int, cuStreamDestroy_v2, void *) \
  X(int, cuStreamSynchronize, void *) \
  X(int, cuStreamWaitEvent, void *, void *, unsigned) \
  X(int, cuEventCreate, void **, unsigned) \
  X(int, cuEventDestroy_v2, void *) \
  X(int, cuEventRecord, void *, void *) \
  X(int, cuEventSynchronize, void *) \
  X(int, cuStreamBeginCapture_v2, void *, int) \
  X(int, cuStreamEndCapture, void *, void **) \
  X(int, cuGraphInstantiateWithFlags, void **, void *, unsigned long long) \
  X(int, cuGraphDestroy, void *) \
  X(int, cuGraphLaunch, void *, void *) \
  X(int, cuGraphExecDestroy, void *)

#include "wavesmith.h"
#include "call.h"
#include "cuda_driver.h"

enum { ATTRIBUTE_INTEGRATED = 18 };

#define PLATFORM cuda_platform
#define EITHER(cuda, hip) cuda
#define COPY_ARGUMENTS(to, from, size, stream) to, from, size, stream

// A context takes some of a GPU's memory, so it is made when the GPU is first used.
static bool enter(ws_call *call, device *gpu) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  int handle = 0;
  pthread_mutex_lock(&lock);
  if (!gpu->context && WS_TRY(call, cuDeviceGet, &handle, gpu->ordinal))
    WS_TRY(call, cuDevicePrimaryCtxRetain, &gpu->context, handle);
  pthread_mutex_unlock(&lock);
  return !call->status && WS_TRY(call, cuCtxSetCurrent, gpu->context);
}

static void forget_error(void) {}

typedef ws_map map_storage;

static void *encode_map(ws_call *call, map_storage *storage, const argument *each) {
  const tensor_map *map = (const tensor_map *)(each + 1);
  return ws_encode(call, storage, &(uintptr_t){each->value}, map->row_bytes, map->axes, map->counts, map->distances,
                   map->box_rows, map->box_bytes, map->row_step, map->is_swizzled);
}

#include "gpu.h"
