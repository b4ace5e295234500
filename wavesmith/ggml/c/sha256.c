// SHA-256, as FIPS 180-4 defines it. The disk cache names its folders and files by it.
#include "common.h"

static const uint32_t ROUNDS[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotated(uint32_t x, int bits) { return x >> bits | x << (32 - bits); }

static void absorb(uint32_t *state, const uint8_t *block) {
  uint32_t w[64], v[8];
  memcpy(w, block, 64);
  for (int i = 0; i < 16; i++) w[i] = __builtin_bswap32(w[i]);
  for (int i = 16; i < 64; i++) {
    uint32_t a = w[i - 15], b = w[i - 2];
    w[i] = w[i - 16] + w[i - 7] + (rotated(a, 7) ^ rotated(a, 18) ^ a >> 3) +
           (rotated(b, 17) ^ rotated(b, 19) ^ b >> 10);
  }
  memcpy(v, state, sizeof v);
  for (int i = 0; i < 64; i++) {
    uint32_t a = v[0], e = v[4], choice = (e & v[5]) ^ (~e & v[6]), majority = (a & v[1]) | (v[2] & (a | v[1]));
    uint32_t sum = v[7] + (rotated(e, 6) ^ rotated(e, 11) ^ rotated(e, 25)) + choice + ROUNDS[i] + w[i];
    for (int j = 7; j; j--) v[j] = v[j - 1];
    v[4] += sum;
    v[0] = sum + (rotated(a, 2) ^ rotated(a, 13) ^ rotated(a, 22)) + majority;
  }
  for (int i = 0; i < 8; i++) state[i] += v[i];
}

void sha256(const void *data, size_t size, char *digits) {
  uint32_t state[] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
  size_t rest = size % 64, padded = rest < 56 ? 64 : 128;
  for (size_t at = 0; at < size - rest; at += 64) absorb(state, (const uint8_t *)data + at);
  uint8_t tail[128] = {0};
  if (rest) memcpy(tail, (const uint8_t *)data + size - rest, rest);
  tail[rest] = 0x80;
  uint64_t bits = __builtin_bswap64((uint64_t)size * 8);
  memcpy(tail + padded - 8, &bits, 8);
  for (size_t at = 0; at < padded; at += 64) absorb(state, tail + at);
  for (int i = 0; i < 8; i++) snprintf(digits + 8 * i, 9, "%08x", state[i]);
}
