# A block of Mamba-2, with its weights as Hugging Face stores them, in any format W. It has H heads of P elements.
# Both states start at zeros. The C channels of the convolution are the values, and then each group's B and C.
const eps = 1e-5

kernel mamba2<W>(
  x: f32[B, S, E], conv_state: f32[B, 3, C], state: f32[B, H, N, P],
  input_norm: f32[E], in_proj: W[H * P + C + H, E], conv: f32[C, 1, 4], conv_bias: f32[C],
  a_log: f32[H], dt_bias: f32[H], d: f32[H], norm: f32[H * P], out_proj: W[E, H * P],
) -> f32[B, S, E] {
  inner = H * P
  groups = (C - inner) / (2 * N)
  projected = matmul(f16(rms_norm(x, input_norm, eps)), in_proj)
  mixed = f16(silu(causal_conv(projected[..., inner:inner + C], conv[:, 0], conv_state) + conv_bias))
  values = reshape(mixed[..., :inner], [B, S, H, P])
  bc = transpose(reshape(mixed[..., inner:], [B, S, 2 * groups, N]), 1, 2)
  dt = softplus(projected[..., inner + C:] + dt_bias)
  scanned = linear_attention(
    bc[:, groups:], bc[:, :groups], transpose(values * dt[..., None], 1, 2), state,
    log_decay = transpose(-exp(a_log) * dt, 1, 2),
  )
  y = reshape(transpose(scanned, 1, 2) + d[:, None] * values, [B, S, inner])
  return x + matmul(f16(rms_norm(y * silu(projected[..., :inner]), norm, eps)), out_proj)
}
