# A decoder layer of Qwen3.5 with a gated delta net, with its weights as Hugging Face stores them, in any format W.
# Both states start at zeros. The C channels of the convolution are the queries, the keys, and then the values.
const eps = 1e-6

def heads(x, size) {
  return transpose(reshape(x, [B, S, -1, size]), 1, 2)
}

def unit_length(x) {
  return x * rsqrt(sum(x * x, keepdims = true) + eps)
}

kernel qwen3_5<W>(
  x: f32[B, S, E], conv_state: f32[B, 3, C], state: f32[B, H, DK, DV],
  input_norm: f32[E], in_proj_qkv: W[C, E], in_proj_z: W[H * DV, E], in_proj_b: f16[H, E], in_proj_a: f16[H, E],
  conv: f32[C, 1, 4], a_log: f32[H], dt_bias: f32[H], norm: f32[DV], out_proj: W[E, H * DV],
  mlp_norm: f32[E], gate_proj: W[F, E], up_proj: W[F, E], down_proj: W[E, F],
) -> f32[B, S, E] {
  a = f16(rms_norm(x, 1 + input_norm, eps))
  mixed = silu(causal_conv(matmul(a, in_proj_qkv), conv[:, 0], conv_state))
  keys = (C - H * DV) / 2
  groups = keys / DK
  qk = f16(unit_length(heads(mixed[..., :2 * keys], DK)))
  log_decay = -exp(a_log) * softplus(matmul(a, in_proj_a) + dt_bias)
  beta = sigmoid(matmul(a, in_proj_b))
  recalled = linear_attention(
    qk[:, :groups], qk[:, groups:], heads(mixed[..., 2 * keys:], DV), state,
    log_decay = transpose(log_decay, 1, 2), beta = transpose(beta, 1, 2),
  ) * rsqrt(DK)
  gated = rms_norm(transpose(recalled, 1, 2), norm, eps) * silu(reshape(matmul(a, in_proj_z), [B, S, H, DV]))
  h = x + matmul(reshape(f16(gated), [B, S, H * DV]), out_proj)

  b = f16(rms_norm(h, 1 + mlp_norm, eps))
  return h + matmul(f16(silu(matmul(b, gate_proj)) * matmul(b, up_proj)), down_proj)
}
