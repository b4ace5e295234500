// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1201"} {
  "ws.format"() {declaration = "format iq4_xs { block 256; gguf_type 23; table levels = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113]; d: f16; scales_h: u16; scales_l: u8[4]; qs: u8[128]; let scale(g) = bits(scales_l[g / 2], 4 * (g % 2), 4) + 16 * bits(scales_h, 2 * g, 2); let code(i) = bits(qs[16 * (i / 32) + i % 16], 4 * (i / 16 % 2), 4); value(i) = d * (scale(i / 32) - 32) * levels[code(i)] }", name = "iq4_xs"} : () -> ()
  "ws.format"() {declaration = "format q8_1 { block 32; gguf_type 9; d: f16; s: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)); s = scale * sum(qs[j] for j < 32) } }", name = "q8_1"} : () -> ()
  func.func @iq4_xs_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "iq4_xs"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "iq4_xs_q8_1"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "iq4_xs"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1201"} {
  func.func @iq4_xs_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "iq4_xs"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "iq4_xs_q8_1"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
      %2 = "ws.matmul"(%1, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "iq4_xs"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        lanes_per_row = 4 : i64,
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
        strategy = "byte_table",
        strides = [1, 2, 4, 8, 16, 64]
      },
      ws.launch = "iq4_xs_q8_1_m1_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
