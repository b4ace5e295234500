// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1201"} {
  "ws.format"() {declaration = "format q4_k { block 256; gguf_type 12; d: f16; dmin: f16; scales: u8[12]; qs: u8[128]; let scale(g) = g < 4 ? scales[g] & 63 : (scales[g + 4] & 15) + 16 * (scales[g - 4] >> 6); let minimum(g) = g < 4 ? scales[g + 4] & 63 : (scales[g + 4] >> 4) + 16 * (scales[g] >> 6); let code(i) = bits(qs[32 * (i / 64) + i % 32], 4 * (i / 32 % 2), 4); value(i) = d * scale(i / 32) * code(i) - dmin * minimum(i / 32) }", name = "q4_k"} : () -> ()
  "ws.format"() {declaration = "format q4_0 { block 32; gguf_type 2; d: f16; qs: u8[16]; value(i) = d * (bits(qs[i % 16], 4 * (i / 16), 4) - 8); encode { let scale = extreme(x[j] for j < 32) / -8; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(15, int(x[j] * inverse + 8.5)); d = scale; qs[j] = code(j) | code(j + 16) << 4 } }", name = "q4_0"} : () -> ()
  func.func @q4_k_q4_0_m17_32(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 32 : i64, min = 17 : i64}], ws.kernel = "q4_k_q4_0"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1201"} {
  func.func @q4_k_q4_0_m17_32(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 32 : i64, min = 17 : i64}], ws.kernel = "q4_k_q4_0"} {
    %0 = scf.execute_region -> tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}> {
      %2 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>
      %3 = "ws.stage"(%2) {layout = {order = [4, 1, 2, 8, 16], run = 32 : i64, type = "i4"}} : (tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>
      scf.yield %3 : tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>
    } {tile = {waves = 1 : i64, width = 32 : i64}, ws.launch = "q4_k_q4_0_m17_32_quantize"}
    %1 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %2 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q4_0"}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 0 : i64,
        bursts = 1 : i64,
        direct = false,
        interleaved = false,
        l2_prefetch = false,
        lanes_per_row = 2 : i64,
        matrix = "i4_16x16x32",
        pitch = 72 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 8 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 0 : i64,
        swizzle = 0 : i64,
        tile_k = 128 : i64,
        tile_m = 32 : i64,
        tile_n = 128 : i64,
        waves = 4 : i64,
        waves_along_k = 1 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "i4",
        regime = "prefill",
        strategy = "native",
        strides = [4, 1, 2, 8, 32, 64]
      },
      ws.launch = "q4_k_q4_0_m17_32_matmul"
    }
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
