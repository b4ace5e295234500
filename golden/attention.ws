kernel causal(q: bf16[B, 32, S, D], k: bf16[B, 8, T, D], v: bf16[B, 8, T, D]) -> bf16[B, 32, S, D] {
  return attention(q, k, v, causal = true)
}

kernel paged(q: f16[B, 32, 1, D], k: q8_0[PAGES, 8, 16, D], v: q4_0[PAGES, 8, 16, D], table: i32[B, P], lengths: i32[B])
    -> f16[B, 32, 1, D] {
  return attention(q, k, v, window = 4096, block_table = table, kv_lengths = lengths)
}

# A change here must show only in the variants that it names.
schedule causal for gfx950 when B == 1 && D == 128 { waves = 4, interleave = iglp1 }

kernel latent(q: bf16[1, H, 1, 576], cache: bf16[1, 1, 4096, 576], ids: i32[1, 1, 512])
    -> (bf16[1, H, 1, 512], f32[1, H, 1]) {
  return attention(q, cache, cache[:, :, :, :512], indices = ids, lse = true)
}

kernel masked(q: f32[1, H, 512, 64], k: f16[1, 2, 512, 64], v: f16[1, 2, 512, 64], mask: f16[512, 512], slopes: f32[H])
    -> f32[1, H, 512, 64] {
  return attention(q, k, v, mask = mask, alibi = slopes)
}
