// A model in llama.cpp, for `wavesmith.ggml.session`. Its structs change often, so only C may fill them in.
// This is a library of its own, and no part of the backend.
#include <stdlib.h>
#include <strings.h>

#include "llama.h"

#pragma clang diagnostic ignored "-Wdeprecated-declarations"
#define EXPORTED __attribute__((visibility("default")))

typedef struct {
  struct llama_model *model;
  struct llama_context *context;
} session;

static enum ggml_type type_named(const char *name) {
  int type = 0;
  while (type < GGML_TYPE_COUNT && strcasecmp(ggml_type_name(type) ?: "", name)) type++;
  return type;
}

EXPORTED void close_session(session *self) {
  if (self->context) llama_free(self->context);
  if (self->model) llama_model_free(self->model);
  free(self);
}

// The model goes to the devices of `backend`, or stays on the CPU if that is NULL.
EXPORTED session *open_session(const char *path, ggml_backend_reg_t backend, int context, int batch, int sequences,
                               int is_unified, int flash_attention, const char *key_type, const char *value_type) {
  size_t count = backend ? ggml_backend_reg_dev_count(backend) : 0;
  ggml_backend_dev_t devices[count + 1];
  for (size_t index = 0; index <= count; index++)
    devices[index] = index < count ? ggml_backend_reg_dev_get(backend, index) : NULL;
  struct llama_model_params of_model = llama_model_default_params();
  of_model.devices = devices;
  struct llama_context_params of_context = llama_context_default_params();
  of_context.n_ctx = context, of_context.n_batch = of_context.n_ubatch = batch, of_context.n_seq_max = sequences;
  of_context.kv_unified = is_unified, of_context.flash_attn_type = flash_attention;
  of_context.type_k = type_named(key_type), of_context.type_v = type_named(value_type);
  of_context.n_threads = of_context.n_threads_batch = 1;
  session *self = calloc(1, sizeof *self);
  if (!self) return NULL;
  if (of_context.type_k < GGML_TYPE_COUNT && of_context.type_v < GGML_TYPE_COUNT &&
      (self->model = llama_model_load_from_file(path, of_model)) &&
      (self->context = llama_init_from_model(self->model, of_context)))
    return self;
  close_session(self);
  return NULL;
}

EXPORTED int count_words(session *self) { return llama_vocab_n_tokens(llama_model_get_vocab(self->model)); }

EXPORTED void forget(session *self) { llama_memory_clear(llama_get_memory(self->context), false); }

// Each token follows those of its sequence. Returns llama.cpp's status.
EXPORTED int decode(session *self, int count, llama_token *tokens, llama_seq_id *sequences, int8_t *is_output) {
  int32_t ones[count];
  llama_seq_id *lists[count];
  for (int index = 0; index < count; index++) ones[index] = 1, lists[index] = &sequences[index];
  llama_batch batch = {.n_tokens = count, .token = tokens, .n_seq_id = ones, .seq_id = lists, .logits = is_output};
  return llama_decode(self->context, batch);
}

EXPORTED const float *logits(session *self, int token) { return llama_get_logits_ith(self->context, token); }
