#include "plans.h"

#include "catalog.h"

enum { SCRATCH_ALIGNMENT = 256, SCRATCH_STEP = 1 << 20 };

// A step of a plan that is no launch. It starts as a launch with no code would.
typedef struct {
  const code *none;
  void *to;
  const void *from;
  size_t size;
} copy_step;

typedef struct {
  bytes runs, entries;
  int count;
} program;

static bool assemble(device *gpu, const struct ggml_cgraph *graph, program *self) {
  split_graph(graph, false, &self->runs);
  for (bool has_split = true; has_split;) {
    const run *runs = (const run *)self->runs.data;
    self->count = self->runs.size / sizeof(run);
    self->entries.size = 0;
    entry **entries = extend(&self->entries, self->count * sizeof(entry *));
    if (!find_entries(gpu, runs, self->count, entries)) return false;
    has_split = false;
    for (int index = 0; index < self->count; index++) has_split |= entries[index]->is_split;
    if (!has_split) break;
    bytes finer = {0};
    for (int index = 0; index < self->count; index++) {
      if (entries[index]->is_split) split_run(&runs[index], &finer);
      else append(&finer, &runs[index], sizeof(run));
    }
    free(self->runs.data);
    self->runs = finer;
  }
  return true;
}

static bool is_overwritten(const run *call, const tensor *input) {
  const char *start = input->data, *end = start + ggml_nbytes(input);
  for (const member *each = call->members; each < call->members + call->count; each++) {
    const char *written = each->tensor->data;
    if (each->role == ROLE_OUTPUT && written < end && start < written + ggml_nbytes(each->tensor)) return true;
  }
  return false;
}

// Appends a run's steps, and returns the scratch that they take. A kernel's results may share no memory with its
// arguments, so an input that is overwritten, as by an op in place, is first copied.
static size_t append_steps(const run *call, const entry *code, char *scratch, bytes *steps) {
  char *addresses[MOST_RUN_TENSORS];
  size_t used = entry_scratch(code, call);
  for (int index = 0; index < call->count; index++) {
    const tensor *each = call->members[index].tensor;
    addresses[index] = each->data;
    if (call->members[index].role != ROLE_INPUT || !is_overwritten(call, each)) continue;
    used = GGML_PAD(used, SCRATCH_ALIGNMENT) + (size_t)each->data % SCRATCH_ALIGNMENT;
    addresses[index] = (char *)((uintptr_t)scratch + used);
    append(steps, &(copy_step){NULL, addresses[index], each->data, ggml_nbytes(each)}, sizeof(copy_step));
    used += ggml_nbytes(each);
  }
  append_launches(code, call, addresses, scratch, steps);
  return used;
}

static size_t write_steps(const program *self, char *scratch, bytes *steps) {
  size_t needed = steps->size = 0;
  for (int index = 0; index < self->count; index++) {
    size_t own =
        append_steps((const run *)self->runs.data + index, ((entry **)self->entries.data)[index], scratch, steps);
    needed = MAX(needed, own);
  }
  return needed;
}

static void forget_plan(queue *self, plan *old) {
  if (old->captured) {
    insist(self->gpu, finish(self->gpu, self->stream));
    self->gpu->platform->free_graph(self->gpu, old->captured);
  }
  free(old->steps.data);
  *old = (plan){0};
}

void forget_plans(queue *self) {
  insist(self->gpu, finish(self->gpu, self->stream));
  for (int index = 0; index < MOST_PLANS; index++) forget_plan(self, &self->plans[index]);
  if (self->scratch) self->gpu->platform->release(self->gpu, self->scratch, self->scratch_bytes, false);
  self->scratch = NULL, self->scratch_bytes = 0;
}

static bool grow_scratch(queue *self, size_t needed) {
  forget_plans(self);
  size_t size = GGML_PAD(needed, SCRATCH_STEP);
  if (!(self->scratch = self->gpu->platform->allocate(self->gpu, size, false)))
    return FAIL("%s has no room for %zu MiB of scratch", self->gpu->name, size >> 20);
  self->scratch_bytes = size;
  return true;
}

// Takes over the steps. A plan that has the same is used again, with what was captured of it.
static plan *plan_of(queue *self, bytes *steps) {
  plan *oldest = self->plans;
  for (plan *each = self->plans; each < self->plans + MOST_PLANS; each++) {
    if (are_equal(&each->steps, steps)) return each;
    if (each->last_used < oldest->last_used) oldest = each;
  }
  forget_plan(self, oldest);
  oldest->steps = *steps;
  *steps = (bytes){0};
  return oldest;
}

static enum ggml_status make_plan(queue *self, const struct ggml_cgraph *graph, plan **made) {
  program whole = {0};
  bytes steps = {0};
  enum ggml_status status = assemble(self->gpu, graph, &whole) ? GGML_STATUS_SUCCESS : GGML_STATUS_FAILED;
  size_t needed = status ? 0 : write_steps(&whole, self->scratch, &steps);
  if (needed > self->scratch_bytes) {
    if (grow_scratch(self, needed)) write_steps(&whole, self->scratch, &steps);
    else status = GGML_STATUS_ALLOC_FAILED;
  }
  if (!status) *made = plan_of(self, &steps);
  free(whole.runs.data);
  free(whole.entries.data);
  free(steps.data);
  return status;
}

static bool start_steps(queue *self, const bytes *steps) {
  const platform *driver = self->gpu->platform;
  for (const char *at = steps->data; at < steps->data + steps->size;) {
    const launch *step = (const launch *)at;
    if (!step->code) {
      const copy_step *copy = (const copy_step *)at;
      if (!driver->copy(self->gpu, self->stream, copy->to, copy->from, copy->size)) return false;
      at += sizeof *copy;
      continue;
    }
    if (!driver->launch(self->gpu, self->stream, step)) return false;
    const argument *each = (const argument *)(step + 1);
    for (int64_t left = step->argument_count; left; left--) each = next_argument(each);
    at = (const char *)each;
  }
  return true;
}

// If this fails, the plan goes on launching its steps one by one.
static void capture(queue *self, plan *chosen) {
  const platform *driver = self->gpu->platform;
  if (!driver->begin_capture || !chosen->steps.size || setting("GGML_WAVESMITH_NO_GRAPHS")) return;
  if (!driver->begin_capture(self->gpu, self->stream)) return;
  bool is_whole = start_steps(self, &chosen->steps);
  void *captured = driver->end_capture(self->gpu, self->stream);
  if (is_whole) chosen->captured = captured;
  else if (captured) driver->free_graph(self->gpu, captured);
}

enum ggml_status compute(queue *self, const struct ggml_cgraph *graph) {
  if (self->gpu->has_failed) return LOG(ERROR, "%s has failed before", self->gpu->name), GGML_STATUS_FAILED;
  plan *chosen = NULL;
  for (int index = 0; index < MOST_PLANS && graph->uid; index++)
    if (self->plans[index].graph_id == graph->uid) chosen = &self->plans[index];
  enum ggml_status status = chosen ? GGML_STATUS_SUCCESS : make_plan(self, graph, &chosen);
  if (status) return status;
  chosen->graph_id = graph->uid, chosen->last_used = ++self->clock;
  if (chosen->captured)
    return self->gpu->platform->replay(self->gpu, self->stream, chosen->captured) ? status : GGML_STATUS_FAILED;
  if (!start_steps(self, &chosen->steps)) return GGML_STATUS_FAILED;
  // A plan that has come twice will come again. Capturing it now overlaps with the work that was just started.
  if (++chosen->starts == 2) capture(self, chosen);
  return status;
}
