// ----- input
module attributes {ws.sizes = {D = 64 : i64, E = 512 : i64, F = 256 : i64, G = 1 : i64, H = 8 : i64, X = 8 : i64}, ws.target = "gfx950", ws.types = [["W", "mxfp4"]]} {
  "ws.format"() {declaration = "format mxfp4 { block 32; gguf_type 39; table doubled = [0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12]; e: u8; qs: u8[16]; value(i) = ldexp(1.0, e - 128) * doubled[bits(qs[i % 16], 4 * (i / 16), 4)]; encode { let peak = max(abs(x[j]) for j < 32); let above = ilogb(peak) + 1; let octave = int(floor(above + (ldexp(peak, -above) - 1) * 1.442695)); let level(v) = sum(v > doubled[n] + doubled[n + 1] for n < 7); let magnitude(j) = level(ldexp(abs(x[j]), 129 - e)); let code(j) = magnitude(j) + (x[j] < 0 && magnitude(j) > 0 ? 8 : 0); e = max(0, octave + 125); qs[j] = code(j) | code(j + 16) << 4 } }", name = "mxfp4"} : () -> ()
  func.func @gpt_oss_b1_s1_t512_bs1(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x?xi32, {dims = ["B", "S"]}> {ws.name = "positions"}, %arg2: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}, %arg3: tensor<?x1x?x64xf16, {dims = ["B", "T"]}> {ws.name = "k_cache"}, %arg4: tensor<?x1x?x64xf16, {dims = ["B", "T"]}> {ws.name = "v_cache"}, %arg5: tensor<32xf32> {ws.name = "freqs"}, %arg6: tensor<f32> {ws.name = "rope_scale"}, %arg7: tensor<512xf32> {ws.name = "input_norm"}, %arg8: tensor<512x512xf16> {ws.name = "q_proj"}, %arg9: tensor<512xf32> {ws.name = "q_bias"}, %arg10: tensor<64x512xf16> {ws.name = "k_proj"}, %arg11: tensor<64xf32> {ws.name = "k_bias"}, %arg12: tensor<64x512xf16> {ws.name = "v_proj"}, %arg13: tensor<64xf32> {ws.name = "v_bias"}, %arg14: tensor<512x512xf16> {ws.name = "o_proj"}, %arg15: tensor<512xf32> {ws.name = "o_bias"}, %arg16: tensor<8xf32> {ws.name = "sinks"}, %arg17: tensor<512xf32> {ws.name = "mlp_norm"}, %arg18: tensor<8x512xf16> {ws.name = "router"}, %arg19: tensor<8xf32> {ws.name = "router_bias"}, %arg20: tensor<8x512x512xf32, {format = "mxfp4"}> {ws.name = "gate_up_proj"}, %arg21: tensor<8x512xf32> {ws.name = "gate_up_bias"}, %arg22: tensor<8x512x256xf32, {format = "mxfp4"}> {ws.name = "down_proj"}, %arg23: tensor<8x512xf32> {ws.name = "down_bias"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["S"], max = 1 : i64, min = 1 : i64}, {dims = ["T"], max = 512 : i64, min = 512 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "gpt_oss"} {
    %0 = "ws.rms_norm"(%arg0, %arg7) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %2 = "ws.matmul"(%1, %arg10) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<64x512xf16>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
    %3 = "ws.binary"(%2, %arg11) {fn = "add"} : (tensor<?x?x64xf32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
    %4 = "ws.reshape"(%3) : (tensor<?x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1x64xf32, {dims = ["B", "S"]}>
    %5 = "ws.transpose"(%4) {axes = [0, 2, 1, 3]} : (tensor<?x?x1x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %6 = "ws.reshape"(%arg1) : (tensor<?x?xi32, {dims = ["B", "S"]}>) -> tensor<?x1x?xi32, {dims = ["B", "S"]}>
    %7 = "ws.rescaled_rope"(%5, %6, %arg5, %arg6) {operandSegmentSizes = array<i32: 1, 1, 1, 1>} : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>, tensor<f32>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %8 = "ws.cast"(%7) : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
    %9 = "ws.store"(%arg3, %6, %8) {paged = false} : (tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x1x?x64xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
    %10 = "ws.matmul"(%1, %arg12) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<64x512xf16>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
    %11 = "ws.binary"(%10, %arg13) {fn = "add"} : (tensor<?x?x64xf32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
    %12 = "ws.reshape"(%11) : (tensor<?x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1x64xf32, {dims = ["B", "S"]}>
    %13 = "ws.transpose"(%12) {axes = [0, 2, 1, 3]} : (tensor<?x?x1x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %14 = "ws.cast"(%13) : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
    %15 = "ws.store"(%arg4, %6, %14) {paged = false} : (tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x1x?x64xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
    %16 = "ws.matmul"(%1, %arg8) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %17 = "ws.binary"(%16, %arg9) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %18 = "ws.reshape"(%17) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %19 = "ws.transpose"(%18) {axes = [0, 2, 1, 3]} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %20 = "ws.rescaled_rope"(%19, %6, %arg5, %arg6) {operandSegmentSizes = array<i32: 1, 1, 1, 1>} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>, tensor<f32>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %21 = "ws.cast"(%20) {name = "q"} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf16, {dims = ["B", "S"]}>
    %22 = "ws.attention"(%21, %arg3, %arg4, %arg2, %arg16) {causal = true, name = "mixed", operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0>, window = 128 : i64} : (tensor<?x8x?x64xf16, {dims = ["B", "S"]}>, tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?xi32, {dims = ["B"]}>, tensor<8xf32>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %23 = "ws.transpose"(%22) {axes = [0, 2, 1, 3]} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %24 = "ws.reshape"(%23) : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %25 = "ws.cast"(%24) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %26 = "ws.matmul"(%25, %arg14) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %27 = "ws.binary"(%arg0, %26) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %28 = "ws.binary"(%27, %arg15) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %29 = "ws.reshape"(%28) {name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %30 = "ws.rms_norm"(%29, %arg17) {eps = 9.99999974E-6 : f32, name = "b"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<512xf32>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %31 = "ws.matmul"(%30, %arg18) : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<8x512xf16>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %32 = "ws.binary"(%31, %arg19) {fn = "add"} : (tensor<?x8xf32, {dims = ["B * S"]}>, tensor<8xf32>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %33 = "ws.top_k"(%32) {name = "top"} : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x4xf32, {dims = ["B * S"]}>
    %34 = "ws.top_ids"(%32) {name = "ids"} : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x4xi32, {dims = ["B * S"]}>
    %35 = "ws.cast"(%30) : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf16, {dims = ["B * S"]}>
    %36 = "ws.grouped_matmul"(%35, %arg20, %34) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<8x512x512xf32, {format = "mxfp4"}>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %37 = "ws.gather"(%arg21, %34) : (tensor<8x512xf32>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %38 = "ws.binary"(%36, %37) {fn = "add", name = "gate_up"} : (tensor<?x4x512xf32, {dims = ["B * S"]}>, tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %39 = "ws.slice"(%38) {axis = 2 : i64, start = 0 : i64, step = 2 : i64} : (tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %40 = "ws.slice"(%38) {axis = 2 : i64, start = 1 : i64, step = 2 : i64} : (tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %41 = "ws.constant"() {value = 7.000000e+00 : f32} : () -> tensor<f32>
    %42 = "ws.binary"(%39, %41) {fn = "min"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %43 = "ws.constant"() {value = 1.702000e+00 : f32} : () -> tensor<f32>
    %44 = "ws.binary"(%43, %42) {fn = "mul"} : (tensor<f32>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %45 = "ws.unary"(%44) {fn = "sigmoid"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %46 = "ws.binary"(%42, %45) {fn = "mul"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %47 = "ws.constant"() {value = -7.000000e+00 : f32} : () -> tensor<f32>
    %48 = "ws.binary"(%40, %47) {fn = "max"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %49 = "ws.binary"(%48, %41) {fn = "min"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %50 = "ws.constant"() {value = 1.000000e+00 : f32} : () -> tensor<f32>
    %51 = "ws.binary"(%49, %50) {fn = "add"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %52 = "ws.binary"(%46, %51) {fn = "mul"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
    %53 = "ws.cast"(%52) {name = "hidden"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf16, {dims = ["B * S"]}>
    %54 = "ws.grouped_matmul"(%53, %arg22, %34) : (tensor<?x4x256xf16, {dims = ["B * S"]}>, tensor<8x512x256xf32, {format = "mxfp4"}>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %55 = "ws.gather"(%arg23, %34) : (tensor<8x512xf32>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %56 = "ws.binary"(%54, %55) {fn = "add", name = "outputs"} : (tensor<?x4x512xf32, {dims = ["B * S"]}>, tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %57 = "ws.softmax"(%33) : (tensor<?x4xf32, {dims = ["B * S"]}>) -> tensor<?x4xf32, {dims = ["B * S"]}>
    %58 = "ws.reshape"(%57) : (tensor<?x4xf32, {dims = ["B * S"]}>) -> tensor<?x4x1xf32, {dims = ["B * S"]}>
    %59 = "ws.binary"(%56, %58) {fn = "mul"} : (tensor<?x4x512xf32, {dims = ["B * S"]}>, tensor<?x4x1xf32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
    %60 = "ws.sum"(%59) {axis = 1 : i64} : (tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %61 = "ws.binary"(%29, %60) {fn = "add"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %62 = "ws.reshape"(%61) : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    return %62 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {D = 64 : i64, E = 512 : i64, F = 256 : i64, G = 1 : i64, H = 8 : i64, X = 8 : i64}, ws.target = "gfx950", ws.types = [["W", "mxfp4"]]} {
  func.func @gpt_oss_b1_s1_t512_bs1(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x?xi32, {dims = ["B", "S"]}> {ws.name = "positions"}, %arg2: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}, %arg3: tensor<?x1x?x64xf16, {dims = ["B", "T"]}> {ws.name = "k_cache"}, %arg4: tensor<?x1x?x64xf16, {dims = ["B", "T"]}> {ws.name = "v_cache"}, %arg5: tensor<32xf32> {ws.name = "freqs"}, %arg6: tensor<f32> {ws.name = "rope_scale"}, %arg7: tensor<512xf32> {ws.name = "input_norm"}, %arg8: tensor<512x512xf16> {ws.name = "q_proj"}, %arg9: tensor<512xf32> {ws.name = "q_bias"}, %arg10: tensor<64x512xf16> {ws.name = "k_proj"}, %arg11: tensor<64xf32> {ws.name = "k_bias"}, %arg12: tensor<64x512xf16> {ws.name = "v_proj"}, %arg13: tensor<64xf32> {ws.name = "v_bias"}, %arg14: tensor<512x512xf16> {ws.name = "o_proj"}, %arg15: tensor<512xf32> {ws.name = "o_bias"}, %arg16: tensor<8xf32> {ws.name = "sinks"}, %arg17: tensor<512xf32> {ws.name = "mlp_norm"}, %arg18: tensor<8x512xf16> {ws.name = "router"}, %arg19: tensor<8xf32> {ws.name = "router_bias"}, %arg20: tensor<8x512x512xf32, {format = "mxfp4"}> {ws.name = "gate_up_proj"}, %arg21: tensor<8x512xf32> {ws.name = "gate_up_bias"}, %arg22: tensor<8x512x256xf32, {format = "mxfp4"}> {ws.name = "down_proj"}, %arg23: tensor<8x512xf32> {ws.name = "down_bias"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["S"], max = 1 : i64, min = 1 : i64}, {dims = ["T"], max = 512 : i64, min = 512 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "gpt_oss"} {
    %0 = scf.execute_region -> tensor<?x?x64xf32, {dims = ["B", "S"]}> {
      %27 = "ws.rms_norm"(%arg0, %arg7) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %29 = "ws.matmul"(%28, %arg10) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<64x512xf16>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
      %30 = "ws.binary"(%29, %arg11) {fn = "add"} : (tensor<?x?x64xf32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
      scf.yield %30 : tensor<?x?x64xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 2 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        quads = true,
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "gpt_oss_b1_s1_t512_bs1_matmul"
    }
    %1 = "ws.reshape"(%0) : (tensor<?x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1x64xf32, {dims = ["B", "S"]}>
    %2 = "ws.transpose"(%1) {axes = [0, 2, 1, 3]} : (tensor<?x?x1x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %3 = "ws.reshape"(%arg1) : (tensor<?x?xi32, {dims = ["B", "S"]}>) -> tensor<?x1x?xi32, {dims = ["B", "S"]}>
    scf.execute_region {
      %27 = "ws.rescaled_rope"(%2, %3, %arg5, %arg6) {operandSegmentSizes = array<i32: 1, 1, 1, 1>} : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>, tensor<f32>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
      %29 = "ws.store"(%arg3, %3, %28) {paged = false} : (tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x1x?x64xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
      scf.yield
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "gpt_oss_b1_s1_t512_bs1_store"}
    %4 = scf.execute_region -> tensor<?x?x64xf16, {dims = ["B", "S"]}> {
      %27 = "ws.rms_norm"(%arg0, %arg7) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %29 = "ws.matmul"(%28, %arg12) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<64x512xf16>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
      %30 = "ws.binary"(%29, %arg13) {fn = "add"} : (tensor<?x?x64xf32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x?x64xf32, {dims = ["B", "S"]}>
      %31 = "ws.cast"(%30) : (tensor<?x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x64xf16, {dims = ["B", "S"]}>
      scf.yield %31 : tensor<?x?x64xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 2 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        quads = true,
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "gpt_oss_b1_s1_t512_bs1_matmul2"
    }
    %5 = "ws.reshape"(%4) : (tensor<?x?x64xf16, {dims = ["B", "S"]}>) -> tensor<?x?x1x64xf16, {dims = ["B", "S"]}>
    %6 = "ws.transpose"(%5) {axes = [0, 2, 1, 3]} : (tensor<?x?x1x64xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
    scf.execute_region {
      %27 = "ws.store"(%arg4, %3, %6) {paged = false} : (tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x1x?x64xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf16, {dims = ["B", "S"]}>
      scf.yield
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "gpt_oss_b1_s1_t512_bs1_store2"}
    %7 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %27 = "ws.rms_norm"(%arg0, %arg7) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %29 = "ws.matmul"(%28, %arg8) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %30 = "ws.binary"(%29, %arg9) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %30 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 2 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        quads = true,
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "gpt_oss_b1_s1_t512_bs1_matmul3"
    }
    %8 = "ws.reshape"(%7) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %9 = "ws.transpose"(%8) {axes = [0, 2, 1, 3]} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %10 = scf.execute_region -> tensor<?x8x?x64xf16, {dims = ["B", "S"]}> {
      %27 = "ws.rescaled_rope"(%9, %3, %arg5, %arg6) {operandSegmentSizes = array<i32: 1, 1, 1, 1>} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>, tensor<f32>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) {name = "q"} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf16, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x8x?x64xf16, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "gpt_oss_b1_s1_t512_bs1_q"}
    %11 = scf.execute_region -> tensor<?x8x?x64xf16, {dims = ["B", "S"]}> {
      %27 = "ws.attention"(%10, %arg3, %arg4, %arg2, %arg16) {causal = true, name = "mixed", operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 1, 0, 0>, window = 128 : i64} : (tensor<?x8x?x64xf16, {dims = ["B", "S"]}>, tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?x1x?x64xf16, {dims = ["B", "T"]}>, tensor<?xi32, {dims = ["B"]}>, tensor<8xf32>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf16, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x8x?x64xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 2 : i64,
        matrix = "f16_16x16x32",
        rescale = "eager",
        slices = 1 : i64,
        split_until = 0 : i64,
        splits = 1 : i64,
        stages = 0 : i64,
        tile_m = 16 : i64,
        tile_n = 64 : i64,
        waves = 2 : i64
      },
      unpack = {regime = "decode"},
      ws.launch = "gpt_oss_b1_s1_t512_bs1_mixed"
    }
    %12 = "ws.transpose"(%11) {axes = [0, 2, 1, 3]} : (tensor<?x8x?x64xf16, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf16, {dims = ["B", "S"]}>
    %13 = "ws.reshape"(%12) {owns = true} : (tensor<?x?x8x64xf16, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %14 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%13, %arg14) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.binary"(%arg0, %27) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %29 = "ws.binary"(%28, %arg15) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %29 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 2 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "f16",
        quads = true,
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "gpt_oss_b1_s1_t512_bs1_matmul4"
    }
    %15 = "ws.reshape"(%14) {name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %16:2 = scf.execute_region -> (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf16, {dims = ["B * S"]}>) {
      %27 = "ws.rms_norm"(%15, %arg17) {eps = 9.99999974E-6 : f32, name = "b"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<512xf32>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      %28 = "ws.cast"(%27) : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf16, {dims = ["B * S"]}>
      scf.yield %27, %28 : tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf16, {dims = ["B * S"]}>
    } {tile = {lanes_per_row = 64 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "gpt_oss_b1_s1_t512_bs1_b"}
    %17 = scf.execute_region -> tensor<?x8xf32, {dims = ["B * S"]}> {
      %27 = "ws.matmul"(%16#0, %arg18) : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<8x512xf16>) -> tensor<?x8xf32, {dims = ["B * S"]}>
      %28 = "ws.binary"(%27, %arg19) {fn = "add"} : (tensor<?x8xf32, {dims = ["B * S"]}>, tensor<8xf32>) -> tensor<?x8xf32, {dims = ["B * S"]}>
      scf.yield %28 : tensor<?x8xf32, {dims = ["B * S"]}>
    } {
      tile = {
        lanes_per_row = 32 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 1 : i64,
        waves = 4 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f32", regime = "decode", strategy = "direct", strides = [1, 2, 4, 8]},
      ws.launch = "gpt_oss_b1_s1_t512_bs1_matmul5"
    }
    %18:2 = scf.execute_region -> (tensor<?x4xi32, {dims = ["B * S"]}>, tensor<?x4xf32, {dims = ["B * S"]}>) {
      %27 = "ws.top_k"(%17) {name = "top"} : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x4xf32, {dims = ["B * S"]}>
      %28 = "ws.top_ids"(%17) {name = "ids"} : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x4xi32, {dims = ["B * S"]}>
      %29 = "ws.softmax"(%27) : (tensor<?x4xf32, {dims = ["B * S"]}>) -> tensor<?x4xf32, {dims = ["B * S"]}>
      scf.yield %28, %29 : tensor<?x4xi32, {dims = ["B * S"]}>, tensor<?x4xf32, {dims = ["B * S"]}>
    } {tile = {lanes_per_row = 1 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "gpt_oss_b1_s1_t512_bs1_ids"}
    %19 = "ws.slice"(%arg20) {axis = 1 : i64, start = 0 : i64, step = 2 : i64} : (tensor<8x512x512xf32, {format = "mxfp4"}>) -> tensor<8x256x512xf32, {format = "mxfp4"}>
    %20 = "ws.slice"(%arg20) {axis = 1 : i64, start = 1 : i64, step = 2 : i64} : (tensor<8x512x512xf32, {format = "mxfp4"}>) -> tensor<8x256x512xf32, {format = "mxfp4"}>
    %21 = "ws.slice"(%arg21) {axis = 1 : i64, start = 0 : i64, step = 2 : i64} : (tensor<8x512xf32>) -> tensor<8x256xf32>
    %22 = "ws.slice"(%arg21) {axis = 1 : i64, start = 1 : i64, step = 2 : i64} : (tensor<8x512xf32>) -> tensor<8x256xf32>
    %23 = scf.execute_region -> tensor<?x4x256xf16, {dims = ["B * S"]}> {
      %27 = "ws.constant"() {value = 7.000000e+00 : f32} : () -> tensor<f32>
      %28 = "ws.constant"() {value = 1.702000e+00 : f32} : () -> tensor<f32>
      %29 = "ws.constant"() {value = -7.000000e+00 : f32} : () -> tensor<f32>
      %30 = "ws.constant"() {value = 1.000000e+00 : f32} : () -> tensor<f32>
      %31 = "ws.grouped_matmul"(%16#1, %19, %18#0) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<8x256x512xf32, {format = "mxfp4"}>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %32 = "ws.grouped_matmul"(%16#1, %20, %18#0) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<8x256x512xf32, {format = "mxfp4"}>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %33 = "ws.gather"(%21, %18#0) : (tensor<8x256xf32>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %34 = "ws.binary"(%31, %33) {fn = "add", name = "gate_up"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %35 = "ws.gather"(%22, %18#0) : (tensor<8x256xf32>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %36 = "ws.binary"(%32, %35) {fn = "add", name = "gate_up"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %37 = "ws.binary"(%34, %27) {fn = "min"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %38 = "ws.binary"(%28, %37) {fn = "mul"} : (tensor<f32>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %39 = "ws.unary"(%38) {fn = "sigmoid"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %40 = "ws.binary"(%37, %39) {fn = "mul"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %41 = "ws.binary"(%36, %29) {fn = "max"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %42 = "ws.binary"(%41, %27) {fn = "min"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %43 = "ws.binary"(%42, %30) {fn = "add"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %44 = "ws.binary"(%40, %43) {fn = "mul"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>, tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf32, {dims = ["B * S"]}>
      %45 = "ws.cast"(%44) {name = "hidden"} : (tensor<?x4x256xf32, {dims = ["B * S"]}>) -> tensor<?x4x256xf16, {dims = ["B * S"]}>
      scf.yield %45 : tensor<?x4x256xf16, {dims = ["B * S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 1 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "f16",
        regime = "decode",
        strategy = "convert",
        strides = [16, 1, 2, 4, 8]
      },
      ws.launch = "gpt_oss_b1_s1_t512_bs1_hidden"
    }
    %24 = "ws.reshape"(%18#1) : (tensor<?x4xf32, {dims = ["B * S"]}>) -> tensor<?x4x1xf32, {dims = ["B * S"]}>
    %25 = scf.execute_region -> tensor<?x512xf32, {dims = ["B * S"]}> {
      %27 = "ws.grouped_matmul"(%23, %arg22, %18#0) : (tensor<?x4x256xf16, {dims = ["B * S"]}>, tensor<8x512x256xf32, {format = "mxfp4"}>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
      %28 = "ws.gather"(%arg23, %18#0) : (tensor<8x512xf32>, tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
      %29 = "ws.binary"(%27, %28) {fn = "add", name = "outputs"} : (tensor<?x4x512xf32, {dims = ["B * S"]}>, tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
      %30 = "ws.binary"(%29, %24) {fn = "mul"} : (tensor<?x4x512xf32, {dims = ["B * S"]}>, tensor<?x4x1xf32, {dims = ["B * S"]}>) -> tensor<?x4x512xf32, {dims = ["B * S"]}>
      %31 = "ws.sum"(%30) {axis = 1 : i64} : (tensor<?x4x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      %32 = "ws.binary"(%15, %31) {fn = "add"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      scf.yield %32 : tensor<?x512xf32, {dims = ["B * S"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 1 : i64,
        waves = 2 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "f16",
        regime = "decode",
        strategy = "convert",
        strides = [16, 1, 2, 4, 8]
      },
      ws.launch = "gpt_oss_b1_s1_t512_bs1_outputs"
    }
    %26 = "ws.reshape"(%25) {owns = true} : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    return %26 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
