# RUN: wavesmith opt %s --target gfx942 M=1 | FileCheck %s --implicit-check-not=lane.shared --implicit-check-not=gpu.barrier
# One loop of dot products, a reduction over 16 lanes with no LDS, and a guard for the odd row.

kernel k(x: q8_1[M, 2048], w: q8_0[7, 2048]) -> f32[M, 7] {
  return matmul(x, w)
}

schedule k { waves = 1, lanes_per_row = 16, tile_n = 4, unroll = 1, fuse_stage = false }

# CHECK-LABEL:   gpu.func @k_m1_matmul(
# CHECK:         scf.for
# CHECK-COUNT-8:   "lane.dot"{{.*}}form = "i8"
# CHECK-NOT:       lane.dot
# CHECK:           scf.yield
# CHECK:         form = "below_1"
# CHECK:         form = "below_2"
# CHECK:         form = "below_4"
# CHECK:         form = "below_8"
# CHECK-NOT:     lane.exchange
# CHECK:         scf.if
# CHECK:           scf.if
# CHECK:             llvm.store
