# RUN: wavesmith opt %s --target gfx1201 M=4 --passes fuse | FileCheck %s --implicit-check-not=scf.execute_region
# The residual is scaled in the epilogue, and so is the bias, anew for each token.

kernel k(x: f16[M, 64], w: q8_0[8, 64], bias: f16[8], residual: f16[M, 8]) -> f32[M, 8] {
  return matmul(x, w) + bias * 0.5 + residual * 0.5
}

# CHECK:      scf.execute_region
# CHECK-NEXT:   %[[HALF:.*]] = "ws.constant"
# CHECK-NEXT:   %[[PRODUCT:.*]] = "ws.matmul"
# CHECK-NEXT:   %[[BIAS:.*]] = "ws.binary"(%arg2, %[[HALF]])
# CHECK-NEXT:   "ws.binary"(%[[PRODUCT]], %[[BIAS]])
# CHECK-NEXT:   "ws.binary"(%arg3, %[[HALF]])
# CHECK-NEXT:   fn = "add"
# CHECK-NOT:  ws.constant
