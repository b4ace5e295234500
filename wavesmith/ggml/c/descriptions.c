// A run as a key, as numbers, and as the text that the compiler gets.
#include "runs.h"

enum { WIDEST_ACCESS = 16 };

// Before a tensor is allocated, only its place within its owner is known.
static size_t low_address(const tensor *t) { return (t->data ? (size_t)t->data : t->view_offs) % 256; }

bool is_plain(const tensor *t) {
  size_t lengths = ggml_row_size(t->type, t->ne[0]) | WIDEST_ACCESS, alignment = lengths & -lengths;
  size_t places = low_address(t);
  for (int axis = 1; axis < GGML_MAX_DIMS; axis++) places |= t->ne[axis] > 1 ? t->nb[axis] : 0;
  return (t->nb[0] == ggml_type_size(t->type) || t->ne[0] == 1) && places % alignment == 0;
}

static bool reads_weight(const member *each) { return each->role == ROLE_INPUT && is_weight(each->tensor); }

int64_t run_number(const run *self, int64_t index) {
  const tensor *t = self->members[index / NUMBERS_PER_TENSOR].tensor;
  int field = index % NUMBERS_PER_TENSOR;
  if (field < GGML_MAX_DIMS) return t->ne[field];
  return field < 2 * GGML_MAX_DIMS ? t->nb[field - GGML_MAX_DIMS] : low_address(t);
}

// A stride that continues the axis before it may grow with the tokens, so only that fact is kept.
static void append_view(const tensor *view, bytes *key) {
  size_t dense = ggml_type_size(view->type);
  append_word(key, view->view_offs);
  for (int axis = 0; axis < GGML_MAX_DIMS; axis++) {
    append_word(key, view->ne[axis] == 1 ? -1 : view->nb[axis] == dense ? -2 : (int64_t)view->nb[axis]);
    if (view->ne[axis] > 1) dense = view->nb[axis] * view->ne[axis];
  }
}

// What a pad adds after an axis may be as long as the batch leaves over. The sizes tell it, so the key leaves it out.
static void append_op(const tensor *node, bytes *key) {
  append_word(key, node->op);
  int step = node->op == GGML_OP_PAD ? 2 : 1;
  for (int at = 0; at < COUNT(node->op_params); at += step) append(key, &node->op_params[at], sizeof *node->op_params);
}

void append_structure(const run *self, bytes *key) {
  for (const member *each = self->members; each < self->members + self->count; each++) {
    const tensor *t = each->tensor;
    bool is_in_memory = each->role == ROLE_INPUT || each->role == ROLE_OUTPUT;
    uint8_t kind[] = {each->role, t->type, is_in_memory && is_plain(t), reads_weight(each)};
    append(key, kind, sizeof kind);
    if (each->role == ROLE_INPUT) continue;
    append(key, each->sources, sizeof each->sources);
    if (each->role == ROLE_VIEW) {
      append_view(t, key);
    } else {
      append_op(t, key);
    }
  }
}

static const char *truth(bool value) { return value ? "true" : "false"; }

void append_description(const run *self, bytes *text) {
  for (int index = 0; index < self->count; index++) {
    const member *each = &self->members[index];
    const tensor *t = each->tensor;
    const char *op = each->role == ROLE_INPUT ? "INPUT" : each->role == ROLE_VIEW ? "VIEW" : ggml_op_desc(t);
    append_text(text, "%c{\"op\":\"%s\",\"type\":\"%s\",\"offset\":%zu,", index ? ',' : '[', op,
                ggml_type_name(t->type), each->role == ROLE_VIEW ? t->view_offs : 0);
    append_text(text, "\"block\":%ld,\"block_bytes\":%zu,", ggml_blck_size(t->type), ggml_type_size(t->type));
    append_text(text, "\"is_output\":%s,\"is_plain\":%s,\"is_weight\":%s", truth(each->role == ROLE_OUTPUT),
                truth(is_plain(t)), truth(reads_weight(each)));
    for (int at = 0; at < NUMBERS_PER_TENSOR; at++)
      append_text(text, "%s%ld", at ? "," : ",\"numbers\":[", run_number(self, index * NUMBERS_PER_TENSOR + at));
    for (int at = 0; at < GGML_MAX_SRC; at++)
      append_text(text, "%s%d", at ? "," : "],\"sources\":[", each->sources[at]);
    for (int at = 0; at < COUNT(t->op_params); at++)
      append_text(text, "%s%d", at ? "," : "],\"params\":[", each->role < ROLE_INTERNAL ? 0 : t->op_params[at]);
    append_text(text, "]}");
  }
  append_text(text, "]");
}
