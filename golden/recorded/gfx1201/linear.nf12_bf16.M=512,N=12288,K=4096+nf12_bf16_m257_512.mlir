// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1201"} {
  "ws.format"() {declaration = "format nf12 { block 16 by 64; packed: u8[N, K * 3 / 2]; side escapes: u16[8] by escape_offsets; exp_base: u8 <= 120; let lane(i) = 4 * (row % 8) + i % 8 / 2; let slot(i) = 4 * (i / 8 % 2) + 2 * (row / 8 % 2) + i % 2; let metas(i) = 16 * lane(i) + 4 * (i / 16); let lows(i) = 512 * (1 + i / 32) + 16 * lane(i) + 8 * (i / 16 % 2); let word(at) = packed[at] | packed[at + 1] << 8 | packed[at + 2] << 16 | packed[at + 3] << 24; let meta(i) = packed[metas(i) + slot(i) / 2]; let high(i) = 128 * bits(meta(i), 7 - i % 2, 1) + exp_base + bits(meta(i), 3 * (i % 2), 3); let usual(i) = 256 * high(i) + packed[lows(i) + slot(i)]; value(i) = as_bf16(word(metas(i)) == 0 ? escapes[word(lows(i)), slot(i)] : usual(i)); order(i) = 32 * (i / 16) + lane(i) }", name = "nf12"} : () -> ()
  func.func @nf12_bf16_m257_512(%arg0: tensor<?x4096xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "nf12"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 512 : i64, min = 257 : i64}], ws.kernel = "nf12_bf16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xbf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "nf12"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1201"} {
  func.func @nf12_bf16_m257_512(%arg0: tensor<?x4096xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "nf12"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 512 : i64, min = 257 : i64}], ws.kernel = "nf12_bf16"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xbf16, {dims = ["M"]}>, tensor<12288x4096xf32, {format = "nf12"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %1 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 0 : i64,
        bursts = 1 : i64,
        direct = false,
        interleaved = false,
        l2_prefetch = false,
        lanes_per_row = 2 : i64,
        matrix = "bf16_16x16x16",
        pitch = 80 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 4 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 0 : i64,
        swizzle = 0 : i64,
        tile_k = 32 : i64,
        tile_m = 128 : i64,
        tile_n = 256 : i64,
        waves = 8 : i64,
        waves_along_k = 1 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "bf16",
        regime = "prefill",
        strategy = "splice",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "nf12_bf16_m257_512_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
