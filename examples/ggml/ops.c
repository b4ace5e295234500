#include "ops.h"

// The innermost axes of a ggml tensor, in reverse order. `strides` receives those that the result points to.
static wavesmith_tensor view(const struct ggml_tensor *tensor, int axes, int64_t *strides) {
  wavesmith_tensor result = {tensor->data, {0}, strides};
  for (int axis = 0; axis < axes; axis++) {
    result.shape[axis] = tensor->ne[axes - 1 - axis];
    strides[axis] = (int64_t)tensor->nb[axes - 1 - axis];
  }
  return result;
}

// A wavesmith_tensor has neither a type nor a stride for its rows' blocks, so those are checked here.
static int is(const struct ggml_tensor *tensor, enum ggml_type type) {
  size_t block_bytes = type == GGML_TYPE_Q4_0 ? 18 : type == GGML_TYPE_Q8_1 ? 36 : 4;
  return tensor->type == type && tensor->nb[0] == block_bytes;
}

static int are_supported(const struct ggml_tensor *w, const struct ggml_tensor *x, const struct ggml_tensor *dst) {
  return is(w, GGML_TYPE_Q4_0) && (is(x, GGML_TYPE_F32) || is(x, GGML_TYPE_Q8_1)) && is(dst, GGML_TYPE_F32);
}

static const void *matrix(const struct ggml_tensor *tensor, int64_t i2, int64_t i3) {
  return (const char *)tensor->data + (size_t)i2 * tensor->nb[2] + (size_t)i3 * tensor->nb[3];
}

#define RUN(kernel, ...)                                                          \
  (context->is_query ? kernels_##kernel##_scratch(__VA_ARGS__, &context->scratch_bytes) \
                     : kernels_##kernel(__VA_ARGS__, context->scratch, context->scratch_bytes, context->stream))

wavesmith_status op_mul_mat(struct op_context *context, const struct ggml_tensor *w, const struct ggml_tensor *x,
                            const struct ggml_tensor *dst) {
  if (!are_supported(w, x, dst)) return WAVESMITH_BAD_LAYOUT;
  for (int axis = 2; axis < 4; axis++)
    if (w->ne[axis] < 1 || x->ne[axis] % w->ne[axis] || dst->ne[axis] != x->ne[axis]) return WAVESMITH_BAD_SHAPE;
  int64_t strides[3][2];
  wavesmith_tensor weights = view(w, 2, strides[0]), rows = view(x, 2, strides[1]), out = view(dst, 2, strides[2]);
  int is_quantized = x->type == GGML_TYPE_Q8_1;
  if (context->is_query)
    return is_quantized ? RUN(mul_mat_q8_1, &weights, &rows, &out) : RUN(mul_mat, &weights, &rows, &out);

  // A call for each matrix of the batch. They follow each other on the stream, so they can share the scratch.
  wavesmith_status status = WAVESMITH_OK;
  for (int64_t i3 = 0; i3 < x->ne[3] && !status; i3++) {
    for (int64_t i2 = 0; i2 < x->ne[2] && !status; i2++) {
      weights.data = matrix(w, i2 / (x->ne[2] / w->ne[2]), i3 / (x->ne[3] / w->ne[3]));
      rows.data = matrix(x, i2, i3);
      out.data = matrix(dst, i2, i3);
      status = is_quantized ? RUN(mul_mat_q8_1, &weights, &rows, &out) : RUN(mul_mat, &weights, &rows, &out);
    }
  }
  return status;
}

wavesmith_status op_mul_mat_id(struct op_context *context, const struct ggml_tensor *w, const struct ggml_tensor *x,
                               const struct ggml_tensor *ids, const struct ggml_tensor *dst) {
  if (!are_supported(w, x, dst) || !is(ids, GGML_TYPE_I32)) return WAVESMITH_BAD_LAYOUT;
  if (w->ne[3] != 1 || x->ne[3] != 1 || dst->ne[3] != 1) return WAVESMITH_BAD_SHAPE;
  int64_t strides[4][3];
  wavesmith_tensor experts = view(w, 3, strides[0]), rows = view(x, 3, strides[1]);
  wavesmith_tensor chosen = view(ids, 2, strides[2]), out = view(dst, 3, strides[3]);
  int is_quantized = x->type == GGML_TYPE_Q8_1;
  if (x->ne[1] != 1)
    return is_quantized ? RUN(mul_mat_id_each_q8_1, &experts, &rows, &chosen, &out)
                        : RUN(mul_mat_id_each, &experts, &rows, &chosen, &out);
  rows.shape[1] = x->ne[0];  // [M, 1, K] as [M, K]
  return is_quantized ? RUN(mul_mat_id_q8_1, &experts, &rows, &chosen, &out)
                      : RUN(mul_mat_id, &experts, &rows, &chosen, &out);
}
