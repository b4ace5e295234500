// What all files of the backend use: ggml's headers, messages, growing arrays and hashes.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ggml-backend-impl.h"
#include "ggml-impl.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof(*(array))))
#define LOG(level, format, ...) ggml_log_internal(GGML_LOG_LEVEL_##level, "wavesmith: " format "\n", ##__VA_ARGS__)
// Logs an error, and is false.
#define FAIL(...) (LOG(ERROR, __VA_ARGS__), false)

typedef struct ggml_tensor tensor;

// These end the process if the host has no memory, as ggml does.
void *zeroed(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

// Bytes that grow at their end. A zero byte follows them, so they can be used as a string.
typedef struct {
  char *data;
  size_t size, capacity;
} bytes;

void *extend(bytes *array, size_t size);
void append(bytes *array, const void *data, size_t size);
void append_word(bytes *array, int64_t word);
__attribute__((format(printf, 2, 3))) void append_text(bytes *array, const char *format, ...);
bool append_file(bytes *array, const char *path);
bool are_equal(const bytes *a, const bytes *b);

// A variable of the environment, or NULL if it is unset or empty.
const char *setting(const char *name);

// Writes 64 hexadecimal digits and a zero byte.
void sha256(const void *data, size_t size, char *digits);
