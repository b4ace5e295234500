// A run is consecutive nodes of a graph that become one kernel. `wavesmith.ggml.runs` reads its description.
#pragma once

#include "common.h"

enum { MOST_RUN_NODES = 48, MOST_RUN_TENSORS = 160, NUMBERS_PER_TENSOR = 2 * GGML_MAX_DIMS + 1 };

// An input is read from memory, with whatever strides it has. A view is one of a node of the same run.
typedef enum { ROLE_INPUT, ROLE_VIEW, ROLE_INTERNAL, ROLE_OUTPUT } role;

typedef struct {
  tensor *tensor;
  role role;
  int16_t sources[GGML_MAX_SRC];  // among the run's members, or -1
} member;

typedef struct {
  int count;
  member members[MOST_RUN_TENSORS];  // each after its sources; the last is a node
} run;

// Appends a graph's runs, without the nodes that have nothing to compute. llama.cpp plans its memory once for batches
// of all sizes, so `is_for_allocation` keeps those nodes, and leaves out the cuts that depend on sizes.
void split_graph(const struct ggml_cgraph *, bool is_for_allocation, bytes *runs);

// Whether a member of a run for allocation is an input, or is likely to become one by such a cut.
bool may_be_input(const run *, int index);

// Appends a run for each node.
void split_run(const run *, bytes *runs);

// Appends what all calls of a kernel have in common. It has no size and no address.
void append_structure(const run *, bytes *key);

// Appends the run as JSON, with its sizes and strides.
void append_description(const run *, bytes *text);

// What an entry's expressions are in: each member's sizes, its strides and the low bits of its address.
int64_t run_number(const run *, int64_t index);

// Whether a tensor lies as a kernel's argument must: in dense rows, aligned as far as their length allows.
bool is_plain(const tensor *);

bool is_view(const tensor *);

// Whether a tensor outlives the graph, as weights and caches do.
bool is_permanent(const tensor *);
bool is_weight(const tensor *);

// Whether a node writes in place into such a tensor.
bool changes_a_cache(const tensor *node);
