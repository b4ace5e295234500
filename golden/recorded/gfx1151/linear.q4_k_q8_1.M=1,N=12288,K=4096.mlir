// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1151"} {
  "ws.format"() {declaration = "format q4_k { block 256; gguf_type 12; d: f16; dmin: f16; scales: u8[12]; qs: u8[128]; let scale(g) = g < 4 ? scales[g] & 63 : (scales[g + 4] & 15) + 16 * (scales[g - 4] >> 6); let minimum(g) = g < 4 ? scales[g + 4] & 63 : (scales[g + 4] >> 4) + 16 * (scales[g] >> 6); let code(i) = bits(qs[32 * (i / 64) + i % 32], 4 * (i / 32 % 2), 4); value(i) = d * scale(i / 32) * code(i) - dmin * minimum(i / 32) }", name = "q4_k"} : () -> ()
  "ws.format"() {declaration = "format q8_1 { block 32; gguf_type 9; d: f16; s: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)); s = scale * sum(qs[j] for j < 32) } }", name = "q8_1"} : () -> ()
  func.func @q4_k_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q4_k_q8_1"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1151"} {
  func.func @q4_k_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q4_k_q8_1"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
      %2 = "ws.matmul"(%1, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "q4_k"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 32 : i64,
        unroll = 2 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "i8",
        quantizes = true,
        regime = "decode",
        strategy = "shift_mask",
        strides = [1, 2, 4, 8, 16, 32]
      },
      ws.launch = "q4_k_q8_1_m1_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
