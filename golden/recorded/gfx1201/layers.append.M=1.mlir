// ----- input
module attributes {ws.sizes = {}, ws.target = "gfx1201"} {
  "ws.format"() {declaration = "format q8_0 { block 32; gguf_type 8; d: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)) } }", name = "q8_0"} : () -> ()
  func.func @append_m1_t1_up(%arg0: tensor<1x?x1024xf32, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<1024xf32> {ws.name = "norm"}, %arg2: tensor<1x?xi32, {dims = ["M"]}> {ws.name = "positions"}, %arg3: tensor<1x8x?x128xf32, {dims = ["T"], format = "q8_0"}> {ws.name = "cache"}) attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}], ws.kernel = "append"} {
    %0 = "ws.rms_norm"(%arg0, %arg1) {eps = 9.99999974E-6 : f32} : (tensor<1x?x1024xf32, {dims = ["M"]}>, tensor<1024xf32>) -> tensor<1x?x1024xf32, {dims = ["M"]}>
    %1 = "ws.reshape"(%0) : (tensor<1x?x1024xf32, {dims = ["M"]}>) -> tensor<1x?x8x128xf32, {dims = ["M"]}>
    %2 = "ws.transpose"(%1) {axes = [0, 2, 1, 3], name = "k"} : (tensor<1x?x8x128xf32, {dims = ["M"]}>) -> tensor<1x8x?x128xf32, {dims = ["M"]}>
    %3 = "ws.reshape"(%arg2) : (tensor<1x?xi32, {dims = ["M"]}>) -> tensor<1x1x?xi32, {dims = ["M"]}>
    %4 = "ws.rope"(%2, %3) {base = 1.000000e+04 : f32, pairing = "adjacent"} : (tensor<1x8x?x128xf32, {dims = ["M"]}>, tensor<1x1x?xi32, {dims = ["M"]}>) -> tensor<1x8x?x128xf32, {dims = ["M"]}>
    %5 = "ws.quantize"(%4) : (tensor<1x8x?x128xf32, {dims = ["M"]}>) -> tensor<1x8x?x128xf32, {dims = ["M"], format = "q8_0"}>
    %6 = "ws.store"(%arg3, %3, %5) {paged = false} : (tensor<1x8x?x128xf32, {dims = ["T"], format = "q8_0"}>, tensor<1x1x?xi32, {dims = ["M"]}>, tensor<1x8x?x128xf32, {dims = ["M"], format = "q8_0"}>) -> tensor<1x8x?x128xf32, {dims = ["M"], format = "q8_0"}>
    return
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {}, ws.target = "gfx1201"} {
  func.func @append_m1_t1_up(%arg0: tensor<1x?x1024xf32, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<1024xf32> {ws.name = "norm"}, %arg2: tensor<1x?xi32, {dims = ["M"]}> {ws.name = "positions"}, %arg3: tensor<1x8x?x128xf32, {dims = ["T"], format = "q8_0"}> {ws.name = "cache"}) attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}], ws.kernel = "append"} {
    %0 = scf.execute_region -> tensor<1x?x1024xf32, {dims = ["M"]}> {
      %4 = "ws.rms_norm"(%arg0, %arg1) {eps = 9.99999974E-6 : f32} : (tensor<1x?x1024xf32, {dims = ["M"]}>, tensor<1024xf32>) -> tensor<1x?x1024xf32, {dims = ["M"]}>
      scf.yield %4 : tensor<1x?x1024xf32, {dims = ["M"]}>
    } {tile = {lanes_per_row = 128 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "append_m1_t1_up_rms_norm"}
    %1 = "ws.reshape"(%0) : (tensor<1x?x1024xf32, {dims = ["M"]}>) -> tensor<1x?x8x128xf32, {dims = ["M"]}>
    %2 = "ws.transpose"(%1) {axes = [0, 2, 1, 3], name = "k"} : (tensor<1x?x8x128xf32, {dims = ["M"]}>) -> tensor<1x8x?x128xf32, {dims = ["M"]}>
    %3 = "ws.reshape"(%arg2) : (tensor<1x?xi32, {dims = ["M"]}>) -> tensor<1x1x?xi32, {dims = ["M"]}>
    scf.execute_region {
      %4 = "ws.rope"(%2, %3) {base = 1.000000e+04 : f32, pairing = "adjacent"} : (tensor<1x8x?x128xf32, {dims = ["M"]}>, tensor<1x1x?xi32, {dims = ["M"]}>) -> tensor<1x8x?x128xf32, {dims = ["M"]}>
      %5 = "ws.quantize"(%4) : (tensor<1x8x?x128xf32, {dims = ["M"]}>) -> tensor<1x8x?x128xf32, {dims = ["M"], format = "q8_0"}>
      %6 = "ws.store"(%arg3, %3, %5) {paged = false} : (tensor<1x8x?x128xf32, {dims = ["T"], format = "q8_0"}>, tensor<1x1x?xi32, {dims = ["M"]}>, tensor<1x8x?x128xf32, {dims = ["M"], format = "q8_0"}>) -> tensor<1x8x?x128xf32, {dims = ["M"], format = "q8_0"}>
      scf.yield
    } {tile = {waves = 4 : i64, width = 16 : i64}, ws.launch = "append_m1_t1_up_store"}
    return
  }
}
