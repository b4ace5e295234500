# A linear layer with q4_0 weights, for the shapes that are exported.
kernel linear(x: f32[M, K], w: q4_0[N, K]) -> f32[M, N] {
  return matmul(quantize(x, q8_1), w)
}

# The same for every other shape, and slower: ROWS and LENGTH are arguments of its code.
kernel any_linear(x: f32[M, LENGTH], w: q4_0[ROWS, LENGTH]) -> f32[M, ROWS] {
  return matmul(x, w, specialise = false)
}
