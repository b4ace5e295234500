// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1103"} {
  "ws.format"() {declaration = "format q4_0 { block 32; gguf_type 2; d: f16; qs: u8[16]; value(i) = d * (bits(qs[i % 16], 4 * (i / 16), 4) - 8); encode { let scale = extreme(x[j] for j < 32) / -8; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(15, int(x[j] * inverse + 8.5)); d = scale; qs[j] = code(j) | code(j + 16) << 4 } }", name = "q4_0"} : () -> ()
  "ws.format"() {declaration = "format q8_1 { block 32; gguf_type 9; d: f16; s: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)); s = scale * sum(qs[j] for j < 32) } }", name = "q8_1"} : () -> ()
  func.func @q4_0_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_0"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q4_0_q8_1"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "q4_0"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1103"} {
  func.func @q4_0_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "q4_0"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "q4_0_q8_1"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
      %2 = "ws.matmul"(%1, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "q4_0"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 64 : i64,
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
      ws.launch = "q4_0_q8_1_m1_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
