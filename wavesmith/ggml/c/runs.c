// Decides which nodes share a kernel. Which of them then share a launch is the compiler's choice.
#include "runs.h"

// What is known of a node of the graph.
typedef struct {
  const tensor *node;
  int uses;       // by the nodes of this graph, which may be a part of a larger one
  int readers;    // the nodes that compute from it or from a view of it
  int last_read;  // the index of the last of them
  bool escapes;   // something outside this graph may read it
} liveness;

typedef struct {
  liveness *slots;
  size_t capacity;
} liveness_table;

typedef struct {
  run run;
  int nodes;
  bool ignores_sizes;
  // For each member, how many of its first axes do not count tokens, as far as the ops tell.
  int fixed_axes[MOST_RUN_TENSORS];
} growing_run;

bool is_view(const tensor *t) {
  return t->op == GGML_OP_NONE || t->op == GGML_OP_VIEW || t->op == GGML_OP_RESHAPE || t->op == GGML_OP_PERMUTE ||
         t->op == GGML_OP_TRANSPOSE;
}

static const tensor *owner(const tensor *t) { return t->view_src ?: t; }

bool is_permanent(const tensor *t) {
  return owner(t)->buffer && owner(t)->buffer->usage != GGML_BACKEND_BUFFER_USAGE_COMPUTE;
}

bool changes_a_cache(const tensor *node) { return node->view_src && is_permanent(node); }

bool is_weight(const tensor *t) {
  return owner(t)->buffer && owner(t)->buffer->usage == GGML_BACKEND_BUFFER_USAGE_WEIGHTS;
}

// These two take their destination as a source, and do not read it.
static tensor *operand(const tensor *node, int index) {
  bool is_destination = (node->op == GGML_OP_CPY && index == 1) || (node->op == GGML_OP_SET_ROWS && index == 2);
  return is_destination ? NULL : node->src[index];
}

static liveness *slot_of(const liveness_table *table, const tensor *t) {
  size_t at = ggml_hash(t) % table->capacity;
  while (table->slots[at].node && table->slots[at].node != t) at = (at + 1) % table->capacity;
  return &table->slots[at];
}

static liveness *liveness_of(const liveness_table *table, const tensor *t) {
  static _Thread_local liveness of_no_node;
  liveness *found = slot_of(table, t);
  return found->node ? found : &of_no_node;
}

static liveness_table study(const struct ggml_cgraph *graph, bool is_for_allocation) {
  liveness_table table = {.capacity = 4 * (size_t)graph->n_nodes + 1};
  table.slots = zeroed(table.capacity, sizeof *table.slots);
  for (int index = 0; index < graph->n_nodes; index++) {
    const tensor *node = graph->nodes[index];
    slot_of(&table, node)->node = node;
    for (int source = 0; source < GGML_MAX_SRC; source++) {
      if (!node->src[source]) continue;
      liveness_of(&table, node->src[source])->uses++;
      if (is_view(node) || node->src[source] == node) continue;
      liveness *read = liveness_of(&table, owner(node->src[source]));
      read->readers++, read->last_read = index;
    }
  }
  for (int index = 0; index < graph->n_nodes; index++) {
    const tensor *node = graph->nodes[index];
    int uses = liveness_of(&table, node)->uses;
    if (!uses || !graph->use_counts || uses != ggml_node_get_use_count(graph, index) ||
        node->flags & GGML_TENSOR_FLAG_OUTPUT)
      liveness_of(&table, owner(node))->escapes = true;
  }
  // The scheduler stops at a node to show it to a callback, which may read its sources too, as llama-imatrix does.
  bool is_shown = graph->n_nodes && !graph->size && !graph->uid && !is_for_allocation;
  for (int source = 0; is_shown && source < GGML_MAX_SRC; source++) {
    const tensor *shown = graph->nodes[graph->n_nodes - 1]->src[source];
    if (shown) liveness_of(&table, owner(shown))->escapes = true;
  }
  return table;
}

static int position(const run *self, const tensor *t) {
  for (int index = self->count - 1; index >= 0; index--)
    if (self->members[index].tensor == t) return index;
  return -1;
}

// The member that computes a tensor or what it is a view of, or -1.
static int computing(const run *self, const tensor *t) {
  int index = position(self, owner(t));
  return index >= 0 && self->members[index].role >= ROLE_INTERNAL ? index : -1;
}

static bool writes_into(const run *self, const tensor *t) {
  for (int index = 0; index < self->count; index++)
    if (self->members[index].role >= ROLE_INTERNAL && self->members[index].tensor->view_src == owner(t)) return true;
  return false;
}

// Returns a view's fixed axes, or 0 if it moves, splits or merges an axis of tokens: the kernel would then serve only
// one count of them.
static int fixed_axes_of_view(const tensor *view, int fixed_axes) {
  const tensor *base = view->view_src;
  int axis = GGML_MAX_DIMS;
  if (view->type != base->type || ggml_is_quantized(view->type)) return 0;
  for (int outer = GGML_MAX_DIMS - 1; outer >= fixed_axes; outer--) {
    if (base->ne[outer] == 1) continue;
    do axis--;
    while (axis >= 0 && view->ne[axis] == 1);
    if (axis < 0 || view->ne[axis] != base->ne[outer] || view->nb[axis] != base->nb[outer]) return 0;
  }
  return MAX(axis, 1);
}

static int fixed_axes_of_node(const growing_run *self, const member *node) {
  switch (node->tensor->op) {
    case GGML_OP_MUL_MAT: return 1;
    case GGML_OP_MUL_MAT_ID:
    case GGML_OP_ADD_ID:
    case GGML_OP_ROPE:
    case GGML_OP_FLASH_ATTN_EXT: return 2;
    default: break;
  }
  for (int index = 0; index < GGML_MAX_SRC; index++) {
    const member *source = node->sources[index] < 0 ? NULL : &self->run.members[node->sources[index]];
    if (source && source->role != ROLE_INPUT && ggml_are_same_shape(source->tensor, node->tensor))
      return self->fixed_axes[node->sources[index]];
  }
  return MAX(ggml_n_dims(node->tensor) - 1, 1);
}

// These read and write through strides of their own, or have rows whose length is that of the context or the batch.
static bool always_stands_alone(const tensor *node) {
  switch (node->op) {
    case GGML_OP_CONCAT:
    case GGML_OP_PAD:
    case GGML_OP_SSM_CONV:
    case GGML_OP_GATED_DELTA_NET: return true;
    case GGML_OP_CONT: return node->src[0]->op == GGML_OP_TRANSPOSE;
    case GGML_OP_MUL_MAT:
      return ggml_n_dims(node->src[0]) > 2 || (node->src[0]->op != GGML_OP_NONE && !is_weight(node->src[0]));
    case GGML_OP_SOFT_MAX: return node->src[1];
    case GGML_OP_SET_ROWS: return node->ne[0] == 1 || ggml_n_dims(node) > 2;
    default: return false;
  }
}

// A copy does too, if it merges or splits the axes of tokens and sequences. With `at_any_size`, tells whether it might.
static bool regroups_tokens(const tensor *node, bool at_any_size) {
  switch (node->op) {
    case GGML_OP_CONT: return at_any_size || node->src[0]->ne[3] != node->ne[3];
    case GGML_OP_CPY: return at_any_size || (ggml_n_dims(node) > 2 && !ggml_are_same_shape(node->src[0], node));
    case GGML_OP_GET_ROWS: return at_any_size || (node->ne[0] > 1 && ggml_n_dims(node->src[0]) > 2);
    default: return false;
  }
}

static bool stands_alone(const growing_run *self, const tensor *node) {
  return always_stands_alone(node) || (!self->ignores_sizes && regroups_tokens(node, false));
}

bool may_be_input(const run *self, int index) {
  int readers = 0;
  for (const member *each = self->members + index; each < self->members + self->count; each++)
    for (int source = 0; source < GGML_MAX_SRC; source++) readers += each->sources[source] == index;
  return self->members[index].role <= ROLE_VIEW || readers > 1 || regroups_tokens(self->members[index].tensor, true);
}

// A layer's blocks start at the norms of the residual stream, and at attention. Cut there, all layers share a few
// kernels, which compile side by side.
static bool starts_a_block(const liveness_table *table, const tensor *node) {
  bool is_norm = node->op == GGML_OP_RMS_NORM || node->op == GGML_OP_NORM;
  const liveness *source = is_norm && !node->src[0]->view_src ? slot_of(table, node->src[0]) : NULL;
  return node->op == GGML_OP_FLASH_ATTN_EXT || (source && (source->readers > 1 || source->escapes));
}

// An input that is overwritten is first copied to scratch. A shift of the context overwrites each layer's keys, which
// would not all fit there.
static bool rewrites_a_cache(const run *self) {
  const tensor *last = self->members[self->count - 1].tensor;
  if (!changes_a_cache(last)) return false;
  for (int index = 0; index < self->count; index++)
    if (self->members[index].role == ROLE_INPUT && owner(self->members[index].tensor) == last->view_src) return true;
  return false;
}

// A kernel reads all its inputs as they were before it, and writes each byte once.
static bool can_take(const growing_run *self, const tensor *node) {
  const run *taken = &self->run;
  if (self->nodes == MOST_RUN_NODES || taken->count + GGML_MAX_SRC >= MOST_RUN_TENSORS) return false;
  if (stands_alone(self, node) || stands_alone(self, taken->members[taken->count - 1].tensor)) return false;
  if (rewrites_a_cache(taken)) return false;
  if (node->view_src && (computing(taken, node) >= 0 || writes_into(taken, node))) return false;
  for (int index = 0; index < GGML_MAX_SRC; index++) {
    const tensor *source = operand(node, index);
    if (!source) continue;
    if (writes_into(taken, source)) return false;
    int base = self->ignores_sizes ? -1 : computing(taken, source);
    if (base >= 0 && source->view_src && !fixed_axes_of_view(source, self->fixed_axes[base])) return false;
  }
  return true;
}

static member new_member(tensor *t, role role) {
  member made = {t, role};
  memset(made.sources, -1, sizeof made.sources);
  return made;
}

static int take_source(growing_run *self, tensor *source) {
  run *taken = &self->run;
  int index = position(taken, source), base = computing(taken, source);
  if (index >= 0) return index;
  taken->members[taken->count] = new_member(source, base < 0 ? ROLE_INPUT : ROLE_VIEW);
  taken->members[taken->count].sources[0] = base;
  if (base >= 0) self->fixed_axes[taken->count] = fixed_axes_of_view(source, self->fixed_axes[base]);
  return taken->count++;
}

static void take(growing_run *self, tensor *node) {
  member made = new_member(node, ROLE_OUTPUT);
  for (int index = 0; index < GGML_MAX_SRC; index++)
    if (operand(node, index)) made.sources[index] = take_source(self, node->src[index]);
  self->fixed_axes[self->run.count] = fixed_axes_of_node(self, &made);
  self->run.members[self->run.count++] = made;
  self->nodes++;
}

// `end` is the index of the first node that is not in the run.
static void close_run(growing_run *self, const liveness_table *table, int end, bytes *runs) {
  // The last member stays an output, even if only nodes with nothing to compute read it.
  for (int index = 0; index < self->run.count - 1; index++) {
    member *each = &self->run.members[index];
    const liveness *life = liveness_of(table, each->tensor);
    // Only ggml's allocator reuses a node's memory. A program that allocates its own may read any node afterwards.
    bool is_kept = each->tensor->view_src || life->escapes || is_permanent(each->tensor);
    if (each->role == ROLE_OUTPUT && !is_kept && life->readers && life->last_read < end) each->role = ROLE_INTERNAL;
  }
  if (self->nodes) append(runs, &self->run, sizeof self->run);
  self->run.count = self->nodes = 0;
}

void split_graph(const struct ggml_cgraph *graph, bool is_for_allocation, bytes *runs) {
  liveness_table table = study(graph, is_for_allocation);
  growing_run current = {.ignores_sizes = is_for_allocation};
  for (int index = 0; index < graph->n_nodes; index++) {
    tensor *node = graph->nodes[index];
    bool is_idle = ggml_is_empty(node) || !(node->flags & GGML_TENSOR_FLAG_COMPUTE) ||
                   (node->op == GGML_OP_SET_ROWS && ggml_is_empty(node->src[0]));
    if (is_view(node) || (is_idle && !is_for_allocation)) continue;
    if (current.nodes && (starts_a_block(&table, node) || !can_take(&current, node)))
      close_run(&current, &table, index, runs);
    take(&current, node);
  }
  close_run(&current, &table, graph->n_nodes, runs);
  free(table.slots);
}

void split_run(const run *whole, bytes *runs) {
  for (int index = 0; index < whole->count; index++) {
    if (whole->members[index].role < ROLE_INTERNAL) continue;
    growing_run single = {0};
    take(&single, whole->members[index].tensor);
    append(runs, &single.run, sizeof single.run);
  }
}
