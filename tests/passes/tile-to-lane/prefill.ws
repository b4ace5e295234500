# RUN: wavesmith opt %s --target gfx1201 M=16 | FileCheck %s
# RUN: wavesmith opt %s --target sm_90 M=16 | FileCheck %s --check-prefix=DIRECT
# In a plain loop, the loads for the next iteration come before the MMAs, and one barrier after them.

kernel k(x: f16[M, 256], w: f16[32, 256]) -> f32[M, 32] {
  return matmul(x, w)
}

schedule k { waves = 2, tile_m = 16, tile_n = 32, tile_k = 64, stages = 2, main_loop = plain }

# CHECK:         "lane.shared"() {bytes = 4608 : i64
# CHECK:         scf.for
# CHECK:           llvm.load {{.*}} !llvm.ptr<1>
# CHECK:           "lane.sched_barrier"
# CHECK-NOT:       llvm.load {{.*}} !llvm.ptr<1>
# CHECK-COUNT-4:   "lane.mma"
# CHECK-NOT:       {{lane.mma|gpu.barrier}}
# CHECK:           llvm.store {{.*}} !llvm.ptr<3>
# CHECK:           gpu.barrier
# CHECK-NOT:       gpu.barrier
# CHECK:           scf.yield

# DIRECT:      "lane.grid_dependency_wait"
# DIRECT:      scf.for
# DIRECT:        "lane.async_copy"
# DIRECT:        "lane.mma"
# DIRECT-NOT:    llvm.store
# DIRECT:        "lane.async_wait"
# DIRECT-NEXT:   gpu.barrier
