// Finds a vendor's library and binds the calls that its header here lists.
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

// The same in both drivers. The relaxed mode lets a thread load code while a graph is being captured.
enum { WS_ERROR_NO_DEVICE = 100, WS_CAPTURE_RELAXED = 2 };

#define WS_TEXT_OF(name) #name
#define WS_TEXT(name) WS_TEXT_OF(name)
#define WS_DECLARE(result, name, ...) result (*name)(__VA_ARGS__);
static struct {
  WS_DRIVER_CALLS(WS_DECLARE)
} ws_driver;

static const char *ws_describe(int error);

static bool ws_succeeded(ws_call *call, const char *name, int error) {
  if (error)
    ws_fail(call, WAVESMITH_DRIVER_FAILED, "%s failed: %s (" WS_VENDOR " error %d)", name, ws_describe(error), error);
  return !error;
}

#define WS_TRY(call, name, ...) ws_succeeded(call, #name, ws_driver.name(__VA_ARGS__))

// A library that is there but lacks one of its own is worth hearing about.
static void *ws_try_library(const char *name, char *complaint, size_t size) {
  void *library = dlopen(name, RTLD_NOW);
  const char *error = library ? NULL : dlerror();
  bool is_absent = error && !strncmp(error, name, strlen(name)) && !strncmp(error + strlen(name), ": cannot open", 13);
  if (error && !is_absent && !*complaint) snprintf(complaint, size, "%s", error);
  return library;
}

// First any copy that the program has already: a second one would not know its streams.
static void *ws_find_library(ws_call *call) {
  Dl_info linked;
  void *init = dlsym(RTLD_DEFAULT, WS_TEXT(WS_INIT));
  void *library = init && dladdr(init, &linked) ? dlopen(linked.dli_fname, RTLD_NOW | RTLD_NOLOAD) : NULL;
  char complaint[512] = "";
  for (int index = 0; index < WS_COUNT(ws_libraries) && !library; index++)
    library = dlopen(ws_libraries[index], RTLD_NOW | RTLD_NOLOAD);
  for (int index = 0; index < WS_COUNT(ws_libraries) && !library; index++)
    library = ws_try_library(ws_libraries[index], complaint, sizeof complaint);
#ifdef WS_ROOT_VARIABLE
  const char *root = getenv(WS_ROOT_VARIABLE);
  for (int index = 0; index < WS_COUNT(ws_libraries) && !library; index++) {
    char path[4096];
    snprintf(path, sizeof path, "%s/lib/%s", root && *root ? root : WS_DEFAULT_ROOT, ws_libraries[index]);
    library = ws_try_library(path, complaint, sizeof complaint);
  }
#endif
  if (!library && *complaint)
    ws_fail(call, WAVESMITH_NO_DRIVER, "there is no " WS_VENDOR " driver that loads (%s)", complaint);
  if (!library)
    ws_fail(call, WAVESMITH_NO_DRIVER, "there is no " WS_VENDOR " driver (%s) on this machine", ws_libraries[0]);
  return library;
}

static void ws_bind(ws_call *call, void *library, const char *name, void *function) {
  void *address = dlsym(library, name);
  if (!address) ws_fail(call, WAVESMITH_NO_DRIVER, "the " WS_VENDOR " driver is too old: it has no %s", name);
  memcpy(function, &address, sizeof address);
}

static void ws_open_driver(ws_call *call) {
  void *library = ws_find_library(call);
  if (!library) return;
#define WS_BIND(result, name, ...) ws_bind(call, library, #name, &ws_driver.name);
  WS_DRIVER_CALLS(WS_BIND)
  if (call->status) return;
  int error = ws_driver.WS_INIT(0), count;
  // With no GPU, ROCm 6.0 first complains of an invalid ordinal.
  if (error == WS_ERROR_NO_DEVICE || (error && ws_driver.WS_COUNT_DEVICES(&count) == WS_ERROR_NO_DEVICE))
    ws_fail(call, WAVESMITH_NO_DEVICE, "the " WS_VENDOR " driver finds no GPU");
  ws_succeeded(call, WS_TEXT(WS_INIT), error);
}
