// ----- input
module attributes {ws.sizes = {}, ws.target = "gfx1151"} {
  "ws.format"() {declaration = "format q4_0 { block 32; gguf_type 2; d: f16; qs: u8[16]; value(i) = d * (bits(qs[i % 16], 4 * (i / 16), 4) - 8); encode { let scale = extreme(x[j] for j < 32) / -8; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; let code(j) = min(15, int(x[j] * inverse + 8.5)); d = scale; qs[j] = code(j) | code(j + 16) << 4 } }", name = "q4_0"} : () -> ()
  func.func @experts_m1(%arg0: tensor<?x1024xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<?x8xf32, {dims = ["M"]}> {ws.name = "scores"}, %arg2: tensor<8x512x1024xf32, {format = "q4_0"}> {ws.name = "w"}) -> tensor<?x512xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "experts"} {
    %0 = "ws.softmax"(%arg1) : (tensor<?x8xf32, {dims = ["M"]}>) -> tensor<?x8xf32, {dims = ["M"]}>
    %1 = "ws.top_k"(%0) {name = "shares"} : (tensor<?x8xf32, {dims = ["M"]}>) -> tensor<?x2xf32, {dims = ["M"]}>
    %2 = "ws.top_ids"(%0) {name = "ids"} : (tensor<?x8xf32, {dims = ["M"]}>) -> tensor<?x2xi32, {dims = ["M"]}>
    %3 = "ws.grouped_matmul"(%arg0, %arg2, %2) : (tensor<?x1024xf16, {dims = ["M"]}>, tensor<8x512x1024xf32, {format = "q4_0"}>, tensor<?x2xi32, {dims = ["M"]}>) -> tensor<?x2x512xf32, {dims = ["M"]}>
    %4 = "ws.reshape"(%1) : (tensor<?x2xf32, {dims = ["M"]}>) -> tensor<?x2x1xf32, {dims = ["M"]}>
    %5 = "ws.binary"(%3, %4) {fn = "mul"} : (tensor<?x2x512xf32, {dims = ["M"]}>, tensor<?x2x1xf32, {dims = ["M"]}>) -> tensor<?x2x512xf32, {dims = ["M"]}>
    %6 = "ws.sum"(%5) {axis = 1 : i64} : (tensor<?x2x512xf32, {dims = ["M"]}>) -> tensor<?x512xf32, {dims = ["M"]}>
    return %6 : tensor<?x512xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {}, ws.target = "gfx1151"} {
  func.func @experts_m1(%arg0: tensor<?x1024xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<?x8xf32, {dims = ["M"]}> {ws.name = "scores"}, %arg2: tensor<8x512x1024xf32, {format = "q4_0"}> {ws.name = "w"}) -> tensor<?x512xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "experts"} {
    %0:2 = scf.execute_region -> (tensor<?x2xf32, {dims = ["M"]}>, tensor<?x2xi32, {dims = ["M"]}>) {
      %3 = "ws.softmax"(%arg1) : (tensor<?x8xf32, {dims = ["M"]}>) -> tensor<?x8xf32, {dims = ["M"]}>
      %4 = "ws.top_k"(%3) {name = "shares"} : (tensor<?x8xf32, {dims = ["M"]}>) -> tensor<?x2xf32, {dims = ["M"]}>
      %5 = "ws.top_ids"(%3) {name = "ids"} : (tensor<?x8xf32, {dims = ["M"]}>) -> tensor<?x2xi32, {dims = ["M"]}>
      scf.yield %4, %5 : tensor<?x2xf32, {dims = ["M"]}>, tensor<?x2xi32, {dims = ["M"]}>
    } {tile = {lanes_per_row = 1 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "experts_m1_ids"}
    %1 = "ws.reshape"(%0#0) : (tensor<?x2xf32, {dims = ["M"]}>) -> tensor<?x2x1xf32, {dims = ["M"]}>
    %2 = scf.execute_region -> tensor<?x512xf32, {dims = ["M"]}> {
      %3 = "ws.grouped_matmul"(%arg0, %arg2, %0#1) : (tensor<?x1024xf16, {dims = ["M"]}>, tensor<8x512x1024xf32, {format = "q4_0"}>, tensor<?x2xi32, {dims = ["M"]}>) -> tensor<?x2x512xf32, {dims = ["M"]}>
      %4 = "ws.binary"(%3, %1) {fn = "mul"} : (tensor<?x2x512xf32, {dims = ["M"]}>, tensor<?x2x1xf32, {dims = ["M"]}>) -> tensor<?x2x512xf32, {dims = ["M"]}>
      %5 = "ws.sum"(%4) {axis = 1 : i64} : (tensor<?x2x512xf32, {dims = ["M"]}>) -> tensor<?x512xf32, {dims = ["M"]}>
      scf.yield %5 : tensor<?x512xf32, {dims = ["M"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 32 : i64,
        unroll = 4 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 2 : i64,
        fuse_stage = true,
        operand = "f16",
        regime = "decode",
        strategy = "mantissa",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "experts_m1_sum"
    }
    return %2 : tensor<?x512xf32, {dims = ["M"]}>
  }
}
