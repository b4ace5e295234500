// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx942"} {
  "ws.format"() {declaration = "format mxfp6 { block 32; e: e8m0; qs: u8[24]; let word(g) = qs[3 * g] | qs[3 * g + 1] << 8 | qs[3 * g + 2] << 16; value(i) = e * e3m2(bits(word(i / 4), 6 * (i % 4), 6)) }", name = "mxfp6"} : () -> ()
  "ws.format"() {declaration = "format f8e4m3 { block 32; gguf_type 43; d: f16; qs: e4m3[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 448; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = x[j] * inverse } }", name = "f8e4m3"} : () -> ()
  func.func @mxfp6_f8e4m3_m17_32(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "mxfp6"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 32 : i64, min = 17 : i64}], ws.kernel = "mxfp6_f8e4m3"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>, tensor<12288x4096xf32, {format = "mxfp6"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx942"} {
  func.func @mxfp6_f8e4m3_m17_32(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "mxfp6"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 32 : i64, min = 17 : i64}], ws.kernel = "mxfp6_f8e4m3"} {
    %0 = scf.execute_region -> tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}> {
      %2 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>
      %3 = "ws.stage"(%2) {layout = {order = [1, 2, 4, 8, 16], run = 32 : i64, type = "f16"}} : (tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>) -> tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>
      scf.yield %3 : tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "mxfp6_f8e4m3_m17_32_quantize"}
    %1 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %2 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "f8e4m3"}>, tensor<12288x4096xf32, {format = "mxfp6"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 1 : i64,
        bursts = 1 : i64,
        direct = true,
        interleaved = false,
        l2_prefetch = false,
        lanes_per_row = 2 : i64,
        matrix = "f16_32x32x8",
        pitch = 256 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 0 : i64,
        swizzle = 7 : i64,
        tile_k = 128 : i64,
        tile_m = 32 : i64,
        tile_n = 128 : i64,
        waves = 4 : i64,
        waves_along_k = 1 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "embed", strides = [1, 2, 4, 8]},
      ws.launch = "mxfp6_f8e4m3_m17_32_matmul"
    }
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
