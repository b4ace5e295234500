# 8-bit floats with a scale for each `rows` by `group` of them: by default for each row, which for activations is a token.
format fp8(rows = 1, group = K, code = e4m3, scale = f32, step = min(128, group & -group)) {
  require group % step == 0
  block step
  weight: code[N, K]
  weight_scale: scale[N / rows, K / group]
  value(i) = weight_scale * weight[i]

  encode {
    let exact = max(abs(x[j]) for j < step) / largest(code)
    if scale == e8m0 {
      weight_scale = ldexp(1.0, max(-127, ilogb(exact) + (exact > ldexp(1.0, ilogb(exact)))))
    } else {
      weight_scale = exact
    }
    weight[j] = weight_scale == 0 ? 0 : max(-largest(code), min(largest(code), x[j] / weight_scale))
  }
}
