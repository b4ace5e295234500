// AMD's GPUs. What HIP and CUDA do alike is in gpu.h.
#include "platform.h"

#define WS_MORE_DRIVER_CALLS(X) \
  X(int, hipSetDevice, int) \
  X(int, hipGetLastError, void) \
  X(int, hipDeviceGet, int *, int) \
  X(int, hipDeviceGetName, char *, int, int) \
  X(int, hipDeviceGetPCIBusId, char *, int, int) \
  X(int, hipDeviceGetAttribute, int *, int, int) \
  X(int, hipMemGetInfo, size_t *, size_t *) \
  X(int, hipMalloc, void **, size_t) \
  X(int, hipFree, void *) \
  X(int, hipHostMalloc, void **, size_t, unsigned) \
  X(int, hipHostFree, void *) \
  X(int, hipMemcpyAsync, void *, const void *, size_t, int, void *) \
  X(int, hipMemsetD8Async, void *, unsigned char, size_t, void *) \
  X(int, hipStreamCreateWithFlags, void **, unsigned) \
  X(int, hipStreamDestroy, void *) \
  X(int, hipStreamSynchronize, void *) \
  X(int, hipStreamWaitEvent, void *, void *, unsigned) \
  X(int, hipEventCreateWithFlags, void **, unsigned) \
  X(int, hipEventDestroy, void *) \
  X(int, hipEventRecord, void *, void *) \
  X(int, hipEventSynchronize, void *) \
  X(int, hipStreamBeginCapture, void *, int) \
  X(int, hipStreamEndCapture, void *, void **) \
  X(int, hipGraphInstantiateWithFlags, void **, void *, unsigned long long) \
  X(int, hipGraphDestroy, void *) \
  X(int, hipGraphLaunch, void *, void *) \
  X(int, hipGraphExecDestroy, void *)

#include "wavesmith.h"
#include "call.h"
#include "hip_driver.h"

enum { ATTRIBUTE_INTEGRATED = 16, COPY_BY_ADDRESS = 4 };

#define PLATFORM hip_platform
#define EITHER(cuda, hip) hip
#define COPY_ARGUMENTS(to, from, size, stream) to, from, size, COPY_BY_ADDRESS, stream

static bool enter(ws_call *call, device *gpu) { return WS_TRY(call, hipSetDevice, gpu->ordinal); }

// HIP keeps a thread's last error, and another library in the process would take it for its own.
static void forget_error(void) { ws_driver.hipGetLastError(); }

typedef struct {
  char unused;
} map_storage;

static void *encode_map(ws_call *call, map_storage *storage, const argument *each) {
  ws_fail(call, WAVESMITH_BAD_LAYOUT, "HIP has no tensor maps");
  return NULL;
}

#include "gpu.h"
