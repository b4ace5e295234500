# NF12: BF16 in 12 bits, with no loss. Eight values are a group, laid out as an operand of NVIDIA's mma.m16n8k16.
# A value keeps its sign and low byte, and three bits say how far the rest of its exponent is above the matrix's base.
# A group that does not fit has four zero bytes of those, and lies whole in a row of `escapes`.
format nf12 {
  block 16 by 64
  packed: u8[N, K * 3 / 2]
  side escapes: u16[8] by escape_offsets
  exp_base: u8 <= 120

  let lane(i) = 4 * (row % 8) + i % 8 / 2
  let slot(i) = 4 * (i / 8 % 2) + 2 * (row / 8 % 2) + i % 2
  let metas(i) = 16 * lane(i) + 4 * (i / 16)
  let lows(i) = 512 * (1 + i / 32) + 16 * lane(i) + 8 * (i / 16 % 2)
  let word(at) = packed[at] | packed[at + 1] << 8 | packed[at + 2] << 16 | packed[at + 3] << 24

  let meta(i) = packed[metas(i) + slot(i) / 2]
  let high(i) = 128 * bits(meta(i), 7 - i % 2, 1) + exp_base + bits(meta(i), 3 * (i % 2), 3)
  let usual(i) = 256 * high(i) + packed[lows(i) + slot(i)]
  value(i) = as_bf16(word(metas(i)) == 0 ? escapes[word(lows(i)), slot(i)] : usual(i))
  order(i) = 32 * (i / 16) + lane(i)
}
