# RUN: wavesmith opt %s --target gfx942 M=2..4 | FileCheck %s

kernel k(x: f16[M, 256], a: q4_0[64, 256], b: q8_0[32, 256]) -> (f32[M, 64], f32[M, 32]) {
  q = matmul(x, a)
  v = matmul(x, b)
  return q, v
}

schedule k { waves = 4, tile_m = 1, tile_n = 16, lanes_per_row = 16, splits = 1 }

# The activations are one argument, and both members stage them in the same LDS. The host says where each one ends.
# CHECK:      gpu.func @k_m2_4_q_and_1_more(
# CHECK-SAME:   lane.name = "x"
# CHECK-NOT:    lane.name = "x"
# CHECK-SAME:   lane.name = "workgroups_until"
# CHECK-SAME:   lane.name = "workgroups_until"
# CHECK:        "lane.shared"
# CHECK-NOT:    "lane.shared"
# CHECK:        scf.if
# CHECK:          "lane.mma"
# CHECK:          arith.subi %{{.*}}, %arg{{[0-9]+}} {lane.name = "workgroup"}
# CHECK:          "lane.mma"
# CHECK:          lane.member = "k_m2_4_v"
# CHECK:        lane.member = "k_m2_4_q"
