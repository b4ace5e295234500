// Takes a graph to a plan, which is its launches with every address and size filled in, and runs that on a stream.
#pragma once

#include "platform.h"

enum { MOST_PLANS = 64 };

typedef struct {
  bytes steps;
  uint64_t graph_id, last_used;
  int starts;
  void *captured;
} plan;

// One of ggml's backends.
typedef struct {
  device *gpu;
  void *stream;
  void *copied;  // an event for another GPU to wait for
  bytes reads;   // the host's memory that copies have been started to since the last wait
  bool has_stale_cache;
  char *scratch;
  size_t scratch_bytes;
  plan plans[MOST_PLANS];
  uint64_t clock;
} queue;

enum ggml_status compute(queue *, const struct ggml_cgraph *);

// Waits for the stream, and frees the plans and their scratch.
void forget_plans(queue *);
