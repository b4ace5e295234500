// AMD's HIP runtime, from ROCm 6 on. It is opened at run time, so building needs none of ROCm.
#define WS_VENDOR "HIP"
#define WS_INIT hipInit
#define WS_COUNT_DEVICES hipGetDeviceCount

static const char *const ws_libraries[] = {"libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6"};

// Each is a variable that lists folders, and a pattern for the files in or below them. The places of pip's packages
// are known from the Python environment that is active. "" stands for the system's loader, and NULL for the root.
#define WS_FILES "libamdhip64.so*"
#define WS_IN_PACKAGES(variable, folder) \
  {variable, folder "/_rocm_sdk_core/lib/" WS_FILES}, {variable, folder "/torch/lib/" WS_FILES}
#define WS_PLACES \
  {"ROCM_PATH", "/lib/" WS_FILES}, {"ROCM_PATH", "/lib64/" WS_FILES}, {"LD_LIBRARY_PATH", "/" WS_FILES}, \
  WS_IN_PACKAGES("PYTHONPATH", ""), WS_IN_PACKAGES("VIRTUAL_ENV", "/lib/python3*/site-packages"), \
  WS_IN_PACKAGES("CONDA_PREFIX", "/lib/python3*/site-packages"), \
  WS_IN_PACKAGES("HOME", "/.local/lib/python3*/site-packages"), WS_IN_PACKAGES("PATH", "/../lib/python3*/*-packages"), \
  {"", NULL}, {"CONDA_PREFIX", "/lib/" WS_FILES}, {NULL, "/opt/rocm/lib/" WS_FILES}

// hipDeviceProp_tR0600, of which two strings are read.
typedef struct {
  char name[256];
  uint64_t skipped[113];
  char gcnArchName[256];
  uint64_t rest[7];
} ws_properties;

#define WS_DRIVER_CALLS(X) \
  X(int, hipInit, unsigned) \
  X(int, hipGetDeviceCount, int *) \
  X(const char *, hipGetErrorString, int) \
  X(int, hipGetDevice, int *) \
  X(int, hipGetDevicePropertiesR0600, ws_properties *, int) \
  X(int, hipThreadExchangeStreamCaptureMode, int *) \
  X(int, hipModuleLoadData, void **, const void *) \
  X(int, hipModuleGetFunction, void **, void *, const char *) \
  X(int, hipModuleLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, \
    void *, void **, void **)

#include "driver.h"

static const char *ws_describe(int error) { return ws_driver.hipGetErrorString(error); }

static uint64_t ws_current_identity(ws_call *call) {
  int ordinal = 0;
  WS_TRY(call, hipGetDevice, &ordinal);
  return (uint64_t)ordinal;
}

static void ws_name_device(ws_call *call, int device, char *chip, size_t size) {
  ws_properties properties;
  // The code objects load whatever the features after the colon, such as xnack, are set to.
  if (WS_TRY(call, hipGetDevicePropertiesR0600, &properties, device))
    snprintf(chip, size, "%.*s", (int)strcspn(properties.gcnArchName, ":"), properties.gcnArchName);
}

static void ws_name_chip(ws_call *call, uint64_t identity, char *chip, size_t size) {
  ws_name_device(call, (int)identity, chip, size);
}

static void *ws_load_code(ws_call *call, const ws_code *code) {
  void *module = NULL, *function = NULL;
  int mode = WS_CAPTURE_RELAXED;
  if (!WS_TRY(call, hipThreadExchangeStreamCaptureMode, &mode)) return NULL;
  if (WS_TRY(call, hipModuleLoadData, &module, code->image))
    WS_TRY(call, hipModuleGetFunction, &function, module, code->symbol);
  WS_TRY(call, hipThreadExchangeStreamCaptureMode, &mode);
  return function;
}

static void ws_start(ws_call *call, const ws_code *code, void *function, const unsigned *grid, void **parameters) {
  WS_TRY(call, hipModuleLaunchKernel, function, grid[0], grid[1], grid[2], code->block[0], code->block[1],
         code->block[2], code->dynamic_lds_bytes, call->stream, parameters, NULL);
}
