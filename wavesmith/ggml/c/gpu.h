// A platform on a vendor's driver. hip.c and cuda.c include it, after the calls in which the two differ.

// The same in both drivers.
enum { PINNED_FOR_ALL_DEVICES = 1, STREAM_NON_BLOCKING = 1, EVENT_WITHOUT_TIMING = 2 };

static bool reported(const device *gpu, const ws_call *call) {
  if (call->status) forget_error();
  return !call->status || FAIL("%s: %s", gpu->name, ws_message);
}

#define TRY_EXPANDED(call, name, ...) WS_TRY(call, name, __VA_ARGS__)
#define TRY(call, cuda, hip, ...) TRY_EXPANDED(call, EITHER(cuda, hip), __VA_ARGS__)
// Makes one call of the driver on a GPU, and tells whether it succeeded.
#define ON(gpu, cuda, hip, ...) \
  ({ \
    ws_call call = {.pass = WS_LAUNCH}; \
    if (enter(&call, gpu)) TRY(&call, cuda, hip, __VA_ARGS__); \
    reported(gpu, &call); \
  })

static bool describe(ws_call *call, device *gpu) {
  int handle = 0, is_integrated = 0;
  if (!TRY(call, cuDeviceGet, hipDeviceGet, &handle, gpu->ordinal)) return false;
  TRY(call, cuDeviceGetName, hipDeviceGetName, gpu->description, sizeof gpu->description, handle);
  TRY(call, cuDeviceGetPCIBusId, hipDeviceGetPCIBusId, gpu->bus_id, sizeof gpu->bus_id, handle);
  TRY(call, cuDeviceGetAttribute, hipDeviceGetAttribute, &is_integrated, ATTRIBUTE_INTEGRATED, handle);
  gpu->is_integrated = is_integrated;
  ws_name_device(call, handle, gpu->chip, sizeof gpu->chip);
  return !call->status;
}

static int find(device *devices, int most) {
  ws_call call = {0};
  int count = 0, found = 0;
  ws_open_driver(&call);
  if (!call.status) TRY(&call, cuDeviceGetCount, hipGetDeviceCount, &count);
  for (; found < count && found < most; found++) {
    devices[found].ordinal = found;
    if (!describe(&call, &devices[found])) break;
  }
  if (call.status) LOG(INFO, "%s", ws_message);
  return found;
}

static bool measure(device *gpu, size_t *free, size_t *total) {
  return ON(gpu, cuMemGetInfo_v2, hipMemGetInfo, free, total);
}

static void *allocate(device *gpu, size_t size, bool is_pinned) {
  void *memory = NULL;
  if (is_pinned) return ON(gpu, cuMemHostAlloc, hipHostMalloc, &memory, size, PINNED_FOR_ALL_DEVICES) ? memory : NULL;
  return ON(gpu, cuMemAlloc_v2, hipMalloc, &memory, size) ? memory : NULL;
}

static void release(device *gpu, void *memory, size_t size, bool is_pinned) {
  if (is_pinned) ON(gpu, cuMemFreeHost, hipHostFree, memory);
  else ON(gpu, cuMemFree_v2, hipFree, memory);
}

// The host and all GPUs of a driver share one address space, so this also copies from one GPU to another.
static bool copy(device *gpu, void *stream, void *to, const void *from, size_t size) {
  return ON(gpu, cuMemcpyAsync, hipMemcpyAsync, COPY_ARGUMENTS(to, from, size, stream));
}

static bool fill(device *gpu, void *stream, void *to, uint8_t value, size_t size) {
  return ON(gpu, cuMemsetD8Async, hipMemsetD8Async, to, value, size, stream);
}

static ws_code as_exported(const code *own) {
  const unsigned *block = own->block;
  return (ws_code){own->symbol, own->image, 0, {block[0], block[1], block[2]}, own->lds_bytes, own->starts_early};
}

static void *load(device *gpu, const code *own) {
  ws_call call = {0};
  ws_code exported = as_exported(own);
  void *function = enter(&call, gpu) ? ws_load_code(&call, &exported) : NULL;
  if (call.status) ws_say(", for %s", own->symbol);
  return reported(gpu, &call) ? function : NULL;
}

static bool start(device *gpu, void *stream, const launch *step) {
  ws_call call = {.stream = stream, .pass = WS_LAUNCH};
  if (!enter(&call, gpu)) return reported(gpu, &call);
  void *parameters[MOST_ARGUMENTS];
  map_storage maps[step->argument_count + 1];
  const argument *each = (const argument *)(step + 1);
  // An i32 is the first half of its word.
  for (int index = 0; index < step->argument_count; index++, each = next_argument(each))
    parameters[index] =
        each->kind == ARGUMENT_TENSOR_MAP ? encode_map(&call, &maps[index], each) : (void *)&each->value;
  ws_code exported = as_exported(step->code);
  unsigned grid[] = {step->grid[0], step->grid[1], step->grid[2]};
  if (!call.status) ws_start(&call, &exported, step->code->functions[gpu->index], grid, parameters);
  if (call.status) ws_say(", for %s", exported.symbol);
  return reported(gpu, &call);
}

static void *new_stream(device *gpu) {
  void *stream = NULL;
  return ON(gpu, cuStreamCreate, hipStreamCreateWithFlags, &stream, STREAM_NON_BLOCKING) ? stream : NULL;
}

static void free_stream(device *gpu, void *stream) { ON(gpu, cuStreamDestroy_v2, hipStreamDestroy, stream); }

static bool finish_stream(device *gpu, void *stream) {
  return ON(gpu, cuStreamSynchronize, hipStreamSynchronize, stream);
}

static void *new_event(device *gpu) {
  void *event = NULL;
  return ON(gpu, cuEventCreate, hipEventCreateWithFlags, &event, EVENT_WITHOUT_TIMING) ? event : NULL;
}

static void free_event(device *gpu, void *event) { ON(gpu, cuEventDestroy_v2, hipEventDestroy, event); }

static bool record(device *gpu, void *stream, void *event) {
  return ON(gpu, cuEventRecord, hipEventRecord, event, stream);
}

static bool await(device *gpu, void *stream, void *event) {
  return ON(gpu, cuStreamWaitEvent, hipStreamWaitEvent, stream, event, 0);
}

static bool finish_event(device *gpu, void *event) { return ON(gpu, cuEventSynchronize, hipEventSynchronize, event); }

static bool begin_capture(device *gpu, void *stream) {
  return ON(gpu, cuStreamBeginCapture_v2, hipStreamBeginCapture, stream, WS_CAPTURE_RELAXED);
}

static void *end_capture(device *gpu, void *stream) {
  void *graph = NULL, *executable = NULL;
  if (!ON(gpu, cuStreamEndCapture, hipStreamEndCapture, stream, &graph)) return NULL;
  bool is_ready = ON(gpu, cuGraphInstantiateWithFlags, hipGraphInstantiateWithFlags, &executable, graph, 0);
  ON(gpu, cuGraphDestroy, hipGraphDestroy, graph);
  return is_ready ? executable : NULL;
}

static bool replay(device *gpu, void *stream, void *graph) {
  return ON(gpu, cuGraphLaunch, hipGraphLaunch, graph, stream);
}

static void free_graph(device *gpu, void *graph) { ON(gpu, cuGraphExecDestroy, hipGraphExecDestroy, graph); }

const platform PLATFORM = {
    .find = find,
    .measure = measure,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .fill = fill,
    .load = load,
    .launch = start,
    .new_stream = new_stream,
    .free_stream = free_stream,
    .finish = finish_stream,
    .new_event = new_event,
    .free_event = free_event,
    .record = record,
    .await = await,
    .finish_event = finish_event,
    .begin_capture = begin_capture,
    .end_capture = end_capture,
    .replay = replay,
    .free_graph = free_graph,
};
