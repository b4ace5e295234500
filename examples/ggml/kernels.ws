# ggml's mul_mat and mul_mat_id for q4_0 weights. Activations come as f32, or as the q8_1 that ggml has made of them.

kernel mul_mat(w: q4_0[N, K], x: f32[M, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

kernel mul_mat_q8_1(w: q4_0[N, K], x: q8_1[M, K]) -> f32[M, N] {
  return matmul(x, w)
}

# A token's experts share one row of activations, as in the gate and up projections.
kernel mul_mat_id(w: q4_0[E, N, K], x: f32[M, K], ids: i32[M, USED]) -> f32[M, USED, N] {
  return grouped_matmul(quantize(x, q8_1), w, ids)
}

kernel mul_mat_id_q8_1(w: q4_0[E, N, K], x: q8_1[M, K], ids: i32[M, USED]) -> f32[M, USED, N] {
  return grouped_matmul(x, w, ids)
}

# Each has its own, as in the down projection.
kernel mul_mat_id_each(w: q4_0[E, N, K], x: f32[M, USED, K], ids: i32[M, USED]) -> f32[M, USED, N] {
  return grouped_matmul(quantize(x, q8_1), w, ids)
}

kernel mul_mat_id_each_q8_1(w: q4_0[E, N, K], x: q8_1[M, USED, K], ids: i32[M, USED]) -> f32[M, USED, N] {
  return grouped_matmul(x, w, ids)
}
