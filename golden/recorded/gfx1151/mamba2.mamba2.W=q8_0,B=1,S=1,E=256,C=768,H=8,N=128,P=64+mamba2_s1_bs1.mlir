// ----- input
module attributes {ws.sizes = {C = 768 : i64, E = 256 : i64, H = 8 : i64, N = 128 : i64, P = 64 : i64}, ws.target = "gfx1151", ws.types = [["W", "q8_0"]]} {
  "ws.format"() {declaration = "format q8_0 { block 32; gguf_type 8; d: f16; qs: i8[32]; value(i) = d * qs[i]; encode { let scale = max(abs(x[j]) for j < 32) / 127; let inverse = abs(scale) > ldexp(1.0, -128) ? 1 / scale : 0; d = scale; qs[j] = int(round(x[j] * inverse)) } }", name = "q8_0"} : () -> ()
  func.func @mamba2_s1_bs1(%arg0: tensor<?x?x256xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x3x768xf32, {dims = ["B"]}> {ws.name = "conv_state"}, %arg2: tensor<?x8x128x64xf32, {dims = ["B"]}> {ws.name = "state"}, %arg3: tensor<256xf32> {ws.name = "input_norm"}, %arg4: tensor<1288x256xf32, {format = "q8_0"}> {ws.name = "in_proj"}, %arg5: tensor<768x1x4xf32> {ws.name = "conv"}, %arg6: tensor<768xf32> {ws.name = "conv_bias"}, %arg7: tensor<8xf32> {ws.name = "a_log"}, %arg8: tensor<8xf32> {ws.name = "dt_bias"}, %arg9: tensor<8xf32> {ws.name = "d"}, %arg10: tensor<512xf32> {ws.name = "norm"}, %arg11: tensor<256x512xf32, {format = "q8_0"}> {ws.name = "out_proj"}) -> tensor<?x?x256xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 1 : i64, min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "mamba2"} {
    %0 = "ws.rms_norm"(%arg0, %arg3) {eps = 9.99999974E-6 : f32} : (tensor<?x?x256xf32, {dims = ["B", "S"]}>, tensor<256xf32>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
    %2 = "ws.matmul"(%1, %arg4) {name = "projected"} : (tensor<?x?x256xf16, {dims = ["B", "S"]}>, tensor<1288x256xf32, {format = "q8_0"}>) -> tensor<?x?x1288xf32, {dims = ["B", "S"]}>
    %3 = "ws.slice"(%2) {axis = 2 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x?x1288xf32, {dims = ["B", "S"]}>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
    %4 = "ws.reshape"(%arg5) : (tensor<768x1x4xf32>) -> tensor<768x4xf32>
    %5 = "ws.causal_conv"(%3, %4, %arg1) {operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>, tensor<768x4xf32>, tensor<?x3x768xf32, {dims = ["B"]}>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
    %6 = "ws.binary"(%5, %arg6) {fn = "add"} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>, tensor<768xf32>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
    %7 = "ws.unary"(%6) {fn = "silu"} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
    %8 = "ws.cast"(%7) {name = "mixed"} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>) -> tensor<?x?x768xf16, {dims = ["B", "S"]}>
    %9 = "ws.slice"(%8) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x?x768xf16, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %10 = "ws.reshape"(%9) {name = "values"} : (tensor<?x?x512xf16, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf16, {dims = ["B", "S"]}>
    %11 = "ws.slice"(%8) {axis = 2 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x?x768xf16, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
    %12 = "ws.reshape"(%11) : (tensor<?x?x256xf16, {dims = ["B", "S"]}>) -> tensor<?x?x2x128xf16, {dims = ["B", "S"]}>
    %13 = "ws.transpose"(%12) {axes = [0, 2, 1, 3], name = "bc"} : (tensor<?x?x2x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %14 = "ws.slice"(%2) {axis = 2 : i64, start = 1280 : i64, step = 1 : i64} : (tensor<?x?x1288xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
    %15 = "ws.binary"(%14, %arg8) {fn = "add"} : (tensor<?x?x8xf32, {dims = ["B", "S"]}>, tensor<8xf32>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
    %16 = "ws.unary"(%15) {fn = "softplus", name = "dt"} : (tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
    %17 = "ws.slice"(%13) {axis = 1 : i64, start = 1 : i64, step = 1 : i64} : (tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x128xf16, {dims = ["B", "S"]}>
    %18 = "ws.slice"(%13) {axis = 1 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x128xf16, {dims = ["B", "S"]}>
    %19 = "ws.reshape"(%16) : (tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x1xf32, {dims = ["B", "S"]}>
    %20 = "ws.binary"(%10, %19) {fn = "mul"} : (tensor<?x?x8x64xf16, {dims = ["B", "S"]}>, tensor<?x?x8x1xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %21 = "ws.transpose"(%20) {axes = [0, 2, 1, 3]} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %22 = "ws.unary"(%arg7) {fn = "exp"} : (tensor<8xf32>) -> tensor<8xf32>
    %23 = "ws.unary"(%22) {fn = "neg"} : (tensor<8xf32>) -> tensor<8xf32>
    %24 = "ws.binary"(%23, %16) {fn = "mul"} : (tensor<8xf32>, tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
    %25 = "ws.transpose"(%24) {axes = [0, 2, 1]} : (tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?xf32, {dims = ["B", "S"]}>
    %26 = "ws.linear_attention"(%17, %18, %21, %arg2, %25) {name = "scanned", operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 0, 0, 0>} : (tensor<?x1x?x128xf16, {dims = ["B", "S"]}>, tensor<?x1x?x128xf16, {dims = ["B", "S"]}>, tensor<?x8x?x64xf32, {dims = ["B", "S"]}>, tensor<?x8x128x64xf32, {dims = ["B"]}>, tensor<?x8x?xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %27 = "ws.transpose"(%26) {axes = [0, 2, 1, 3]} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %28 = "ws.reshape"(%arg9) : (tensor<8xf32>) -> tensor<8x1xf32>
    %29 = "ws.binary"(%28, %10) {fn = "mul"} : (tensor<8x1xf32>, tensor<?x?x8x64xf16, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %30 = "ws.binary"(%27, %29) {fn = "add"} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>, tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %31 = "ws.reshape"(%30) {name = "y"} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %32 = "ws.slice"(%2) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x?x1288xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %33 = "ws.unary"(%32) {fn = "silu"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %34 = "ws.binary"(%31, %33) {fn = "mul"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %35 = "ws.rms_norm"(%34, %arg10) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %36 = "ws.cast"(%35) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %37 = "ws.matmul"(%36, %arg11) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf32, {format = "q8_0"}>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    %38 = "ws.binary"(%arg0, %37) {fn = "add"} : (tensor<?x?x256xf32, {dims = ["B", "S"]}>, tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    return %38 : tensor<?x?x256xf32, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {C = 768 : i64, E = 256 : i64, H = 8 : i64, N = 128 : i64, P = 64 : i64}, ws.target = "gfx1151", ws.types = [["W", "q8_0"]]} {
  func.func @mamba2_s1_bs1(%arg0: tensor<?x?x256xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x3x768xf32, {dims = ["B"]}> {ws.name = "conv_state"}, %arg2: tensor<?x8x128x64xf32, {dims = ["B"]}> {ws.name = "state"}, %arg3: tensor<256xf32> {ws.name = "input_norm"}, %arg4: tensor<1288x256xf32, {format = "q8_0"}> {ws.name = "in_proj"}, %arg5: tensor<768x1x4xf32> {ws.name = "conv"}, %arg6: tensor<768xf32> {ws.name = "conv_bias"}, %arg7: tensor<8xf32> {ws.name = "a_log"}, %arg8: tensor<8xf32> {ws.name = "dt_bias"}, %arg9: tensor<8xf32> {ws.name = "d"}, %arg10: tensor<512xf32> {ws.name = "norm"}, %arg11: tensor<256x512xf32, {format = "q8_0"}> {ws.name = "out_proj"}) -> tensor<?x?x256xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 1 : i64, min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "mamba2"} {
    %0 = scf.execute_region -> tensor<?x?x1288xf32, {dims = ["B", "S"]}> {
      %25 = "ws.rms_norm"(%arg0, %arg3) {eps = 9.99999974E-6 : f32} : (tensor<?x?x256xf32, {dims = ["B", "S"]}>, tensor<256xf32>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      %26 = "ws.cast"(%25) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
      %27 = "ws.matmul"(%26, %arg4) {name = "projected"} : (tensor<?x?x256xf16, {dims = ["B", "S"]}>, tensor<1288x256xf32, {format = "q8_0"}>) -> tensor<?x?x1288xf32, {dims = ["B", "S"]}>
      scf.yield %27 : tensor<?x?x1288xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 2 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 128 : i64,
        unroll = 4 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 1 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        regime = "decode",
        strategy = "mantissa",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "mamba2_s1_bs1_projected"
    }
    %1 = "ws.slice"(%0) {axis = 2 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x?x1288xf32, {dims = ["B", "S"]}>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
    %2 = "ws.reshape"(%arg5) : (tensor<768x1x4xf32>) -> tensor<768x4xf32>
    %3 = scf.execute_region -> tensor<?x?x768xf16, {dims = ["B", "S"]}> {
      %25 = "ws.causal_conv"(%1, %2, %arg1) {operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>, tensor<768x4xf32>, tensor<?x3x768xf32, {dims = ["B"]}>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
      %26 = "ws.binary"(%25, %arg6) {fn = "add"} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>, tensor<768xf32>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
      %27 = "ws.unary"(%26) {fn = "silu"} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>) -> tensor<?x?x768xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) {name = "mixed"} : (tensor<?x?x768xf32, {dims = ["B", "S"]}>) -> tensor<?x?x768xf16, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x768xf16, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "mamba2_s1_bs1_mixed"}
    %4 = "ws.slice"(%3) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x?x768xf16, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %5 = "ws.reshape"(%4) {name = "values"} : (tensor<?x?x512xf16, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf16, {dims = ["B", "S"]}>
    %6 = "ws.slice"(%3) {axis = 2 : i64, start = 512 : i64, step = 1 : i64} : (tensor<?x?x768xf16, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
    %7 = "ws.reshape"(%6) : (tensor<?x?x256xf16, {dims = ["B", "S"]}>) -> tensor<?x?x2x128xf16, {dims = ["B", "S"]}>
    %8 = "ws.transpose"(%7) {axes = [0, 2, 1, 3], name = "bc"} : (tensor<?x?x2x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %9 = "ws.slice"(%0) {axis = 2 : i64, start = 1280 : i64, step = 1 : i64} : (tensor<?x?x1288xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
    %10:2 = scf.execute_region -> (tensor<?x?x8xf32, {dims = ["B", "S"]}>, tensor<?x?x8xf32, {dims = ["B", "S"]}>) {
      %25 = "ws.binary"(%9, %arg8) {fn = "add"} : (tensor<?x?x8xf32, {dims = ["B", "S"]}>, tensor<8xf32>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
      %26 = "ws.unary"(%25) {fn = "softplus", name = "dt"} : (tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
      %27 = "ws.unary"(%arg7) {fn = "exp"} : (tensor<8xf32>) -> tensor<8xf32>
      %28 = "ws.unary"(%27) {fn = "neg"} : (tensor<8xf32>) -> tensor<8xf32>
      %29 = "ws.binary"(%28, %26) {fn = "mul"} : (tensor<8xf32>, tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8xf32, {dims = ["B", "S"]}>
      scf.yield %26, %29 : tensor<?x?x8xf32, {dims = ["B", "S"]}>, tensor<?x?x8xf32, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "mamba2_s1_bs1_dt"}
    %11 = "ws.slice"(%8) {axis = 1 : i64, start = 1 : i64, step = 1 : i64} : (tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x128xf16, {dims = ["B", "S"]}>
    %12 = "ws.slice"(%8) {axis = 1 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x1x?x128xf16, {dims = ["B", "S"]}>
    %13 = "ws.reshape"(%10#0) : (tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x1xf32, {dims = ["B", "S"]}>
    %14 = scf.execute_region -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}> {
      %25 = "ws.binary"(%5, %13) {fn = "mul"} : (tensor<?x?x8x64xf16, {dims = ["B", "S"]}>, tensor<?x?x8x1xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
      scf.yield %25 : tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "mamba2_s1_bs1_map"}
    %15 = "ws.transpose"(%14) {axes = [0, 2, 1, 3]} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    %16 = "ws.transpose"(%10#1) {axes = [0, 2, 1]} : (tensor<?x?x8xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?xf32, {dims = ["B", "S"]}>
    %17 = scf.execute_region -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}> {
      %25 = "ws.linear_attention"(%11, %12, %15, %arg2, %16) {name = "scanned", operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 0, 0, 0>} : (tensor<?x1x?x128xf16, {dims = ["B", "S"]}>, tensor<?x1x?x128xf16, {dims = ["B", "S"]}>, tensor<?x8x?x64xf32, {dims = ["B", "S"]}>, tensor<?x8x128x64xf32, {dims = ["B"]}>, tensor<?x8x?xf32, {dims = ["B", "S"]}>) -> tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
      scf.yield %25 : tensor<?x8x?x64xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        column_lanes = 8 : i64,
        prefetches_state = false,
        prepared = false,
        short_tokens = 0 : i64,
        short_width = 1 : i64,
        splits = 1 : i64,
        staged_tokens = 0 : i64,
        stages = 1 : i64,
        staging = "registers",
        waves = 2 : i64,
        width = 2 : i64
      },
      ws.launch = "mamba2_s1_bs1_scanned"
    }
    %18 = "ws.transpose"(%17) {axes = [0, 2, 1, 3]} : (tensor<?x8x?x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    %19 = "ws.reshape"(%arg9) : (tensor<8xf32>) -> tensor<8x1xf32>
    %20 = scf.execute_region -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}> {
      %25 = "ws.binary"(%19, %5) {fn = "mul"} : (tensor<8x1xf32>, tensor<?x?x8x64xf16, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
      %26 = "ws.binary"(%18, %25) {fn = "add"} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>, tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
      scf.yield %26 : tensor<?x?x8x64xf32, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "mamba2_s1_bs1_map2"}
    %21 = "ws.reshape"(%20) {name = "y"} : (tensor<?x?x8x64xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %22 = "ws.slice"(%0) {axis = 2 : i64, start = 0 : i64, step = 1 : i64} : (tensor<?x?x1288xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %23 = scf.execute_region -> tensor<?x?x512xf16, {dims = ["B", "S"]}> {
      %25 = "ws.unary"(%22) {fn = "silu"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %26 = "ws.binary"(%21, %25) {fn = "mul"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %27 = "ws.rms_norm"(%26, %arg10) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %28 = "ws.cast"(%27) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      scf.yield %28 : tensor<?x?x512xf16, {dims = ["B", "S"]}>
    } {tile = {lanes_per_row = 64 : i64, waves = 2 : i64, width = 8 : i64}, ws.launch = "mamba2_s1_bs1_rms_norm2"}
    %24 = scf.execute_region -> tensor<?x?x256xf32, {dims = ["B", "S"]}> {
      %25 = "ws.matmul"(%23, %arg11) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf32, {format = "q8_0"}>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      %26 = "ws.binary"(%arg0, %25) {fn = "add"} : (tensor<?x?x256xf32, {dims = ["B", "S"]}>, tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      scf.yield %26 : tensor<?x?x256xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 2 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 1 : i64,
        fuse_stage = true,
        operand = "f16",
        regime = "decode",
        strategy = "mantissa",
        strides = [1, 2, 4, 8, 16]
      },
      ws.launch = "mamba2_s1_bs1_matmul"
    }
    return %24 : tensor<?x?x256xf32, {dims = ["B", "S"]}>
  }
}
