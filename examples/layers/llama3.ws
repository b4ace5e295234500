# A decoder layer of Llama 3.1, with its weights as Hugging Face stores them, in any format W.
# `positions` counts each token's place in its sequence, and `lengths` each sequence's tokens, the new ones included.
# `freqs` are the rotary frequencies after the model's rescaling.
const eps = 1e-5

def heads(x) {
  return transpose(reshape(x, [B, S, -1, D]), 1, 2)
}

kernel llama3<W>(
  x: f32[B, S, E], positions: i32[B, S], lengths: i32[B], k_cache: f16[B, G, T, D], v_cache: f16[B, G, T, D],
  freqs: f32[D / 2], input_norm: f32[E], q_proj: W[E, E], k_proj: W[G * D, E], v_proj: W[G * D, E], o_proj: W[E, E],
  mlp_norm: f32[E], gate_proj: W[F, E], up_proj: W[F, E], down_proj: W[E, F],
) -> f32[B, S, E] {
  a = f16(rms_norm(x, input_norm, eps))
  store(k_cache, positions, rope(heads(matmul(a, k_proj)), positions, freqs = freqs))
  store(v_cache, positions, heads(matmul(a, v_proj)))
  q = f16(rope(heads(matmul(a, q_proj)), positions, freqs = freqs))
  mixed = attention(q, k_cache, v_cache, causal = true, kv_lengths = lengths)
  h = x + matmul(f16(reshape(transpose(mixed, 1, 2), [B, S, E])), o_proj)

  b = f16(rms_norm(h, mlp_norm, eps))
  return h + matmul(f16(silu(matmul(b, gate_proj)) * matmul(b, up_proj)), down_proj)
}
