// ----- input
module attributes {ws.sizes = {D = 128 : i64, E = 512 : i64, F = 1024 : i64, G = 2 : i64}, ws.target = "gfx1201", ws.types = [["W", "f16"]]} {
  func.func @llama3_s1_8_t1_up_bs1(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x?xi32, {dims = ["B", "S"]}> {ws.name = "positions"}, %arg2: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}, %arg3: tensor<?x2x?x128xf16, {dims = ["B", "T"]}> {ws.name = "k_cache"}, %arg4: tensor<?x2x?x128xf16, {dims = ["B", "T"]}> {ws.name = "v_cache"}, %arg5: tensor<64xf32> {ws.name = "freqs"}, %arg6: tensor<512xf32> {ws.name = "input_norm"}, %arg7: tensor<512x512xf16> {ws.name = "q_proj"}, %arg8: tensor<256x512xf16> {ws.name = "k_proj"}, %arg9: tensor<256x512xf16> {ws.name = "v_proj"}, %arg10: tensor<512x512xf16> {ws.name = "o_proj"}, %arg11: tensor<512xf32> {ws.name = "mlp_norm"}, %arg12: tensor<1024x512xf16> {ws.name = "gate_proj"}, %arg13: tensor<1024x512xf16> {ws.name = "up_proj"}, %arg14: tensor<512x1024xf16> {ws.name = "down_proj"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 8 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "llama3"} {
    %0 = "ws.rms_norm"(%arg0, %arg6) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %2 = "ws.matmul"(%1, %arg8) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf16>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    %3 = "ws.reshape"(%2) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x2x128xf32, {dims = ["B", "S"]}>
    %4 = "ws.transpose"(%3) {axes = [0, 2, 1, 3]} : (tensor<?x?x2x128xf32, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf32, {dims = ["B", "S"]}>
    %5 = "ws.reshape"(%arg1) : (tensor<?x?xi32, {dims = ["B", "S"]}>) -> tensor<?x1x?xi32, {dims = ["B", "S"]}>
    %6 = "ws.rescaled_rope"(%4, %5, %arg5) {operandSegmentSizes = array<i32: 1, 1, 1, 0>} : (tensor<?x2x?x128xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x2x?x128xf32, {dims = ["B", "S"]}>
    %7 = "ws.cast"(%6) : (tensor<?x2x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %8 = "ws.store"(%arg3, %5, %7) {paged = false} : (tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %9 = "ws.matmul"(%1, %arg9) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf16>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
    %10 = "ws.reshape"(%9) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x2x128xf32, {dims = ["B", "S"]}>
    %11 = "ws.transpose"(%10) {axes = [0, 2, 1, 3]} : (tensor<?x?x2x128xf32, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf32, {dims = ["B", "S"]}>
    %12 = "ws.cast"(%11) : (tensor<?x2x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %13 = "ws.store"(%arg4, %5, %12) {paged = false} : (tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    %14 = "ws.matmul"(%1, %arg7) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %15 = "ws.reshape"(%14) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %16 = "ws.transpose"(%15) {axes = [0, 2, 1, 3]} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %17 = "ws.rescaled_rope"(%16, %5, %arg5) {operandSegmentSizes = array<i32: 1, 1, 1, 0>} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %18 = "ws.cast"(%17) {name = "q"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
    %19 = "ws.attention"(%18, %arg3, %arg4, %arg2) {causal = true, name = "mixed", operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0>} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?xi32, {dims = ["B"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %20 = "ws.transpose"(%19) {axes = [0, 2, 1, 3]} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %21 = "ws.reshape"(%20) : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %22 = "ws.cast"(%21) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %23 = "ws.matmul"(%22, %arg10) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %24 = "ws.binary"(%arg0, %23) {fn = "add", name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %25 = "ws.rms_norm"(%24, %arg11) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %26 = "ws.cast"(%25) {name = "b"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %27 = "ws.matmul"(%26, %arg12) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %28 = "ws.unary"(%27) {fn = "silu"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %29 = "ws.matmul"(%26, %arg13) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %30 = "ws.binary"(%28, %29) {fn = "mul"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>, tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
    %31 = "ws.cast"(%30) : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf16, {dims = ["B", "S"]}>
    %32 = "ws.matmul"(%31, %arg14) : (tensor<?x?x1024xf16, {dims = ["B", "S"]}>, tensor<512x1024xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %33 = "ws.binary"(%24, %32) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    return %33 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {D = 128 : i64, E = 512 : i64, F = 1024 : i64, G = 2 : i64}, ws.target = "gfx1201", ws.types = [["W", "f16"]]} {
  func.func @llama3_s1_8_t1_up_bs1(%arg0: tensor<?x?x512xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<?x?xi32, {dims = ["B", "S"]}> {ws.name = "positions"}, %arg2: tensor<?xi32, {dims = ["B"]}> {ws.name = "lengths"}, %arg3: tensor<?x2x?x128xf16, {dims = ["B", "T"]}> {ws.name = "k_cache"}, %arg4: tensor<?x2x?x128xf16, {dims = ["B", "T"]}> {ws.name = "v_cache"}, %arg5: tensor<64xf32> {ws.name = "freqs"}, %arg6: tensor<512xf32> {ws.name = "input_norm"}, %arg7: tensor<512x512xf16> {ws.name = "q_proj"}, %arg8: tensor<256x512xf16> {ws.name = "k_proj"}, %arg9: tensor<256x512xf16> {ws.name = "v_proj"}, %arg10: tensor<512x512xf16> {ws.name = "o_proj"}, %arg11: tensor<512xf32> {ws.name = "mlp_norm"}, %arg12: tensor<1024x512xf16> {ws.name = "gate_proj"}, %arg13: tensor<1024x512xf16> {ws.name = "up_proj"}, %arg14: tensor<512x1024xf16> {ws.name = "down_proj"}) -> tensor<?x?x512xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["S"], max = 8 : i64, min = 1 : i64}, {dims = ["T"], min = 1 : i64}, {dims = ["B", "S"], max = 1 : i64, min = 1 : i64}], ws.kernel = "llama3"} {
    %0 = scf.execute_region -> tensor<?x?x256xf32, {dims = ["B", "S"]}> {
      %17 = "ws.rms_norm"(%arg0, %arg6) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %19 = "ws.matmul"(%18, %arg8) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf16>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      scf.yield %19 : tensor<?x?x256xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "llama3_s1_8_t1_up_bs1_matmul"
    }
    %1 = "ws.reshape"(%0) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x2x128xf32, {dims = ["B", "S"]}>
    %2 = "ws.transpose"(%1) {axes = [0, 2, 1, 3]} : (tensor<?x?x2x128xf32, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf32, {dims = ["B", "S"]}>
    %3 = "ws.reshape"(%arg1) : (tensor<?x?xi32, {dims = ["B", "S"]}>) -> tensor<?x1x?xi32, {dims = ["B", "S"]}>
    scf.execute_region {
      %17 = "ws.rescaled_rope"(%2, %3, %arg5) {operandSegmentSizes = array<i32: 1, 1, 1, 0>} : (tensor<?x2x?x128xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x2x?x128xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) : (tensor<?x2x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
      %19 = "ws.store"(%arg3, %3, %18) {paged = false} : (tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
      scf.yield
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "llama3_s1_8_t1_up_bs1_store"}
    %4 = scf.execute_region -> tensor<?x?x256xf16, {dims = ["B", "S"]}> {
      %17 = "ws.rms_norm"(%arg0, %arg6) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %19 = "ws.matmul"(%18, %arg9) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<256x512xf16>) -> tensor<?x?x256xf32, {dims = ["B", "S"]}>
      %20 = "ws.cast"(%19) : (tensor<?x?x256xf32, {dims = ["B", "S"]}>) -> tensor<?x?x256xf16, {dims = ["B", "S"]}>
      scf.yield %20 : tensor<?x?x256xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 8 : i64,
        unroll = 2 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "llama3_s1_8_t1_up_bs1_matmul2"
    }
    %5 = "ws.reshape"(%4) : (tensor<?x?x256xf16, {dims = ["B", "S"]}>) -> tensor<?x?x2x128xf16, {dims = ["B", "S"]}>
    %6 = "ws.transpose"(%5) {axes = [0, 2, 1, 3]} : (tensor<?x?x2x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
    scf.execute_region {
      %17 = "ws.store"(%arg4, %3, %6) {paged = false} : (tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x2x?x128xf16, {dims = ["B", "S"]}>
      scf.yield
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "llama3_s1_8_t1_up_bs1_store2"}
    %7 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %17 = "ws.rms_norm"(%arg0, %arg6) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) {name = "a"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %19 = "ws.matmul"(%18, %arg7) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %19 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 4 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        normalizes = true,
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "llama3_s1_8_t1_up_bs1_matmul3"
    }
    %8 = "ws.reshape"(%7) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf32, {dims = ["B", "S"]}>
    %9 = "ws.transpose"(%8) {axes = [0, 2, 1, 3]} : (tensor<?x?x4x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
    %10 = scf.execute_region -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}> {
      %17 = "ws.rescaled_rope"(%9, %3, %arg5) {operandSegmentSizes = array<i32: 1, 1, 1, 0>} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>, tensor<?x1x?xi32, {dims = ["B", "S"]}>, tensor<64xf32>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) {name = "q"} : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
    } {tile = {waves = 4 : i64, width = 8 : i64}, ws.launch = "llama3_s1_8_t1_up_bs1_q"}
    %11 = scf.execute_region -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}> {
      %17 = "ws.attention"(%10, %arg3, %arg4, %arg2) {causal = true, name = "mixed", operandSegmentSizes = array<i32: 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0>} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>, tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?x2x?x128xf16, {dims = ["B", "T"]}>, tensor<?xi32, {dims = ["B"]}>) -> tensor<?x4x?x128xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) : (tensor<?x4x?x128xf32, {dims = ["B", "S"]}>) -> tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x4x?x128xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 1 : i64,
        keys = {
          across = 8 : i64,
          across_rest = 8 : i64,
          bundle = 1 : i64,
          pitch = 272 : i64,
          skew = 0 : i64,
          spread = 1 : i64
        },
        matrix = "f16_16x16x16",
        rescale = "eager",
        slices = 2 : i64,
        split_until = 192 : i64,
        splits = 96 : i64,
        stages = 2 : i64,
        tile_m = 16 : i64,
        tile_n = 16 : i64,
        values = {
          across = 8 : i64,
          across_rest = 8 : i64,
          bundle = 4 : i64,
          pitch = 48 : i64,
          skew = 32 : i64,
          spread = 1 : i64
        },
        waves = 2 : i64
      },
      unpack = {regime = "decode"},
      ws.launch = "llama3_s1_8_t1_up_bs1_mixed"
    }
    %12 = "ws.transpose"(%11) {axes = [0, 2, 1, 3]} : (tensor<?x4x?x128xf16, {dims = ["B", "S"]}>) -> tensor<?x?x4x128xf16, {dims = ["B", "S"]}>
    %13 = "ws.reshape"(%12) {owns = true} : (tensor<?x?x4x128xf16, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %14 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %17 = "ws.matmul"(%13, %arg10) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<512x512xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.binary"(%arg0, %17) {fn = "add", name = "h"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 8 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 4 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "llama3_s1_8_t1_up_bs1_h"
    }
    %15 = scf.execute_region -> tensor<?x?x1024xf16, {dims = ["B", "S"]}> {
      %17 = "ws.rms_norm"(%14, %arg11) {eps = 9.99999974E-6 : f32} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) {name = "b"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      %19 = "ws.matmul"(%18, %arg12) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %20 = "ws.unary"(%19) {fn = "silu"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %21 = "ws.matmul"(%18, %arg13) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1024x512xf16>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %22 = "ws.binary"(%20, %21) {fn = "mul"} : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>, tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf32, {dims = ["B", "S"]}>
      %23 = "ws.cast"(%22) : (tensor<?x?x1024xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1024xf16, {dims = ["B", "S"]}>
      scf.yield %23 : tensor<?x?x1024xf16, {dims = ["B", "S"]}>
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
        normalizes = true,
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "llama3_s1_8_t1_up_bs1_matmul4"
    }
    %16 = scf.execute_region -> tensor<?x?x512xf32, {dims = ["B", "S"]}> {
      %17 = "ws.matmul"(%15, %arg14) : (tensor<?x?x1024xf16, {dims = ["B", "S"]}>, tensor<512x1024xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.binary"(%14, %17) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        lanes_per_row = 16 : i64,
        prefetch = 0 : i64,
        splits = 1 : i64,
        tile_m = 1 : i64,
        tile_n = 16 : i64,
        unroll = 4 : i64,
        waves = 4 : i64
      },
      unpack = {
        alternative = 0 : i64,
        fuse_stage = true,
        operand = "f16",
        regime = "decode",
        strategy = "direct",
        strides = [1, 2, 4, 8]
      },
      ws.launch = "llama3_s1_8_t1_up_bs1_matmul5"
    }
    return %16 : tensor<?x?x512xf32, {dims = ["B", "S"]}>
  }
}
