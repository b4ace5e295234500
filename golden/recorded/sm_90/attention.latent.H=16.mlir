// ----- input
module attributes {ws.sizes = {H = 16 : i64}, ws.target = "sm_90"} {
  func.func @latent(%arg0: tensor<1x16x1x576xbf16> {ws.name = "q"}, %arg1: tensor<1x1x4096x576xbf16> {ws.name = "cache"}, %arg2: tensor<1x1x512xi32> {ws.name = "ids"}) -> (tensor<1x16x1x512xbf16>, tensor<1x16x1xf32>) attributes {ws.guards = [], ws.kernel = "latent"} {
    %0 = "ws.slice"(%arg1) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<1x1x4096x576xbf16>) -> tensor<1x1x4096x512xbf16>
    %1 = "ws.attention"(%arg0, %arg1, %0, %arg2) {causal = false, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1>} : (tensor<1x16x1x576xbf16>, tensor<1x1x4096x576xbf16>, tensor<1x1x4096x512xbf16>, tensor<1x1x512xi32>) -> tensor<1x16x1x512xf32>
    %2 = "ws.log_sum_exp"(%1) : (tensor<1x16x1x512xf32>) -> tensor<1x16x1xf32>
    %3 = "ws.cast"(%1) : (tensor<1x16x1x512xf32>) -> tensor<1x16x1x512xbf16>
    return %3, %2 : tensor<1x16x1x512xbf16>, tensor<1x16x1xf32>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {H = 16 : i64}, ws.target = "sm_90"} {
  func.func @latent(%arg0: tensor<1x16x1x576xbf16> {ws.name = "q"}, %arg1: tensor<1x1x4096x576xbf16> {ws.name = "cache"}, %arg2: tensor<1x1x512xi32> {ws.name = "ids"}) -> (tensor<1x16x1x512xbf16>, tensor<1x16x1xf32>) attributes {ws.guards = [], ws.kernel = "latent"} {
    %0 = "ws.slice"(%arg1) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<1x1x4096x576xbf16>) -> tensor<1x1x4096x512xbf16>
    %1:2 = scf.execute_region -> (tensor<1x16x1xf32>, tensor<1x16x1x512xbf16>) {
      %2 = "ws.attention"(%arg0, %arg1, %0, %arg2) {causal = false, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1>} : (tensor<1x16x1x576xbf16>, tensor<1x1x4096x576xbf16>, tensor<1x1x4096x512xbf16>, tensor<1x1x512xi32>) -> tensor<1x16x1x512xf32>
      %3 = "ws.log_sum_exp"(%2) : (tensor<1x16x1x512xf32>) -> tensor<1x16x1xf32>
      %4 = "ws.cast"(%2) : (tensor<1x16x1x512xf32>) -> tensor<1x16x1x512xbf16>
      scf.yield %3, %4 : tensor<1x16x1xf32>, tensor<1x16x1x512xbf16>
    } {
      tile = {
        barriers = false,
        direct = true,
        interleave = "none",
        key_groups = 1 : i64,
        matrix = "bf16_64xnx16",
        producers = 4 : i64,
        registers = 168 : i64,
        rescale = "eager",
        slices = 2 : i64,
        split_until = 132 : i64,
        splits = 16 : i64,
        stages = 4 : i64,
        tile_m = 64 : i64,
        tile_n = 32 : i64,
        waves = 8 : i64
      },
      unpack = {regime = "decode"},
      ws.launch = "latent_attention"
    }
    return %1#1, %1#0 : tensor<1x16x1x512xbf16>, tensor<1x16x1xf32>
  }
}
