// ----- input
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  "ws.format"() {declaration = "format gptq_int4(bits = 4, group = 128, version = 1, sorted = 0, scale = f16, step = 128) { block step; qweight: u32[K * bits / 32, N]; qzeros: u32[K / group, N * bits / 32]; scales: scale[K / group, N]; assume g_idx[k] = k / group; let top = (1 << bits) - 1; let span = min(group, step); let group_of(i) = group < step ? i / group : 0; let code(i) = bits(qweight[i / (32 / bits)], bits * (i % (32 / bits)), bits); let position = bits * (row % (32 / bits)); let zero(g) = version == 1 ? bits(qzeros[g] + 0xFFFFFFFF / top, position, bits) : bits(qzeros[g], position, bits); value(i) = scales[group_of(i)] * (code(i) - zero(group_of(i))); encode { let low(g) = min(0, min(x[span * g + j] for j < span)); let high(g) = max(0, max(x[span * g + j] for j < span)); let steps(v, g) = scales[g] == 0 ? 0 : rint(v / scales[g]); let least = version == 1; if group > step { scales = max(high(0) / (top / 2), -low(0) / (top / 2 + 1)); let chosen(g) = top / 2 + 1 - least } else { scales[g] = max((high(g) - low(g)) / top, high(g) / (top - least)); let chosen(g) = int(max(least, min(top, steps(-low(g), g)))) - least }; let rounded(j) = int(max(0, min(top, steps(x[j], group_of(j)) + zero(group_of(j))))); if bits == 3 { let placed(v, at) = ((v & 7) << max(0, min(32, at)) >> max(0, min(3, -at))) & 0xFFFFFFFF; qzeros[j] = placed(chosen(0), position - 32 * j); qweight[j] = sum(placed(rounded(min(32 * j / 3 + n, step - 1)), 3 * (32 * j / 3 + n) - 32 * j) for n < 12) } else { qzeros[g] = chosen(g) << position; qweight[j] = sum(rounded(32 / bits * j + n) << bits * n for n < 32 / bits) } } }", name = "gptq_int4"} : () -> ()
  "ws.format"() {declaration = "format q8_1 { block 32; gguf_type 9; d: f16; s: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)); s = scale * sum(qs[j] for j < 32) } }", name = "q8_1"} : () -> ()
  func.func @gptq_int4_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "gptq_int4"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "gptq_int4_q8_1"} {
    %0 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
    %1 = "ws.matmul"(%0, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "gptq_int4"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
    return %1 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {K = 4096 : i64, N = 12288 : i64}, ws.target = "gfx950"} {
  func.func @gptq_int4_q8_1_m1(%arg0: tensor<?x4096xf16, {dims = ["M"]}> {ws.name = "x"}, %arg1: tensor<12288x4096xf32, {format = "gptq_int4"}> {ws.name = "w"}) -> tensor<?x12288xf32, {dims = ["M"]}> attributes {ws.guards = [{dims = ["M"], max = 1 : i64, min = 1 : i64}], ws.kernel = "gptq_int4_q8_1"} {
    %0 = scf.execute_region -> tensor<?x12288xf32, {dims = ["M"]}> {
      %1 = "ws.quantize"(%arg0) : (tensor<?x4096xf16, {dims = ["M"]}>) -> tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>
      %2 = "ws.matmul"(%1, %arg1) : (tensor<?x4096xf32, {dims = ["M"], format = "q8_1"}>, tensor<12288x4096xf32, {format = "gptq_int4"}>) -> tensor<?x12288xf32, {dims = ["M"]}>
      scf.yield %2 : tensor<?x12288xf32, {dims = ["M"]}>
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
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "i8",
        quantizes = true,
        regime = "decode",
        strategy = "shift_mask",
        strides = [2, 4, 1, 8, 16, 32]
      },
      ws.launch = "gptq_int4_q8_1_m1_matmul"
    }
    return %0 : tensor<?x12288xf32, {dims = ["M"]}>
  }
}
