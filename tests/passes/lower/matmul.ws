# RUN: wavesmith opt %s --target gfx942 M=64 --passes fuse,select-unpack,legalize-tiles,lower | FileCheck %s --implicit-check-not=tile.barrier --implicit-check-not=tile.wait --implicit-check-not=tile.stage
# A plain loop: load, unpack, copy, multiply. Stages, waits and barriers are left to the later passes.

kernel k(x: f16[M, 1024], w: q8_0[128, 1024]) -> f32[M, 128] {
  return matmul(x, w)
}

schedule k { waves = 4, tile_m = 32, tile_n = 64, tile_k = 128, stages = 2, splits = 1, staging = registers, main_loop = plain }

# CHECK-LABEL: module @tiles
# CHECK:       [[LDS:%.*]] = "tile.alloc"() {{.*}} stages = 2 : i64} : () -> !tile.lds<"f16", [32, 128]>
# CHECK:       [[X:%.*]] = "tile.operand"{{.*}} -> !tile.global<"f16", [32, 1024]>
# CHECK:       [[W:%.*]] = "tile.operand"{{.*}} -> !tile.global<"q8_0", [64, 1024]>
# CHECK:       scf.for
# CHECK-NEXT:    [[STORED:%.*]] = "tile.load"([[W]],
# CHECK-NEXT:    [[WEIGHTS:%.*]] = "tile.unpack"([[STORED]],
# CHECK-NEXT:    "tile.copy"([[X]], {{.*}}, [[LDS]]) {via = "registers"}
# CHECK-NEXT:    "tile.mma"([[WEIGHTS]], [[LDS]],
# CHECK:       "tile.store"
