// ----- input
module attributes {ws.sizes = {H = 8 : i64}, ws.target = "gfx1201"} {
  func.func @masked(%arg0: tensor<1x8x512x64xf32> {ws.name = "q"}, %arg1: tensor<1x2x512x64xf16> {ws.name = "k"}, %arg2: tensor<1x2x512x64xf16> {ws.name = "v"}, %arg3: tensor<512x512xf16> {ws.name = "mask"}, %arg4: tensor<8xf32> {ws.name = "slopes"}) -> tensor<1x8x512x64xf32> attributes {ws.guards = [], ws.kernel = "masked"} {
    %0 = "ws.attention"(%arg0, %arg1, %arg2, %arg3, %arg4) {causal = false, operandSegmentSizes = array<i32: 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 0>} : (tensor<1x8x512x64xf32>, tensor<1x2x512x64xf16>, tensor<1x2x512x64xf16>, tensor<512x512xf16>, tensor<8xf32>) -> tensor<1x8x512x64xf32>
    return %0 : tensor<1x8x512x64xf32>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {H = 8 : i64}, ws.target = "gfx1201"} {
  func.func @masked(%arg0: tensor<1x8x512x64xf32> {ws.name = "q"}, %arg1: tensor<1x2x512x64xf16> {ws.name = "k"}, %arg2: tensor<1x2x512x64xf16> {ws.name = "v"}, %arg3: tensor<512x512xf16> {ws.name = "mask"}, %arg4: tensor<8xf32> {ws.name = "slopes"}) -> tensor<1x8x512x64xf32> attributes {ws.guards = [], ws.kernel = "masked"} {
    %0 = scf.execute_region -> tensor<1x8x512x64xf32> {
      %1 = "ws.attention"(%arg0, %arg1, %arg2, %arg3, %arg4) {causal = false, operandSegmentSizes = array<i32: 1, 1, 1, 1, 0, 0, 0, 0, 0, 1, 0>} : (tensor<1x8x512x64xf32>, tensor<1x2x512x64xf16>, tensor<1x2x512x64xf16>, tensor<512x512xf16>, tensor<8xf32>) -> tensor<1x8x512x64xf32>
      scf.yield %1 : tensor<1x8x512x64xf32>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 1 : i64,
        keys = {
          across = 8 : i64,
          across_rest = 8 : i64,
          bundle = 1 : i64,
          pitch = 144 : i64,
          skew = 0 : i64,
          spread = 1 : i64
        },
        matrix = "f16_16x16x16",
        rescale = "lazy",
        slices = 1 : i64,
        split_until = 0 : i64,
        splits = 1 : i64,
        stages = 2 : i64,
        tile_m = 64 : i64,
        tile_n = 64 : i64,
        values = {
          across = 8 : i64,
          across_rest = 8 : i64,
          bundle = 4 : i64,
          pitch = 144 : i64,
          skew = 32 : i64,
          spread = 1 : i64
        },
        waves = 4 : i64
      },
      unpack = {regime = "prefill"},
      ws.launch = "masked_attention"
    }
    return %0 : tensor<1x8x512x64xf32>
  }
}
