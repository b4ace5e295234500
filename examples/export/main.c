// Multiplies random, padded tensors of each shape on the command line, and checks the results on the CPU.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#endif

enum { BLOCK = 32, BLOCK_BYTES = 18, PADDING = 64 };

static void require(int succeeded, const char *complaint) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", complaint);
  exit(1);
}

// A matrix on the GPU, its copy on the host, and the numbers that it holds.
typedef struct {
  void *device;
  unsigned char *host;
  double *values;
  int64_t stride;
} matrix;

static void fill_block(unsigned char *bytes, double *values) {
  // The scale is 1/16, in f16.
  bytes[0] = 0x00, bytes[1] = 0x2c;
  for (int i = 0; i < BLOCK / 2; i++) {
    int codes = bytes[2 + i] = (unsigned char)rand();
    values[i] = (codes % 16 - 8) / 16.0, values[i + BLOCK / 2] = (codes / 16 - 8) / 16.0;
  }
}

// Rows lie PADDING bytes apart, as those of a view do, with NaN between them.
static matrix random_matrix(int64_t rows, int64_t length, int is_q4_0) {
  int64_t stride = (is_q4_0 ? length / BLOCK * BLOCK_BYTES : length * 4) + PADDING;
  matrix made = {NULL, malloc(rows * stride), malloc(rows * length * sizeof(double)), stride};
  require(made.host && made.values && !GPU(Malloc)(&made.device, rows * stride), "cannot allocate; is there a GPU?");
  memset(made.host, 0xff, rows * stride);
  for (int64_t row = 0; row < rows; row++) {
    unsigned char *bytes = made.host + row * stride;
    double *values = made.values + row * length;
    for (int64_t k = 0; k < length; k += is_q4_0 ? BLOCK : 1)
      if (is_q4_0) fill_block(bytes + k / BLOCK * BLOCK_BYTES, values + k);
      else values[k] = ((float *)bytes)[k] = (float)rand() / (float)RAND_MAX - 0.5f;
  }
  require(!GPU(Memcpy)(made.device, made.host, rows * stride, GPU(MemcpyHostToDevice)), "cannot copy to the GPU");
  return made;
}

static void release(matrix *old) {
  require(!GPU(Free)(old->device), "cannot free");
  free(old->host);
  free(old->values);
}

// Asking for the scratch also tells whether a shape was exported. Returns the name of the kernel that ran.
static const char *multiply(const wavesmith_tensor *x, const wavesmith_tensor *w, const wavesmith_tensor *y) {
  size_t bytes = 0;
  void *scratch = NULL;
  int is_exported = kernels_linear_scratch(x, w, y, &bytes) == WAVESMITH_OK;
  require(is_exported || !kernels_any_linear_scratch(x, w, y, &bytes), kernels_error());
  require(!bytes || !GPU(Malloc)(&scratch, bytes), "cannot allocate");
  require(!(is_exported ? kernels_linear : kernels_any_linear)(x, w, y, scratch, bytes, NULL), kernels_error());
  require(!GPU(StreamSynchronize)(NULL) && (!scratch || !GPU(Free)(scratch)), "a kernel failed");
  return is_exported ? "linear" : "any_linear";
}

static int is_right(int m, int n, int k) {
  matrix x = random_matrix(m, k, 0), w = random_matrix(n, k, 1), y = random_matrix(m, n, 0);
  const char *kernel = multiply(&(wavesmith_tensor){x.device, {m, k}, &x.stride},
                                &(wavesmith_tensor){w.device, {n, k}, &w.stride},
                                &(wavesmith_tensor){y.device, {m, n}, &y.stride});
  require(!GPU(Memcpy)(y.host, y.device, m * y.stride, GPU(MemcpyDeviceToHost)), "cannot copy from the GPU");
  double difference = 0, norm = 0;
  for (int64_t token = 0; token < m; token++) {
    for (int64_t row = 0; row < n; row++) {
      double exact = 0, found = ((float *)(y.host + token * y.stride))[row];
      for (int at = 0; at < k; at++) exact += w.values[row * k + at] * x.values[token * k + at];
      difference += (found - exact) * (found - exact), norm += exact * exact;
    }
  }
  release(&x), release(&w), release(&y);
  double error = sqrt(difference / norm);
  printf("%dx%dx%d by %s: error %.1e, %s\n", m, n, k, kernel, error, error < 1e-2 ? "ok" : "FAILED");
  return error < 1e-2;
}

int main(int count, char **words) {
  require(count > 1, "give shapes as MxNxK, such as: 3x48x256 2x7x96");
  int failures = 0;
  for (int word = 1; word < count; word++) {
    int m, n, k;
    require(sscanf(words[word], "%dx%dx%d", &m, &n, &k) == 3 && m > 0 && n > 0 && k > 0 && k % BLOCK == 0,
            "a shape is MxNxK, with K a multiple of 32");
    failures += !is_right(m, n, k);
  }
  fflush(stdout);
  return failures > 0;
}
