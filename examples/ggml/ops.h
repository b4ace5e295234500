// ggml's two products on exported kernels, as a backend would call them.
#pragma once
#include "kernels.h"

#ifdef WITH_GGML
#include "ggml.h"
#else
// As much of ggml as is used here. Axis 0 is the innermost; `ne` counts elements, and `nb` is in bytes.
enum ggml_type { GGML_TYPE_F32 = 0, GGML_TYPE_Q4_0 = 2, GGML_TYPE_Q8_1 = 9, GGML_TYPE_I32 = 26 };
struct ggml_tensor {
  enum ggml_type type;
  int64_t ne[4];
  size_t nb[4];
  void *data;
};
#endif

// With `is_query`, nothing is launched and `scratch_bytes` receives what the op needs. That is also `supports_op`:
// after any status but WAVESMITH_OK, leave the op to another backend.
struct op_context {
  int is_query;
  void *scratch;
  size_t scratch_bytes;
  void *stream;
};

// w [K, N, A, B], x [K, M, A * p, B * q], dst [N, M, A * p, B * q]
wavesmith_status op_mul_mat(struct op_context *context, const struct ggml_tensor *w, const struct ggml_tensor *x,
                            const struct ggml_tensor *dst);

// w [K, N, E], x [K, 1 or USED, M], ids [USED, M], dst [N, USED, M]
wavesmith_status op_mul_mat_id(struct op_context *context, const struct ggml_tensor *w, const struct ggml_tensor *x,
                               const struct ggml_tensor *ids, const struct ggml_tensor *dst);
