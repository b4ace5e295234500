#include "catalog.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <utime.h>

#include "built.h"
#include "helper.h"

// The entries of one structure of run, on one chip.
typedef struct family {
  struct family *next;
  bytes structure;
  char key[65];  // the name of its folder on disk
  entry *entries;
} family;

enum { BUCKETS = 1024, MOST_LOADERS = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static family *families[BUCKETS];
static helper compiler = {"compiler", "wavesmith.ggml.service"};

// All that shapes code besides the run and the chip. The compiler reads the same variables.
static const char *compiler_identity(void) {
  static char digits[65];
  if (*digits) return digits;
  bytes all = {0};
  append_text(&all, "%s\n%s\n%s\n", BUILT_COMPILER, BUILT_GGML_HEADERS, setting("WAVESMITH_SCHEDULE") ?: "");
  const char *tuning = setting("GGML_WAVESMITH_TUNING");
  if (tuning && !append_file(&all, tuning)) append_text(&all, "%s", tuning);
  sha256(all.data, all.size, digits);
  free(all.data);
  return digits;
}

static family *family_of(const device *gpu, const run *call) {
  static bytes structure;
  structure.size = 0;
  append(&structure, compiler_identity(), 64);
  append(&structure, gpu->chip, strlen(gpu->chip) + 1);
  append_structure(call, &structure);
  uint32_t hash = 0;
  for (size_t at = 0; at < structure.size; at++) hash = hash * 31 + structure.data[at];
  family **bucket = &families[hash % BUCKETS], *found = *bucket;
  while (found && !are_equal(&found->structure, &structure)) found = found->next;
  if (found) return found;
  found = zeroed(1, sizeof *found);
  append(&found->structure, structure.data, structure.size);
  sha256(structure.data, structure.size, found->key);
  found->next = *bucket;
  return *bucket = found;
}

static entry *serving(const family *kin, const run *call) {
  entry *split = NULL;
  for (entry *each = kin->entries; each; each = each->next) {
    if (!entry_serves(each, call)) continue;
    if (!each->is_split) return each;
    split = each;
  }
  return split;
}

static void adopt(family *kin, bytes *content) {
  entry **end = &kin->entries;
  while (*end) end = &(*end)->next;
  *end = entry_of(content);
}

static bool has_entry(const family *kin, const char *hash) {
  for (const entry *each = kin->entries; each; each = each->next)
    if (!strncmp(each->hash, hash, 64)) return true;
  return false;
}

// A file's name is the hash of its bytes, so one that is damaged shows.
static void read_folder(family *kin, char *root) {
  char *folder = root ? formatted("%s/%s", root, kin->key) : NULL, hash[65];
  DIR *listing = folder ? opendir(folder) : NULL;
  for (struct dirent *item; listing && (item = readdir(listing));) {
    if (strlen(item->d_name) != 68 || strcmp(item->d_name + 64, ".run") || has_entry(kin, item->d_name)) continue;
    char *path = formatted("%s/%s", folder, item->d_name);
    bytes content = {0};
    bool is_read = append_file(&content, path);
    sha256(content.data, content.size, hash);
    if (is_read && !strncmp(hash, item->d_name, 64)) adopt(kin, &content), utime(path, NULL);
    else LOG(WARN, "%s is damaged, and is not used", path);
    free(content.data);
    free(path);
  }
  if (listing) closedir(listing);
  free(folder);
  free(root);
}

// Where `wavesmith ggml precompile` writes: beside this library.
static char *precompiled_folder(void) {
  Dl_info library;
  const char *slash = dladdr(&compiler, &library) ? strrchr(library.dli_fname, '/') : NULL;
  return slash ? formatted("%.*s/kernels", (int)(slash - library.dli_fname), library.dli_fname) : NULL;
}

// As `wavesmith.api.cache.store` finds it.
static char *cache_folder(void) {
  const char *size = setting("WAVESMITH_CACHE_MB"), *named = setting("WAVESMITH_CACHE_DIR"), *home = setting("HOME");
  if (size && !atol(size)) return NULL;
  if (named) return home && !strncmp(named, "~/", 2) ? formatted("%s%s", home, named + 1) : formatted("%s", named);
  if ((named = setting("XDG_CACHE_HOME"))) return formatted("%s/wavesmith", named);
  return home ? formatted("%s/.cache/wavesmith", home) : NULL;
}

static entry *look_up(const device *gpu, family *kin, const run *call) {
  entry *found = serving(kin, call);
  if (found) return found;
  read_folder(kin, precompiled_folder());
  // What is precompiled must not lean on this machine's cache.
  if (gpu->platform != &absent_platform) read_folder(kin, cache_folder());
  return serving(kin, call);
}

static bool have_same_sizes(const run *a, const run *b) {
  for (int index = 0; index < a->count; index++)
    if (!ggml_are_same_shape(a->members[index].tensor, b->members[index].tensor)) return false;
  return true;
}

// Compiles the runs that `wanted` lists, all at once.
static bool compile(const device *gpu, const run *runs, family **kin, const int *wanted, int count) {
  bytes request = {0}, answer = {0};
  append_text(&request, "{\"compiler\":\"%s\",\"chip\":\"%s\",\"runs\":[", BUILT_COMPILER, gpu->chip);
  for (int index = 0; index < count; index++) {
    append_text(&request, "%s{\"key\":\"%s\",\"tensors\":", index ? "," : "", kin[wanted[index]]->key);
    append_description(&runs[wanted[index]], &request);
    append_text(&request, "}");
  }
  append_text(&request, "]}");
  bool is_running = helper_send(&compiler, &request), has_all = true;
  for (int left = count; left && is_running; left--) {
    int64_t number;
    bool is_error;
    if (!(is_running = helper_receive(&compiler, &number, &answer, &is_error))) break;
    if (is_error || number < 0 || number >= count) has_all = false;
    else adopt(kin[wanted[number]], &answer);
  }
  for (int index = 0; index < count && is_running && has_all; index++)
    has_all =
        serving(kin[wanted[index]], &runs[wanted[index]]) || FAIL("a kernel does not serve the call that it is for");
  free(request.data);
  free(answer.data);
  return is_running && has_all;
}

static void announce(entry *self) {
  if (self->is_announced) return;
  self->is_announced = true;
  if (self->is_split) return LOG(WARN, "the nodes of %s run one by one: %s", self->name, self->source);
  const char *folder = setting("GGML_WAVESMITH_SAVE");
  if (!folder) return;
  mkdir(folder, 0777);
  char *path = formatted("%s/%s.ws", folder, self->name);
  // A name holds a hash of the text, so a file that is there has the same kernel, or the user's edit of it.
  FILE *file = fopen(path, "wxe");
  bool is_written = file && fputs(self->source, file) >= 0;
  if (file ? fclose(file) || !is_written : errno != EEXIST) LOG(WARN, "cannot write %s: %s", path, strerror(errno));
  free(path);
}

typedef struct {
  device *gpu;
  code **codes;
  int count;
  _Atomic int next;
} loading;

static void *load_some(void *shared) {
  loading *work = shared;
  for (int index; (index = work->next++) < work->count;)
    work->codes[index]->functions[work->gpu->index] = work->gpu->platform->load(work->gpu, work->codes[index]);
  return NULL;
}

// CUDA's driver assembles PTX as it loads it, so several threads do this.
static bool load_code(device *gpu, entry **found, int count) {
  bytes missing = {0};
  for (int index = 0; index < count; index++) {
    bool is_first = true;
    for (int earlier = 0; earlier < index && is_first; earlier++) is_first = found[earlier] != found[index];
    for (code *each = found[index]->codes; is_first && each < found[index]->codes + found[index]->code_count; each++)
      if (!each->functions[gpu->index]) append(&missing, &each, sizeof each);
  }
  loading work = {gpu, (code **)missing.data, missing.size / sizeof(code *)};
  pthread_t loaders[MOST_LOADERS];
  int started = 0;
  while (started < MIN(work.count - 1, MOST_LOADERS) && !pthread_create(&loaders[started], NULL, load_some, &work))
    started++;
  load_some(&work);
  while (started) pthread_join(loaders[--started], NULL);
  bool has_all = true;
  for (int index = 0; index < work.count; index++) has_all &= work.codes[index]->functions[gpu->index] != NULL;
  free(missing.data);
  return has_all;
}

// Lists the runs that have no entry, but only one of those that are alike, as the layers of a model are.
static int list_missing(const device *gpu, const run *runs, int count, family **kin, entry **found, int *wanted) {
  int missing = 0;
  for (int index = 0; index < count; index++) {
    bool is_listed = false;
    for (int at = 0; at < missing && !is_listed; at++)
      is_listed = kin[wanted[at]] == kin[index] && have_same_sizes(&runs[wanted[at]], &runs[index]);
    if (!found[index] && !is_listed && !(found[index] = look_up(gpu, kin[index], &runs[index])))
      wanted[missing++] = index;
  }
  return missing;
}

bool find_entries(device *gpu, const run *runs, int count, entry **found) {
  family **kin = zeroed(count, sizeof *kin);
  int *wanted = zeroed(count, sizeof *wanted);
  bool is_well = true;
  pthread_mutex_lock(&lock);
  for (int index = 0; index < count; index++) kin[index] = family_of(gpu, &runs[index]), found[index] = NULL;
  for (int missing; is_well && (missing = list_missing(gpu, runs, count, kin, found, wanted));)
    is_well = compile(gpu, runs, kin, wanted, missing);
  for (int index = 0; is_well && index < count; index++) announce(found[index]);
  is_well = is_well && load_code(gpu, found, count);
  pthread_mutex_unlock(&lock);
  free(kin);
  free(wanted);
  return is_well;
}
