# bitsandbytes' NF4: quantiles of the normal distribution, times each group's peak. The high nibble comes first.
format nf4(group = 64, step = min(128, group & -group)) {
  require group % step == 0
  block step
  weight: u8[N, K / 2]
  absmax: f32[N, K / group]
  table levels = [
    -1.0, -0.6961928009986877, -0.5250730514526367, -0.39491748809814453,
    -0.28444138169288635, -0.18477343022823334, -0.09105003625154495, 0.0,
    0.07958029955625534, 0.16093020141124725, 0.24611230194568634, 0.33791524171829224,
    0.44070982933044434, 0.5626170039176941, 0.7229568362236023, 1.0,
  ]
  value(i) = absmax * levels[bits(weight[i / 2], 4 - 4 * (i % 2), 4)]

  encode {
    absmax = max(abs(x[j]) for j < step)
    let code(j) = absmax == 0 ? 7 : sum(x[j] / absmax > (levels[n] + levels[n + 1]) / 2 for n < 15)
    weight[j] = code(2 * j) << 4 | code(2 * j + 1)
  }
}
