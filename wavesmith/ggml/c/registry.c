// The library's entry point, and its devices.
#include <ctype.h>
#include <dlfcn.h>
#include <pthread.h>

#include "built.h"
#include "interfaces.h"

// Weights that stay on the host are worth copying for this many tokens.
enum { LEAST_TOKENS_TO_OFFLOAD = 32 };

static device devices[MOST_DEVICES];
static int device_count;

static device *own(ggml_backend_dev_t handle) { return handle->context; }
static const char *name_of(ggml_backend_dev_t handle) { return own(handle)->name; }
static const char *description_of(ggml_backend_dev_t handle) { return own(handle)->description; }
static ggml_backend_buffer_type_t memory_of(ggml_backend_dev_t handle) { return &own(handle)->memory; }
static ggml_backend_buffer_type_t pinned_memory_of(ggml_backend_dev_t handle) { return &own(handle)->pinned_memory; }

static void measure(ggml_backend_dev_t handle, size_t *free, size_t *total) {
  if (!own(handle)->platform->measure(own(handle), free, total)) *free = *total = 0;
}

static enum ggml_backend_dev_type type_of(ggml_backend_dev_t handle) {
  return own(handle)->is_integrated ? GGML_BACKEND_DEVICE_TYPE_IGPU : GGML_BACKEND_DEVICE_TYPE_GPU;
}

static void describe(ggml_backend_dev_t handle, struct ggml_backend_dev_props *properties) {
  properties->name = name_of(handle);
  properties->description = description_of(handle);
  properties->type = type_of(handle);
  // By this, llama.cpp knows a GPU that another backend has listed too.
  properties->device_id = *own(handle)->bus_id ? own(handle)->bus_id : NULL;
  properties->caps =
      (struct ggml_backend_dev_caps){.async = true, .host_buffer = true, .events = true, .mmap_support = true};
  measure(handle, &properties->memory_free, &properties->memory_total);
}

static bool supports_op(ggml_backend_dev_t handle, const tensor *node) {
  for (int index = 0; index < GGML_MAX_SRC; index++) {
    const device *holder = node->src[index] ? device_holding(node->src[index]) : NULL;
    if (holder && holder != own(handle)) return false;
  }
  return is_claimed(node);
}

static bool supports_memory(ggml_backend_dev_t handle, ggml_backend_buffer_type_t type) {
  return type == memory_of(handle);
}

static bool is_worth_offloading(ggml_backend_dev_t handle, const tensor *node) {
  if (node->op == GGML_OP_GET_ROWS) return false;
  bool has_tokens_third = node->op == GGML_OP_MUL_MAT_ID || node->op == GGML_OP_ROPE;
  int64_t tokens = node->op == GGML_OP_MUL_MAT ? node->ne[1] : has_tokens_third ? node->ne[2] : ggml_nrows(node);
  return tokens >= LEAST_TOKENS_TO_OFFLOAD;
}

static const struct ggml_backend_device_i DEVICE = {
    .get_name = name_of,
    .get_description = description_of,
    .get_memory = measure,
    .get_type = type_of,
    .get_props = describe,
    .init_backend = new_backend,
    .get_buffer_type = memory_of,
    .get_host_buffer_type = pinned_memory_of,
    .supports_op = supports_op,
    .supports_buft = supports_memory,
    .offload_op = is_worth_offloading,
    .event_new = new_event,
    .event_free = free_event,
    .event_synchronize = finish_event,
};

static const char *registry_name(ggml_backend_reg_t registry) { return "Wavesmith"; }
static size_t count_devices(ggml_backend_reg_t registry) { return device_count; }
static ggml_backend_dev_t device_at(ggml_backend_reg_t registry, size_t index) { return &devices[index].handle; }

static struct ggml_backend_reg registry = {
    .api_version = GGML_BACKEND_API_VERSION,
    .iface = {.get_name = registry_name, .get_device_count = count_devices, .get_device = device_at},
};

int find_listed(const char *variable, const char *description, device *found, int most) {
  int count = 0;
  for (const char *at = setting(variable); *at && count < most; count++) {
    at += strspn(at, " ");
    int length = strcspn(at, ", ");
    snprintf(found[count].chip, sizeof found->chip, "%.*s", length, at);
    for (char *letter = found[count].chip; *letter; letter++) *letter = tolower(*letter);
    snprintf(found[count].description, sizeof found->description, "%s %s", description, found[count].chip);
    at += length + strspn(at + length, ", ");
  }
  return count;
}

static bool has_target(const platform *driver, const char *chip) {
  static const char *const amd[] = {BUILT_HIP_CHIPS}, *const nvidia[] = {BUILT_CUDA_CHIPS};
  for (int index = 0; index < COUNT(amd); index++)
    if (!strcmp(chip, amd[index])) return true;
  for (int index = 0; index < COUNT(nvidia) && driver != &emulated_platform; index++)
    if (!strcmp(chip, nvidia[index])) return true;
  return false;
}

static void add_devices(const platform *driver) {
  device found[MOST_DEVICES] = {0};
  int count = driver->find(found, MOST_DEVICES - device_count);
  for (device *each = found; each < found + count; each++) {
    if (!has_target(driver, each->chip)) {
      LOG(WARN, "%s is left out, since there is no target '%s' for it", each->description, each->chip);
      continue;
    }
    device *gpu = memcpy(&devices[device_count], each, sizeof *each);
    gpu->platform = driver, gpu->index = device_count++;
    snprintf(gpu->name, sizeof gpu->name, "Wavesmith%d", gpu->index);
    for (char *letter = gpu->bus_id; *letter; letter++) *letter = tolower(*letter);
    gpu->handle = (struct ggml_backend_device){DEVICE, &registry, gpu};
    describe_memory(gpu);
    LOG(INFO, "%s is %s (%s)", gpu->name, gpu->description, gpu->chip);
  }
}

static void find_devices(void) {
  if (setting("GGML_WAVESMITH_PRECOMPILE")) add_devices(&absent_platform);
  else if (setting("GGML_WAVESMITH_EMULATE")) add_devices(&emulated_platform);
  else add_devices(&hip_platform), add_devices(&cuda_platform);
  if (!device_count) LOG(WARN, "there is no GPU to use");
}

static bool has_gpu(ggml_backend_reg_t other) {
  for (size_t index = 0; index < ggml_backend_reg_dev_count(other); index++) {
    enum ggml_backend_dev_type type = ggml_backend_dev_type(ggml_backend_reg_dev_get(other, index));
    if (type == GGML_BACKEND_DEVICE_TYPE_GPU || type == GGML_BACKEND_DEVICE_TYPE_IGPU) return true;
  }
  return false;
}

// ggml closes a backend's library when it unloads it.
static bool keep_library(ggml_backend_reg_t other) {
  Dl_info library;
  return dladdr(other->iface.get_name, &library) && dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD);
}

// Of two devices for one GPU, llama.cpp uses the first, and it loads GGML_BACKEND_PATH last. So the backends that have
// a GPU are listed again after this one. Their devices can still be chosen by name.
static void go_first(void) {
  size_t earlier = 0;
  while (earlier < ggml_backend_reg_count() && ggml_backend_reg_get(earlier) != &registry) earlier++;
  ggml_backend_register(&registry);
  for (size_t index = 0; earlier; earlier--) {
    ggml_backend_reg_t other = ggml_backend_reg_get(index);
    if (has_gpu(other) && keep_library(other)) ggml_backend_unload(other), ggml_backend_register(other);
    else index++;
  }
}

__attribute__((visibility("default"))) ggml_backend_reg_t ggml_backend_init(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!is_own_ggml()) return NULL;
  pthread_once(&once, find_devices);
  if (device_count) go_first();
  return &registry;
}
