// A Python process that answers requests: the compiler, or the emulator. `wavesmith.ggml.channel` is its side.
#pragma once

#include <sys/types.h>

#include "common.h"

typedef struct {
  const char *role, *module;
  pid_t process;  // 0 while there is none
  int socket;
} helper;

// Sends a message, and first starts the process if none is running.
bool helper_send(helper *, const bytes *message);

// Waits for an answer, and logs one that is an error. If this fails, the process is gone.
bool helper_receive(helper *, int64_t *number, bytes *answer, bool *is_error);
