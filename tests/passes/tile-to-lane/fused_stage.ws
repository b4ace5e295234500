# RUN: wavesmith opt %s --target gfx942 M=1 | FileCheck %s
# Of two iterations, the first loads the second's activations and weights before it multiplies. The last loads nothing.

kernel k(x: f16[M, 1024], w: q8_0[4, 1024]) -> f32[M, 4] {
  return matmul(x, w)
}

schedule k { waves = 1, lanes_per_row = 16, tile_n = 4, unroll = 1, splits = 1 }

# CHECK-LABEL:   gpu.func @k_m1_matmul(
# CHECK:         llvm.store {{.*}} !llvm.ptr<3>
# CHECK:         gpu.barrier
# CHECK:         llvm.load {{.*}} !llvm.ptr<1>
# CHECK:         "lane.sched_barrier"
# CHECK:         llvm.load {{.*}} !llvm.ptr<1>
# CHECK:         llvm.load {{.*}} !llvm.ptr<3>
# CHECK:         "lane.dot"
# CHECK:         gpu.barrier
# CHECK-NOT:     llvm.load {{.*}} !llvm.ptr<1>
# CHECK:         gpu.return
