# An expert layer on lossless weights. Of the G rows that `w13` has for each expert, F are its gate and F its up.
# Every step rounds to bf16 once, and an id out of range adds nothing.
kernel experts(
  x: bf16[M, D], w13: nf12[E, G, D], w2: nf12[E, D, F], shares: f32[M, TOPK], ids: i32[M, TOPK],
) -> bf16[M, D] {
  h = bf16(grouped_matmul(x, w13, ids))
  hidden = bf16(silu(h[..., :F]) * h[..., F : 2 * F])
  return sum(bf16(grouped_matmul(hidden, w2, ids) * shares[..., None]), 1)
}
