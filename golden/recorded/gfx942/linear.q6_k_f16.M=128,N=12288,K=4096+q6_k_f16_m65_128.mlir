// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx942"} {
  "ws.format"() {declaration = "format q6_k { block 256; gguf_type 14; ql: u8[128]; qh: u8[64]; scales: i8[16]; d: f16; let low(i) = bits(ql[64 * (i / 128) + i % 64], 4 * (i / 64 % 2), 4); let high(i) = bits(qh[32 * (i / 128) + i % 32], 2 * (i / 32 % 4), 2); value(i) = d * scales[i / 16] * (low(i) + 16 * high(i) - 32) }", name = "q6_k"} : () -> ()
  func.func @q6_k_f16_m65_128(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q6_k"}> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 128 : i64, min = 65 : i64}], ws.kernel = "q6_k_f16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "q6_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    %1 = "ws.cast"(%0) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
    return %1 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx942"} {
  func.func @q6_k_f16_m65_128(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q6_k"}> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 128 : i64, min = 65 : i64}], ws.kernel = "q6_k_f16"} {
    %0 = scf.execute_region -> tensor<?x12288xf16, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "q6_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      %2 = "ws.cast"(%1) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf16, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 1 : i64,
        bursts = 2 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 2 : i64,
        matrix = "f16_32x32x8",
        pitch = 256 : i64,
        slices = 4 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 256 : i64,
        swizzle = 7 : i64,
        tile_k = 128 : i64,
        tile_m = 128 : i64,
        tile_n = 64 : i64,
        waves = 4 : i64,
        waves_along_k = 2 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "f16",
        regime = "prefill",
        strategy = "subnormal",
        strides = [1, 2, 4, 8, 32, 64]
      },
      ws.launch = "q6_k_f16_m65_128_matmul"
    }
    return %0 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
