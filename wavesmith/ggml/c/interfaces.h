// The parts of ggml's interface, which registry.c puts together.
#pragma once

#include "platform.h"

// Fills in a device's two types of buffers.
void describe_memory(device *);

// The device whose memory holds a tensor, or NULL.
device *device_holding(const tensor *);

ggml_backend_t new_backend(ggml_backend_dev_t, const char *parameters);
ggml_backend_event_t new_event(ggml_backend_dev_t);
void free_event(ggml_backend_dev_t, ggml_backend_event_t);
void finish_event(ggml_backend_dev_t, ggml_backend_event_t);

// Whether `wavesmith.ggml.ops` can translate a node.
bool is_claimed(const tensor *);

// Whether the ggml in this process is the one that the backend was built for. If not, this says how they differ.
bool is_own_ggml(void);
