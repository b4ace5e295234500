#include "common.h"

#include <stdarg.h>

static void *present(void *memory) {
  if (!memory) GGML_ABORT("wavesmith: the host is out of memory");
  return memory;
}

void *zeroed(size_t count, size_t size) { return present(calloc(count ? count : 1, size)); }

void *extend(bytes *array, size_t size) {
  if (array->size + size >= array->capacity) {
    array->capacity = 2 * (array->size + size) + 64;
    array->data = present(realloc(array->data, array->capacity));
  }
  array->data[array->size += size] = 0;
  return array->data + array->size - size;
}

void append(bytes *array, const void *data, size_t size) { memcpy(extend(array, size), data, size); }

void append_word(bytes *array, int64_t word) { append(array, &word, sizeof word); }

static char *formatted_list(const char *format, va_list values) {
  char *text = NULL;
  return present(vasprintf(&text, format, values) < 0 ? NULL : text);
}

char *formatted(const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = formatted_list(format, values);
  va_end(values);
  return text;
}

void append_text(bytes *array, const char *format, ...) {
  va_list values;
  va_start(values, format);
  char *text = formatted_list(format, values);
  va_end(values);
  append(array, text, strlen(text));
  free(text);
}

bool append_file(bytes *array, const char *path) {
  FILE *file = fopen(path, "rbe");
  if (!file) return false;
  char piece[16384];
  for (size_t size; (size = fread(piece, 1, sizeof piece, file));) append(array, piece, size);
  bool is_whole = !ferror(file);
  fclose(file);
  return is_whole;
}

bool are_equal(const bytes *a, const bytes *b) {
  return a->size == b->size && (!a->size || !memcmp(a->data, b->data, a->size));
}

const char *setting(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}
