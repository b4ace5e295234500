// Finds a vendor's library and binds the calls that its header here lists.
#include <dlfcn.h>
#include <glob.h>
#include <pthread.h>
#include <stdlib.h>

// The same in both drivers. The relaxed mode lets a thread load code while a graph is being captured.
enum { WS_ERROR_NO_DEVICE = 100, WS_CAPTURE_RELAXED = 2 };

// A program that needs more of the driver lists those calls before it includes this.
#ifndef WS_MORE_DRIVER_CALLS
#define WS_MORE_DRIVER_CALLS(X)
#endif

#define WS_TEXT_OF(name) #name
#define WS_TEXT(name) WS_TEXT_OF(name)
#define WS_DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
static struct {
  WS_DRIVER_CALLS(WS_DECLARE)
  WS_MORE_DRIVER_CALLS(WS_DECLARE)
} ws_driver;

static const char *ws_describe(int error);

static bool ws_succeeded(ws_call *call, const char *name, int error) {
  if (error)
    ws_fail(call, WAVESMITH_DRIVER_FAILED, "%s failed: %s (" WS_VENDOR " error %d)", name, ws_describe(error), error);
  return !error;
}

#define WS_TRY(call, name, ...) ws_succeeded(call, #name, ws_driver.name(__VA_ARGS__))

// What was wrong with the first library that was there.
typedef struct {
  char text[768];
} ws_complaint;

// Binds every call, or closes the library: while it is open, the loader would hand it out for its soname.
static bool ws_bind(void *library, const char *path, ws_complaint *complaint) {
  const char *missing = NULL;
  void *address;
#define WS_BIND(result, name, ...) \
  if (!(address = dlsym(library, #name)) && !missing) missing = #name; \
  memcpy(&ws_driver.name, &address, sizeof address);
  WS_DRIVER_CALLS(WS_BIND)
  WS_MORE_DRIVER_CALLS(WS_BIND)
  if (missing && !*complaint->text)
    snprintf(complaint->text, sizeof complaint->text, "the " WS_VENDOR " driver is too old: it has no %s (%.600s)",
             missing, path);
  if (missing) dlclose(library);
  return !missing;
}

static bool ws_try_library(const char *path, ws_complaint *complaint) {
  void *library = dlopen(path, RTLD_NOW);
  if (library) return ws_bind(library, path, complaint);
  const char *error = dlerror();
  bool is_absent = !error || (!strncmp(error, path, strlen(path)) && !strncmp(error + strlen(path), ": cannot open", 13));
  if (!is_absent && !*complaint->text)
    snprintf(complaint->text, sizeof complaint->text, "there is no " WS_VENDOR " driver that loads (%.600s)", error);
  return false;
}

// The files of one folder that match a pattern, the newest first.
static bool ws_try_folder(const char *folder, size_t length, const char *pattern, ws_complaint *complaint) {
  char whole[8192];
  size_t used = 0;
  if (2 * length + strlen(pattern) >= sizeof whole) return false;
  for (size_t index = 0; index < length; index++) {
    if (strchr("\\*?[", folder[index])) whole[used++] = '\\';
    whole[used++] = folder[index];
  }
  strcpy(whole + used, pattern);
  glob_t files;
  bool found = false;
  if (glob(whole, 0, NULL, &files)) return false;
  for (size_t index = files.gl_pathc; index > 0 && !found; index--)
    found = ws_try_library(files.gl_pathv[index - 1], complaint);
  globfree(&files);
  return found;
}

static bool ws_try_place(const char *variable, const char *pattern, ws_complaint *complaint) {
  if (!variable) return ws_try_folder("", 0, pattern, complaint);
  for (int index = 0; !pattern && index < WS_COUNT(ws_libraries); index++)
    if (ws_try_library(ws_libraries[index], complaint)) return true;
  // A privileged program takes no folder from its caller.
  for (const char *folder = pattern ? secure_getenv(variable) : NULL; folder && *folder;) {
    size_t length = strcspn(folder, ":");
    if (length && ws_try_folder(folder, length, pattern, complaint)) return true;
    folder += length + (folder[length] == ':');
  }
  return false;
}

// A copy that the program has already stands alone: a second one would not know its streams.
static bool ws_find_library(ws_complaint *complaint) {
  static const struct {
    const char *variable, *pattern;
  } places[] = {WS_PLACES};
  Dl_info linked;
  void *init = dlsym(RTLD_DEFAULT, WS_TEXT(WS_INIT));
  void *library = init && dladdr(init, &linked) ? dlopen(linked.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
  if (library) return ws_bind(library, linked.dli_fname, complaint);
  for (int index = 0; index < WS_COUNT(ws_libraries); index++) {
    library = dlopen(ws_libraries[index], RTLD_NOW | RTLD_NOLOAD);
    if (library && ws_bind(library, ws_libraries[index], complaint)) return true;
  }
  if (*complaint->text) return false;
  for (int index = 0; index < WS_COUNT(places); index++)
    if (ws_try_place(places[index].variable, places[index].pattern, complaint)) return true;
  return false;
}

static void ws_open_driver(ws_call *call) {
  ws_complaint complaint = {""};
  if (!ws_find_library(&complaint)) {
    if (*complaint.text) ws_fail(call, WAVESMITH_NO_DRIVER, "%s", complaint.text);
    ws_fail(call, WAVESMITH_NO_DRIVER, "there is no " WS_VENDOR " driver (%s) on this machine", ws_libraries[0]);
    return;
  }
  int error = ws_driver.WS_INIT(0), count;
  // With no GPU, ROCm 6.0 first complains of an invalid ordinal.
  if (error == WS_ERROR_NO_DEVICE || (error && ws_driver.WS_COUNT_DEVICES(&count) == WS_ERROR_NO_DEVICE))
    ws_fail(call, WAVESMITH_NO_DEVICE, "the " WS_VENDOR " driver finds no GPU");
  ws_succeeded(call, WS_TEXT(WS_INIT), error);
}
