# MXFP4 as safetensors checkpoints hold it, gpt-oss among them: E2M1 values two to a byte, and a power of two for each 32.
format packed_mxfp4(step = 64) {
  require step % 32 == 0
  block step
  blocks: u8[N, K / 2]
  scales: u8[N, K / 32]
  value(i) = ldexp(1.0, scales[i / 32] - 127) * e2m1(bits(blocks[i / 2], 4 * (i % 2), 4))

  encode {
    scales[g] = max(0, ilogb(max(abs(x[32 * g + j]) for j < 32)) + 125)
    let level(v) = sum(2 * v > e2m1(n) + e2m1(n + 1) for n < 7)
    let code(j) = level(ldexp(abs(x[j]), 127 - scales[j / 32])) + 8 * (x[j] < 0)
    blocks[j] = code(2 * j) | code(2 * j + 1) << 4
  }
}
