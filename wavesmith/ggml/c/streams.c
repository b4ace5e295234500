// ggml's backends, each of which is a stream, and its events.
#include "interfaces.h"
#include "plans.h"
#include "runs.h"

static ggml_guid GUID = {0x77, 0x61, 0x76, 0x65, 0x73, 0x6d, 0x69, 0x74,
                         0x68, 0x5e, 0x0b, 0xc4, 0x92, 0x1d, 0xe7, 0x38};

typedef struct {
  void *start;
  size_t size;
} span;

static const char *name_of(ggml_backend_t backend) { return ((queue *)backend->context)->gpu->name; }

static void free_backend(ggml_backend_t backend) {
  queue *self = backend->context;
  forget_plans(self);
  if (self->copied) self->gpu->platform->free_event(self->gpu, self->copied);
  if (self->stream) self->gpu->platform->free_stream(self->gpu, self->stream);
  free(self->reads.data);
  free(self);
  free(backend);
}

static void start_copy(queue *self, void *to, const void *from, size_t size) {
  insist(self->gpu, self->gpu->platform->copy(self->gpu, self->stream, to, from, size));
}

static void set_tensor(ggml_backend_t backend, tensor *t, const void *data, size_t offset, size_t size) {
  start_copy(backend->context, (char *)t->data + offset, data, size);
}

static void get_tensor(ggml_backend_t backend, const tensor *t, void *data, size_t offset, size_t size) {
  queue *self = backend->context;
  start_copy(self, data, (const char *)t->data + offset, size);
  append(&self->reads, &(span){data, size}, sizeof(span));
}

// The copy follows the work that computes it, on that stream, and the other stream waits for it.
static bool copy_tensor(ggml_backend_t sender, ggml_backend_t receiver, const tensor *from, tensor *to) {
  if (sender->guid != &GUID || receiver->guid != &GUID) return false;
  queue *source = sender->context, *target = receiver->context;
  const platform *driver = source->gpu->platform;
  if (device_holding(from) != source->gpu || device_holding(to) != target->gpu || target->gpu->platform != driver)
    return false;
  bool must_wait = source != target && driver->new_event;
  if (must_wait && !source->copied && !(source->copied = driver->new_event(source->gpu))) return false;
  start_copy(source, to->data, from->data, ggml_nbytes(to));
  bool is_ordered = !must_wait || (driver->record(source->gpu, source->stream, source->copied) &&
                                   driver->await(target->gpu, target->stream, source->copied));
  insist(target->gpu, is_ordered && !source->gpu->has_failed);
  return true;
}

// ggml cannot be told of a failure here, so what was being read becomes NaN, and not the last graph's results.
static void synchronize(ggml_backend_t backend) {
  queue *self = backend->context;
  insist(self->gpu, finish(self->gpu, self->stream));
  for (size_t at = 0; self->gpu->has_failed && at < self->reads.size; at += sizeof(span)) {
    const span *read = (const span *)(self->reads.data + at);
    memset(read->start, 0xFF, read->size);
  }
  self->reads.size = 0;
}

// llama.cpp goes on after a shift of the context has failed, and would attend to keys at their old positions. So the
// failure of a graph that ends by changing a cache in place is that of the next graph too.
static enum ggml_status compute_graph(ggml_backend_t backend, struct ggml_cgraph *graph) {
  queue *self = backend->context;
  if (self->has_stale_cache) LOG(ERROR, "%s could not update the cache that this graph reads", self->gpu->name);
  enum ggml_status status = self->has_stale_cache ? GGML_STATUS_FAILED : compute(self, graph);
  self->has_stale_cache = status && graph->n_nodes && changes_a_cache(graph->nodes[graph->n_nodes - 1]);
  return status;
}

// ggml's allocator would give a run's results the memory of inputs that the run's first nodes have done with.
static void keep_inputs(ggml_backend_t backend, struct ggml_cgraph *graph,
                        struct ggml_backend_graph_optimize_params *to) {
  bytes runs = {0};
  split_graph(graph, true, &runs);
  for (size_t at = 0; at < runs.size; at += sizeof(run)) {
    const run *each = (const run *)(runs.data + at);
    for (int index = 0; index < each->count; index++) {
      tensor *input = each->members[index].tensor;
      if (may_be_input(each, index) && !is_permanent(input))
        to->add_alloc_dep(to->user_data, input->view_src ?: input, each->members[each->count - 1].tensor);
    }
  }
  free(runs.data);
}

static void record_event(ggml_backend_t backend, ggml_backend_event_t event) {
  queue *self = backend->context;
  if (event->context) insist(self->gpu, self->gpu->platform->record(self->gpu, self->stream, event->context));
}

static void await_event(ggml_backend_t backend, ggml_backend_event_t event) {
  queue *self = backend->context;
  bool is_alike = event->device->reg == backend->device->reg &&
                  ((device *)event->device->context)->platform == self->gpu->platform;
  if (!is_alike) ggml_backend_event_synchronize(event);
  else if (event->context) insist(self->gpu, self->gpu->platform->await(self->gpu, self->stream, event->context));
}

static const struct ggml_backend_i BACKEND = {
    .get_name = name_of,
    .free = free_backend,
    .set_tensor_async = set_tensor,
    .get_tensor_async = get_tensor,
    .cpy_tensor_async = copy_tensor,
    .synchronize = synchronize,
    .graph_compute = compute_graph,
    .event_record = record_event,
    .event_wait = await_event,
    .graph_optimize = keep_inputs,
};

ggml_backend_t new_backend(ggml_backend_dev_t handle, const char *parameters) {
  device *gpu = handle->context;
  void *stream = NULL;
  if (gpu->platform->new_stream && !(stream = gpu->platform->new_stream(gpu))) return NULL;
  queue *self = zeroed(1, sizeof *self);
  self->gpu = gpu, self->stream = stream;
  ggml_backend_t backend = zeroed(1, sizeof *backend);
  *backend = (struct ggml_backend){&GUID, BACKEND, handle, self};
  return backend;
}

ggml_backend_event_t new_event(ggml_backend_dev_t handle) {
  device *gpu = handle->context;
  void *own = NULL;
  if (gpu->platform->new_event && !(own = gpu->platform->new_event(gpu))) return NULL;
  ggml_backend_event_t event = zeroed(1, sizeof *event);
  *event = (struct ggml_backend_event){handle, own};
  return event;
}

void free_event(ggml_backend_dev_t handle, ggml_backend_event_t event) {
  device *gpu = handle->context;
  if (event->context) gpu->platform->free_event(gpu, event->context);
  free(event);
}

void finish_event(ggml_backend_dev_t handle, ggml_backend_event_t event) {
  device *gpu = handle->context;
  if (event->context) insist(gpu, gpu->platform->finish_event(gpu, event->context));
}
