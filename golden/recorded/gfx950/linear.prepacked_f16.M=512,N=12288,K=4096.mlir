// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  "ws.format"() {declaration = "format prepacked1_q4_0 { block 256; plane4: u32[32]; d: f16[8]; let shared(i) = d[(i / 32)]; let code(i) = bits(plane4[4 * (i / 32) + i / 2 % 4], 16 * (i % 2) + 4 * (i / 8 % 4), 4); value(i) = (shared(i) * float((code(i) + (-8)))) }", name = "prepacked1_q4_0"} : () -> ()
  func.func @prepacked_f16_m512(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "prepacked1_q4_0"}> {ws.name = "w"}, %arg2: tensor<?x12288xf16, {dims = ["M"]}> {ws.name = "rest"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 512 : i64, min = 512 : i64}], ws.kernel = "prepacked_f16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "prepacked1_q4_0"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    %1 = "ws.binary"(%0, %arg2) {fn = "add"} : (tensor<?x12288xf32, {dims = ["M"]}>, tensor<?x12288xf16, {dims = ["M"]}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  func.func @prepacked_f16_m512(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "prepacked1_q4_0"}> {ws.name = "w"}, %arg2: tensor<?x12288xf16, {dims = ["M"]}> {ws.name = "rest"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 512 : i64, min = 512 : i64}], ws.kernel = "prepacked_f16"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "prepacked1_q4_0"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      %2 = "ws.binary"(%1, %arg2) {fn = "add"} : (tensor<?x12288xf32, {dims = ["M"]}>, tensor<?x12288xf16, {dims = ["M"]}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 4 : i64,
        bursts = 2 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 2 : i64,
        matrix = "f16_32x32x16",
        pitch = 256 : i64,
        slices = 2 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 1056 : i64,
        swizzle = 15 : i64,
        tile_k = 128 : i64,
        tile_m = 128 : i64,
        tile_n = 256 : i64,
        waves = 8 : i64,
        waves_along_k = 1 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "f16",
        regime = "prefill",
        strategy = "subnormal",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "prepacked_f16_m512_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
