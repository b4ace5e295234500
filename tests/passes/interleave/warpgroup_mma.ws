# RUN: wavesmith opt %s --target sm_90 | FileCheck %s
# Both products start before either is awaited, and the second runs on through the softmax.

kernel a(q: f16[1, 1, 128, 64], k: f16[1, 1, T, 64], v: f16[1, 1, T, 64]) -> f32[1, 1, 128, 64] {
  return attention(q, k, v)
}

schedule a { waves = 8, tile_m = 128, tile_n = 64, stages = 3, splits = 1, staging = direct, interleave = groups }

# CHECK:      scf.yield
# CHECK:      scf.if
# CHECK:        scf.if
# CHECK-NEXT:     gpu.barrier
# CHECK:        scf.for
# CHECK-NEXT:     gpu.barrier
# CHECK:          "lane.warpgroup_mma"{{.*}} transposed = 0
# CHECK-NOT:      lane.warpgroup_result
# CHECK:          "lane.warpgroup_mma"{{.*}} transposed = 1
# CHECK:          "lane.warpgroup_result"{{.*}}pending = 1
# CHECK:          "lane.proxy_fence"
# CHECK-NEXT:     gpu.barrier
# CHECK:          "lane.async_copy"
# CHECK:          "lane.approximate"
# CHECK:          "lane.warpgroup_result"{{.*}}pending = 0
# CHECK-NOT:      lane.approximate
# CHECK:          scf.yield
# CHECK:        scf.if
# CHECK-NEXT:     gpu.barrier
