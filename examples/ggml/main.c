// Runs both ops on random, padded tensors for each token count on the command line, and checks them on the CPU.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops.h"

#ifdef WITH_CUDA
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#else
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#endif

enum { N = 48, K = 256, EXPERTS = 4, USED = 2, BLOCK = 32, PADDING = 64 };
// Every block's scale is 1/16, which is this in f16. So the sums are exact in f32.
static const unsigned char SCALE[2] = {0x00, 0x2c};

static void require(int succeeded, const char *complaint) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", complaint);
  exit(1);
}

// A tensor on the GPU, its copy on the host, and the numbers that it holds.
struct pair {
  struct ggml_tensor tensor;
  unsigned char *host;
  double *values;
};

static void fill_block(enum ggml_type type, unsigned char *bytes, double *values) {
  if (type == GGML_TYPE_Q4_0) {
    memcpy(bytes, SCALE, 2);
    for (int i = 0; i < 16; i++) {
      int codes = bytes[2 + i] = (unsigned char)rand();
      values[i] = (codes % 16 - 8) / 16.0, values[i + 16] = (codes / 16 - 8) / 16.0;
    }
  } else if (type == GGML_TYPE_Q8_1) {
    memcpy(bytes, SCALE, 2);  // The block's sum stays NaN: the kernels never use it.
    for (int i = 0; i < BLOCK; i++) bytes[4 + i] = (unsigned char)rand(), values[i] = (signed char)bytes[4 + i] / 16.0;
  } else if (type == GGML_TYPE_I32) {
    *values = *(int32_t *)bytes = rand() % EXPERTS;
  } else {
    *values = *(float *)bytes = (float)rand() / (float)RAND_MAX - 0.5f;
  }
}

// Rows lie PADDING bytes apart, as those of a view do, with NaN between them.
static struct pair random_pair(enum ggml_type type, int64_t ne0, int64_t ne1, int64_t ne2) {
  int block = type == GGML_TYPE_Q4_0 || type == GGML_TYPE_Q8_1 ? BLOCK : 1;
  size_t nb0 = type == GGML_TYPE_Q4_0 ? 18 : type == GGML_TYPE_Q8_1 ? 36 : 4, nb1 = ne0 / block * nb0 + PADDING;
  size_t bytes = nb1 * ne1 * ne2;
  struct pair pair = {.tensor = {.type = type, .ne = {ne0, ne1, ne2, 1}, .nb = {nb0, nb1, nb1 * ne1, bytes}},
                      .host = malloc(bytes),
                      .values = malloc(ne0 * ne1 * ne2 * sizeof(double))};
  require(pair.host && pair.values && !GPU(Malloc)(&pair.tensor.data, bytes), "cannot allocate; is there a GPU?");
  memset(pair.host, 0xff, bytes);
  for (int64_t row = 0; row < ne1 * ne2; row++)
    for (int64_t k = 0; k < ne0; k += block)
      fill_block(type, pair.host + row * nb1 + k / block * nb0, pair.values + row * ne0 + k);
  require(!GPU(Memcpy)(pair.tensor.data, pair.host, bytes, GPU(MemcpyHostToDevice)), "cannot copy to the GPU");
  return pair;
}

static void release(struct pair *pair) {
  require(!GPU(Free)(pair->tensor.data), "cannot free");
  free(pair->host);
  free(pair->values);
}

// With `rows` of 0 it is mul_mat, on a batch of two; otherwise mul_mat_id, with that many rows for each token.
static double error_of(enum ggml_type type, int64_t tokens, int rows) {
  struct pair w = random_pair(GGML_TYPE_Q4_0, K, N, rows ? EXPERTS : 1), ids = random_pair(GGML_TYPE_I32, USED, tokens, 1);
  struct pair x = rows ? random_pair(type, K, rows, tokens) : random_pair(type, K, tokens, 2);
  struct pair dst = rows ? random_pair(GGML_TYPE_F32, N, USED, tokens) : random_pair(GGML_TYPE_F32, N, tokens, 2);

  struct op_context context = {0};
  for (context.is_query = 1; context.is_query >= 0; context.is_query--) {
    if (context.scratch_bytes) require(!GPU(Malloc)(&context.scratch, context.scratch_bytes), "cannot allocate");
    wavesmith_status status = rows ? op_mul_mat_id(&context, &w.tensor, &x.tensor, &ids.tensor, &dst.tensor)
                                   : op_mul_mat(&context, &w.tensor, &x.tensor, &dst.tensor);
    require(status == WAVESMITH_OK, kernels_error());
  }
  require(!GPU(Memcpy)(dst.host, dst.tensor.data, dst.tensor.nb[3], GPU(MemcpyDeviceToHost)), "a kernel failed");
  if (context.scratch) require(!GPU(Free)(context.scratch), "cannot free");

  double difference = 0, norm = 0;
  for (int64_t row = 0; row < dst.tensor.ne[1] * dst.tensor.ne[2]; row++) {
    const double *expert = w.values + (rows ? (int)ids.values[row] * N * K : 0);
    const double *activations = x.values + (rows == 1 ? row / USED : row) * K;
    for (int n = 0; n < N; n++) {
      double exact = 0, found = ((float *)(dst.host + row * dst.tensor.nb[1]))[n];
      for (int k = 0; k < K; k++) exact += expert[n * K + k] * activations[k];
      difference += (found - exact) * (found - exact), norm += exact * exact;
    }
  }
  release(&w), release(&ids), release(&x), release(&dst);
  return sqrt(difference / norm);
}

int main(int count, char **words) {
  require(count > 1, "give token counts, such as: 1 3 64");
  int failures = 0;
  for (int word = 1; word < count; word++) {
    int tokens = atoi(words[word]);
    require(tokens > 0, "a token count is a positive number");
    for (int rows = 0; rows <= USED; rows++) {
      double of_f32 = error_of(GGML_TYPE_F32, tokens, rows), of_q8_1 = error_of(GGML_TYPE_Q8_1, tokens, rows);
      int is_right = of_f32 < 1e-2 && of_q8_1 < 1e-5;
      printf("%-10s %d token(s), %d row(s) each: error %.1e from f32, %.1e from q8_1: %s\n",
             rows ? "mul_mat_id" : "mul_mat", tokens, rows ? rows : 1, of_f32, of_q8_1, is_right ? "ok" : "FAILED");
      failures += !is_right;
    }
  }
  fflush(stdout);
  return failures > 0;
}
