#include "entries.h"

// In the order of `wavesmith.ggml.entries.OPERATIONS`.
enum { CONSTANT, NUMBER, ADD, SUB, MUL, DIV, CEILDIV, MAXIMUM, MINIMUM };
enum { IN_SCRATCH = -1 };

typedef const int64_t *cursor;

// Sizes are never negative. What overflows stays at INT64_MAX, which every condition refuses.
static int64_t evaluate(cursor *at, const run *call) {
  int64_t operation = *(*at)++;
  if (operation == CONSTANT) return *(*at)++;
  if (operation == NUMBER) return run_number(call, *(*at)++);
  int64_t a = evaluate(at, call), b = evaluate(at, call);
  switch (operation) {
    case ADD: return __builtin_add_overflow(a, b, &a) ? INT64_MAX : a;
    case MUL: return __builtin_mul_overflow(a, b, &a) ? INT64_MAX : a;
    case SUB: return a == INT64_MAX ? a : MAX(a - b, 0);
    case DIV: return a == INT64_MAX ? a : a / MAX(b, 1);
    case CEILDIV: return a == INT64_MAX ? a : a / b + (a % b != 0);
    case MAXIMUM: return MAX(a, b);
    default: return MIN(a, b);
  }
}

static const void *section(cursor *at, size_t *size) {
  size_t length = *(*at)++;
  const void *start = *at;
  *at += length / sizeof **at + 1;
  if (size) *size = length;
  return start;
}

entry *entry_of(bytes *content) {
  entry *self = zeroed(1, sizeof *self);
  sha256(content->data, content->size, self->hash);
  cursor at = (cursor)content->data;
  *content = (bytes){0};
  self->name = section(&at, NULL);
  self->source = section(&at, NULL);
  self->conditions = section(&at, NULL);
  self->scratch = section(&at, NULL);
  self->launches = section(&at, NULL);
  self->is_split = *at++;
  self->codes = zeroed(self->code_count = *at++, sizeof *self->codes);
  for (code *each = self->codes; each < self->codes + self->code_count; each++) {
    each->symbol = section(&at, NULL);
    each->image = section(&at, &each->image_bytes);
    for (int axis = 0; axis < 3; axis++) each->block[axis] = *at++;
    each->lds_bytes = *at++;
    each->starts_early = *at++;
  }
  return self;
}

bool entry_serves(const entry *self, const run *call) {
  cursor at = self->conditions;
  for (int64_t left = *at++; left; left--) {
    int64_t is_equation = *at++, a = evaluate(&at, call), b = evaluate(&at, call);
    if (is_equation ? a != b : a > b) return false;
  }
  return true;
}

size_t entry_scratch(const entry *self, const run *call) { return evaluate(&(cursor){self->scratch}, call); }

static void append_argument(cursor *at, const run *call, char *const *addresses, char *scratch, bytes *plan) {
  argument made = {*(*at)++};
  if (made.kind == ARGUMENT_I32 || made.kind == ARGUMENT_I64) {
    made.value = evaluate(at, call);
  } else {
    int64_t place = *(*at)++, offset = evaluate(at, call);
    made.value = (int64_t)(place == IN_SCRATCH ? scratch : addresses[place]) + offset;
    made.extent = place == IN_SCRATCH ? evaluate(at, call) : (int64_t)ggml_nbytes(call->members[place].tensor) - offset;
  }
  append(plan, &made, sizeof made);
  for (size_t field = 0; made.kind == ARGUMENT_TENSOR_MAP && field < sizeof(tensor_map) / sizeof(int64_t); field++)
    append_word(plan, evaluate(at, call));
}

void append_launches(const entry *self, const run *call, char *const *addresses, char *scratch, bytes *plan) {
  cursor at = self->launches;
  for (int index = 0; index < self->code_count; index++) {
    size_t start = plan->size;
    launch made = {&self->codes[index]};
    for (int axis = 0; axis < 3; axis++) made.grid[axis] = evaluate(&at, call);
    made.argument_count = *at++;
    append(plan, &made, sizeof made);
    for (int64_t left = made.argument_count; left; left--) append_argument(&at, call, addresses, scratch, plan);
    // A driver takes an empty grid for an error.
    if (!made.grid[0] || !made.grid[1] || !made.grid[2]) plan->size = start;
  }
}
