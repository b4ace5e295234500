// ----- input
module attributes {ws.sizes = {}, ws.target = "gfx1201"} {
  "ws.format"() {declaration = "format q8_0 { block 32; gguf_type 8; d: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)) } }", name = "q8_0"} : () -> ()
  func.func @any_size_m1_up_k1_up_n1_up(%arg0: tensor<?x?xf32, {dims = ["M", "K"]}> {ws.name = "x"}, %arg1: tensor<?x?xf32, {dims = ["N", "K"], format = "q8_0"}> {ws.name = "w"}) -> tensor<?x?xf32, {dims = ["M", "N"]}> attributes {ws.guards = [{dims = ["M"], min = 1 : i64}, {dims = ["K"], min = 1 : i64}, {dims = ["N"], min = 1 : i64}], ws.kernel = "any_size"} {
    %0 = "ws.any_size_matmul"(%arg0, %arg1) : (tensor<?x?xf32, {dims = ["M", "K"]}>, tensor<?x?xf32, {dims = ["N", "K"], format = "q8_0"}>) -> tensor<?x?xf32, {dims = ["M", "N"]}>
    return %0 : tensor<?x?xf32, {dims = ["M", "N"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {}, ws.target = "gfx1201"} {
  func.func @any_size_m1_up_k1_up_n1_up(%arg0: tensor<?x?xf32, {dims = ["M", "K"]}> {ws.name = "x"}, %arg1: tensor<?x?xf32, {dims = ["N", "K"], format = "q8_0"}> {ws.name = "w"}) -> tensor<?x?xf32, {dims = ["M", "N"]}> attributes {ws.guards = [{dims = ["M"], min = 1 : i64}, {dims = ["K"], min = 1 : i64}, {dims = ["N"], min = 1 : i64}], ws.kernel = "any_size"} {
    %0 = scf.execute_region -> tensor<?x?xf32, {dims = ["M", "N"]}> {
      %1 = "ws.any_size_matmul"(%arg0, %arg1) : (tensor<?x?xf32, {dims = ["M", "K"]}>, tensor<?x?xf32, {dims = ["N", "K"], format = "q8_0"}>) -> tensor<?x?xf32, {dims = ["M", "N"]}>
      scf.yield %1 : tensor<?x?xf32, {dims = ["M", "N"]}>
    } {tile = {waves = 8 : i64, width = 1 : i64}, ws.launch = "any_size_m1_up_k1_up_n1_up_any_size_matmul"}
    return %0 : tensor<?x?xf32, {dims = ["M", "N"]}>
  }
}
