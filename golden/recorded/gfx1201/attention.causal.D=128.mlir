// ----- input
module attributes {ws.sizes = {D = 128 : i64}, ws.target = "gfx1201"} {
  func.func @causal_s1_8_t1_up_bs1(%arg0: tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> {ws.name = "q"}, %arg1: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "k"}, %arg2: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "v"}) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 8 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "causal"} {
    %0 = "ws.attention"(%arg0, %arg1, %arg2) {causal = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>) -> tensor<?x32x?x128xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) : (tensor<?x32x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
    return %1 : tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {D = 128 : i64}, ws.target = "gfx1201"} {
  func.func @causal_s1_8_t1_up_bs1(%arg0: tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> {ws.name = "q"}, %arg1: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "k"}, %arg2: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "v"}) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 8 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "causal"} {
    %0 = scf.execute_region -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> {
      %1 = "ws.attention"(%arg0, %arg1, %arg2) {causal = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>) -> tensor<?x32x?x128xf32, {dims = ["B", "S"]}>
      %2 = "ws.cast"(%1) : (tensor<?x32x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
      scf.yield %2 : tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 4 : i64,
        matrix = "bf16_16x16x16",
        rescale = "eager",
        slices = 1 : i64,
        split_until = 48 : i64,
        splits = 6 : i64,
        stages = 0 : i64,
        tile_m = 16 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64
      },
      unpack = {regime = "decode"},
      ws.launch = "causal_s1_8_t1_up_bs1_attention"
    }
    return %0 : tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
  }
}
