# RUN: wavesmith opt %s --target gfx1201 --passes fuse,select-unpack M=4..9 | FileCheck %s
# Decode leaves the zero point to the activations' sums. A matrix instruction needs it subtracted.

kernel k(x: f16[M, 64], w: q4_0[8, 64]) -> f32[M, 8] {
  return matmul(quantize(x, q8_1), w)
}

# CHECK-LABEL: func.func @k_m4(
# CHECK:       "ws.quantize"
# CHECK-NEXT:  "ws.matmul"
# CHECK:       fuse_stage = true,{{[[:space:]]+}}operand = "i8",{{[[:space:]]+}}quantizes = true,{{[[:space:]]+}}regime = "decode",{{[[:space:]]+}}strategy = "shift_mask"
# CHECK:       chose shift_mask to i8, 32 weights at a time: 0.38 operations a weight for codes
# CHECK:       rejected borrow_free to i8, 32 weights at a time: 0.88 operations a weight for codes
# CHECK-LABEL: func.func @k_m9(
# CHECK:       regime = "prefill",{{[[:space:]]+}}strategy = "borrow_free"
