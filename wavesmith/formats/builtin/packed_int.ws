# compressed-tensors' `pack-quantized`, as in W4A16. Codes and zero points are stored unsigned, the lowest bits first.
format packed_int(bits = 4, group = 128, zeros = 0, sorted = 0, scale = bf16, step = max(32, min(128, group & -group))) {
  require bits == 2 || bits == 4 || bits == 8
  block step
  weight_packed: u32[N, K * bits / 32]
  weight_scale: scale[N, K / group]
  if sorted { columns by column_order }
  let each = 32 / bits
  let top = (1 << bits) - 1
  let span = min(group, step)
  let group_of(i) = group < step ? i / group : 0
  if zeros {
    weight_zero_point: u32[N * bits / 32, K / group]
    let zero(g) = bits(weight_zero_point[g], bits * (row % each), bits)
  } else {
    let zero(g) = top / 2 + 1
  }
  value(i) = weight_scale[group_of(i)] * (bits(weight_packed[i / each], bits * (i % each), bits) - zero(group_of(i)))

  encode {
    let low(g) = min(0, min(x[span * g + j] for j < span))
    let high(g) = max(0, max(x[span * g + j] for j < span))
    let steps(v, g) = weight_scale[g] == 0 ? 0 : rint(v / weight_scale[g])
    if zeros && group <= step {
      weight_scale[g] = (high(g) - low(g)) / top
      weight_zero_point[g] = int(max(0, min(top, steps(-low(g), g)))) << bits * (row % each)
    } else {
      weight_scale[g] = max(high(g), -low(g)) / (top / 2.0)
      if zeros { weight_zero_point = top / 2 + 1 << bits * (row % each) }
    }
    let rounded(j) = int(max(0, min(top, steps(x[j], group_of(j)) + zero(group_of(j)))))
    weight_packed[j] = sum(rounded(each * j + n) << bits * n for n < each)
  }
}
