kernel append(x: f32[1, M, 1024], norm: f32[1024], positions: i32[1, M], cache: q8_0[1, 8, T, 128]) {
  k = transpose(reshape(rms_norm(x, norm, 1e-5), [1, M, 8, 128]), 1, 2)
  store(cache, positions, rope(k, positions, base = 10000, pairing = adjacent))
}

kernel experts(x: f16[M, 1024], scores: f32[M, 8], w: q4_0[8, 512, 1024]) -> f32[M, 512] {
  shares, ids = top_k(softmax(scores), 2)
  return sum(grouped_matmul(x, w, ids) * shares[..., None], 1)
}

kernel sampler(logits: f32[M, 32768]) -> i32[M, 40] {
  _, ids = top_k(logits, 40)
  return ids
}

kernel any_size(x: f32[M, K], w: q8_0[N, K]) -> f32[M, N] {
  return matmul(x, w, specialise = false)
}

kernel fixed(x: bf16[M, 2048], w: q4_k[2048, 2048]) -> f32[M, 2048] {
  return matmul(x, w)
}
schedule fixed { fixed_point = true }
