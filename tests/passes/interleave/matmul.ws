# RUN: wavesmith opt %s --target gfx950 M=128 | FileCheck %s

kernel linear(x: f16[M, 512], w: q4_0[128, 512]) -> f16[M, 128] { return matmul(x, w) }

schedule linear { matrix = f16_32x32x16, waves = 4, waves_along_k = 1, tile_m = 128, tile_n = 128, tile_k = 64, splits = 1 }

# CHECK:       gpu.func @{{.*}}_matmul(
# CHECK-SAME:  vector operations are spread among {{[0-9]+}} MMAs

# The first operands are read before the loop.
# CHECK:       gpu.barrier
# CHECK:       llvm.load {{.*}} !llvm.ptr<3>
# CHECK:       scf.for

# MMAs lie between a slice's writes to LDS, and on both sides of its barrier.
# CHECK:         "lane.mma"
# CHECK-NEXT:    "lane.sched_barrier"
# CHECK:         llvm.store {{.*}} !llvm.ptr<3>
# CHECK-NOT:     gpu.barrier
# CHECK:         "lane.mma"
# CHECK-NOT:     gpu.barrier
# CHECK:         llvm.store {{.*}} !llvm.ptr<3>
# CHECK:         gpu.barrier
# CHECK-NOT:     scf.yield
# CHECK:         "lane.mma"
# CHECK:         scf.yield

# The last iteration has read ahead, so the sums wait before they take its place.
# CHECK-NOT:   lane.interleave_matmul
# CHECK:       gpu.barrier
