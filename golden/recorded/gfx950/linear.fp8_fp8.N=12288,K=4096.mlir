// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  "ws.format"() {declaration = "format fp8(rows = 1, group = K, code = e4m3, scale = f32, step = min(128, group & -group)) { require group % step == 0; block step; weight: code[N, K]; weight_scale: scale[N / rows, K / group]; value(i) = weight_scale * weight[i]; encode { let exact = max(abs(x[j]) for j < step) / largest(code); if scale == e8m0 { weight_scale = ldexp(1.0, max(-127, ilogb(exact) + (exact > ldexp(1.0, ilogb(exact))))) } else { weight_scale = exact }; weight[j] = weight_scale == 0 ? 0 : max(-largest(code), min(largest(code), x[j] / weight_scale)) } }", name = "fp8"} : () -> ()
  func.func @fp8_fp8_m1(%arg0: tensor<?x4096xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "fp8"}> {ws.name = "w"}) -> tensor<?x12288xbf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "fp8_fp8"} {
    %0 = "ws.block_scale"(%arg0) {declaration = "format fp8(rows = 1, group = K, code = e4m3, scale = f32, step = min(128, group & -group)) { require group % step == 0; block step; weight: code[N, K]; weight_scale: scale[N / rows, K / group]; value(i) = weight_scale * weight[i]; encode { let exact = max(abs(x[j]) for j < step) / largest(code); if scale == e8m0 { weight_scale = ldexp(1.0, max(-127, ilogb(exact) + (exact > ldexp(1.0, ilogb(exact))))) } else { weight_scale = exact }; weight[j] = weight_scale == 0 ? 0 : max(-largest(code), min(largest(code), x[j] / weight_scale)) } }"} : (tensor<?x4096xbf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"]}>
    %1 = "ws.row_extreme"(%0) {fn = "amax"} : (tensor<?x4096xf32, {dims = ["M"]}>) -> tensor<?x1xf32, {dims = ["M"]}>
    %2 = "ws.quantize"(%arg0, %1) : (tensor<?x4096xbf16, {dims = ["M"]}>, tensor<?x1xf32, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "fp8"}>
    %3 = "ws.matmul"(%2, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "fp8"}>, tensor<12288x4096xf32, {format = "fp8"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    %4 = "ws.cast"(%3) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xbf16, {dims = ["M"]}>
    return %4 : tensor<?x12288xbf16, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  func.func @fp8_fp8_m1(%arg0: tensor<?x4096xbf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "fp8"}> {ws.name = "w"}) -> tensor<?x12288xbf16, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "fp8_fp8"} {
    %0 = scf.execute_region -> tensor<?x4096xf32, {dims = ["M"], format = "fp8"}> {
      %2 = "ws.block_scale"(%arg0) {declaration = "format fp8(rows = 1, group = K, code = e4m3, scale = f32, step = min(128, group & -group)) { require group % step == 0; block step; weight: code[N, K]; weight_scale: scale[N / rows, K / group]; value(i) = weight_scale * weight[i]; encode { let exact = max(abs(x[j]) for j < step) / largest(code); if scale == e8m0 { weight_scale = ldexp(1.0, max(-127, ilogb(exact) + (exact > ldexp(1.0, ilogb(exact))))) } else { weight_scale = exact }; weight[j] = weight_scale == 0 ? 0 : max(-largest(code), min(largest(code), x[j] / weight_scale)) } }"} : (tensor<?x4096xbf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"]}>
      %3 = "ws.row_extreme"(%2) {fn = "amax"} : (tensor<?x4096xf32, {dims = ["M"]}>) -> tensor<?x1xf32, {dims = ["M"]}>
      %4 = "ws.quantize"(%arg0, %3) : (tensor<?x4096xbf16, {dims = ["M"]}>, tensor<?x1xf32, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "fp8"}>
      scf.yield %4 : tensor<?x4096xf32, {dims = ["M"], format = "fp8"}>
    } {tile = {lanes_per_row = 512 : i64, waves = 8 : i64, width = 8 : i64}, ws.launch = "fp8_fp8_m1_quantize"}
    %1 = scf.execute_region -> tensor<?x12288xbf16, {dims = ["M"]}> {
      %2 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "fp8"}>, tensor<12288x4096xf32, {format = "fp8"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      %3 = "ws.cast"(%2) : (tensor<?x12288xf32, {dims = ["M"]}>) -> tensor<?x12288xbf16, {dims = ["M"]}>
      scf.yield %3 : tensor<?x12288xbf16, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 1 : i64,
        bursts = 2 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "e4m3_16x16x32",
        pitch = 544 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 96 : i64,
        swizzle = 0 : i64,
        tile_k = 512 : i64,
        tile_m = 16 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        codes_in_place = true,
        operand = "e4m3",
        regime = "prefill",
        strategy = "fp8",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "fp8_fp8_m1_matmul"
    }
    return %1 : tensor<?x12288xbf16, {dims = ["M"]}>
  }
}
