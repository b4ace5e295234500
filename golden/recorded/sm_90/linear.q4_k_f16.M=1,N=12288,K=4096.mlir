// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "sm_90"} {
  "ws.format"() {declaration = "format q4_k { block 256; gguf_type 12; d: f16; dmin: f16; scales: u8[12]; qs: u8[128]; let scale(g) = g < 4 ? scales[g] & 63 : (scales[g + 4] & 15) + 16 * (scales[g - 4] >> 6); let minimum(g) = g < 4 ? scales[g + 4] & 63 : (scales[g + 4] >> 4) + 16 * (scales[g] >> 6); let code(i) = bits(qs[32 * (i / 64) + i % 32], 4 * (i / 32 % 2), 4); value(i) = d * scale(i / 32) * code(i) - dmin * minimum(i / 32) }", name = "q4_k"} : () -> ()
  func.func @q4_k_f16_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q4_k_f16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    %1 = "ws.cast"(%0) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
    return %1 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "sm_90"} {
  func.func @q4_k_f16_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q4_k_f16"} {
    %0 = scf.execute_region -> tensor<?x12288xf16, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      %2 = "ws.cast"(%1) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf16, {dims = ["M"]}>
    } {
      tile = {
        boxed_activations = true,
        boxed_weights = true,
        fixup = false,
        matrix = "f16_16x8x16",
        prefetch = 128 : i64,
        resident = 1 : i64,
        splits = 8 : i64,
        stages = 5 : i64,
        streamed = false,
        tile_k = 256 : i64,
        tile_m = 8 : i64,
        tile_n = 128 : i64,
        unroll = 1 : i64,
        waves = 8 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "f16",
        regime = "ring",
        strategy = "mantissa",
        strides = [1, 8, 16, 32, 64, 128]
      },
      ws.launch = "q4_k_f16_m1_matmul"
    }
    return %0 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
