// A model in llama.cpp, for `wavesmith.ggml.session`. Its structs change often, so only C may fill them in.
// This is a library of its own, and no part of the backend.
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "ggml-backend-impl.h"
#include "llama.h"

#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#define EXPORTED __attribute__((visibility("default")))

typedef struct {
  struct llama_model *model;
  struct llama_context *context;
} session;

// As `wavesmith.ggml.session._Settings`.
typedef struct {
  int context, batch, sequences, is_unified, flash_attention, gpu_layers, has_embeddings, pooling;
  const char *key_type, *value_type, *host_tensors;
} settings;

// Returns ggml's number for a type, or -1.
EXPORTED int type_named(const char *name) {
  int type = GGML_TYPE_COUNT - 1;
  while (type >= 0 && strcasecmp(ggml_type_name(type) ?: "", name)) type--;
  return *name ? type : -1;
}

EXPORTED void close_session(session *self) {
  if (self->context) llama_free(self->context);
  if (self->model) llama_model_free(self->model);
  free(self);
}

// A model frees its adapters.
static bool add_adapters(session *self, const char **paths, int count) {
  struct llama_adapter_lora *adapters[count + 1];
  float scales[count + 1];
  for (int index = 0; index < count; index++) {
    if (!(adapters[index] = llama_adapter_lora_init(self->model, paths[index]))) return false;
    scales[index] = 1;
  }
  return !llama_set_adapters_lora(self->context, adapters, count, scales);
}

// The model goes to the devices of `backend`, or stays on the CPU if that is NULL.
EXPORTED session *open_session(const char *path, ggml_backend_reg_t backend, const settings *given,
                               const char **adapters, int adapter_count) {
  size_t count = backend ? ggml_backend_reg_dev_count(backend) : 0;
  ggml_backend_dev_t devices[count + 1];
  for (size_t index = 0; index <= count; index++)
    devices[index] = index < count ? ggml_backend_reg_dev_get(backend, index) : NULL;
  struct llama_model_tensor_buft_override on_host[] = {{given->host_tensors, ggml_backend_cpu_buffer_type()}, {0}};
  struct llama_model_params of_model = llama_model_default_params();
  of_model.devices = devices, of_model.n_gpu_layers = given->gpu_layers;
  of_model.tensor_buft_overrides = *given->host_tensors ? on_host : NULL;
  struct llama_context_params of_context = llama_context_default_params();
  of_context.n_ctx = given->context, of_context.n_batch = of_context.n_ubatch = given->batch;
  of_context.n_seq_max = given->sequences, of_context.kv_unified = given->is_unified;
  of_context.flash_attn_type = given->flash_attention;
  of_context.type_k = type_named(given->key_type), of_context.type_v = type_named(given->value_type);
  of_context.embeddings = given->has_embeddings, of_context.pooling_type = given->pooling;
  of_context.n_threads = of_context.n_threads_batch = 1;
  session *self = calloc(1, sizeof *self);
  if (!self) return NULL;
  if ((self->model = llama_model_load_from_file(path, of_model)) &&
      (self->context = llama_init_from_model(self->model, of_context)) && add_adapters(self, adapters, adapter_count))
    return self;
  close_session(self);
  return NULL;
}

// The scheduler reads the ids of experts, to copy only their weights, so those must be valid.
static enum ggml_status compute_nothing(ggml_backend_t backend, struct ggml_cgraph *graph) {
  for (int index = 0; index < ggml_graph_n_nodes(graph); index++) {
    struct ggml_tensor *node = ggml_graph_node(graph, index);
    if (node->type == GGML_TYPE_I32 && !node->view_src) memset(node->data, 0, ggml_nbytes(node));
  }
  return GGML_STATUS_SUCCESS;
}

static ggml_backend_t (*new_working_cpu)(ggml_backend_dev_t, const char *);

static ggml_backend_t new_idle_cpu(ggml_backend_dev_t device, const char *parameters) {
  ggml_backend_t backend = new_working_cpu(device, parameters);
  if (backend) backend->iface.graph_compute = compute_nothing;
  return backend;
}

// From now on, the CPU skips its part of each graph.
EXPORTED void idle_cpu(void) {
  ggml_backend_dev_t cpu = ggml_backend_dev_by_type(GGML_BACKEND_DEVICE_TYPE_CPU);
  if (cpu && !new_working_cpu) new_working_cpu = cpu->iface.init_backend, cpu->iface.init_backend = new_idle_cpu;
}

EXPORTED int count_words(session *self) { return llama_vocab_n_tokens(llama_model_get_vocab(self->model)); }

EXPORTED int embedding_length(session *self) { return llama_model_n_embd_out(self->model); }

EXPORTED bool is_recurrent(session *self) {
  return llama_model_is_recurrent(self->model) || llama_model_is_hybrid(self->model);
}

EXPORTED void forget(session *self) { llama_memory_clear(llama_get_memory(self->context), false); }

// Drops a sequence's first token and moves the others up, if the model allows it. The next batch rotates their keys.
EXPORTED bool shift(session *self, llama_seq_id sequence) {
  llama_memory_t memory = llama_get_memory(self->context);
  if (!llama_memory_can_shift(memory) || !llama_memory_seq_rm(memory, sequence, 0, 1)) return false;
  llama_memory_seq_add(memory, sequence, 1, -1, -1);
  return true;
}

// Takes a sequence's state to the host and back, as llama-server's prompt cache does.
EXPORTED bool reload(session *self, llama_seq_id sequence) {
  size_t size = llama_state_seq_get_size(self->context, sequence);
  uint8_t *state = malloc(size);
  bool is_whole = state && llama_state_seq_get_data(self->context, state, size, sequence) == size &&
                  llama_memory_seq_rm(llama_get_memory(self->context), sequence, -1, -1) &&
                  llama_state_seq_set_data(self->context, state, size, sequence) == size;
  free(state);
  return is_whole;
}

// Each token follows those of its sequence. Returns llama.cpp's status.
EXPORTED int decode(session *self, int count, llama_token *tokens, llama_seq_id *sequences, int8_t *is_output) {
  int32_t ones[count];
  llama_seq_id *lists[count];
  for (int index = 0; index < count; index++) ones[index] = 1, lists[index] = &sequences[index];
  llama_batch batch = {.n_tokens = count, .token = tokens, .n_seq_id = ones, .seq_id = lists, .logits = is_output};
  return llama_decode(self->context, batch);
}

EXPORTED const float *logits(session *self, int token) { return llama_get_logits_ith(self->context, token); }

EXPORTED const float *embedding(session *self, llama_seq_id sequence) {
  return llama_get_embeddings_seq(self->context, sequence);
}
