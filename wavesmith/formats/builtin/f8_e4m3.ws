# Plain OCP E4M3 values, with no scale. A fork of ggml gives the same type id to f8e4m3.
format f8_e4m3 {
  block 1
  gguf_type 43
  v: e4m3
  value(i) = v

  encode {
    v = x[0]
  }
}
