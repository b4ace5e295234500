# NVFP4 as safetensors checkpoints hold it: E2M1 values two to a byte, an E4M3 scale for each 16, and one for the tensor.
format packed_nvfp4(step = 64) {
  require step % 16 == 0
  block step
  weight: u8[N, K / 2]
  weight_scale: e4m3[N, K / 16]
  weight_scale_2: f32
  let scale(g) = weight_scale_2 * weight_scale[g]
  value(i) = scale(i / 16) * e2m1(bits(weight[i / 2], 4 * (i % 2), 4))

  encode {
    weight_scale_2 = max(abs(x[j]) for j < step) / (6 * 448)
    weight_scale[g] = weight_scale_2 == 0 ? 0 : min(448, max(abs(x[16 * g + j]) for j < 16) / 6 / weight_scale_2)
    let level(v) = sum(2 * v > e2m1(n) + e2m1(n + 1) for n < 7)
    let code(j) = scale(j / 16) == 0 ? 0 : level(abs(x[j]) / scale(j / 16)) + 8 * (x[j] < 0)
    weight[j] = code(2 * j) | code(2 * j + 1) << 4
  }
}
