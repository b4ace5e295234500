// ----- input
module attributes {ws.sizes = {C = 1024 : i64, DK = 128 : i64, DV = 128 : i64, E = 512 : i64, F = 1024 : i64, H = 4 : i64}, ws.target = "gfx942", ws.types = [["W", "f16"]]} {
  func.func @qwen3_5_b1_s64_bs64(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x3x1024xf32, {dims = ["B"]}> {ws.name = "conv_state"}, %arg2: tensor<?x4x128x128xf32, {dims = ["B"]}> {ws.name = "state"}, %arg3: tensor<512xf32> {ws.name = "input_norm"}, %arg4: tensor<1024x512xf16> {ws.name = "in_proj_qkv"}, %arg5: tensor<512x512xf16> {ws.name = "in_proj_z"}, %arg6: tensor<4x512xf16> {ws.name = "in_proj_b"}, %arg7: tensor<4x512xf16> {ws.name = "in_proj_a"}, %arg8: tensor<1024x1x4xf32> {ws.name = "conv"}, %arg9: tensor<4xf32> {ws.name = "a_log"}, %arg10: tensor<4xf32> {ws.name = "dt_bias"}, %arg11: tensor<128xf32> {ws.name = "norm"}, %arg12: tensor<512x512xf16> {ws.name = "out_proj"}, %arg13: tensor<512xf32> {ws.name = "mlp_norm"}, %arg14: tensor<1024x512xf16> {ws.name = "gate_proj"}, %arg15: tensor<1024x512xf16> {ws.name = "up_proj"}, %arg16: tensor<512x1024xf16> {ws.name = "down_proj"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["S"], max = 64 : i64, min = 64 : i64}, {dims = ["B", "S"], max = 64 : i64, min = 64 : i64}], ws.kernel = "qwen3_5"} {
    %0 = "ws.constant"() {value = 1.000000e+00 : f32} : () -> tensor<f32>
    %1 = "ws.binary"(%0, %arg3) {fn = "add"} : (tensor<f32>, tensor<512xf32>) -> tensor<512xf32>
    %2 = "ws.constant"() {value = 9.99999997E-7 : f32} : () -> tensor<f32>
    %3 = "ws.rms_norm"(%arg0, %1) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %4 = "ws.cast"(%3) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %5 = "ws.matmul"(%4, %arg4) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %6 = "ws.reshape"(%arg8) : (tensor<1024x1x4xf32>) -> tensor<1024x4xf32>
    %7 = "ws.causal_conv"(%5, %6, %arg1) {operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>, tensor<1024x4xf32>, tensor<?x3x1024xf32, {dims = ["B"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %8 = "ws.unary"(%7) {fn = "silu", name = "mixed"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %9 = "ws.constant"() {value = 1.280000e+02 : f32} : () -> tensor<f32>
    %10 = "ws.slice"(%8) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %11 = "ws.reshape"(%10) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %12 = "ws.transpose"(%11) {axes = [0, 2, 1, 3]} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %13 = "ws.binary"(%12, %12) {fn = "mul"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %14 = "ws.row_sum"(%13) : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x1xf32, {dims = ["B", "S"]}>
    %15 = "ws.binary"(%14, %2) {fn = "add"} : (tensor<?x4x?x1xf32, {dims = ["B", "S"]}>, tensor<f32>) -> tensor<?x4x?x1xf32, {dims = ["B", "S"]}>
    %16 = "ws.unary"(%15) {fn = "rsqrt"} : (tensor<?x4x?x1xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x1xf32, {dims = ["B", "S"]}>
    %17 = "ws.binary"(%12, %16) {fn = "mul"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x4x?x1xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %18 = "ws.cast"(%17) {name = "qk"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
    %19 = "ws.unary"(%arg9) {fn = "exp"} : (tensor<4xf32>) -> tensor<4xf32>
    %20 = "ws.unary"(%19) {fn = "neg"} : (tensor<4xf32>) -> tensor<4xf32>
    %21 = "ws.matmul"(%4, %arg7) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<4x512xf16>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
    %22 = "ws.binary"(%21, %arg10) {fn = "add"} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>, tensor<4xf32>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
    %23 = "ws.unary"(%22) {fn = "softplus"} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
    %24 = "ws.binary"(%20, %23) {fn = "mul", name = "log_decay"} : (tensor<4xf32>, tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
    %25 = "ws.matmul"(%4, %arg6) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<4x512xf16>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
    %26 = "ws.unary"(%25) {fn = "sigmoid", name = "beta"} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
    %27 = "ws.slice"(%18) {axis = 1 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %28 = "ws.slice"(%18) {axis = 1 : i64, start = 2 : i64, step = 1 : i64} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %29 = "ws.slice"(%8) {axis = 2 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %30 = "ws.reshape"(%29) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %31 = "ws.transpose"(%30) {axes = [0, 2, 1, 3]} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %32 = "ws.transpose"(%24) {axes = [0, 2, 1]} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?xf32, {dims = ["B", "S"]}>
    %33 = "ws.transpose"(%26) {axes = [0, 2, 1]} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?xf32, {dims = ["B", "S"]}>
    %34 = "ws.linear_attention"(%27, %28, %31, %arg2, %32, %33) {operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 0, 0>} : (tensor<?x2x?x128xf16, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "S"]}>, tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x4x128x128xf32, {dims = ["B"]}>, tensor<?x4x?xf32, {dims = ["B", "S"]}>, tensor<?x4x?xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %35 = "ws.constant"() {value = 0.0883883461 : f32} : () -> tensor<f32>
    %36 = "ws.binary"(%34, %35) {fn = "mul", name = "recalled"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<f32>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %37 = "ws.transpose"(%36) {axes = [0, 2, 1, 3]} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %38 = "ws.rms_norm"(%37, %arg11) {eps = 9.99999997E-7 : f32} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>, tensor<128xf32>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %39 = "ws.matmul"(%4, %arg5) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %40 = "ws.reshape"(%39) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %41 = "ws.unary"(%40) {fn = "silu"} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %42 = "ws.binary"(%38, %41) {fn = "mul", name = "gated"} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>, tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %43 = "ws.cast"(%42) : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf16, {dims = ["B", "S"]}>
    %44 = "ws.reshape"(%43) : (tensor<?x?x4x128xf16, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %45 = "ws.matmul"(%44, %arg12) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %46 = "ws.binary"(%arg0, %45) {fn = "add", name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %47 = "ws.binary"(%0, %arg13) {fn = "add"} : (tensor<f32>, tensor<512xf32>) -> tensor<512xf32>
    %48 = "ws.rms_norm"(%46, %47) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %49 = "ws.cast"(%48) {name = "b"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %50 = "ws.matmul"(%49, %arg14) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %51 = "ws.unary"(%50) {fn = "silu"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %52 = "ws.matmul"(%49, %arg15) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %53 = "ws.binary"(%51, %52) {fn = "mul"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>, tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %54 = "ws.cast"(%53) : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf16, {dims = ["B", "S"]}>
    %55 = "ws.matmul"(%54, %arg16) : (tensor<?x?x1024xf16, {dims = ["B", "S"]}>, tensor<512x1024xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %56 = "ws.binary"(%46, %55) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    return %56 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {C = 1024 : i64, DK = 128 : i64, DV = 128 : i64, E = 512 : i64, F = 1024 : i64, H = 4 : i64}, ws.target = "gfx942", ws.types = [["W", "f16"]]} {
  func.func @qwen3_5_b1_s64_bs64(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x3x1024xf32, {dims = ["B"]}> {ws.name = "conv_state"}, %arg2: tensor<?x4x128x128xf32, {dims = ["B"]}> {ws.name = "state"}, %arg3: tensor<512xf32> {ws.name = "input_norm"}, %arg4: tensor<1024x512xf16> {ws.name = "in_proj_qkv"}, %arg5: tensor<512x512xf16> {ws.name = "in_proj_z"}, %arg6: tensor<4x512xf16> {ws.name = "in_proj_b"}, %arg7: tensor<4x512xf16> {ws.name = "in_proj_a"}, %arg8: tensor<1024x1x4xf32> {ws.name = "conv"}, %arg9: tensor<4xf32> {ws.name = "a_log"}, %arg10: tensor<4xf32> {ws.name = "dt_bias"}, %arg11: tensor<128xf32> {ws.name = "norm"}, %arg12: tensor<512x512xf16> {ws.name = "out_proj"}, %arg13: tensor<512xf32> {ws.name = "mlp_norm"}, %arg14: tensor<1024x512xf16> {ws.name = "gate_proj"}, %arg15: tensor<1024x512xf16> {ws.name = "up_proj"}, %arg16: tensor<512x1024xf16> {ws.name = "down_proj"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["S"], max = 64 : i64, min = 64 : i64}, {dims = ["B", "S"], max = 64 : i64, min = 64 : i64}], ws.kernel = "qwen3_5"} {
    %0 = scf.execute_region -> tensor<?x?x512xf16, {dims = ["B", "S"]}> {
      %27 = "ws.constant"() {value = 1.000000e+00 : f32} : () -> tensor<f32>
      %28 = "ws.binary"(%27, %arg3) {fn = "add"} : (tensor<f32>, tensor<512xf32>) -> tensor<512xf32>
      %29 = "ws.rms_norm"(%arg0, %28) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %30 = "ws.cast"(%29) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      scf.yield %30 : tensor<?x?x512xf16, {dims = ["B", "S"]}>
    } {tile = {lanes_per_row = 64 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "qwen3_5_b1_s64_bs64_a"}
    %1 = scf.execute_region -> tensor<?x?x1024xf32, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%0, %arg4) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      scf.yield %27 : tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_matmul"
    }
    %2 = "ws.reshape"(%arg8) : (tensor<1024x1x4xf32>) -> tensor<1024x4xf32>
    %3 = scf.execute_region -> tensor<?x?x1024xf32, {dims = ["B", "S"]}> {
      %27 = "ws.causal_conv"(%1, %2, %arg1) {operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>, tensor<1024x4xf32>, tensor<?x3x1024xf32, {dims = ["B"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %28 = "ws.unary"(%27) {fn = "silu", name = "mixed"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "qwen3_5_b1_s64_bs64_mixed"}
    %4 = "ws.slice"(%3) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %5 = "ws.reshape"(%4) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %6 = "ws.transpose"(%5) {axes = [0, 2, 1, 3]} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %7 = scf.execute_region -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}> {
      %27 = "ws.constant"() {value = 9.99999997E-7 : f32} : () -> tensor<f32>
      %28 = "ws.binary"(%6, %6) {fn = "mul"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
      %29 = "ws.row_sum"(%28) : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x1xf32, {dims = ["B", "S"]}>
      %30 = "ws.binary"(%29, %27) {fn = "add"} : (tensor<?x4x?x1xf32, {dims = ["B", "S"]}>, tensor<f32>) -> tensor<?x4x?x1xf32, {dims = ["B", "S"]}>
      %31 = "ws.unary"(%30) {fn = "rsqrt"} : (tensor<?x4x?x1xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x1xf32, {dims = ["B", "S"]}>
      %32 = "ws.binary"(%6, %31) {fn = "mul"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x4x?x1xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
      %33 = "ws.cast"(%32) {name = "qk"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
      scf.yield %33 : tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
    } {tile = {lanes_per_row = 16 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "qwen3_5_b1_s64_bs64_qk"}
    %8 = scf.execute_region -> tensor<?x?x4xf32, {dims = ["B", "S"]}> {
      %27 = "ws.unary"(%arg9) {fn = "exp"} : (tensor<4xf32>) -> tensor<4xf32>
      %28 = "ws.unary"(%27) {fn = "neg"} : (tensor<4xf32>) -> tensor<4xf32>
      %29 = "ws.matmul"(%0, %arg7) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<4x512xf16>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
      %30 = "ws.binary"(%29, %arg10) {fn = "add"} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>, tensor<4xf32>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
      %31 = "ws.unary"(%30) {fn = "softplus"} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
      %32 = "ws.binary"(%28, %31) {fn = "mul", name = "log_decay"} : (tensor<4xf32>, tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
      scf.yield %32 : tensor<?x?x4xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = false,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_log_decay"
    }
    %9 = scf.execute_region -> tensor<?x?x4xf32, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%0, %arg6) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<4x512xf16>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
      %28 = "ws.unary"(%27) {fn = "sigmoid", name = "beta"} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4xf32, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x4xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = false,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_beta"
    }
    %10 = "ws.slice"(%7) {axis = 1 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %11 = "ws.slice"(%7) {axis = 1 : i64, start = 2 : i64, step = 1 : i64} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %12 = "ws.slice"(%3) {axis = 2 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %13 = "ws.reshape"(%12) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %14 = "ws.transpose"(%13) {axes = [0, 2, 1, 3]} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %15 = "ws.transpose"(%8) {axes = [0, 2, 1]} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?xf32, {dims = ["B", "S"]}>
    %16 = "ws.transpose"(%9) {axes = [0, 2, 1]} : (tensor<?x?x4xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?xf32, {dims = ["B", "S"]}>
    %17 = scf.execute_region -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}> {
      %27 = "ws.constant"() {value = 0.0883883461 : f32} : () -> tensor<f32>
      %28 = "ws.linear_attention"(%10, %11, %14, %arg2, %15, %16) {operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 0, 0>} : (tensor<?x2x?x128xf16, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "S"]}>, tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x4x128x128xf32, {dims = ["B"]}>, tensor<?x4x?xf32, {dims = ["B", "S"]}>, tensor<?x4x?xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
      %29 = "ws.binary"(%28, %27) {fn = "mul", name = "recalled"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<f32>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
      scf.yield %29 : tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        column_lanes = 1 : i64,
        matrix = "f16_16x16x16",
        prefetches_state = false,
        prepared = false,
        short_tokens = 0 : i64,
        short_width = 1 : i64,
        splits = 8 : i64,
        staged_tokens = 0 : i64,
        stages = 1 : i64,
        staging = "registers",
        waves = 4 : i64,
        width = 1 : i64
      },
      ws.launch = "qwen3_5_b1_s64_bs64_recalled"
    }
    %18 = "ws.transpose"(%17) {axes = [0, 2, 1, 3]} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %19 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%0, %arg5) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.unary"(%27) {fn = "silu"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_matmul2"
    }
    %20 = "ws.reshape"(%19) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %21 = scf.execute_region -> tensor<?x?x4x128xf16, {dims = ["B", "S"]}> {
      %27 = "ws.rms_norm"(%18, %arg11) {eps = 9.99999997E-7 : f32} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>, tensor<128xf32>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
      %28 = "ws.binary"(%27, %20) {fn = "mul", name = "gated"} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>, tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
      %29 = "ws.cast"(%28) : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf16, {dims = ["B", "S"]}>
      scf.yield %29 : tensor<?x?x4x128xf16, {dims = ["B", "S"]}>
    } {tile = {lanes_per_row = 16 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "qwen3_5_b1_s64_bs64_gated"}
    %22 = "ws.reshape"(%21) : (tensor<?x?x4x128xf16, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %23 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%22, %arg12) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.binary"(%arg0, %27) {fn = "add", name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_h"
    }
    %24 = scf.execute_region -> tensor<?x?x512xf16, {dims = ["B", "S"]}> {
      %27 = "ws.constant"() {value = 1.000000e+00 : f32} : () -> tensor<f32>
      %28 = "ws.binary"(%27, %arg13) {fn = "add"} : (tensor<f32>, tensor<512xf32>) -> tensor<512xf32>
      %29 = "ws.rms_norm"(%23, %28) {eps = 9.99999997E-7 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %30 = "ws.cast"(%29) {name = "b"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      scf.yield %30 : tensor<?x?x512xf16, {dims = ["B", "S"]}>
    } {tile = {lanes_per_row = 64 : i64, waves = 4 : i64, width = 8 : i64}, ws.launch = "qwen3_5_b1_s64_bs64_b"}
    %25 = scf.execute_region -> tensor<?x?x1024xf16, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%24, %arg14) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %28 = "ws.unary"(%27) {fn = "silu"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %29 = "ws.matmul"(%24, %arg15) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %30 = "ws.binary"(%28, %29) {fn = "mul"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>, tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %31 = "ws.cast"(%30) : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf16, {dims = ["B", "S"]}>
      scf.yield %31 : tensor<?x?x1024xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 144 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_matmul3"
    }
    %26 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %27 = "ws.matmul"(%25, %arg16) : (tensor<?x?x1024xf16, {dims = ["B", "S"]}>, tensor<512x1024xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.binary"(%23, %27) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x16",
        pitch = 1024 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 7 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "qwen3_5_b1_s64_bs64_matmul4"
    }
    return %26 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
