# GPTQ: each column of `qweight` is a row's codes as a stream of bits, and each row of `qzeros` a group's zero points.
# Version 1 stores zero points less one. Except at 3 bits it takes that from whole words, so a 0 has borrowed from the next.
# For act-order, the columns are `sorted` by their groups.
format gptq(bits = 4, group = 128, version = 1, sorted = 0, scale = f16, step = max(32, min(128, group & -group))) {
  require bits == 2 || bits == 3 || bits == 4 || bits == 8
  require version == 1 || version == 2
  block step
  qweight: u32[K * bits / 32, N]
  qzeros: u32[K / group, N * bits / 32]
  scales: scale[K / group, N]
  if sorted { columns by column_order } else { assume g_idx[k] = k / group }
  let top = (1 << bits) - 1
  let span = min(group, step)
  let group_of(i) = group < step ? i / group : 0
  if bits == 3 {
    let joined(low, high, at) = (low >> at | (high & 3) << 32 - at) & 7
    let code(i) = joined(qweight[3 * i / 32], qweight[(3 * i + 2) / 32], 3 * i % 32)
    let position = 3 * (row % 32)
    let stored = joined(qzeros[position / 32], qzeros[(position + 2) / 32], position % 32)
    let zero(g) = version == 1 ? stored + 1 & 7 : stored
  } else {
    let code(i) = bits(qweight[i / (32 / bits)], bits * (i % (32 / bits)), bits)
    let position = bits * (row % (32 / bits))
    let zero(g) = version == 1 ? bits(qzeros[g] + 0xFFFFFFFF / top, position, bits) : bits(qzeros[g], position, bits)
  }
  value(i) = scales[group_of(i)] * (code(i) - zero(group_of(i)))

  encode {
    let low(g) = min(0, min(x[span * g + j] for j < span))
    let high(g) = max(0, max(x[span * g + j] for j < span))
    let steps(v, g) = scales[g] == 0 ? 0 : rint(v / scales[g])
    # Readers disagree on a zero point of 0 in version 1, so a group that would have it spends one code below zero.
    let least = version == 1
    if group > step {
      # Blocks that share a zero point cannot agree on any but the middle one.
      scales = max(high(0) / (top / 2), -low(0) / (top / 2 + 1))
      let chosen(g) = top / 2 + 1 - least
    } else {
      scales[g] = max((high(g) - low(g)) / top, high(g) / (top - least))
      let chosen(g) = int(max(least, min(top, steps(-low(g), g)))) - least
    }
    let rounded(j) = int(max(0, min(top, steps(x[j], group_of(j)) + zero(group_of(j)))))
    if bits == 3 {
      let placed(v, at) = ((v & 7) << max(0, min(32, at)) >> max(0, min(3, -at))) & 0xFFFFFFFF
      qzeros[j] = placed(chosen(0), position - 32 * j)
      qweight[j] = sum(placed(rounded(min(32 * j / 3 + n, step - 1)), 3 * (32 * j / 3 + n) - 32 * j) for n < 12)
    } else {
      qzeros[g] = chosen(g) << position
      qweight[j] = sum(rounded(32 / bits * j + n) << bits * n for n < 32 / bits)
    }
  }
}
