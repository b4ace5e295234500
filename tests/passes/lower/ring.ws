# RUN: wavesmith opt %s --target sm_90 M=16 | FileCheck %s
# After one barrier the waves part. A stage is freed only once the steps that read it have ended.

kernel k(x: f16[M, 1024], w: f16[64, 1024]) -> f32[M, 64] {
  return matmul(x, w)
}

schedule k { waves = 4, tile_m = 16, tile_n = 64, tile_k = 128, stages = 3, splits = 1 }

# CHECK:         "lane.make_signal"
# CHECK:         gpu.barrier
# CHECK:         "lane.await_earlier"
# CHECK:         "lane.release_registers"
# CHECK:           "lane.await_signal"
# CHECK:           "lane.expect_bytes"
# CHECK-COUNT-4:   "lane.copy_box"
# CHECK:         } else {
# CHECK:         "lane.claim_registers"
# CHECK-NOT:       gpu.barrier
# CHECK:           "lane.await_signal"
# CHECK:           llvm.load {{.*}} !llvm.ptr<3>
# CHECK:           "lane.start_matrices"
# CHECK-NEXT:      "lane.await_steps"
# CHECK:           "lane.signal"
# CHECK:           "lane.start_matrices"
# CHECK:         "lane.await_matrices"
# CHECK:         "lane.signal"
# CHECK:         llvm.store
