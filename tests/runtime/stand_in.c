// Stands in for libcuda (-DCUDA) or libamdhip64, with the prototypes of their headers. Device memory is
// host memory, and a launch goes to the test's callback. It refuses what the real drivers refuse.
typedef __SIZE_TYPE__ size_t;
void *aligned_alloc(size_t, size_t), *memcpy(void *, const void *, size_t), *memset(void *, int, size_t), free(void *);
char *strcpy(char *, const char *), *strstr(const char *, const char *);

typedef struct { int device; const void *image; } Module;
typedef struct { char name[256]; int device, dynamic_limit; const void *image; } Function;
enum { INVALID_VALUE = 1, NO_DEVICE = 100, INVALID_IMAGE = 200, INVALID_CONTEXT = 201 };

int devices = 3, allocations, modules, waits, pointer_device;
int (*on_launch)(const char *name, int device, unsigned *geometry, void *stream, void **parameters);
static _Thread_local int capture_mode;
// For the callback: the code of the launch in progress, and where the allocation that holds an address ends.
static _Thread_local const void *image_in_progress;
const void *launched_image(void) { return image_in_progress; }
static struct { char *start; size_t size; } extents[1024];
char *end_of_allocation(char *address) {
  for (int i = 0; i < 1024; i++)
    if (extents[i].start && (size_t)(address - extents[i].start) < extents[i].size) return extents[i].start + extents[i].size;
  return 0;
}

#ifdef CUDA
static _Thread_local int current = -1, below[8], depth;
#else
static _Thread_local int current = 0;
#endif
int current_device(void) { return current; }

static int allocate(void **address, size_t size) {
  if (current < 0) return INVALID_CONTEXT;
  if (size == 0) return INVALID_VALUE;
  *address = aligned_alloc(256, (size + 255) / 256 * 256);
  int slot = 0;
  while (slot < 1024 && !__sync_bool_compare_and_swap(&extents[slot].start, 0, *address)) slot++;
  if (slot < 1024) extents[slot].size = size;
  __atomic_add_fetch(&allocations, 1, __ATOMIC_SEQ_CST);
  return 0;
}

static int release(void *address) {
  for (int i = 0; i < 1024; i++)
    if (extents[i].start == address) extents[i].size = 0, __atomic_store_n(&extents[i].start, 0, __ATOMIC_SEQ_CST);
  free(address);
  __atomic_sub_fetch(&allocations, 1, __ATOMIC_SEQ_CST);
  return 0;
}

static int load(void **handle, const void *image) {
  Module *module = *handle = aligned_alloc(8, sizeof(Module));
  module->device = current;
  module->image = image;
  __atomic_add_fetch(&modules, 1, __ATOMIC_SEQ_CST);
  return 0;
}

static int get_function(void **handle, void *module, const char *name) {
  Function *function = aligned_alloc(8, sizeof(Function));
  strcpy(function->name, name);
  function->device = ((Module *)module)->device;
  function->image = ((Module *)module)->image;
  function->dynamic_limit = 48 << 10;
  *handle = function;
  return 0;
}

static int launch(void *handle, unsigned *geometry, void *stream, void **parameters, void **extra) {
  Function *function = handle;
  if (function->device != current) return INVALID_CONTEXT;
  if (extra || !geometry[0] || !geometry[1] || !geometry[2]) return INVALID_VALUE;
  image_in_progress = function->image;
  return on_launch(function->name, current, geometry, stream, parameters);
}

static int exchange(int *mode) {
  int previous = capture_mode;
  capture_mode = *mode;
  *mode = previous;
  return 0;
}

#ifdef CUDA
typedef unsigned long long CUdeviceptr;
// A device's handle is not its ordinal.
enum { FIRST_HANDLE = 40 };

int cuInit(unsigned flags) { return devices ? 0 : NO_DEVICE; }
int cuGetErrorString(int error, const char **text) { *text = "the stand-in objects"; return 0; }
int cuDeviceGetCount(int *count) { *count = devices; return 0; }
int cuDeviceGet(int *device, int ordinal) { *device = FIRST_HANDLE + ordinal; return 0; }
int cuDeviceGetName(char *name, int length, int device) { strcpy(name, "Stand-in"); return 0; }
int cuDeviceGetAttribute(int *value, int attribute, int device) {
  if (attribute != 75 && attribute != 76) return INVALID_VALUE;
  *value = attribute == 76 ? 0 : device == FIRST_HANDLE ? 8 : 9;
  return 0;
}
int cuDevicePrimaryCtxRetain(void **context, int device) { *context = (void *)((size_t)device << 32); return 0; }
int cuCtxGetCurrent(void **context) {
  *context = current < 0 ? 0 : (void *)((size_t)(FIRST_HANDLE + current) << 32);
  return 0;
}
int cuCtxPushCurrent_v2(void *context) {
  below[depth++] = current;
  current = ((size_t)context >> 32) - FIRST_HANDLE;
  return 0;
}
int cuCtxPopCurrent_v2(void **context) { current = below[--depth]; return 0; }
int cuCtxSetCurrent(void *context) { current = ((size_t)context >> 32) - FIRST_HANDLE; return 0; }
int cuCtxGetDevice(int *device) { *device = FIRST_HANDLE + current; return current < 0 ? INVALID_CONTEXT : 0; }
int resets;
int cuCtxGetId(void *context, unsigned long long *id) { *id = (size_t)context + resets; return 0; }
int cuModuleLoadData(void **module, const char *image) { return strstr(image, ".entry") ? load(module, image) : 218; }
int cuThreadExchangeStreamCaptureMode(int *mode) { return exchange(mode); }
int cuPointerGetAttribute(void *data, int attribute, CUdeviceptr address) {
  *(int *)data = pointer_device;
  return attribute != 9;
}
int cuModuleLoadDataEx(void **module, const void *image, unsigned count, int *options, void **values) {
  if (current < 0) return INVALID_CONTEXT;
  if (count != 2 || options[0] != 5 || options[1] != 6 || (size_t)values[1] < 64) return INVALID_VALUE;
  if (!strstr(image, ".entry")) { strcpy(values[0], "line 1: not PTX"); return 218; }
  return load(module, image);
}
int cuModuleGetFunction(void **function, void *module, const char *name) { return get_function(function, module, name); }
int cuFuncSetAttribute(void *function, int attribute, int value) {
  ((Function *)function)->dynamic_limit = value;
  return attribute != 8;
}
int cuFuncGetAttribute(int *value, int attribute, void *function) {
  *value = attribute == 4 ? 40 : attribute == 1 ? 512 : attribute == 3 ? 8 : -1;
  return 0;
}
/* A map's words hold what it was given, so that a test can read them from a launch's parameters. */
int cuTensorMapEncodeTiled(unsigned long *map, int type, unsigned rank, void *address, const unsigned long *sizes,
                           const unsigned long *strides, const unsigned *box, const unsigned *steps, int interleave,
                           int swizzle, int promotion, int fill) {
  unsigned long given[] = {(unsigned long)address, sizes[0], sizes[1], strides[0], box[0], box[1], steps[1], swizzle};
  for (int word = 0; word < 8; word++) map[word] = given[word];
  for (unsigned axis = 2; axis < rank; axis++) map[4 + 2 * axis] = sizes[axis], map[5 + 2 * axis] = strides[axis - 1];
  return (unsigned long)map % 64 || (unsigned long)address % 16 || strides[0] % 16 || type != 2 || rank % 2 || rank > 4;
}
int cuTensorMapReplaceAddress(unsigned long *map, void *address) {
  map[0] = (unsigned long)address;
  return (unsigned long)address % 16 != 0;
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads, size_t shared) {
  *blocks = shared ? 2 : 24;
  return 0;
}
int cuLaunchKernel(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, void *stream, void **parameters, void **extra) {
  if (shared > ((Function *)function)->dynamic_limit) return INVALID_VALUE;
  return launch(function, (unsigned[]){gx, gy, gz, bx, by, bz, shared}, stream, parameters, extra);
}
typedef struct { int id; char pad[4]; union { char size[64]; int allowed; } value; } Attribute;
typedef struct { unsigned gx, gy, gz, bx, by, bz, shared; void *stream; Attribute *attributes; unsigned count; } Config;
int early_starts;
int cuLaunchKernelEx(const Config *c, void *function, void **parameters, void **extra) {
  if (c->count != 1 || c->attributes->id != 6 || c->attributes->value.allowed != 1) return INVALID_VALUE;
  early_starts++;
  return cuLaunchKernel(function, c->gx, c->gy, c->gz, c->bx, c->by, c->bz, c->shared, c->stream, parameters, extra);
}
int cuStreamSynchronize(void *stream) { waits++; return 0; }
int cuMemAlloc_v2(CUdeviceptr *address, size_t size) { return allocate((void **)address, size); }
int cuMemFree_v2(CUdeviceptr address) { return release((void *)address); }
int cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t size) { memcpy((void *)to, from, size); return 0; }
int cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t size) { memcpy(to, (void *)from, size); return 0; }

#else
char chips[3][32] = {"gfx1036", "gfx942:sramecc+:xnack-", "gfx942:sramecc+:xnack-"};
int hipInit(unsigned flags) { return devices ? 0 : 101; }  // As ROCm 6.0 does; later ones say NO_DEVICE.
const char *hipGetErrorString(int error) { return "the stand-in objects"; }
int hipGetDeviceCount(int *count) { *count = devices; return devices ? 0 : NO_DEVICE; }
int hipGetDevicePropertiesR0600(char *properties, int device) {
  properties[1471] = 0;
  strcpy(properties, "Stand-in");
  strcpy(properties + 1160, chips[device]);
  return 0;
}
int hipGetDevice(int *device) { *device = current; return 0; }
int hipSetDevice(int device) { current = device; return 0; }
int hipThreadExchangeStreamCaptureMode(int *mode) { return exchange(mode); }
int hipPointerGetAttribute(void *data, int attribute, void *address) {
  *(int *)data = pointer_device;
  return attribute != 9;
}
int hipModuleLoadData(void **module, const void *image) {
  if (*(const char *)image != 0x7f) return INVALID_IMAGE;
  return load(module, image);
}
int hipModuleGetFunction(void **function, void *module, const char *name) { return get_function(function, module, name); }
int hipModuleLaunchKernel(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                          unsigned shared, void *stream, void **parameters, void **extra) {
  return launch(function, (unsigned[]){gx, gy, gz, bx, by, bz, shared}, stream, parameters, extra);
}
int hipStreamSynchronize(void *stream) { waits++; return 0; }
int hipMalloc(void **address, size_t size) { return allocate(address, size); }
int hipFree(void *address) { return release(address); }
int hipGetLastError(void) { return 0; }
int hipDeviceGet(int *device, int ordinal) { *device = ordinal; return 0; }
int hipDeviceGetName(char *name, int length, int device) { strcpy(name, "Stand-in"); return 0; }
int hipDeviceGetAttribute(int *value, int attribute, int device) { *value = 0; return attribute != 16; }
int hipHostMalloc(void **address, size_t size, unsigned flags) { return allocate(address, size); }
int hipHostFree(void *address) { return release(address); }
int hipMemcpyAsync(void *to, const void *from, size_t size, int kind, void *stream) {
  memcpy(to, from, size);
  return kind != 4 || !stream;
}
int hipMemsetD8Async(void *to, unsigned char value, size_t size, void *stream) { memset(to, value, size); return !stream; }
int stream_waits;
int hipStreamWaitEvent(void *stream, void *event, unsigned flags) { stream_waits++; return 0; }
int hipEventSynchronize(void *event) { return 0; }
int hipMemcpyHtoD(void *to, void *from, size_t size) { memcpy(to, from, size); return 0; }
int hipMemcpyDtoH(void *to, void *from, size_t size) { memcpy(to, from, size); return 0; }
int hipMemcpy(void *to, const void *from, size_t size, int kind) { memcpy(to, from, size); return 0; }
#endif

// Streams, events and graphs, which differ between the two only in their names. While `capturing` numbers a graph,
// the test's callback keeps each launch, and runs it in `on_replay`. The test also moves the clock.
#ifdef CUDA
#define NAMED(cuda, hip) int cuda
#else
#define NAMED(cuda, hip) int hip
#endif
int capturing, graphs, handles, free_mib = 1024;
double milliseconds;
int (*on_replay)(int graph);
static void *captured_stream;

static int create(void **handle, double value) {
  if (current < 0) return INVALID_CONTEXT;
  *handle = aligned_alloc(8, 8);
  *(double *)*handle = value;
  handles++;
  return 0;
}
static int destroy(void *handle) { free(handle); handles--; return 0; }

NAMED(cuDriverGetVersion, hipDriverGetVersion)(int *version) { *version = 12345; return 0; }
NAMED(cuDeviceGetPCIBusId, hipDeviceGetPCIBusId)(char *text, int length, int device) {
  strcpy(text, "FFFF:C3:00.0");
  return 0;
}
NAMED(cuMemGetInfo_v2, hipMemGetInfo)(size_t *available, size_t *total) {
  *available = *total = (size_t)free_mib << 20;
  return 0;
}
NAMED(cuMemcpyDtoD_v2, hipMemcpyDtoD)(void *to, void *from, size_t size) { memcpy(to, from, size); return 0; }
NAMED(cuStreamCreate, hipStreamCreateWithFlags)(void **stream, unsigned flags) { return create(stream, 0); }
NAMED(cuStreamDestroy_v2, hipStreamDestroy)(void *stream) { return destroy(stream); }
NAMED(cuEventCreate, hipEventCreateWithFlags)(void **event, unsigned flags) { return create(event, -1); }
NAMED(cuEventDestroy_v2, hipEventDestroy)(void *event) { return destroy(event); }
NAMED(cuEventRecord, hipEventRecord)(double *event, void *stream) { *event = milliseconds; return capturing; }
NAMED(cuEventElapsedTime, hipEventElapsedTime)(float *elapsed, double *start, double *end) {
  *elapsed = *end - *start;
  return *start < 0 || *end < 0;
}
NAMED(cuStreamBeginCapture_v2, hipStreamBeginCapture)(void *stream, int mode) {
  if (!stream || capturing) return INVALID_VALUE;
  captured_stream = stream;
  capturing = ++graphs;
  return 0;
}
NAMED(cuStreamEndCapture, hipStreamEndCapture)(void *stream, void **graph) {
  if (!capturing || stream != captured_stream) return INVALID_VALUE;
  capturing = 0;
  return create(graph, graphs);
}
NAMED(cuGraphDestroy, hipGraphDestroy)(void *graph) { return destroy(graph); }
NAMED(cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags)(void **replay, double *graph, unsigned long long flags) {
  return create(replay, *graph);
}
NAMED(cuGraphExecDestroy, hipGraphExecDestroy)(void *replay) { return destroy(replay); }
NAMED(cuGraphLaunch, hipGraphLaunch)(double *replay, void *stream) { return on_replay(*replay); }
