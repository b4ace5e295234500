// The emulator as a platform. Its memory is one file, which the emulator's process maps too.
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "helper.h"
#include "platform.h"

// Addresses are never used twice, and only pages that are written take memory.
static const size_t ADDRESSES = (size_t)1 << 38, PAGE = 4096, DEFAULT_MEGABYTES = 8192;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static helper emulator = {"emulator", "wavesmith.ggml.emulation"};
static int file;
static char *memory;
static size_t next_address, used[MOST_DEVICES];

static int find(device *devices, int most) {
  file = memfd_create("wavesmith", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, ADDRESSES) ||
      (memory = mmap(NULL, ADDRESSES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0)) == MAP_FAILED)
    return FAIL("cannot make the emulator's memory: %s", strerror(errno));
  return find_listed("GGML_WAVESMITH_EMULATE", "emulated", devices, most);
}

static bool measure(device *gpu, size_t *free, size_t *total) {
  const char *given = setting("GGML_WAVESMITH_EMULATE_MB");
  *total = (given ? strtoul(given, NULL, 10) : DEFAULT_MEGABYTES) << 20;
  *free = *total - MIN(*total, used[gpu->index]);
  return true;
}

static void *allocate(device *gpu, size_t size, bool is_pinned) {
  if (is_pinned) return ggml_aligned_malloc(size);
  size_t free, total;
  pthread_mutex_lock(&lock);
  measure(gpu, &free, &total);
  char *start = size <= free && size <= ADDRESSES - next_address ? memory + next_address : NULL;
  if (start) next_address += GGML_PAD(size, PAGE), used[gpu->index] += size;
  pthread_mutex_unlock(&lock);
  if (!start) LOG(ERROR, "%s: out of memory", gpu->name);
  // A kernel that reads what nothing wrote gets NaN.
  return start ? memset(start, 0xFF, size) : NULL;
}

static void release(device *gpu, void *start, size_t size, bool is_pinned) {
  if (is_pinned) return ggml_aligned_free(start, size);
  pthread_mutex_lock(&lock);
  used[gpu->index] -= size;
  pthread_mutex_unlock(&lock);
  madvise(start, GGML_PAD(size, PAGE), MADV_REMOVE);
}

static bool copy(device *gpu, void *stream, void *to, const void *from, size_t size) { return memmove(to, from, size); }

static bool fill(device *gpu, void *stream, void *to, uint8_t value, size_t size) { return memset(to, value, size); }

static void *load(device *gpu, const code *own) { return (void *)own; }

// The message is a line of JSON, and then the code object.
static bool start(device *gpu, void *stream, const launch *step) {
  const code *own = step->code;
  bytes message = {0}, answer = {0};
  append_text(&message, "{\"memory\":\"/proc/%d/fd/%d\",\"symbol\":\"%s\",\"lds\":%u,", getpid(), file, own->symbol,
              own->lds_bytes);
  append_text(&message, "\"grid\":[%ld,%ld,%ld],\"block\":[%u,%u,%u],\"arguments\":[", step->grid[0], step->grid[1],
              step->grid[2], own->block[0], own->block[1], own->block[2]);
  const argument *each = (const argument *)(step + 1);
  for (int index = 0; index < step->argument_count; index++, each = next_argument(each)) {
    int64_t value = each->value - (each->kind == ARGUMENT_POINTER ? (int64_t)memory : 0);
    append_text(&message, "%s[%ld,%ld,%ld]", index ? "," : "", each->kind, value, each->extent);
  }
  append_text(&message, "]}\n");
  append(&message, own->image, own->image_bytes);
  int64_t number;
  bool is_error;
  pthread_mutex_lock(&lock);
  bool has_run =
      helper_send(&emulator, &message) && helper_receive(&emulator, &number, &answer, &is_error) && !is_error;
  pthread_mutex_unlock(&lock);
  free(message.data);
  free(answer.data);
  return has_run;
}

const platform emulated_platform = {find, measure, allocate, release, copy, fill, load, start};
