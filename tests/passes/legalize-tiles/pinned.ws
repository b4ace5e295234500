# RUN: wavesmith opt %s --target gfx1201 --passes fuse,select-unpack,legalize-tiles M=8..9 | FileCheck %s --check-prefixes=CHECK,RDNA
# RUN: wavesmith opt %s --target gfx942 --passes fuse,select-unpack,legalize-tiles M=8..9 | FileCheck %s --check-prefixes=CHECK,CDNA
# Pins are kept. Rows of 128 bytes are padded as each chip's banks want: to an odd multiple of 16, or of 32.

kernel k(x: f16[M, 1024], w: q4_k[512, 1024]) -> f32[M, 512] {
  return matmul(x, w)
}

schedule k { waves = 2, tile_k = 64, tile_m = 8, layout = padded }
schedule k when M > 8 { tile_m = 16 }

# CHECK-LABEL: func.func @k_m8(
# CHECK:       tile = {
# CHECK:         tile_m = 8 : i64
# CHECK:         waves = 2 : i64
# CHECK:       the decode regime has no layout or tile_k, so that pin does not apply
# CHECK-LABEL: func.func @k_m9(
# RDNA:        pitch = 144 : i64
# CDNA:        pitch = 160 : i64
# CHECK:       tile_k = 64 : i64,{{[[:space:]]+}}tile_m = 16 : i64
# CHECK:       waves = 2 : i64
# CHECK:       runner-up
