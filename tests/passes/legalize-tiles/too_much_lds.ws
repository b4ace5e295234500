# RUN: not wavesmith opt %s --target gfx1201 M=128 2>&1 | FileCheck %s
# RUN: wavesmith opt %s --target gfx950 --passes fuse,select-unpack,legalize-tiles M=128 | FileCheck %s --check-prefix=ROOMY

kernel k(x: f16[M, 1024], w: q4_k[512, 1024]) -> f32[M, 512] {
  return matmul(x, w)
}

schedule k { tile_m = 128, tile_k = 64, stages = 4, layout = padded }

# CHECK:      too_much_lds.ws:8:41: error: this tile needs 73,728 bytes of LDS; gfx1201 allows a workgroup 65,536
# CHECK-NEXT: schedule k
# CHECK-NEXT: ^^^^^^^^^^
# CHECK-NEXT: = activations 4 x 18,432
# CHECK-NEXT: = stages = 2 fits (36,864 bytes)

# ROOMY: stages = 4 : i64
