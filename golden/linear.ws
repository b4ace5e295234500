# One matmul for each pairing of weights and activations that takes its own path through the compiler.

kernel q4_0_q8_1(x: f16[M, K], w: q4_0[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel q5_0_q8_1(x: f16[M, K], w: q5_0[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel q8_0_q8_1(x: f16[M, K], w: q8_0[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel q4_k_q8_1(x: f16[M, K], w: q4_k[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel q6_k_q8_1(x: f16[M, K], w: q6_k[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel q4_k_f16(x: f16[M, K], w: q4_k[N, K]) -> f16[M, N] {
  return matmul(x, w)
}

kernel q6_k_f16(x: f16[M, K], w: q6_k[N, K]) -> f16[M, N] {
  return matmul(x, w)
}

kernel f16_f16(x: f16[M, K], w: f16[N, K]) -> f16[M, N] {
  return matmul(x, w)
}

kernel q4_0_bf16(x: bf16[M, K], w: q4_0[N, K]) -> bf16[M, N] {
  return matmul(x, w)
}

kernel q8_0_f32(x: f32[M, K], w: q8_0[N, K]) -> f32[M, N] {
  return matmul(x, w)
}

kernel q1_0_q8_1(x: f16[M, K], w: q1_0[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel tq1_0_q8_1(x: f16[M, K], w: tq1_0[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel iq4_xs_q8_1(x: f16[M, K], w: iq4_xs[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel f8e4m3_q8_1(x: f16[M, K], w: f8e4m3[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel gptq_int4_q8_1(x: f16[M, K], w: gptq_int4[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel q4_k_q4_0(x: f16[M, K], w: q4_k[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q4_0), w)
}

kernel mxfp6_f8e4m3(x: f16[M, K], w: mxfp6[N, K]) -> f32[M, N] {
  return matmul(quantize(x, f8e4m3), w)
}

kernel mxfp4_mxfp4(x: f16[M, K], w: mxfp4[N, K]) -> f32[M, N] {
  return matmul(quantize(x, mxfp4), w)
}

kernel rows(w: q6_k[N, K], ids: i32[M]) -> f16[M, K] {
  return gather(w, ids)
}

kernel nf12_bf16(x: bf16[M, K], w: nf12[N, K]) -> f32[M, N] {
  return matmul(x, w)
}

kernel prepacked_f16(x: f16[M, K], w: prepacked(q4_0)[N, K], rest: f16[M, N]) -> f32[M, N] {
  return matmul(x, w) + rest
}

kernel iq3_xxs_q8_1(x: f16[M, K], w: iq3_xxs[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel fp8_fp8(x: bf16[M, K], w: fp8[N, K]) -> bf16[M, N] {
  return matmul(quantize(x, fp8), w)
}
