// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1151"} {
  func.func @f16_f16_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf16> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "f16_f16"} {
    %0 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf16>) -> tensor<?x12288xf32, {dims = ["M"]}>
    %1 = "ws.cast"(%0) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
    return %1 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx1151"} {
  func.func @f16_f16_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf16> {ws.name = "w"}) -> tensor<?x12288xf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "f16_f16"} {
    %0 = scf.execute_region -> tensor<?x12288xf16, {dims = ["M"]}> {
      %1 = "ws.matmul"(%arg0, %arg1) : (tensor<?x4096xf16, {dims = ["M"]}>, tensor<12288x4096xf16>) -> tensor<?x12288xf32, {dims = ["M"]}>
      %2 = "ws.cast"(%1) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xf16, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf16, {dims = ["M"]}>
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
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "f16_f16_m1_matmul"
    }
    return %0 : tensor<?x12288xf16, {dims = ["M"]}>
  }
}
