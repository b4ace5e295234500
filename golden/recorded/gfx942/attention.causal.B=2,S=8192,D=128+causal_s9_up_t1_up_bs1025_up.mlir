// ----- input
module attributes {ws.sizes = {D = 128 : i64}, ws.target = "gfx942"} {
  func.func @causal_s9_up_t1_up_bs1025_up(%arg0: tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> {ws.name = "q"}, %arg1: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "k"}, %arg2: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "v"}) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], min = 9 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], min = 1025 : i64}], ws.kernel = "causal"} {
    %0 = "ws.attention"(%arg0, %arg1, %arg2) {causal = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>) -> tensor<?x32x?x128xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) : (tensor<?x32x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
    return %1 : tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {D = 128 : i64}, ws.target = "gfx942"} {
  func.func @causal_s9_up_t1_up_bs1025_up(%arg0: tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> {ws.name = "q"}, %arg1: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "k"}, %arg2: tensor<?x8x?x128xbf16, {dims = ["B", "T"]}> {ws.name = "v"}) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], min = 9 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], min = 1025 : i64}], ws.kernel = "causal"} {
    %0 = scf.execute_region -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}> {
      %1 = "ws.attention"(%arg0, %arg1, %arg2) {causal = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>, tensor<?x8x?x128xbf16, {dims = ["B", "T"]}>) -> tensor<?x32x?x128xf32, {dims = ["B", "S"]}>
      %2 = "ws.cast"(%1) : (tensor<?x32x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
      scf.yield %2 : tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "groups",
        key_groups = 1 : i64,
        keys = {
          across = 8 : i64,
          across_rest = 8 : i64,
          bundle = 1 : i64,
          pitch = 272 : i64,
          skew = 0 : i64,
          spread = 1 : i64
        },
        matrix = "bf16_32x32x8",
        rescale = "lazy",
        slices = 1 : i64,
        split_until = 0 : i64,
        splits = 1 : i64,
        stages = 1 : i64,
        tile_m = 128 : i64,
        tile_n = 32 : i64,
        values = {
          across = 8 : i64,
          across_rest = 8 : i64,
          bundle = 2 : i64,
          pitch = 80 : i64,
          skew = 64 : i64,
          spread = 1 : i64
        },
        waves = 4 : i64
      },
      unpack = {regime = "prefill"},
      ws.launch = "causal_s9_up_t1_up_bs1025_up_attention"
    }
    return %0 : tensor<?x32x?x128xbf16, {dims = ["B", "S"]}>
  }
}
