# A decoder layer of DeepSeek-V3, with latent attention (MLA) and X experts, in any format W.
# The cache has a row of C for each token: R latent elements, which are also the value, and then the rotary ones.
# kv_b_proj is split by head, as in GGUF: k_b_proj takes a query into the latent space, and v_b_proj a result out of it.
const eps = 1e-6
const groups = 8
const groups_per_token = 4
const experts_per_token = 8
const routed_scale = 2.5
const yarn_factor = 1 + 0.1 * log(40)

def rotated(x, positions, freqs) {
  return rope(x, positions, freqs = freqs, pairing = adjacent)
}

# A token takes its experts from the groups whose best two score highest. The bias steers the choice, not the shares.
def route(scores, bias) {
  by_group = reshape(scores + bias, [B * S, groups, X / groups])
  best_two, _places = top_k(by_group, 2)
  _sums, open = top_k(sum(best_two), groups_per_token)
  is_open = amax(open[:, None] == arange(groups)[:, None], keepdims = true)
  _scores, ids = top_k(reshape(where(is_open, by_group, -inf), [B * S, X]), experts_per_token)
  shares = take_along_axis(scores, ids)
  return ids, routed_scale * shares / sum(shares, keepdims = true)
}

kernel deepseek_v3<W>(
  x: f32[B, S, E], positions: i32[B, S], lengths: i32[B], cache: f16[B, 1, T, C], freqs: f32[(C - R) / 2],
  input_norm: f32[E], q_a_proj: W[Q, E], q_norm: f32[Q], q_b_proj: W[H * (D + C - R), Q],
  kv_a_proj: W[C, E], kv_norm: f32[R], o_proj: W[E, H * DV], k_b_proj: W[H, R, D], v_b_proj: W[H, DV, R],
  mlp_norm: f32[E], router: f32[X, E], router_bias: f32[X], gate_up_proj: W[X, 2 * F, E], down_proj: W[X, E, F],
  shared_gate: W[F, E], shared_up: W[F, E], shared_down: W[E, F],
) -> f32[B, S, E] {
  a = f16(rms_norm(x, input_norm, eps))
  kv = matmul(a, kv_a_proj)[:, None]
  store(cache, positions, concat([rms_norm(kv[..., :R], kv_norm, eps), rotated(kv[..., R:], positions, freqs)]))
  q = transpose(reshape(matmul(f16(rms_norm(matmul(a, q_a_proj), q_norm, eps)), q_b_proj), [B, S, H, -1]), 1, 2)
  absorbed = f16(concat([matmul(f16(q[..., :D]), k_b_proj), rotated(q[..., D:], positions, freqs)]))
  latent = attention(
    absorbed, cache, cache[..., :R], causal = true, kv_lengths = lengths, scale = yarn_factor * yarn_factor / sqrt(D + C - R),
  )
  mixed = reshape(transpose(matmul(f16(latent), v_b_proj), 1, 2), [B, S, H * DV])
  h = reshape(x + matmul(f16(mixed), o_proj), [B * S, E])

  normed = rms_norm(h, mlp_norm, eps)
  ids, shares = route(sigmoid(matmul(normed, router)), router_bias)
  b = f16(normed)
  gate_up = grouped_matmul(b, gate_up_proj, ids)
  routed = sum(grouped_matmul(f16(silu(gate_up[..., :F]) * gate_up[..., F:]), down_proj, ids) * shares[..., None], 1)
  shared = matmul(f16(silu(matmul(b, shared_gate)) * matmul(b, shared_up)), shared_down)
  return reshape(h + routed + shared, [B, S, E])
}
