// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx942"} {
  "ws.format"() {declaration = "format q4_k { block 256; gguf_type 12; d: f16; dmin: f16; scales: u8[12]; qs: u8[128]; let scale(g) = g < 4 ? scales[g] & 63 : (scales[g + 4] & 15) + 16 * (scales[g - 4] >> 6); let minimum(g) = g < 4 ? scales[g + 4] & 63 : (scales[g + 4] >> 4) + 16 * (scales[g] >> 6); let code(i) = bits(qs[32 * (i / 64) + i % 32], 4 * (i / 32 % 2), 4); value(i) = d * scale(i / 32) * code(i) - dmin * minimum(i / 32) }", name = "q4_k"} : () -> ()
  func.func @q4_k_f16_m16(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 16 : i64, min = 16 : i64}], ws.kernel = "q4_k_f16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    %1 = "ws.cast"(%0) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
    return %1 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx942"} {
  func.func @q4_k_f16_m16(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 16 : i64, min = 16 : i64}], ws.kernel = "q4_k_f16"} {
    %0 = scf.execute_region -> tensor<?x12288xf16, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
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
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1056 : i64,
        slices = 2 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 272 : i64,
        swizzle = 0 : i64,
        tile_k = 512 : i64,
        tile_m = 16 : i64,
        tile_n = 64 : i64,
        waves = 8 : i64,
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
      ws.launch = "q4_k_f16_m16_matmul"
    }
    return %0 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
