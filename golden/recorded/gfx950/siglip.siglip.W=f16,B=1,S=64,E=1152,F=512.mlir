// ----- input
module attributes {ws.sizes = {E = 1152 : i64, F = 512 : i64}, ws.target = "gfx950", ws.types = [["W", "f16"]]} {
  func.func @siglip_b1_s64_bs64(%arg0: tensor<?x?x1152xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<1152xf32> {ws.name = "norm1"}, %arg2: tensor<1152xf32> {ws.name = "norm1_bias"}, %arg3: tensor<3456x1152xf16> {ws.name = "qkv_proj"}, %arg4: tensor<3456xf32> {ws.name = "qkv_bias"}, %arg5: tensor<1152x1152xf16> {ws.name = "out_proj"}, %arg6: tensor<1152xf32> {ws.name = "out_bias"}, %arg7: tensor<1152xf32> {ws.name = "norm2"}, %arg8: tensor<1152xf32> {ws.name = "norm2_bias"}, %arg9: tensor<512x1152xf16> {ws.name = "fc1"}, %arg10: tensor<512xf32> {ws.name = "fc1_bias"}, %arg11: tensor<1152x512xf16> {ws.name = "fc2"}, %arg12: tensor<1152xf32> {ws.name = "fc2_bias"}) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["S"], max = 64 : i64, min = 64 : i64}, {dims = ["B", "S"], max = 64 : i64, min = 64 : i64}], ws.kernel = "siglip"} {
    %0 = "ws.layer_norm"(%arg0, %arg1, %arg2) {eps = 9.99999997E-7 : f32} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %1 = "ws.cast"(%0) : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf16, {dims = ["B", "S"]}>
    %2 = "ws.matmul"(%1, %arg3) : (tensor<?x?x1152xf16, {dims = ["B", "S"]}>, tensor<3456x1152xf16>) -> tensor<?x?x3456xf32, {dims = ["B", "S"]}>
    %3 = "ws.binary"(%2, %arg4) {fn = "add"} : (tensor<?x?x3456xf32, {dims = ["B", "S"]}>, tensor<3456xf32>) -> tensor<?x?x3456xf32, {dims = ["B", "S"]}>
    %4 = "ws.cast"(%3) {name = "projected"} : (tensor<?x?x3456xf32, {dims = ["B", "S"]}>) -> tensor<?x?x3456xf16, {dims = ["B", "S"]}>
    %5 = "ws.reshape"(%4) : (tensor<?x?x3456xf16, {dims = ["B", "S"]}>) -> tensor<?x?x3x16x72xf16, {dims = ["B", "S"]}>
    %6 = "ws.transpose"(%5) {axes = [2, 0, 3, 1, 4], name = "qkv"} : (tensor<?x?x3x16x72xf16, {dims = ["B", "S"]}>) -> tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>
    %7 = "ws.slice"(%6) {axis = 0 : i64, start = 0 : i64, step = 1 : i64} : (tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>
    %8 = "ws.reshape"(%7) : (tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    %9 = "ws.slice"(%6) {axis = 0 : i64, start = 1 : i64, step = 1 : i64} : (tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>
    %10 = "ws.reshape"(%9) : (tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    %11 = "ws.slice"(%6) {axis = 0 : i64, start = 2 : i64, step = 1 : i64} : (tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>
    %12 = "ws.reshape"(%11) : (tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    %13 = "ws.attention"(%8, %10, %12) {causal = false, name = "mixed", operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<?x16x?x72xf16, {dims = ["B", "S"]}>, tensor<?x16x?x72xf16, {dims = ["B", "S"]}>, tensor<?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf32, {dims = ["B", "S"]}>
    %14 = "ws.transpose"(%13) {axes = [0, 2, 1, 3]} : (tensor<?x16x?x72xf32, {dims = ["B", "S"]}>) -> tensor<?x?x16x72xf32, {dims = ["B", "S"]}>
    %15 = "ws.reshape"(%14) : (tensor<?x?x16x72xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %16 = "ws.cast"(%15) : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf16, {dims = ["B", "S"]}>
    %17 = "ws.matmul"(%16, %arg5) : (tensor<?x?x1152xf16, {dims = ["B", "S"]}>, tensor<1152x1152xf16>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %18 = "ws.binary"(%arg0, %17) {fn = "add"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %19 = "ws.binary"(%18, %arg6) {fn = "add", name = "h"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %20 = "ws.layer_norm"(%19, %arg7, %arg8) {eps = 9.99999997E-7 : f32} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %21 = "ws.cast"(%20) : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf16, {dims = ["B", "S"]}>
    %22 = "ws.matmul"(%21, %arg9) : (tensor<?x?x1152xf16, {dims = ["B", "S"]}>, tensor<512x1152xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %23 = "ws.binary"(%22, %arg10) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %24 = "ws.unary"(%23) {fn = "gelu", name = "wide"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
    %25 = "ws.cast"(%24) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
    %26 = "ws.matmul"(%25, %arg11) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1152x512xf16>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %27 = "ws.binary"(%19, %26) {fn = "add"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    %28 = "ws.binary"(%27, %arg12) {fn = "add"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    return %28 : tensor<?x?x1152xf32, {dims = ["B", "S"]}>
  }
}
// ----- legalize-tiles
module attributes {ws.sizes = {E = 1152 : i64, F = 512 : i64}, ws.target = "gfx950", ws.types = [["W", "f16"]]} {
  func.func @siglip_b1_s64_bs64(%arg0: tensor<?x?x1152xf32, {dims = ["B", "S"]}> {ws.name = "x"}, %arg1: tensor<1152xf32> {ws.name = "norm1"}, %arg2: tensor<1152xf32> {ws.name = "norm1_bias"}, %arg3: tensor<3456x1152xf16> {ws.name = "qkv_proj"}, %arg4: tensor<3456xf32> {ws.name = "qkv_bias"}, %arg5: tensor<1152x1152xf16> {ws.name = "out_proj"}, %arg6: tensor<1152xf32> {ws.name = "out_bias"}, %arg7: tensor<1152xf32> {ws.name = "norm2"}, %arg8: tensor<1152xf32> {ws.name = "norm2_bias"}, %arg9: tensor<512x1152xf16> {ws.name = "fc1"}, %arg10: tensor<512xf32> {ws.name = "fc1_bias"}, %arg11: tensor<1152x512xf16> {ws.name = "fc2"}, %arg12: tensor<1152xf32> {ws.name = "fc2_bias"}) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}> attributes {ws.guards = [{dims = ["B"], max = 1 : i64, min = 1 : i64}, {dims = ["S"], max = 64 : i64, min = 64 : i64}, {dims = ["B", "S"], max = 64 : i64, min = 64 : i64}], ws.kernel = "siglip"} {
    %0 = scf.execute_region -> tensor<?x?x1152xf16, {dims = ["B", "S"]}> {
      %17 = "ws.layer_norm"(%arg0, %arg1, %arg2) {eps = 9.99999997E-7 : f32} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf16, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x?x1152xf16, {dims = ["B", "S"]}>
    } {
      tile = {lanes_per_row = 256 : i64, waves = 4 : i64, width = 8 : i64},
      ws.launch = "siglip_b1_s64_bs64_layer_norm"
    }
    %1 = scf.execute_region -> tensor<?x?x3456xf16, {dims = ["B", "S"]}> {
      %17 = "ws.matmul"(%0, %arg3) : (tensor<?x?x1152xf16, {dims = ["B", "S"]}>, tensor<3456x1152xf16>) -> tensor<?x?x3456xf32, {dims = ["B", "S"]}>
      %18 = "ws.binary"(%17, %arg4) {fn = "add"} : (tensor<?x?x3456xf32, {dims = ["B", "S"]}>, tensor<3456xf32>) -> tensor<?x?x3456xf32, {dims = ["B", "S"]}>
      %19 = "ws.cast"(%18) {name = "projected"} : (tensor<?x?x3456xf32, {dims = ["B", "S"]}>) -> tensor<?x?x3456xf16, {dims = ["B", "S"]}>
      scf.yield %19 : tensor<?x?x3456xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x32",
        pitch = 544 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 144 : i64,
        swizzle = 0 : i64,
        tile_k = 256 : i64,
        tile_m = 32 : i64,
        tile_n = 32 : i64,
        waves = 4 : i64,
        waves_along_k = 2 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "siglip_b1_s64_bs64_projected"
    }
    %2 = "ws.reshape"(%1) : (tensor<?x?x3456xf16, {dims = ["B", "S"]}>) -> tensor<?x?x3x16x72xf16, {dims = ["B", "S"]}>
    %3 = "ws.transpose"(%2) {axes = [2, 0, 3, 1, 4], name = "qkv"} : (tensor<?x?x3x16x72xf16, {dims = ["B", "S"]}>) -> tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>
    %4 = "ws.slice"(%3) {axis = 0 : i64, start = 0 : i64, step = 1 : i64} : (tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>
    %5 = "ws.reshape"(%4) : (tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    %6 = "ws.slice"(%3) {axis = 0 : i64, start = 1 : i64, step = 1 : i64} : (tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>
    %7 = "ws.reshape"(%6) : (tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    %8 = "ws.slice"(%3) {axis = 0 : i64, start = 2 : i64, step = 1 : i64} : (tensor<3x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>
    %9 = "ws.reshape"(%8) : (tensor<1x?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    %10 = scf.execute_region -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}> {
      %17 = "ws.attention"(%5, %7, %9) {causal = false, name = "mixed", operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>} : (tensor<?x16x?x72xf16, {dims = ["B", "S"]}>, tensor<?x16x?x72xf16, {dims = ["B", "S"]}>, tensor<?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) : (tensor<?x16x?x72xf32, {dims = ["B", "S"]}>) -> tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x16x?x72xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        barriers = true,
        direct = false,
        interleave = "none",
        key_groups = 1 : i64,
        keys = {
          across = 8 : i64,
          across_rest = 4 : i64,
          bundle = 1 : i64,
          pitch = 224 : i64,
          skew = 0 : i64,
          spread = 16 : i64
        },
        matrix = "f16_16x16x32",
        rescale = "lazy",
        slices = 1 : i64,
        split_until = 0 : i64,
        splits = 1 : i64,
        stages = 2 : i64,
        tile_m = 32 : i64,
        tile_n = 64 : i64,
        values = {
          across = 16 : i64,
          across_rest = 2 : i64,
          bundle = 1 : i64,
          pitch = 160 : i64,
          skew = 0 : i64,
          spread = 1 : i64
        },
        waves = 2 : i64
      },
      unpack = {regime = "prefill"},
      ws.launch = "siglip_b1_s64_bs64_mixed"
    }
    %11 = "ws.transpose"(%10) {axes = [0, 2, 1, 3]} : (tensor<?x16x?x72xf16, {dims = ["B", "S"]}>) -> tensor<?x?x16x72xf16, {dims = ["B", "S"]}>
    %12 = "ws.reshape"(%11) {owns = true} : (tensor<?x?x16x72xf16, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf16, {dims = ["B", "S"]}>
    %13 = scf.execute_region -> tensor<?x?x1152xf32, {dims = ["B", "S"]}> {
      %17 = "ws.matmul"(%12, %arg5) : (tensor<?x?x1152xf16, {dims = ["B", "S"]}>, tensor<1152x1152xf16>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      %18 = "ws.binary"(%arg0, %17) {fn = "add"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      %19 = "ws.binary"(%18, %arg6) {fn = "add", name = "h"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      scf.yield %19 : tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x32",
        pitch = 1056 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 0 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "siglip_b1_s64_bs64_h"
    }
    %14 = scf.execute_region -> tensor<?x?x1152xf16, {dims = ["B", "S"]}> {
      %17 = "ws.layer_norm"(%13, %arg7, %arg8) {eps = 9.99999997E-7 : f32} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      %18 = "ws.cast"(%17) : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf16, {dims = ["B", "S"]}>
      scf.yield %18 : tensor<?x?x1152xf16, {dims = ["B", "S"]}>
    } {
      tile = {lanes_per_row = 256 : i64, waves = 4 : i64, width = 8 : i64},
      ws.launch = "siglip_b1_s64_bs64_layer_norm2"
    }
    %15 = scf.execute_region -> tensor<?x?x512xf16, {dims = ["B", "S"]}> {
      %17 = "ws.matmul"(%14, %arg9) : (tensor<?x?x1152xf16, {dims = ["B", "S"]}>, tensor<512x1152xf16>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %18 = "ws.binary"(%17, %arg10) {fn = "add"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>, tensor<512xf32>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %19 = "ws.unary"(%18) {fn = "gelu", name = "wide"} : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf32, {dims = ["B", "S"]}>
      %20 = "ws.cast"(%19) : (tensor<?x?x512xf32, {dims = ["B", "S"]}>) -> tensor<?x?x512xf16, {dims = ["B", "S"]}>
      scf.yield %20 : tensor<?x?x512xf16, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x32",
        pitch = 1056 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 0 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "siglip_b1_s64_bs64_wide"
    }
    %16 = scf.execute_region -> tensor<?x?x1152xf32, {dims = ["B", "S"]}> {
      %17 = "ws.matmul"(%15, %arg11) : (tensor<?x?x512xf16, {dims = ["B", "S"]}>, tensor<1152x512xf16>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      %18 = "ws.binary"(%13, %17) {fn = "add"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<?x?x1152xf32, {dims = ["B", "S"]}>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      %19 = "ws.binary"(%18, %arg12) {fn = "add"} : (tensor<?x?x1152xf32, {dims = ["B", "S"]}>, tensor<1152xf32>) -> tensor<?x?x1152xf32, {dims = ["B", "S"]}>
      scf.yield %19 : tensor<?x?x1152xf32, {dims = ["B", "S"]}>
    } {
      tile = {
        accumulate = "f32",
        band = 2 : i64,
        bursts = 4 : i64,
        direct = false,
        interleaved = true,
        l2_prefetch = true,
        lanes_per_row = 4 : i64,
        matrix = "f16_16x16x32",
        pitch = 1056 : i64,
        slices = 1 : i64,
        split_tail = false,
        splits = 1 : i64,
        spread = 1 : i64,
        stages = 2 : i64,
        streamed = false,
        sums_pitch = 80 : i64,
        swizzle = 0 : i64,
        tile_k = 512 : i64,
        tile_m = 32 : i64,
        tile_n = 16 : i64,
        waves = 4 : i64,
        waves_along_k = 4 : i64,
        waves_along_m = 1 : i64
      },
      unpack = {alternative = 0 : i64, operand = "f16", regime = "prefill", strategy = "direct", strides = [1, 2, 4]},
      ws.launch = "siglip_b1_s64_bs64_matmul"
    }
    return %16 : tensor<?x?x1152xf32, {dims = ["B", "S"]}>
  }
}
