// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  "ws.format"() {declaration = "format q5_0 { block 32; gguf_type 6; d: f16; qh: u8[4]; qs: u8[16]; let low(i) = bits(qs[i % 16], 4 * (i / 16), 4); let high(i) = bits(qh[i / 8], i % 8, 1); value(i) = d * (low(i) + 16 * high(i) - 16); encode { let scale = extreme(x[j] for j < 32) / -16; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(31, int(x[j] * inverse + 16.5)); d = scale; qh[j] = sum(bits(code(8 * j + k), 4, 1) << k for k < 8); qs[j] = code(j) & 15 | (code(j + 16) & 15) << 4 } }", name = "q5_0"} : () -> ()
  "ws.format"() {declaration = "format q8_1 { block 32; gguf_type 9; d: f16; s: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)); s = scale * sum(qs[j] for j < 32) } }", name = "q8_1"} : () -> ()
  func.func @q5_0_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q5_0"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q5_0_q8_1"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "q5_0"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  func.func @q5_0_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q5_0"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q5_0_q8_1"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
      %2 = "ws.matmul"(%1, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "q5_0"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 4 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "i8",
        quantizes = true,
        regime = "decode",
        strategy = "shift_mask",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "q5_0_q8_1_m1_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
