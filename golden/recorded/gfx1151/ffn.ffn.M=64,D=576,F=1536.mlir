// ----- input
module attributes {ws.sizes = {D = 576 : i64, F = 1536 : i64}, ws.target = "gfx1151"} {
  "ws.format"() {declaration = "format q5_0 { block 32; gguf_type 6; d: f16; qh: u8[4]; qs: u8[16]; let low(i) = bits(qs[i % 16], 4 * (i / 16), 4); let high(i) = bits(qh[i / 8], i % 8, 1); value(i) = d * (low(i) + 16 * high(i) - 16); encode { let scale = extreme(x[j] for j < 32) / -16; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(31, int(x[j] * inverse + 16.5)); d = scale; qh[j] = sum(bits(code(8 * j + k), 4, 1) << k for k < 8); qs[j] = code(j) & 15 | (code(j + 16) & 15) << 4 } }", name = "q5_0"} : () -> ()
  "ws.format"() {declaration = "format q4_k { block 256; gguf_type 12; d: f16; dmin: f16; scales: u8[12]; qs: u8[128]; let scale(g) = g < 4 ? scales[g] & 63 : (scales[g + 4] & 15) + 16 * (scales[g - 4] >> 6); let minimum(g) = g < 4 ? scales[g + 4] & 63 : (scales[g + 4] >> 4) + 16 * (scales[g] >> 6); let code(i) = bits(qs[32 * (i / 64) + i % 32], 4 * (i / 32 % 2), 4); value(i) = d * scale(i / 32) * code(i) - dmin * minimum(i / 32) }", name = "q4_k"} : () -> ()
  func.func @ffn_m64(%arg0: tensor<?x576xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<1536x576xf32, {format = "q5_0"}> {ws.name = "gate"}, %arg2: tensor<1536x576xf32, {format = "q5_0"}> {ws.name = "up"}, %arg3: tensor<576x1536xf32, {format = "q4_k"}> {ws.name = "down"}) -> tensor<?x576xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 64 : i64, min = 64 : i64}], ws.kernel = "ffn"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x576xf16, {dims = ["M"]}>, tensor<1536x576xf32, {format = "q5_0"}>) -> tensor<?x1536xf32, {dims = ["M"]}>
    %1 = "ws.unary"(%0) {fn = "silu"} : (tensor<?x1536xf32, {dims = ["M"]}>) -> tensor<?x1536xf32, {dims = ["M"]}>
    %2 = "ws.matmul"(%arg0, %arg2) : (tensor<?x576xf16, {dims = ["M"]}>, tensor<1536x576xf32, {format = "q5_0"}>) -> tensor<?x1536xf32, {dims = ["M"]}>
    %3 = "ws.binary"(%1, %2) {fn = "mul", name = "h"} : (tensor<?x1536xf32, {dims = ["M"]}>, tensor<?x1536xf32, {dims = ["M"]}>) -> tensor<?x1536xf32, {dims = ["M"]}>
    %4 = "ws.cast"(%3) : (tensor<?x1536xf32, {dims = ["M"]}>) -> tensor<?x1536xf16, {dims = ["M"]}>
    %5 = "ws.matmul"(%4, %arg3) : (tensor<?x1536xf16, {dims = ["M"]}>, tensor<576x1536xf32, {format = "q4_k"}>) -> tensor<?x576xf32, {dims = ["M"]}>
    %6 = "ws.cast"(%5) : (tensor<?x576xf32, {dims = ["M"]}>) -> tensor<?x576xf16, {dims = ["M"]}>
    return %6 : tensor<?x576xf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {D = 576 : i64, F = 1536 : i64}, ws.target = "gfx1151"} {
  func.func @ffn_m64(%arg0: tensor<?x576xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<1536x576xf32, {format = "q5_0"}> {ws.name = "gate"}, %arg2: tensor<1536x576xf32, {format = "q5_0"}> {ws.name = "up"}, %arg3: tensor<576x1536xf32, {format = "q4_k"}> {ws.name = "down"}) -> tensor<?x576xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 64 : i64, min = 64 : i64}], ws.kernel = "ffn"} {
    %0 = scf.execute_region -> tensor<?x1536xf16, {dims = ["M"]}> {
      %2 = "ws.matmul"(%arg0, %arg1) : (tensor<?x576xf16, {dims = ["M"]}>, tensor<1536x576xf32, {format = "q5_0"}>) -> tensor<?x1536xf32, {dims = ["M"]}>
      %3 = "ws.unary"(%2) {fn = "silu"} : (tensor<?x1536xf32, {dims = ["M"]}>) -> tensor<?x1536xf32, {dims = ["M"]}>
      %4 = "ws.matmul"(%arg0, %arg2) : (tensor<?x576xf16, {dims = ["M"]}>, tensor<1536x576xf32, {format = "q5_0"}>) -> tensor<?x1536xf32, {dims = ["M"]}>
      %5 = "ws.binary"(%3, %4) {fn = "mul", name = "h"} : (tensor<?x1536xf32, {dims = ["M"]}>, tensor<?x1536xf32, {dims = ["M"]}>) -> tensor<?x1536xf32, {dims = ["M"]}>
      %6 = "ws.cast"(%5) : (tensor<?x1536xf32, {dims = ["M"]}>) -> tensor<?x1536xf16, {dims = ["M"]}>
      scf.yield %6 : tensor<?x1536xf16, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 1 : i64,
        bursts = 1 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 2 : i64,
        matrix = "f16_16x16x16",
        pitch = 272 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 8 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 320 : i64,
        swizzle = 0 : i64,
        tile_k = 128 : i64,
        tile_m = 64 : i64,
        tile_n = 32 : i64,
        waves = 4 : i64,
        waves_along_k = 2 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "f16",
        regime = "prefill",
        strategy = "mantissa",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "ffn_m64_h"
    }
    %1 = scf.execute_region -> tensor<?x576xf16, {dims = ["M"]}> {
      %2 = "ws.matmul"(%0, %arg3) : (tensor<?x1536xf16, {dims = ["M"]}>, tensor<576x1536xf32, {format = "q4_k"}>) -> tensor<?x576xf32, {dims = ["M"]}>
      %3 = "ws.cast"(%2) : (tensor<?x576xf32, {dims = ["M"]}>) -> tensor<?x576xf16, {dims = ["M"]}>
      scf.yield %3 : tensor<?x576xf16, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 1 : i64,
        bursts = 2 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 1 : i64,
        matrix = "f16_16x16x16",
        pitch = 512 : i64,
        slices = 2 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 192 : i64,
        swizzle = 7 : i64,
        tile_k = 256 : i64,
        tile_m = 64 : i64,
        tile_n = 32 : i64,
        waves = 8 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "f16",
        regime = "prefill",
        strategy = "mantissa",
        strides = [1, 2, 4, 8, 16, 32]
      },
      ws.launch = "ffn_m64_matmul"
    }
    return %1 : tensor<?x576xf16, {dims = ["M"]}>
  }
}
