# Signed bytes with a scale for each `rows` by `group` of them: by default for each row, which for activations is a token.
format int8(rows = 1, group = K, scale = f32, step = min(128, group & -group)) {
  require group % step == 0
  block step
  weight: i8[N, K]
  weight_scale: scale[N / rows, K / group]
  value(i) = weight_scale * weight[i]

  encode {
    weight_scale = max(abs(x[j]) for j < step) / 127
    weight[j] = weight_scale == 0 ? 0 : int(max(-127, min(127, rint(x[j] / weight_scale))))
  }
}
