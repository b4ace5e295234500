# An encoder block of SigLIP's vision tower, for B images of S patches, with its weights in any format W.
# `qkv_proj` and its bias are those of q, k and v, one after another. The large and So400m models have 16 heads.
const heads = 16
const eps = 1e-6

kernel siglip<W>(
  x: f32[B, S, E], norm1: f32[E], norm1_bias: f32[E],
  qkv_proj: W[3 * E, E], qkv_bias: f32[3 * E], out_proj: W[E, E], out_bias: f32[E],
  norm2: f32[E], norm2_bias: f32[E], fc1: W[F, E], fc1_bias: f32[F], fc2: W[E, F], fc2_bias: f32[E],
) -> f32[B, S, E] {
  projected = f16(matmul(f16(layer_norm(x, norm1, norm1_bias, eps)), qkv_proj) + qkv_bias)
  qkv = transpose(reshape(projected, [B, S, 3, heads, E / heads]), [2, 0, 3, 1, 4])
  mixed = attention(qkv[0], qkv[1], qkv[2])
  h = x + matmul(f16(reshape(transpose(mixed, 1, 2), [B, S, E])), out_proj) + out_bias

  wide = gelu(matmul(f16(layer_norm(h, norm2, norm2_bias, eps)), fc1) + fc1_bias)
  return h + matmul(f16(wide), fc2) + fc2_bias
}
