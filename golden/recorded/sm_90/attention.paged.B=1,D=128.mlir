// ----- input
module attributes {ws.sizes = {D = 128 : i64}, ws.target = "sm_90"} {
  "ws.format"() {declaration = "format q8_0 { block 32; gguf_type 8; d: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)) } }", name = "q8_0"} : () -> ()
  "ws.format"() {declaration = "format q4_0 { block 32; gguf_type 2; d: f16; qs: u8[16]; value(i) = d * (bits(qs[i % 16], 4 * (i / 16), 4) - 8); encode { let scale = extreme(x[j] for j < 32) / -8; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(15, int(x[j] * inverse + 8.5)); d = scale; qs[j] = code(j) | code(j + 16) << 4 } }", name = "q4_0"} : () -> ()
  func.func @paged_b1_pages1_up_p1_up(%arg0: tensor<?x32x1x128xf16, {dims = ["B"]}> {ws.name = "q"}, %arg1: tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q8_0"}> {ws.name = "k"}, %arg2: tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q4_0"}> {ws.name = "v"}, %arg3: tensor<?x?xi32, {dims = ["B", "P"]}> {ws.name = "table"}, %arg4: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}) -> tensor<?x32x1x128xf16, {dims = ["B"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["PAGES"], min = 1 : i64}, {dims = ["P"], min = 1 : i64}], ws.kernel = "paged"} {
    %0 = "ws.attention"(%arg0, %arg1, %arg2, %arg4, %arg3) {causal = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0>, window = 4096 : i64} : (tensor<?x32x1x128xf16, {dims = ["B"]}>, tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q8_0"}>, tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q4_0"}>, tensor<?xi32, {dims = ["B"]}>, tensor<?x?xi32, {dims = ["B", "P"]}>) -> tensor<?x32x1x128xf32, {dims = ["B"]}>
    %1 = "ws.cast"(%0) : (tensor<?x32x1x128xf32, {dims = ["B"]}>) -> tensor<?x32x1x128xf16, {dims = ["B"]}>
    return %1 : tensor<?x32x1x128xf16, {dims = ["B"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {D = 128 : i64}, ws.target = "sm_90"} {
  func.func @paged_b1_pages1_up_p1_up(%arg0: tensor<?x32x1x128xf16, {dims = ["B"]}> {ws.name = "q"}, %arg1: tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q8_0"}> {ws.name = "k"}, %arg2: tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q4_0"}> {ws.name = "v"}, %arg3: tensor<?x?xi32, {dims = ["B", "P"]}> {ws.name = "table"}, %arg4: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}) -> tensor<?x32x1x128xf16, {dims = ["B"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["PAGES"], min = 1 : i64}, {dims = ["P"], min = 1 : i64}], ws.kernel = "paged"} {
    %0 = scf.execute_region -> tensor<?x32x1x128xf16, {dims = ["B"]}> {
      %1 = "ws.attention"(%arg0, %arg1, %arg2, %arg4, %arg3) {causal = true, operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 1, 0, 0, 0, 0, 0>, window = 4096 : i64} : (tensor<?x32x1x128xf16, {dims = ["B"]}>, tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q8_0"}>, tensor<?x8x16x128xf32, {dims = ["PAGES"], format = "q4_0"}>, tensor<?xi32, {dims = ["B"]}>, tensor<?x?xi32, {dims = ["B", "P"]}>) -> tensor<?x32x1x128xf32, {dims = ["B"]}>
      %2 = "ws.cast"(%1) : (tensor<?x32x1x128xf32, {dims = ["B"]}>) -> tensor<?x32x1x128xf16, {dims = ["B"]}>
      scf.yield %2 : tensor<?x32x1x128xf16, {dims = ["B"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 1 : i64,
        matrix = "f16_16x8x16",
        registers = 255 : i64,
        rescale = "eager",
        slices = 1 : i64,
        split_until = 0 : i64,
        splits = 128 : i64,
        stages = 0 : i64,
        tile_m = 8 : i64,
        tile_n = 32 : i64,
        waves = 1 : i64
      },
      unpack = {
        keys = {
          alternative = 0 : i64,
          operand = "f16",
          regime = "decode",
          strategy = "mantissa",
          strides = [1, 2, 4, 8, 16]
        },
        regime = "decode",
        values = {
          alternative = 0 : i64,
          operand = "f16",
          regime = "decode",
          strategy = "mantissa",
          strides = [1, 2, 4, 16]
        }
      },
      ws.launch = "paged_b1_pages1_up_p1_up_attention"
    }
    return %0 : tensor<?x32x1x128xf16, {dims = ["B"]}>
  }
}
