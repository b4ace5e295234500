// ----- input
module attributes {ws.sizes = {C = 576 : i64, D = 128 : i64, DV = 128 : i64, E = 512 : i64, F = 256 : i64, H = 16 : i64, Q = 256 : i64, R = 512 : i64, X = 32 : i64}, ws.target = "gfx942", ws.types = [["W", "f16"]]} {
  func.func @deepseek_v3_s1_t1_up_bs1(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x?xi32, {dims = ["B", "S"]}> {ws.name = "positions"}, %arg2: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}, %arg3: tensor<?x1x?x576xf16, {dims = ["B", "T"]}> {ws.name = "cache"}, %arg4: tensor<32xf32> {ws.name = "freqs"}, %arg5: tensor<512xf32> {ws.name = "input_norm"}, %arg6: tensor<256x512xf16> {ws.name = "q_a_proj"}, %arg7: tensor<256xf32> {ws.name = "q_norm"}, %arg8: tensor<3072x256xf16> {ws.name = "q_b_proj"}, %arg9: tensor<576x512xf16> {ws.name = "kv_a_proj"}, %arg10: tensor<512xf32> {ws.name = "kv_norm"}, %arg11: tensor<512x2048xf16> {ws.name = "o_proj"}, %arg12: tensor<16x512x128xf16> {ws.name = "k_b_proj"}, %arg13: tensor<16x128x512xf16> {ws.name = "v_b_proj"}, %arg14: tensor<512xf32> {ws.name = "mlp_norm"}, %arg15: tensor<32x512xf32> {ws.name = "router"}, %arg16: tensor<32xf32> {ws.name = "router_bias"}, %arg17: tensor<32x512x512xf16> {ws.name = "gate_up_proj"}, %arg18: tensor<32x512x256xf16> {ws.name = "down_proj"}, %arg19: tensor<256x512xf16> {ws.name = "shared_gate"}, %arg20: tensor<256x512xf16> {ws.name = "shared_up"}, %arg21: tensor<512x256xf16> {ws.name = "shared_down"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 1 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "deepseek_v3"} {
    %0 = "ws.rms_norm"(%arg0, %arg5) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %2 = "ws.matmul"(%1, %arg9) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<576x512xf16>) -> tensor<?x?x576xf32, {dims = ["B", "S"]}>
    %3 = "ws.reshape"(%2) {name = "kv"} : (tensor<?x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf32, {dims = ["B", "S"]}>
    %4 = "ws.slice"(%3) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x1x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x512xf32, {dims = ["B", "S"]}>
    %5 = "ws.rms_norm"(%4, %arg10) {eps = 9.99999997E-7 : f32} : (tensor<?x1x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x1x?x512xf32, {dims = ["B", "S"]}>
    %6 = "ws.slice"(%3) {axis = 3 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x1x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %7 = "ws.reshape"(%arg1) : (tensor<?x?xi32, {dims = ["B", "S"]}>) -> tensor<?x1x?xi32, {dims = ["B", "S"]}>
    %8 = "ws.rescaled_rope"(%6, %7, %arg4) {operandSegmentSizes = array<i32: 1, 1, 1, 0>, pairing = "adjacent"} : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %9 = "ws.concat"(%5, %8) {axis = 3 : i64, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>} : (tensor<?x1x?x512xf32, {dims = ["B", "S"]}>, tensor<?x1x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf32, {dims = ["B", "S"]}>
    %10 = "ws.cast"(%9) : (tensor<?x1x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf16, {dims = ["B", "S"]}>
    %11 = "ws.store"(%arg3, %7, %10) {paged = false} : (tensor<?x1x?x576xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x1x?x576xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf16, {dims = ["B", "S"]}>
    %12 = "ws.matmul"(%1, %arg6) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf16>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    %13 = "ws.rms_norm"(%12, %arg7) {eps = 9.99999997E-7 : f32} : (tensor<?x?x256xf32, {dims = ["B", "S"]}>, tensor<256xf32>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    %14 = "ws.cast"(%13) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
    %15 = "ws.matmul"(%14, %arg8) : (tensor<?x?x256xf16, {dims = ["B", "S"]}>, tensor<3072x256xf16>) -> tensor<?x?x3072xf32, {dims = ["B", "S"]}>
    %16 = "ws.reshape"(%15) : (tensor<?x?x3072xf32, {dims = ["B", "S"]}>) -> tensor<?x?x16x192xf32, {dims = ["B", "S"]}>
    %17 = "ws.transpose"(%16) {axes = [0, 2, 1, 3], name = "q"} : (tensor<?x?x16x192xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x192xf32, {dims = ["B", "S"]}>
    %18 = "ws.slice"(%17) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x16x?x192xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x128xf32, {dims = ["B", "S"]}>
    %19 = "ws.cast"(%18) : (tensor<?x16x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x128xf16, {dims = ["B", "S"]}>
    %20 = "ws.batched_matmul"(%19, %arg12) : (tensor<?x16x?x128xf16, {dims = ["B", "S"]}>, tensor<16x512x128xf16>) -> tensor<?x16x?x512xf32, {dims = ["B", "S"]}>
    %21 = "ws.slice"(%17) {axis = 3 : i64, start = 128 : i64, step = 1 : i64} : (tensor<?x16x?x192xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x64xf32, {dims = ["B", "S"]}>
    %22 = "ws.rescaled_rope"(%21, %7, %arg4) {operandSegmentSizes = array<i32: 1, 1, 1, 0>, pairing = "adjacent"} : (tensor<?x16x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>) -> tensor<?x16x?x64xf32, {dims = ["B", "S"]}>
    %23 = "ws.concat"(%20, %22) {axis = 3 : i64, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>} : (tensor<?x16x?x512xf32, {dims = ["B", "S"]}>, tensor<?x16x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x576xf32, {dims = ["B", "S"]}>
    %24 = "ws.cast"(%23) {name = "absorbed"} : (tensor<?x16x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x576xf16, {dims = ["B", "S"]}>
    %25 = "ws.slice"(%arg3) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x1x?x576xf16, {dims = ["B", "T"]}>) -> tensor<?x1x?x512xf16, {dims = ["B", "T"]}>
    %26 = "ws.attention"(%24, %arg3, %25, %arg2) {causal = true, name = "latent", operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0>, scale = 0.13523376 : f32} : (tensor<?x16x?x576xf16, {dims = ["B", "S"]}>, tensor<?x1x?x576xf16, {dims = ["B", "T"]}>, tensor<?x1x?x512xf16, {dims = ["B", "T"]}>, tensor<?xi32, {dims = ["B"]}>) -> tensor<?x16x?x512xf32, {dims = ["B", "S"]}>
    %27 = "ws.cast"(%26) : (tensor<?x16x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x512xf16, {dims = ["B", "S"]}>
    %28 = "ws.batched_matmul"(%27, %arg13) : (tensor<?x16x?x512xf16, {dims = ["B", "S"]}>, tensor<16x128x512xf16>) -> tensor<?x16x?x128xf32, {dims = ["B", "S"]}>
    %29 = "ws.transpose"(%28) {axes = [0, 2, 1, 3]} : (tensor<?x16x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x16x128xf32, {dims = ["B", "S"]}>
    %30 = "ws.reshape"(%29) {name = "mixed"} : (tensor<?x?x16x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x2048xf32, {dims = ["B", "S"]}>
    %31 = "ws.cast"(%30) : (tensor<?x?x2048xf32, {dims = ["B", "S"]}>) -> tensor<?x?x2048xf16, {dims = ["B", "S"]}>
    %32 = "ws.matmul"(%31, %arg11) : (tensor<?x?x2048xf16, {dims = ["B", "S"]}>, tensor<512x2048xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %33 = "ws.binary"(%arg0, %32) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %34 = "ws.reshape"(%33) {name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %35 = "ws.rms_norm"(%34, %arg14) {eps = 9.99999997E-7 : f32, name = "normed"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<512xf32>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %36 = "ws.matmul"(%35, %arg15) : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<32x512xf32>) -> tensor<?x32xf32, {dims = ["B * S"]}>
    %37 = "ws.unary"(%36) {fn = "sigmoid"} : (tensor<?x32xf32, {dims = ["B * S"]}>) -> tensor<?x32xf32, {dims = ["B * S"]}>
    %38 = "ws.binary"(%37, %arg16) {fn = "add"} : (tensor<?x32xf32, {dims = ["B * S"]}>, tensor<32xf32>) -> tensor<?x32xf32, {dims = ["B * S"]}>
    %39 = "ws.reshape"(%38) : (tensor<?x32xf32, {dims = ["B * S"]}>) -> tensor<?x8x4xf32, {dims = ["B * S"]}>
    %40 = "ws.top_k"(%39) : (tensor<?x8x4xf32, {dims = ["B * S"]}>) -> tensor<?x8x2xf32, {dims = ["B * S"]}>
    %41 = "ws.row_sum"(%40) : (tensor<?x8x2xf32, {dims = ["B * S"]}>) -> tensor<?x8x1xf32, {dims = ["B * S"]}>
    %42 = "ws.reshape"(%41) : (tensor<?x8x1xf32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %43 = "ws.top_ids"(%42) : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x4xi32, {dims = ["B * S"]}>
    %44 = "ws.reshape"(%43) : (tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x1x4xi32, {dims = ["B * S"]}>
    %45 = "ws.arange"() : () -> tensor<8xi32>
    %46 = "ws.reshape"(%45) : (tensor<8xi32>) -> tensor<8x1xi32>
    %47 = "ws.binary"(%44, %46) {fn = "equal"} : (tensor<?x1x4xi32, {dims = ["B * S"]}>, tensor<8x1xi32>) -> tensor<?x8x4xf32, {dims = ["B * S"]}>
    %48 = "ws.row_extreme"(%47) {fn = "amax"} : (tensor<?x8x4xf32, {dims = ["B * S"]}>) -> tensor<?x8x1xf32, {dims = ["B * S"]}>
    %49 = "ws.constant"() {value = 0xFF800000 : f32} : () -> tensor<f32>
    %50 = "ws.ternary"(%48, %39, %49) {fn = "select"} : (tensor<?x8x1xf32, {dims = ["B * S"]}>, tensor<?x8x4xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x8x4xf32, {dims = ["B * S"]}>
    %51 = "ws.reshape"(%50) : (tensor<?x8x4xf32, {dims = ["B * S"]}>) -> tensor<?x32xf32, {dims = ["B * S"]}>
    %52 = "ws.top_ids"(%51) {name = "ids"} : (tensor<?x32xf32, {dims = ["B * S"]}>) -> tensor<?x8xi32, {dims = ["B * S"]}>
    %53 = "ws.take_along_axis"(%37, %52) {axis = 1 : i64} : (tensor<?x32xf32, {dims = ["B * S"]}>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %54 = "ws.constant"() {value = 2.500000e+00 : f32} : () -> tensor<f32>
    %55 = "ws.binary"(%54, %53) {fn = "mul"} : (tensor<f32>, tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %56 = "ws.row_sum"(%53) : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x1xf32, {dims = ["B * S"]}>
    %57 = "ws.binary"(%55, %56) {fn = "div", name = "shares"} : (tensor<?x8xf32, {dims = ["B * S"]}>, tensor<?x1xf32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %58 = "ws.cast"(%35) {name = "b"} : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf16, {dims = ["B * S"]}>
    %59 = "ws.grouped_matmul"(%58, %arg17, %52) {name = "gate_up"} : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<32x512x512xf16>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8x512xf32, {dims = ["B * S"]}>
    %60 = "ws.slice"(%59) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x8x512xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
    %61 = "ws.unary"(%60) {fn = "silu"} : (tensor<?x8x256xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
    %62 = "ws.slice"(%59) {axis = 2 : i64, start = 256 : i64, step = 1 : i64} : (tensor<?x8x512xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
    %63 = "ws.binary"(%61, %62) {fn = "mul"} : (tensor<?x8x256xf32, {dims = ["B * S"]}>, tensor<?x8x256xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
    %64 = "ws.cast"(%63) : (tensor<?x8x256xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf16, {dims = ["B * S"]}>
    %65 = "ws.grouped_matmul"(%64, %arg18, %52) : (tensor<?x8x256xf16, {dims = ["B * S"]}>, tensor<32x512x256xf16>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8x512xf32, {dims = ["B * S"]}>
    %66 = "ws.reshape"(%57) : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x8x1xf32, {dims = ["B * S"]}>
    %67 = "ws.binary"(%65, %66) {fn = "mul"} : (tensor<?x8x512xf32, {dims = ["B * S"]}>, tensor<?x8x1xf32, {dims = ["B * S"]}>) -> tensor<?x8x512xf32, {dims = ["B * S"]}>
    %68 = "ws.sum"(%67) {axis = 1 : i64, name = "routed"} : (tensor<?x8x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %69 = "ws.matmul"(%58, %arg19) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<256x512xf16>) -> tensor<?x256xf32, {dims = ["B * S"]}>
    %70 = "ws.unary"(%69) {fn = "silu"} : (tensor<?x256xf32, {dims = ["B * S"]}>) -> tensor<?x256xf32, {dims = ["B * S"]}>
    %71 = "ws.matmul"(%58, %arg20) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<256x512xf16>) -> tensor<?x256xf32, {dims = ["B * S"]}>
    %72 = "ws.binary"(%70, %71) {fn = "mul"} : (tensor<?x256xf32, {dims = ["B * S"]}>, tensor<?x256xf32, {dims = ["B * S"]}>) -> tensor<?x256xf32, {dims = ["B * S"]}>
    %73 = "ws.cast"(%72) : (tensor<?x256xf32, {dims = ["B * S"]}>) -> tensor<?x256xf16, {dims = ["B * S"]}>
    %74 = "ws.matmul"(%73, %arg21) {name = "shared"} : (tensor<?x256xf16, {dims = ["B * S"]}>, tensor<512x256xf16>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %75 = "ws.binary"(%34, %68) {fn = "add"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %76 = "ws.binary"(%75, %74) {fn = "add"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %77 = "ws.reshape"(%76) : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    return %77 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {C = 576 : i64, D = 128 : i64, DV = 128 : i64, E = 512 : i64, F = 256 : i64, H = 16 : i64, Q = 256 : i64, R = 512 : i64, X = 32 : i64}, ws.target = "gfx942", ws.types = [["W", "f16"]]} {
  func.func @deepseek_v3_s1_t1_up_bs1(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x?xi32, {dims = ["B", "S"]}> {ws.name = "positions"}, %arg2: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}, %arg3: tensor<?x1x?x576xf16, {dims = ["B", "T"]}> {ws.name = "cache"}, %arg4: tensor<32xf32> {ws.name = "freqs"}, %arg5: tensor<512xf32> {ws.name = "input_norm"}, %arg6: tensor<256x512xf16> {ws.name = "q_a_proj"}, %arg7: tensor<256xf32> {ws.name = "q_norm"}, %arg8: tensor<3072x256xf16> {ws.name = "q_b_proj"}, %arg9: tensor<576x512xf16> {ws.name = "kv_a_proj"}, %arg10: tensor<512xf32> {ws.name = "kv_norm"}, %arg11: tensor<512x2048xf16> {ws.name = "o_proj"}, %arg12: tensor<16x512x128xf16> {ws.name = "k_b_proj"}, %arg13: tensor<16x128x512xf16> {ws.name = "v_b_proj"}, %arg14: tensor<512xf32> {ws.name = "mlp_norm"}, %arg15: tensor<32x512xf32> {ws.name = "router"}, %arg16: tensor<32xf32> {ws.name = "router_bias"}, %arg17: tensor<32x512x512xf16> {ws.name = "gate_up_proj"}, %arg18: tensor<32x512x256xf16> {ws.name = "down_proj"}, %arg19: tensor<256x512xf16> {ws.name = "shared_gate"}, %arg20: tensor<256x512xf16> {ws.name = "shared_up"}, %arg21: tensor<512x256xf16> {ws.name = "shared_down"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 1 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "deepseek_v3"} {
    %0 = scf.execute_region -> tensor<?x?x576xf32, {dims = ["B", "S"]}> {
      %43 = "ws.rms_norm"(%arg0, %arg5) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %45 = "ws.matmul"(%44, %arg9) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<576x512xf16>) -> tensor<?x?x576xf32, {dims = ["B", "S"]}>
      scf.yield %45 : tensor<?x?x576xf32, {dims = ["B", "S"]}>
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_matmul"
    }
    %1 = "ws.reshape"(%0) {name = "kv"} : (tensor<?x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf32, {dims = ["B", "S"]}>
    %2 = "ws.slice"(%1) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x1x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x512xf32, {dims = ["B", "S"]}>
    %3 = scf.execute_region -> tensor<?x1x?x512xf32, {dims = ["B", "S"]}> {
      %43 = "ws.rms_norm"(%2, %arg10) {eps = 9.99999997E-7 : f32} : (tensor<?x1x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x1x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %43 : tensor<?x1x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {lanes_per_row = 64 : i64, waves = 4 : i64, width = 8 : i64},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_rms_norm"
    }
    %4 = "ws.slice"(%1) {axis = 3 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x1x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    %5 = "ws.reshape"(%arg1) : (tensor<?x?xi32, {dims = ["B", "S"]}>) -> tensor<?x1x?xi32, {dims = ["B", "S"]}>
    %6 = scf.execute_region -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}> {
      %43 = "ws.rescaled_rope"(%4, %5, %arg4) {operandSegmentSizes = array<i32: 1, 1, 1, 0>, pairing = "adjacent"} : (tensor<?x1x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>) -> tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
      scf.yield %43 : tensor<?x1x?x64xf32, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_rescaled_rope"}
    scf.execute_region {
      %43 = "ws.concat"(%3, %6) {axis = 3 : i64, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>} : (tensor<?x1x?x512xf32, {dims = ["B", "S"]}>, tensor<?x1x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) : (tensor<?x1x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf16, {dims = ["B", "S"]}>
      %45 = "ws.store"(%arg3, %5, %44) {paged = false} : (tensor<?x1x?x576xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x1x?x576xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x576xf16, {dims = ["B", "S"]}>
      scf.yield
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_store"}
    %7 = scf.execute_region -> tensor<?x?x256xf32, {dims = ["B", "S"]}> {
      %43 = "ws.rms_norm"(%arg0, %arg5) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %45 = "ws.matmul"(%44, %arg6) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf16>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      scf.yield %45 : tensor<?x?x256xf32, {dims = ["B", "S"]}>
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_matmul2"
    }
    %8 = scf.execute_region -> tensor<?x?x3072xf32, {dims = ["B", "S"]}> {
      %43 = "ws.rms_norm"(%7, %arg7) {eps = 9.99999997E-7 : f32} : (tensor<?x?x256xf32, {dims = ["B", "S"]}>, tensor<256xf32>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
      %45 = "ws.matmul"(%44, %arg8) : (tensor<?x?x256xf16, {dims = ["B", "S"]}>, tensor<3072x256xf16>) -> tensor<?x?x3072xf32, {dims = ["B", "S"]}>
      scf.yield %45 : tensor<?x?x3072xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_matmul3"
    }
    %9 = "ws.reshape"(%8) : (tensor<?x?x3072xf32, {dims = ["B", "S"]}>) -> tensor<?x?x16x192xf32, {dims = ["B", "S"]}>
    %10 = "ws.transpose"(%9) {axes = [0, 2, 1, 3], name = "q"} : (tensor<?x?x16x192xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x192xf32, {dims = ["B", "S"]}>
    %11 = "ws.slice"(%10) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x16x?x192xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x128xf32, {dims = ["B", "S"]}>
    %12 = scf.execute_region -> tensor<?x16x?x128xf16, {dims = ["B", "S"]}> {
      %43 = "ws.cast"(%11) : (tensor<?x16x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x128xf16, {dims = ["B", "S"]}>
      scf.yield %43 : tensor<?x16x?x128xf16, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_map"}
    %13 = scf.execute_region -> tensor<?x16x?x512xf32, {dims = ["B", "S"]}> {
      %43 = "ws.batched_matmul"(%12, %arg12) : (tensor<?x16x?x128xf16, {dims = ["B", "S"]}>, tensor<16x512x128xf16>) -> tensor<?x16x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %43 : tensor<?x16x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 4 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 32 : i64,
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_batched_matmul"
    }
    %14 = "ws.slice"(%10) {axis = 3 : i64, start = 128 : i64, step = 1 : i64} : (tensor<?x16x?x192xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x64xf32, {dims = ["B", "S"]}>
    %15 = scf.execute_region -> tensor<?x16x?x64xf32, {dims = ["B", "S"]}> {
      %43 = "ws.rescaled_rope"(%14, %5, %arg4) {operandSegmentSizes = array<i32: 1, 1, 1, 0>, pairing = "adjacent"} : (tensor<?x16x?x64xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<32xf32>) -> tensor<?x16x?x64xf32, {dims = ["B", "S"]}>
      scf.yield %43 : tensor<?x16x?x64xf32, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_rescaled_rope2"}
    %16 = scf.execute_region -> tensor<?x16x?x576xf16, {dims = ["B", "S"]}> {
      %43 = "ws.concat"(%13, %15) {axis = 3 : i64, operandSegmentSizes = array<i32: 1, 1, 0, 0, 0, 0, 0, 0>} : (tensor<?x16x?x512xf32, {dims = ["B", "S"]}>, tensor<?x16x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x576xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) {name = "absorbed"} : (tensor<?x16x?x576xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x576xf16, {dims = ["B", "S"]}>
      scf.yield %44 : tensor<?x16x?x576xf16, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_absorbed"}
    %17 = "ws.slice"(%arg3) {axis = 3 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x1x?x576xf16, {dims = ["B", "T"]}>) -> tensor<?x1x?x512xf16, {dims = ["B", "T"]}>
    %18 = scf.execute_region -> tensor<?x16x?x512xf16, {dims = ["B", "S"]}> {
      %43 = "ws.attention"(%16, %arg3, %17, %arg2) {causal = true, name = "latent", operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0>, scale = 0.13523376 : f32} : (tensor<?x16x?x576xf16, {dims = ["B", "S"]}>, tensor<?x1x?x576xf16, {dims = ["B", "T"]}>, tensor<?x1x?x512xf16, {dims = ["B", "T"]}>, tensor<?xi32, {dims = ["B"]}>) -> tensor<?x16x?x512xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) : (tensor<?x16x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x512xf16, {dims = ["B", "S"]}>
      scf.yield %44 : tensor<?x16x?x512xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 1 : i64,
        matrix = "f16_16x16x16",
        rescale = "eager",
        slices = 8 : i64,
        split_until = 304 : i64,
        splits = 256 : i64,
        stages = 0 : i64,
        tile_m = 16 : i64,
        tile_n = 32 : i64,
        waves = 8 : i64
      },
      unpack = {regime = "decode"},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_latent"
    }
    %19 = scf.execute_region -> tensor<?x16x?x128xf16, {dims = ["B", "S"]}> {
      %43 = "ws.batched_matmul"(%18, %arg13) : (tensor<?x16x?x512xf16, {dims = ["B", "S"]}>, tensor<16x128x512xf16>) -> tensor<?x16x?x128xf32, {dims = ["B", "S"]}>
      %44 = "ws.cast"(%43) : (tensor<?x16x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x128xf16, {dims = ["B", "S"]}>
      scf.yield %44 : tensor<?x16x?x128xf16, {dims = ["B", "S"]}>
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_batched_matmul2"
    }
    %20 = "ws.transpose"(%19) {axes = [0, 2, 1, 3]} : (tensor<?x16x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x?x16x128xf16, {dims = ["B", "S"]}>
    %21 = "ws.reshape"(%20) {name = "mixed", owns = true} : (tensor<?x?x16x128xf16, {dims = ["B", "S"]}>) -> tensor<?x?x2048xf16, {dims = ["B", "S"]}>
    %22 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %43 = "ws.matmul"(%21, %arg11) : (tensor<?x?x2048xf16, {dims = ["B", "S"]}>, tensor<512x2048xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %44 = "ws.binary"(%arg0, %43) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %44 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 4 : i64,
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_matmul4"
    }
    %23 = "ws.reshape"(%22) {name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
    %24:2 = scf.execute_region -> (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf16, {dims = ["B * S"]}>) {
      %43 = "ws.rms_norm"(%23, %arg14) {eps = 9.99999997E-7 : f32, name = "normed"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<512xf32>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      %44 = "ws.cast"(%43) {name = "b"} : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf16, {dims = ["B * S"]}>
      scf.yield %43, %44 : tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf16, {dims = ["B * S"]}>
    } {tile = {lanes_per_row = 64 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_b"}
    %25:2 = scf.execute_region -> (tensor<?x32xf32, {dims = ["B * S"]}>, tensor<?x32xf32, {dims = ["B * S"]}>) {
      %43 = "ws.matmul"(%24#0, %arg15) : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<32x512xf32>) -> tensor<?x32xf32, {dims = ["B * S"]}>
      %44 = "ws.unary"(%43) {fn = "sigmoid"} : (tensor<?x32xf32, {dims = ["B * S"]}>) -> tensor<?x32xf32, {dims = ["B * S"]}>
      %45 = "ws.binary"(%44, %arg16) {fn = "add"} : (tensor<?x32xf32, {dims = ["B * S"]}>, tensor<32xf32>) -> tensor<?x32xf32, {dims = ["B * S"]}>
      scf.yield %44, %45 : tensor<?x32xf32, {dims = ["B * S"]}>, tensor<?x32xf32, {dims = ["B * S"]}>
    } {
      tile = {
        lanes_per_row = 64 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 4 : i64,
        unroll = 1 : i64,
        waves = 4 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f32", regime = "decode", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_matmul5"
    }
    %26 = "ws.reshape"(%25#1) : (tensor<?x32xf32, {dims = ["B * S"]}>) -> tensor<?x8x4xf32, {dims = ["B * S"]}>
    %27 = scf.execute_region -> tensor<?x8x1xf32, {dims = ["B * S"]}> {
      %43 = "ws.top_k"(%26) : (tensor<?x8x4xf32, {dims = ["B * S"]}>) -> tensor<?x8x2xf32, {dims = ["B * S"]}>
      %44 = "ws.row_sum"(%43) : (tensor<?x8x2xf32, {dims = ["B * S"]}>) -> tensor<?x8x1xf32, {dims = ["B * S"]}>
      scf.yield %44 : tensor<?x8x1xf32, {dims = ["B * S"]}>
    } {
      tile = {lanes_per_row = 1 : i64, waves = 4 : i64, width = 4 : i64},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_row_sum"
    }
    %28 = "ws.reshape"(%27) : (tensor<?x8x1xf32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
    %29 = scf.execute_region -> tensor<?x4xi32, {dims = ["B * S"]}> {
      %43 = "ws.top_ids"(%28) : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x4xi32, {dims = ["B * S"]}>
      scf.yield %43 : tensor<?x4xi32, {dims = ["B * S"]}>
    } {
      tile = {lanes_per_row = 1 : i64, waves = 4 : i64, width = 8 : i64},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_top_ids"
    }
    %30 = "ws.reshape"(%29) : (tensor<?x4xi32, {dims = ["B * S"]}>) -> tensor<?x1x4xi32, {dims = ["B * S"]}>
    %31 = scf.execute_region -> tensor<?x8x4xf32, {dims = ["B * S"]}> {
      %43 = "ws.constant"() {value = 0xFF800000 : f32} : () -> tensor<f32>
      %44 = "ws.arange"() : () -> tensor<8x1xi32>
      %45 = "ws.binary"(%30, %44) {fn = "equal"} : (tensor<?x1x4xi32, {dims = ["B * S"]}>, tensor<8x1xi32>) -> tensor<?x8x4xf32, {dims = ["B * S"]}>
      %46 = "ws.row_extreme"(%45) {fn = "amax"} : (tensor<?x8x4xf32, {dims = ["B * S"]}>) -> tensor<?x8x1xf32, {dims = ["B * S"]}>
      %47 = "ws.ternary"(%46, %26, %43) {fn = "select"} : (tensor<?x8x1xf32, {dims = ["B * S"]}>, tensor<?x8x4xf32, {dims = ["B * S"]}>, tensor<f32>) -> tensor<?x8x4xf32, {dims = ["B * S"]}>
      scf.yield %47 : tensor<?x8x4xf32, {dims = ["B * S"]}>
    } {
      tile = {lanes_per_row = 1 : i64, waves = 4 : i64, width = 4 : i64},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_row_extreme"
    }
    %32 = "ws.reshape"(%31) : (tensor<?x8x4xf32, {dims = ["B * S"]}>) -> tensor<?x32xf32, {dims = ["B * S"]}>
    %33 = scf.execute_region -> tensor<?x8xi32, {dims = ["B * S"]}> {
      %43 = "ws.top_ids"(%32) {name = "ids"} : (tensor<?x32xf32, {dims = ["B * S"]}>) -> tensor<?x8xi32, {dims = ["B * S"]}>
      scf.yield %43 : tensor<?x8xi32, {dims = ["B * S"]}>
    } {tile = {lanes_per_row = 4 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "deepseek_v3_s1_t1_up_bs1_ids"}
    %34 = scf.execute_region -> tensor<?x8xf32, {dims = ["B * S"]}> {
      %43 = "ws.constant"() {value = 2.500000e+00 : f32} : () -> tensor<f32>
      %44 = "ws.take_along_axis"(%25#0, %33) {axis = 1 : i64} : (tensor<?x32xf32, {dims = ["B * S"]}>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
      %45 = "ws.binary"(%43, %44) {fn = "mul"} : (tensor<f32>, tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
      %46 = "ws.row_sum"(%44) : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x1xf32, {dims = ["B * S"]}>
      %47 = "ws.binary"(%45, %46) {fn = "div", name = "shares"} : (tensor<?x8xf32, {dims = ["B * S"]}>, tensor<?x1xf32, {dims = ["B * S"]}>) -> tensor<?x8xf32, {dims = ["B * S"]}>
      scf.yield %47 : tensor<?x8xf32, {dims = ["B * S"]}>
    } {
      tile = {lanes_per_row = 1 : i64, waves = 4 : i64, width = 8 : i64},
      ws.launch = "deepseek_v3_s1_t1_up_bs1_shares"
    }
    %35 = "ws.slice"(%arg17) {axis = 1 : i64, start = 0 : i64, step = 1 : i64} : (tensor<32x512x512xf16>) -> tensor<32x256x512xf16>
    %36 = "ws.slice"(%arg17) {axis = 1 : i64, start = 256 : i64, step = 1 : i64} : (tensor<32x512x512xf16>) -> tensor<32x256x512xf16>
    %37 = scf.execute_region -> tensor<?x8x256xf16, {dims = ["B * S"]}> {
      %43 = "ws.grouped_matmul"(%24#1, %35, %33) {name = "gate_up"} : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<32x256x512xf16>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
      %44 = "ws.grouped_matmul"(%24#1, %36, %33) {name = "gate_up"} : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<32x256x512xf16>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
      %45 = "ws.unary"(%43) {fn = "silu"} : (tensor<?x8x256xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
      %46 = "ws.binary"(%45, %44) {fn = "mul"} : (tensor<?x8x256xf32, {dims = ["B * S"]}>, tensor<?x8x256xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf32, {dims = ["B * S"]}>
      %47 = "ws.cast"(%46) : (tensor<?x8x256xf32, {dims = ["B * S"]}>) -> tensor<?x8x256xf16, {dims = ["B * S"]}>
      scf.yield %47 : tensor<?x8x256xf16, {dims = ["B * S"]}>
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_gate_up"
    }
    %38 = "ws.reshape"(%34) : (tensor<?x8xf32, {dims = ["B * S"]}>) -> tensor<?x8x1xf32, {dims = ["B * S"]}>
    %39 = scf.execute_region -> tensor<?x512xf32, {dims = ["B * S"]}> {
      %43 = "ws.grouped_matmul"(%37, %arg18, %33) : (tensor<?x8x256xf16, {dims = ["B * S"]}>, tensor<32x512x256xf16>, tensor<?x8xi32, {dims = ["B * S"]}>) -> tensor<?x8x512xf32, {dims = ["B * S"]}>
      %44 = "ws.binary"(%43, %38) {fn = "mul"} : (tensor<?x8x512xf32, {dims = ["B * S"]}>, tensor<?x8x1xf32, {dims = ["B * S"]}>) -> tensor<?x8x512xf32, {dims = ["B * S"]}>
      %45 = "ws.sum"(%44) {axis = 1 : i64, name = "routed"} : (tensor<?x8x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      %46 = "ws.binary"(%23, %45) {fn = "add"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      scf.yield %46 : tensor<?x512xf32, {dims = ["B * S"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 1 : i64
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_routed"
    }
    %40 = scf.execute_region -> tensor<?x256xf16, {dims = ["B * S"]}> {
      %43 = "ws.matmul"(%24#1, %arg19) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<256x512xf16>) -> tensor<?x256xf32, {dims = ["B * S"]}>
      %44 = "ws.unary"(%43) {fn = "silu"} : (tensor<?x256xf32, {dims = ["B * S"]}>) -> tensor<?x256xf32, {dims = ["B * S"]}>
      %45 = "ws.matmul"(%24#1, %arg20) : (tensor<?x512xf16, {dims = ["B * S"]}>, tensor<256x512xf16>) -> tensor<?x256xf32, {dims = ["B * S"]}>
      %46 = "ws.binary"(%44, %45) {fn = "mul"} : (tensor<?x256xf32, {dims = ["B * S"]}>, tensor<?x256xf32, {dims = ["B * S"]}>) -> tensor<?x256xf32, {dims = ["B * S"]}>
      %47 = "ws.cast"(%46) : (tensor<?x256xf32, {dims = ["B * S"]}>) -> tensor<?x256xf16, {dims = ["B * S"]}>
      scf.yield %47 : tensor<?x256xf16, {dims = ["B * S"]}>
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_matmul6"
    }
    %41 = scf.execute_region -> tensor<?x512xf32, {dims = ["B * S"]}> {
      %43 = "ws.matmul"(%40, %arg21) {name = "shared"} : (tensor<?x256xf16, {dims = ["B * S"]}>, tensor<512x256xf16>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      %44 = "ws.binary"(%39, %43) {fn = "add"} : (tensor<?x512xf32, {dims = ["B * S"]}>, tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x512xf32, {dims = ["B * S"]}>
      scf.yield %44 : tensor<?x512xf32, {dims = ["B * S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 1 : i64,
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
      ws.launch = "deepseek_v3_s1_t1_up_bs1_shared"
    }
    %42 = "ws.reshape"(%41) {owns = true} : (tensor<?x512xf32, {dims = ["B * S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    return %42 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
