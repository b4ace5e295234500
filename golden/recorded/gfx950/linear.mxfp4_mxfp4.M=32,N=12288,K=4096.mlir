// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  "ws.format"() {declaration = "format mxfp4 { block 32; gguf_type 39; table doubled = [0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12]; e: u8; qs: u8[16]; value(i) = ldexp(1.0, e - 128) * doubled[bits(qs[i % 16], 4 * (i / 16), 4)]; encode { let peak = max(abs(x[j]) for j < 32); let above = ilogb(peak) + 1; let octave = int(floor(above + (ldexp(peak, -above) - 1) * 1.442695)); let level(v) = sum(v > doubled[n] + doubled[n + 1] for n < 7); let magnitude(j) = level(ldexp(abs(x[j]), 129 - e)); let code(j) = magnitude(j) + (x[j] < 0 && magnitude(j) > 0 ? 8 : 0); e = max(0, octave + 125); qs[j] = code(j) | code(j + 16) << 4 } }", name = "mxfp4"} : () -> ()
  func.func @mxfp4_mxfp4_m32(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "mxfp4"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 32 : i64, min = 32 : i64}], ws.kernel = "mxfp4_mxfp4"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>, tensor<12288x4096xf32, {format = "mxfp4"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  func.func @mxfp4_mxfp4_m32(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "mxfp4"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 32 : i64, min = 32 : i64}], ws.kernel = "mxfp4_mxfp4"} {
    %0 = scf.execute_region -> tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}> {
      %2 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>
      %3 = "ws.stage"(%2) {layout = {order = [16, 1, 2, 4, 8], run = 32 : i64, type = "e2m1"}} : (tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>) -> tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>
      scf.yield %3 : tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>
    } {tile = {waves = 1 : i64, width = 32 : i64}, ws.launch = "mxfp4_mxfp4_m32_quantize"}
    %1 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %2 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "mxfp4"}>, tensor<12288x4096xf32, {format = "mxfp4"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 1 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "e2m1_16x16x128",
        pitch = 288 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 8 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 272 : i64,
        swizzle = 0 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 64 : i64,
        waves = 4 : i64,
        waves_along_k = 1 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {
        alternative = 0 : i64,
        operand = "e2m1",
        regime = "prefill",
        strategy = "native",
        strides = [16, 1, 2, 4, 8]
      },
      ws.launch = "mxfp4_mxfp4_m32_matmul"
    }
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
