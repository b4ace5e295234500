// ----- input
module attributes {ws.sizes = {K = 1696 : i64, N = 1537 : i64}, ws.target = "gfx942"} {
  "ws.format"() {declaration = "format q4_0 { block 32; gguf_type 2; d: f16; qs: u8[16]; value(i) = d * (bits(qs[i % 16], 4 * (i / 16), 4) - 8); encode { let scale = extreme(x[j] for j < 32) / -8; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(15, int(x[j] * inverse + 8.5)); d = scale; qs[j] = code(j) | code(j + 16) << 4 } }", name = "q4_0"} : () -> ()
  func.func @q4_0_bf16_m129_256(%arg0: tensor<?x1696xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<1537x1696xf32, {format = "q4_0"}> {ws.name = "w"}) -> tensor<?x1537xbf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 256 : i64, min = 129 : i64}], ws.kernel = "q4_0_bf16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x1696xbf16, {dims = ["M"]}>, tensor<1537x1696xf32, {format = "q4_0"}>) -> tensor<?x1537xf32, {dims = ["M"]}>
    %1 = "ws.cast"(%0) : (tensor<?x1537xf32, {dims = ["M"]}>) -> tensor<?x1537xbf16, {dims = ["M"]}>
    return %1 : tensor<?x1537xbf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 1696 : i64, N = 1537 : i64}, ws.target = "gfx942"} {
  func.func @q4_0_bf16_m129_256(%arg0: tensor<?x1696xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<1537x1696xf32, {format = "q4_0"}> {ws.name = "w"}) -> tensor<?x1537xbf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 256 : i64, min = 129 : i64}], ws.kernel = "q4_0_bf16"} {
    %0 = scf.execute_region -> tensor<?x1537xbf16, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x1696xbf16, {dims = ["M"]}>, tensor<1537x1696xf32, {format = "q4_0"}>) -> tensor<?x1537xf32, {dims = ["M"]}>
      %2 = "ws.cast"(%1) : (tensor<?x1537xf32, {dims = ["M"]}>) -> tensor<?x1537xbf16, {dims = ["M"]}>
      scf.yield %2 : tensor<?x1537xbf16, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 4 : i64,
        bursts = 1 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 2 : i64,
        matrix = "bf16_32x32x8",
        pitch = 512 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 128 : i64,
        swizzle = 7 : i64,
        tile_k = 256 : i64,
        tile_m = 64 : i64,
        tile_n = 32 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "bf16",
        regime = "prefill",
        strategy = "subnormal",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "q4_0_bf16_m129_256_matmul"
    }
    return %0 : tensor<?x1537xbf16, {dims = ["M"]}>
  }
}
