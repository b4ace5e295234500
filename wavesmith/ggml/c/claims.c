// The nodes that `wavesmith.ggml.ops` can translate. ggml gives all others to another backend.
#include <strings.h>

#include "built.h"
#include "interfaces.h"
#include "runs.h"

enum { LONGEST_HEAD = 576, LONGEST_RECURRENT_HEAD = 256, MOST_TAPS = 16 };
enum { MOST_SNAPSHOTS = 16, MOST_ROWS = 0x7FFF0000 };

typedef struct {
  const char *name;
  int64_t block;
  size_t bytes;
  bool is_encoded;  // to the same bytes as by ggml
} format;

static const format *format_of(const tensor *t) {
  static const format formats[] = {BUILT_FORMATS};
  for (const format *each = formats; each < formats + COUNT(formats); each++)
    if (!strcasecmp(each->name, ggml_type_name(t->type)))
      return each->block == ggml_blck_size(t->type) && each->bytes == ggml_type_size(t->type) ? each : NULL;
  return NULL;
}

static bool is_f32(const tensor *t) { return t->type == GGML_TYPE_F32; }
static bool is_i32(const tensor *t) { return t->type == GGML_TYPE_I32; }
static bool is_float(const tensor *t) { return is_f32(t) || t->type == GGML_TYPE_F16 || t->type == GGML_TYPE_BF16; }
static bool is_scalar(const tensor *t) { return is_float(t) || is_i32(t); }
static bool is_blocks(const tensor *t) { return format_of(t) && is_plain(t); }
static bool is_readable(const tensor *t) { return is_float(t) || is_blocks(t); }
static bool is_writable(const tensor *t) { return is_float(t) || (is_blocks(t) && format_of(t)->is_encoded); }

static bool has_only_floats(const tensor *node) {
  for (int index = 0; index < GGML_MAX_SRC; index++)
    if (node->src[index] && !is_float(node->src[index])) return false;
  return is_float(node);
}

static bool is_copy(const tensor *from, const tensor *to) {
  if (is_scalar(from) && is_scalar(to)) return true;
  bool is_alike = ggml_are_same_shape(from, to);
  if (from->type == to->type) return is_alike || ggml_is_contiguous(to);
  // Many 16-bit values fall on a tie between two codes, which ggml's CPU and its reference encoder round differently.
  if (is_float(from) && !is_f32(from)) return false;
  return is_readable(from) && is_writable(to) && (is_alike || is_float(from) || ggml_is_contiguous(from));
}

static bool is_attention(const tensor *node) {
  const tensor *q = node->src[0], *k = node->src[1], *v = node->src[2], *mask = node->src[3];
  for (const tensor *const *cache = (const tensor *const[]){k, v, NULL}; *cache; cache++)
    if (!is_readable(*cache) || !is_plain(*cache) || (*cache)->ne[0] % 8 || (*cache)->ne[0] > LONGEST_HEAD)
      return false;
  return is_f32(q) && k->ne[2] == v->ne[2] && k->ne[3] == v->ne[3] && (k->ne[3] == q->ne[3] || k->ne[3] == 1) &&
         (!mask || is_plain(mask));
}

static bool is_delta_net(const tensor *node) {
  const tensor *q = node->src[0], *k = node->src[1], *v = node->src[2];
  return has_only_floats(node) && ggml_get_op_params_i32(node, 0) <= MOST_SNAPSHOTS && ggml_are_same_shape(q, k) &&
         q->ne[3] == v->ne[3] && v->ne[0] > 1 && v->ne[0] <= LONGEST_RECURRENT_HEAD;
}

// Such as a matmul with a K of 0. The language's dimensions are at least 1.
static bool makes_something_of_nothing(const tensor *node) {
  if (ggml_is_empty(node) || node->op == GGML_OP_CONCAT || node->op == GGML_OP_SET_ROWS) return false;
  for (int index = 0; index < GGML_MAX_SRC; index++)
    if (node->src[index] && ggml_is_empty(node->src[index])) return true;
  return false;
}

bool is_claimed(const tensor *node) {
  const tensor *a = node->src[0], *b = node->src[1];
  if (is_view(node)) return true;
  if (ggml_nrows(node) > MOST_ROWS || makes_something_of_nothing(node)) return false;
  switch (node->op) {
    case GGML_OP_UNARY: return ggml_get_unary_op(node) <= GGML_UNARY_OP_TRUNC && has_only_floats(node);
    case GGML_OP_GLU: return ggml_get_glu_op(node) <= GGML_GLU_OP_SWIGLU_CLAMP && has_only_floats(node);
    case GGML_OP_ADD:
    case GGML_OP_SUB:
    case GGML_OP_MUL:
    case GGML_OP_DIV:
    case GGML_OP_SQR:
    case GGML_OP_SQRT:
    case GGML_OP_LOG:
    case GGML_OP_SIN:
    case GGML_OP_COS:
    case GGML_OP_SCALE:
    case GGML_OP_CLAMP:
    case GGML_OP_LEAKY_RELU:
    case GGML_OP_FILL:
    case GGML_OP_NORM:
    case GGML_OP_RMS_NORM:
    case GGML_OP_L2_NORM:
    case GGML_OP_SUM_ROWS:
    case GGML_OP_MEAN:
    case GGML_OP_CUMSUM:
    case GGML_OP_SOFT_MAX: return has_only_floats(node);
    case GGML_OP_ADD_ID: return is_float(a) && is_float(b);
    case GGML_OP_ARGMAX:
    case GGML_OP_ARGSORT:
    case GGML_OP_TOP_K: return is_float(a);
    case GGML_OP_ROPE: return is_float(a) && is_float(node) && a->ne[0] % 2 == 0;
    case GGML_OP_CPY: return is_copy(a, b);
    case GGML_OP_CONT:
    case GGML_OP_DUP: return is_copy(a, node);
    case GGML_OP_REPEAT: return is_scalar(a);
    case GGML_OP_CONCAT: return true;
    case GGML_OP_PAD: return is_f32(node);
    case GGML_OP_GET_ROWS: return is_readable(a) || is_i32(a);
    case GGML_OP_SET_ROWS: return is_float(a) && is_writable(node) && is_plain(node);
    case GGML_OP_MUL_MAT:
    case GGML_OP_MUL_MAT_ID: return is_readable(a) && is_float(b) && is_f32(node);
    case GGML_OP_FLASH_ATTN_EXT: return is_attention(node);
    case GGML_OP_SSM_CONV: return has_only_floats(node) && b->ne[0] <= MOST_TAPS;
    case GGML_OP_GATED_DELTA_NET: return is_delta_net(node);
    default: return false;
  }
}
