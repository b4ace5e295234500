# AWQ's GEMM layout: 4-bit codes. A word holds one code of each of eight rows, the even rows first.
format awq(group = 128, scale = f16, step = max(32, min(128, group & -group))) {
  block step
  qweight: u32[K, N / 8]
  qzeros: u32[K / group, N / 8]
  scales: scale[K / group, N]
  table nibble = [0, 4, 1, 5, 2, 6, 3, 7]
  let position = 4 * nibble[row % 8]
  let span = min(group, step)
  let group_of(i) = group < step ? i / group : 0
  let zero(g) = bits(qzeros[g], position, 4)
  value(i) = scales[group_of(i)] * (bits(qweight[i], position, 4) - zero(group_of(i)))

  encode {
    let low(g) = min(0, min(x[span * g + j] for j < span))
    let high(g) = max(0, max(x[span * g + j] for j < span))
    let steps(v, g) = scales[g] == 0 ? 0 : rint(v / scales[g])
    if group > step {
      # Blocks that share a zero point cannot agree on any but the middle one.
      scales = max(high(0) / 7, -low(0) / 8)
      qzeros = 8 << position
    } else {
      scales[g] = (high(g) - low(g)) / 15
      qzeros[g] = int(max(0, min(15, steps(-low(g), g)))) << position
    }
    qweight[j] = int(max(0, min(15, steps(x[j], group_of(j)) + zero(group_of(j))))) << position
  }
}
