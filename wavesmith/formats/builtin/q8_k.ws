# ggml's activations for the K-quants on a CPU: 8-bit codes under an f32 scale, and the sum of each 16 codes.
format q8_k {
  block 256
  gguf_type 15
  d: f32
  qs: i8[256]
  sums: i16[16]
  value(i) = d * qs[i]

  encode {
    let peak = extreme(x[j] for j < 256)
    let inverse = abs(peak) > ldexp(1.0, -121) ? -127 / peak : 0  # 0 where the reciprocal would overflow
    d = inverse == 0 ? 0 : 1 / inverse
    qs[j] = int(rint(inverse * x[j]))
    sums[g] = sum(qs[16 * g + j] for j < 16)
  }
}
