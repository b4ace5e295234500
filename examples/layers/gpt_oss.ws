# A sliding-window decoder layer of gpt-oss. The X experts are in any format W, with gate and up interleaved by row as
# the checkpoint has them; all else is f16. `freqs` and `rope_scale` are YaRN's frequencies and its attention factor.
const eps = 1e-5
const sliding_window = 128
const experts_per_token = 4
const limit = 7.0

def heads(x, weight, bias) {
  return transpose(reshape(matmul(x, weight) + bias, [B, S, -1, D]), 1, 2)
}

def swiglu(gate, up) {
  g = min(gate, limit)
  return g * sigmoid(1.702 * g) * (clamp(up, -limit, limit) + 1)
}

kernel gpt_oss<W>(
  x: f32[B, S, E], positions: i32[B, S], lengths: i32[B], k_cache: f16[B, G, T, D], v_cache: f16[B, G, T, D],
  freqs: f32[D / 2], rope_scale: f32, input_norm: f32[E],
  q_proj: f16[H * D, E], q_bias: f32[H * D], k_proj: f16[G * D, E], k_bias: f32[G * D],
  v_proj: f16[G * D, E], v_bias: f32[G * D], o_proj: f16[E, H * D], o_bias: f32[E], sinks: f32[H],
  mlp_norm: f32[E], router: f16[X, E], router_bias: f32[X],
  gate_up_proj: W[X, 2 * F, E], gate_up_bias: f32[X, 2 * F], down_proj: W[X, E, F], down_bias: f32[X, E],
) -> f32[B, S, E] {
  a = f16(rms_norm(x, input_norm, eps))
  store(k_cache, positions, rope(heads(a, k_proj, k_bias), positions, freqs = freqs, scale = rope_scale))
  store(v_cache, positions, heads(a, v_proj, v_bias))
  q = f16(rope(heads(a, q_proj, q_bias), positions, freqs = freqs, scale = rope_scale))
  mixed = attention(q, k_cache, v_cache, causal = true, window = sliding_window, kv_lengths = lengths, sinks = sinks)
  h = reshape(x + matmul(f16(reshape(transpose(mixed, 1, 2), [B, S, H * D])), o_proj) + o_bias, [B * S, E])

  b = rms_norm(h, mlp_norm, eps)
  top, ids = top_k(matmul(b, router) + router_bias, experts_per_token)
  gate_up = grouped_matmul(f16(b), gate_up_proj, ids) + gather(gate_up_bias, ids)
  hidden = f16(swiglu(gate_up[..., ::2], gate_up[..., 1::2]))
  outputs = grouped_matmul(hidden, down_proj, ids) + gather(down_bias, ids)
  return reshape(h + sum(outputs * softmax(top)[..., None], 1), [B, S, E])
}
