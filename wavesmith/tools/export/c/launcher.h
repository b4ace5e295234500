// Keeps each GPU's loaded code, and takes a call from its checks to its launches. ws_chips and ws_codes come first.
#include <stdatomic.h>

// Devices and their code are kept for good, since a captured graph may launch it at any later time.
typedef struct ws_device {
  struct ws_device *next;
  uint64_t identity;
  char chip_name[64];
  int chip;  // -1 if no code is for it
  pthread_mutex_t loading;
  void *_Atomic functions[WS_COUNT(ws_codes)];
} ws_device;

static pthread_mutex_t ws_devices_lock = PTHREAD_MUTEX_INITIALIZER;
static ws_device *ws_devices;

static ws_device *ws_add_device(ws_call *call, uint64_t identity) {
  ws_device *device = calloc(1, sizeof *device);
  if (!device) ws_fail(call, WAVESMITH_DRIVER_FAILED, "the host is out of memory");
  else ws_name_chip(call, identity, device->chip_name, sizeof device->chip_name);
  if (call->status) {
    free(device);
    return NULL;
  }
  device->identity = identity;
  device->chip = WS_COUNT(ws_chips) - 1;
  while (device->chip >= 0 && strcmp(ws_chips[device->chip], device->chip_name)) device->chip--;
  pthread_mutex_init(&device->loading, NULL);
  device->next = ws_devices;
  return ws_devices = device;
}

// The calling thread's current one.
static void ws_find_device(ws_call *call) {
  pthread_mutex_lock(&ws_devices_lock);
  if (!ws_devices) ws_open_driver(call);
  uint64_t identity = call->status ? 0 : ws_current_identity(call);
  ws_device *device = ws_devices;
  while (device && device->identity != identity) device = device->next;
  if (!call->status) call->device = device ? device : ws_add_device(call, identity);
  pthread_mutex_unlock(&ws_devices_lock);
  if (call->status || call->device->chip >= 0) return;
  ws_fail(call, WAVESMITH_OTHER_CHIP, "the current GPU is %s, and the code is for", call->device->chip_name);
  for (int chip = 0; chip < WS_COUNT(ws_chips); chip++) ws_say("%s %s", chip ? "," : "", ws_chips[chip]);
}

static void *ws_function(ws_call *call, int code) {
  ws_device *device = call->device;
  if (!device->functions[code]) {
    pthread_mutex_lock(&device->loading);
    void *function = device->functions[code] ? NULL : ws_load_code(call, &ws_codes[code]);
    if (call->status) ws_say(", for %s", ws_codes[code].symbol);
    else if (function) device->functions[code] = function;
    pthread_mutex_unlock(&device->loading);
  }
  return device->functions[code];
}

static inline int32_t ws_narrow(ws_call *call, int64_t value) {
  if (value > INT32_MAX)
    ws_fail(call, WAVESMITH_TOO_LARGE, "a size is %" PRId64 ", and code takes at most %d", value, INT32_MAX);
  return (int32_t)value;
}

// A driver takes a pointer to each parameter.
#define WS_ADDRESS(array) (&(uintptr_t){(uintptr_t)call->tensors[array]->data})
#define WS_SCRATCH(offset) (&(uintptr_t){(uintptr_t)call->scratch + (uintptr_t)(offset)})
#define WS_STRIDE(array, axis) (&call->layouts[array].strides[axis])
#define WS_I32(value) (&(int32_t){ws_narrow(call, value)})
#define WS_NUMBER(scalar) (call->numbers[scalar])
#define WS_PARAMETERS(...) ((void *[]){__VA_ARGS__})

static void ws_launch(ws_call *call, int code, const int64_t *groups, void **parameters) {
  unsigned grid[3];
  for (int axis = 0; axis < 3; axis++) {
    // HIP counts the lanes of each axis in 32 bits, as does the code.
    int64_t most = UINT32_MAX / ws_codes[code].block[axis], limit = WS_MOST_GROUPS[axis];
    most = most < limit ? most : limit;
    if (groups[axis] > most)
      ws_fail(call, WAVESMITH_TOO_LARGE,
              "%s would need %" PRId64 " workgroups along %c, and a GPU takes %" PRId64 "; split the call",
              ws_codes[code].symbol, groups[axis], "xyz"[axis], most);
    grid[axis] = (unsigned)groups[axis];
  }
  // A driver takes an empty grid for an error.
  if (call->status || call->pass == WS_QUERY || !grid[0] || !grid[1] || !grid[2]) return;
  void *function = ws_function(call, code);
  if (call->pass == WS_LAUNCH) ws_start(call, &ws_codes[code], function, grid, parameters);
}

static void ws_refuse_shapes(ws_call *call) {
  const ws_kernel *kernel = call->kernel;
  ws_fail(call, WAVESMITH_BAD_SHAPE, "no code for %s takes", call->device->chip_name);
  for (int array = 0; array < kernel->array_count; array++) {
    ws_say(" %s", kernel->arrays[array].name);
    for (int axis = 0; axis < kernel->arrays[array].axes; axis++)
      ws_say("%s%" PRId64, axis ? ", " : "[", ws_size(call, array, axis));
    ws_say("]");
  }
  for (int index = 0; index < kernel->build_count; index++)
    if (kernel->builds[index].chip == call->device->chip) ws_say("; it serves %s", kernel->builds[index].serves);
}

static wavesmith_status ws_run(ws_call *call) {
  const ws_kernel *kernel = call->kernel;
  for (int array = 0; array < kernel->array_count; array++) ws_check_tensor(call, array);
  if (!call->status) ws_find_device(call);
  if (call->status) return call->status;
  const ws_build *build = kernel->builds, *end = build + kernel->build_count;
  while (build < end && !(build->chip == call->device->chip && build->dispatch(call))) build++;
  if (build == end) ws_refuse_shapes(call);
  if (call->has_work) ws_check_memory(call);
  if (call->pass == WS_CHECK && !call->status) {
    call->pass = WS_LAUNCH;
    build->dispatch(call);
  }
  return call->status;
}

static wavesmith_status ws_call_kernel(const ws_kernel *kernel, const wavesmith_tensor *const *tensors,
                                       ws_layout *layouts, void **numbers, void *scratch, size_t scratch_bytes,
                                       void *stream) {
  return ws_run(&(ws_call){kernel, tensors, layouts, numbers, scratch, scratch_bytes, stream, .pass = WS_CHECK});
}

static wavesmith_status ws_query_scratch(const ws_kernel *kernel, const wavesmith_tensor *const *tensors,
                                         ws_layout *layouts, void **numbers, size_t *bytes) {
  ws_call call = {kernel, tensors, layouts, numbers, .pass = WS_QUERY};
  if (!bytes) ws_fail(&call, WAVESMITH_NULL_POINTER, "'scratch_bytes' is NULL");
  else *bytes = ws_run(&call) ? 0 : (size_t)call.scratch_needed;
  return call.status;
}

static wavesmith_status ws_load_all(void) {
  ws_call call = {0};
  ws_find_device(&call);
  for (int code = 0; code < WS_COUNT(ws_codes) && !call.status; code++)
    if (ws_codes[code].chip == call.device->chip) ws_function(&call, code);
  return call.status;
}
