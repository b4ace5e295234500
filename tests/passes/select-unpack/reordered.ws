# RUN: wavesmith opt %s --target gfx942 --passes fuse,select-unpack M=1 | FileCheck %s
# Four adjacent bytes hold elements 0, 4, 8 and 12 at one shift, so the activations are put in that order.

format pairs {
  block 32
  d: f16
  qs: u8[8]
  value(i) = d * (bits(qs[i / 4], 2 * (i % 4), 2) - 2)
}

kernel k(x: f16[M, 64], w: pairs[8, 64]) -> f32[M, 8] {
  return matmul(x, w)
}

schedule k { fuse_stage = false }

# CHECK:      %[[STAGED:.*]] = scf.execute_region
# CHECK-NEXT:   "ws.stage"(%arg0) {layout = {order = [4, 8, 1, 2, 16], run = 0 : i64, type = "f16"}}
# CHECK:      "ws.matmul"(%[[STAGED]], %arg1)
# CHECK:      strategy = "mantissa",{{[[:space:]]+}}strides = [4, 8, 1, 2, 16]
