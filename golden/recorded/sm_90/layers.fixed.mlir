// ----- input
module attributes {ws.sizes = {}, ws.target = "sm_90"} {
  "ws.format"() {declaration = "format q4_k { block 256; gguf_type 12; d: f16; dmin: f16; scales: u8[12]; qs: u8[128]; let scale(g) = g < 4 ? scales[g] & 63 : (scales[g + 4] & 15) + 16 * (scales[g - 4] >> 6); let minimum(g) = g < 4 ? scales[g + 4] & 63 : (scales[g + 4] >> 4) + 16 * (scales[g] >> 6); let code(i) = bits(qs[32 * (i / 64) + i % 32], 4 * (i / 32 % 2), 4); value(i) = d * scale(i / 32) * code(i) - dmin * minimum(i / 32) }", name = "q4_k"} : () -> ()
  func.func @fixed_m1(%arg0: tensor<?x2048xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<2048x2048xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x2048xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "fixed"} {
    %0 = "ws.matmul"(%arg0, %arg1) {pinned = {fixed_point = "true"}} : (tensor<?x2048xbf16, {dims = ["M"]}>, tensor<2048x2048xf32, {format = "q4_k"}>) -> tensor<?x2048xf32, {dims = ["M"]}>
    return %0 : tensor<?x2048xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {}, ws.target = "sm_90"} {
  func.func @fixed_m1(%arg0: tensor<?x2048xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<2048x2048xf32, {format = "q4_k"}> {ws.name = "w"}) -> tensor<?x2048xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "fixed"} {
    %0 = scf.execute_region -> tensor<?x2048xf32, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) {pinned = {fixed_point = "true"}} : (tensor<?x2048xbf16, {dims = ["M"]}>, tensor<2048x2048xf32, {format = "q4_k"}>) -> tensor<?x2048xf32, {dims = ["M"]}>
      scf.yield %1 : tensor<?x2048xf32, {dims = ["M"]}>
    } {
      tile = {
        lanes_per_row = 32 : i64,
        prefetch = 1152 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 1 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "i8",
        regime = "decode",
        strategy = "shift_mask",
        strides = [1, 2, 4, 8, 16, 32]
      },
      ws.launch = "fixed_m1_matmul"
    }
    return %0 : tensor<?x2048xf32, {dims = ["M"]}>
  }
}
