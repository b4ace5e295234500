# RUN: wavesmith opt %s --target gfx942 M=1 --passes fuse,select-unpack,legalize-tiles,lower,schedule-tiles,pipeline,allocate-lds,insert-barriers | FileCheck %s
# The codebook is asked for first and written last, so the first weights do not wait for it. It adds no barrier.

kernel k(x: f16[M, 4096], w: iq2_xxs[64, 4096]) -> f32[M, 64] {
  return matmul(x, w)
}

schedule k { lanes_per_row = 16, unroll = 1, splits = 1 }

# CHECK:      "tile.alloc"() {{.*}}name = "tables"
# CHECK:      "tile.load_codebook"
# CHECK:      "tile.load"
# CHECK:      "tile.write"
# CHECK-NEXT: "tile.write_codebook"
# CHECK-NEXT: "tile.barrier"
# CHECK-NEXT: scf.for
# CHECK:      "tile.look_up"
