// ----- input
module attributes {ws.sizes = {}, ws.target = "gfx942"} {
  func.func @sampler_m1_64(%arg0: tensor<?x32768xf32, {dims = ["M"]}> {ws.name = "logits"}) -> tensor<?x40xi32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 64 : i64, min = 1 : i64}], ws.kernel = "sampler"} {
    %0 = "ws.top_ids"(%arg0) {name = "ids"} : (tensor<?x32768xf32, {dims = ["M"]}>) -> tensor<?x40xi32, {dims = ["M"]}>
    return %0 : tensor<?x40xi32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {}, ws.target = "gfx942"} {
  func.func @sampler_m1_64(%arg0: tensor<?x32768xf32, {dims = ["M"]}> {ws.name = "logits"}) -> tensor<?x40xi32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 64 : i64, min = 1 : i64}], ws.kernel = "sampler"} {
    %0 = scf.execute_region -> tensor<?x40xi32, {dims = ["M"]}> {
      %1 = "ws.top_ids"(%arg0) {name = "ids"} : (tensor<?x32768xf32, {dims = ["M"]}>) -> tensor<?x40xi32, {dims = ["M"]}>
      scf.yield %1 : tensor<?x40xi32, {dims = ["M"]}>
    } {tile = {lanes_per_row = 512 : i64, waves = 8 : i64, width = 1 : i64}, ws.launch = "sampler_m1_64_ids"}
    return %0 : tensor<?x40xi32, {dims = ["M"]}>
  }
}
