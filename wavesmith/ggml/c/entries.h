// An entry is one compiled variant of a run: the sizes and strides that it serves, and its launches.
// `wavesmith.ggml.entries` writes it, and describes its bytes.
#pragma once

#include "platform.h"
#include "runs.h"

typedef struct entry {
  struct entry *next;
  char hash[65];
  const char *name, *source;
  // The run could not be compiled as one, so each node is a run. `source` says why.
  bool is_split;
  bool is_announced;
  const int64_t *conditions, *scratch, *launches;
  int64_t code_count;
  code *codes;
} entry;

// Takes over bytes whose hash has been checked. An entry is never freed, since a captured graph may use its code.
entry *entry_of(bytes *content);

bool entry_serves(const entry *, const run *);
size_t entry_scratch(const entry *, const run *);

// Appends a `launch` to a plan for each of the entry's. `addresses` has one for each member of the run.
void append_launches(const entry *, const run *, char *const *addresses, char *scratch, bytes *plan);
