// ggml's buffers: a device's memory, and pinned memory of the host.
#include <pthread.h>

#include "interfaces.h"

enum { ALIGNMENT = 256 };

static device *device_of(ggml_backend_buffer_t buffer) { return buffer->buft->context; }

static void free_buffer(ggml_backend_buffer_t buffer) {
  device *gpu = device_of(buffer);
  gpu->platform->release(gpu, buffer->context, buffer->size, buffer->buft == &gpu->pinned_memory);
}

static void *base_of(ggml_backend_buffer_t buffer) { return buffer->context; }

static bool copy_now(device *gpu, void *to, const void *from, size_t size) {
  return insist(gpu, gpu->platform->copy(gpu, gpu->transfers, to, from, size) && finish(gpu, gpu->transfers));
}

static void fill_now(device *gpu, void *to, uint8_t value, size_t size) {
  insist(gpu, gpu->platform->fill(gpu, gpu->transfers, to, value, size) && finish(gpu, gpu->transfers));
}

static void fill_tensor(ggml_backend_buffer_t buffer, tensor *t, uint8_t value, size_t offset, size_t size) {
  fill_now(device_of(buffer), (char *)t->data + offset, value, size);
}

static void set_tensor(ggml_backend_buffer_t buffer, tensor *t, const void *data, size_t offset, size_t size) {
  copy_now(device_of(buffer), (char *)t->data + offset, data, size);
}

// ggml cannot be told of a failure here, so the caller then gets NaN.
static void get_tensor(ggml_backend_buffer_t buffer, const tensor *t, void *data, size_t offset, size_t size) {
  device *gpu = device_of(buffer);
  if (!copy_now(gpu, data, (const char *)t->data + offset, size) || gpu->has_failed) memset(data, 0xFF, size);
}

static bool copy_tensor(ggml_backend_buffer_t buffer, const tensor *from, tensor *to) {
  device *gpu = device_of(buffer), *source = device_holding(from);
  if (!source || source->platform != gpu->platform) return false;
  insist(gpu, copy_now(gpu, to->data, from->data, ggml_nbytes(from)) && !source->has_failed);
  return true;
}

static void clear(ggml_backend_buffer_t buffer, uint8_t value) {
  fill_now(device_of(buffer), buffer->context, value, buffer->size);
}

static const struct ggml_backend_buffer_i BUFFER = {
    .free_buffer = free_buffer,
    .get_base = base_of,
    .memset_tensor = fill_tensor,
    .set_tensor = set_tensor,
    .get_tensor = get_tensor,
    .cpy_tensor = copy_tensor,
    .clear = clear,
};

static bool open_transfers(device *gpu) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  if (!gpu->platform->new_stream) return true;
  pthread_mutex_lock(&lock);
  bool is_open = gpu->transfers || (gpu->transfers = gpu->platform->new_stream(gpu));
  pthread_mutex_unlock(&lock);
  return is_open;
}

static ggml_backend_buffer_t new_buffer(ggml_backend_buffer_type_t type, size_t size) {
  device *gpu = type->context;
  void *memory = open_transfers(gpu) ? gpu->platform->allocate(gpu, size, false) : NULL;
  if (!memory) LOG(ERROR, "%s has no room for a buffer of %.1f MiB", gpu->name, size / 1048576.0);
  return memory ? ggml_backend_buffer_init(type, BUFFER, memory, size) : NULL;
}

// Memory that is not pinned is only slower to copy.
static ggml_backend_buffer_t new_pinned_buffer(ggml_backend_buffer_type_t type, size_t size) {
  device *gpu = type->context;
  void *memory = gpu->platform->allocate(gpu, size, true);
  if (!memory) return ggml_backend_buft_alloc_buffer(ggml_backend_cpu_buffer_type(), size);
  ggml_backend_buffer_t buffer = ggml_backend_cpu_buffer_from_ptr(memory, size);
  buffer->buft = type;
  buffer->iface.free_buffer = free_buffer;
  return buffer;
}

static const char *name_of(ggml_backend_buffer_type_t type) { return ((device *)type->context)->name; }
static const char *name_of_pinned(ggml_backend_buffer_type_t type) { return "Wavesmith_Host"; }
static size_t alignment_of(ggml_backend_buffer_type_t type) { return ALIGNMENT; }

void describe_memory(device *gpu) {
  struct ggml_backend_buffer_type_i own = {
      .get_name = name_of, .alloc_buffer = new_buffer, .get_alignment = alignment_of};
  const struct ggml_backend_buffer_type_i *host = &ggml_backend_cpu_buffer_type()->iface;
  struct ggml_backend_buffer_type_i pinned = {
      .get_name = name_of_pinned,
      .alloc_buffer = new_pinned_buffer,
      .get_alignment = host->get_alignment,
      .is_host = host->is_host,
  };
  gpu->memory = (struct ggml_backend_buffer_type){own, &gpu->handle, gpu};
  gpu->pinned_memory = (struct ggml_backend_buffer_type){pinned, &gpu->handle, gpu};
}

device *device_holding(const tensor *t) {
  ggml_backend_buffer_t buffer = (t->view_src ?: t)->buffer;
  return buffer && buffer->buft->iface.get_name == name_of ? device_of(buffer) : NULL;
}
