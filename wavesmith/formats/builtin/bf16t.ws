# The uncompressed twin of nf12: the same groups of eight BF16 values, whole. Kernels give the same bits on both.
format bf16t {
  block 16 by 64
  packed: u8[N, K * 2]

  let group(i) = 32 * (i / 16) + 4 * (row % 8) + i % 8 / 2
  let slot(i) = 4 * (i / 8 % 2) + 2 * (row / 8 % 2) + i % 2
  let at(i) = 16 * group(i) + 2 * slot(i)
  value(i) = as_bf16(packed[at(i)] | packed[at(i) + 1] << 8)
}
