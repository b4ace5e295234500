// What one lane executes, beyond the upstream gpu, scf, arith, math and vector ops and plain pointers.
// Packed operands travel in i32 words, first element in the lowest bits. An op and its `form` name an
// instruction in the target's data: `lane.dot {form = "i8"}` is the entry `dot_i8`.
irdl.dialect @lane {
  // A region of the workgroup's LDS, `bytes` long and aligned to 16, or to an optional `alignment`.
  irdl.operation @shared {
    %pointer = irdl.is !llvm.ptr<3>
    %integer = irdl.base "#builtin.integer"
    irdl.results(base: %pointer)
    irdl.attributes {"bytes" = %integer}
  }

  // The address of some constant 32-bit words.
  irdl.operation @table {
    %pointer = irdl.is !llvm.ptr<1>
    %words = irdl.any
    irdl.results(base: %pointer)
    irdl.attributes {"words" = %words}
  }

  // Dependent launch: waits until the launches before this one have ended and their writes are visible.
  irdl.operation @grid_dependency_wait {
  }

  // Dependent launch: lets the next launch's workgroups take what room is free, so that its start costs no time.
  irdl.operation @launch_dependents {
  }

  // Starts an async copy into 16 bytes of LDS, or N with the form `of_N`: `size` bytes of global memory, then zeros.
  irdl.operation @async_copy {
    %shared = irdl.is !llvm.ptr<3>
    %global = irdl.is !llvm.ptr<1>
    %word = irdl.is i32
    irdl.operands(to: %shared, from: %global, size: %word)
  }

  // If the condition holds, prefetches `size` bytes into L2. They and their address are multiples of 16.
  irdl.operation @prefetch {
    %global = irdl.is !llvm.ptr<1>
    %word = irdl.is i32
    %bit = irdl.is i1
    irdl.operands(from: %global, size: %word, condition: %bit)
  }

  // Commits the async copies so far as one group.
  irdl.operation @async_commit {
  }

  // Waits until all of this lane's groups of copies have arrived but the last `pending`, a constant.
  irdl.operation @async_wait {
    %word = irdl.is i32
    irdl.operands(pending: %word)
  }

  // Makes 8 bytes of LDS an mbarrier. A phase of it ends after `count` arrivals, once all expected bytes have landed.
  irdl.operation @mbarrier_init {
    %shared = irdl.is !llvm.ptr<3>
    %word = irdl.is i32
    irdl.operands(mbarrier: %shared, count: %word)
  }

  // Arrives at an mbarrier, if the condition holds.
  irdl.operation @mbarrier_arrive {
    %shared = irdl.is !llvm.ptr<3>
    %bit = irdl.is i1
    irdl.operands(mbarrier: %shared, condition: %bit)
  }

  // Arrives at an mbarrier once this lane's earlier async copies have landed.
  irdl.operation @mbarrier_arrive_after_copies {
    %shared = irdl.is !llvm.ptr<3>
    irdl.operands(mbarrier: %shared)
  }

  // Arrives at an mbarrier, and has its phase also wait for so many bytes of TMA loads or bulk copies.
  irdl.operation @mbarrier_expect {
    %shared = irdl.is !llvm.ptr<3>
    %word = irdl.is i32
    irdl.operands(mbarrier: %shared, bytes: %word)
  }

  // Waits until the mbarrier's phase of this parity has ended.
  irdl.operation @mbarrier_wait {
    %shared = irdl.is !llvm.ptr<3>
    %word = irdl.is i32
    irdl.operands(mbarrier: %shared, phase: %word)
  }

  // Starts a TMA load into LDS of the tile at a word and a row. What lies outside the tensor arrives as zeros.
  // With the form `once`, L2 evicts these lines before any others.
  irdl.operation @tma_load {
    %shared = irdl.is !llvm.ptr<3>
    %map = irdl.is !llvm.ptr
    %word = irdl.is i32
    irdl.operands(to: %shared, map: %map, word: %word, row: %word, mbarrier: %shared)
  }

  // The same for a tile of one matrix of a batched tensor map.
  irdl.operation @tma_load_batched {
    %shared = irdl.is !llvm.ptr<3>
    %map = irdl.is !llvm.ptr
    %word = irdl.is i32
    irdl.operands(to: %shared, map: %map, word: %word, row: %word, head: %word, batch: %word, mbarrier: %shared)
  }

  // Arrives at one of the workgroup's named barriers, which counts so many threads. With the form `wait`, also waits.
  irdl.operation @named_barrier {
    %word = irdl.is i32
    irdl.operands(barrier: %word, threads: %word)
  }

  // Orders the accesses to memory of a wave's lanes among each other.
  irdl.operation @wave_barrier {
  }

  // If the condition holds, stores a flag with release semantics, for any workgroup of the launch.
  irdl.operation @store_release {
    %global = irdl.is !llvm.ptr<1>
    %long = irdl.is i64
    %bit = irdl.is i1
    irdl.operands(flag: %global, value: %long, condition: %bit)
  }

  // The whole wave waits until every lane's flag has this value, with acquire semantics.
  irdl.operation @await_flag {
    %global = irdl.is !llvm.ptr<1>
    %long = irdl.is i64
    irdl.operands(flag: %global, value: %long)
  }

  // Starts a bulk copy of `size` consecutive bytes into LDS. They and both addresses are multiples of 16.
  irdl.operation @bulk_copy {
    %shared = irdl.is !llvm.ptr<3>
    %global = irdl.is !llvm.ptr<1>
    %word = irdl.is i32
    irdl.operands(to: %shared, from: %global, size: %word, mbarrier: %shared)
  }

  // Prefetches a TMA tile into L2.
  irdl.operation @tma_prefetch {
    %map = irdl.is !llvm.ptr
    %word = irdl.is i32
    irdl.operands(map: %map, word: %word, row: %word)
  }

  // The warpgroup goes on with only `count` registers a lane, a constant.
  irdl.operation @release_registers {
    %word = irdl.is i32
    irdl.operands(count: %word)
  }

  // The warpgroup waits until others have released enough registers for it to have `count`.
  irdl.operation @claim_registers {
    %word = irdl.is i32
    irdl.operands(count: %word)
  }

  // Starts a direct-to-LDS load of `form` bytes for each lane. They land side by side, in the order of the lanes,
  // from an address that the wave agrees on.
  irdl.operation @load_to_lds {
    %shared = irdl.is !llvm.ptr<3>
    %global = irdl.is !llvm.ptr<1>
    %string = irdl.base "#builtin.string"
    irdl.operands(to: %shared, from: %global)
    irdl.attributes {"form" = %string}
  }

  // Each lane addresses four 16-bit elements of LDS, and all must take part. Within each 16 lanes, element e of
  // lane r's result is element r % 4 of what lane 4e + r / 4 addressed.
  irdl.operation @load_transposed {
    %shared = irdl.is !llvm.ptr<3>
    %halves = irdl.is vector<4xi16>
    irdl.operands(from: %shared)
    irdl.results(column: %halves)
  }

  // Loads four matrices of 8 x 8 16-bit elements from LDS (ldmatrix). Lane l addresses row l % 8 of matrix l / 8, and
  // gets word l % 4 of row l / 4 of each.
  irdl.operation @load_matrices {
    %shared = irdl.is !llvm.ptr<3>
    %words = irdl.is vector<4xi32>
    irdl.operands(from: %shared)
    irdl.results(words: %words)
  }

  // The same, but each matrix is transposed first.
  irdl.operation @load_matrices_transposed {
    %shared = irdl.is !llvm.ptr<3>
    %words = irdl.is vector<4xi32>
    irdl.operands(from: %shared)
    irdl.results(words: %words)
  }

  // Waits until all of this wave's direct-to-LDS loads have landed.
  irdl.operation @load_to_lds_wait {
  }

  // One MMA (MFMA, WMMA or mma) of the whole wave. The form's layouts say which entries each lane holds.
  irdl.operation @mma {
    %a = irdl.any
    %b = irdl.any
    %accumulator = irdl.any
    %string = irdl.base "#builtin.string"
    irdl.operands(a: %a, b: %b, accumulator: %accumulator)
    irdl.results(sum: %accumulator)
    irdl.attributes {"form" = %string}
  }

  // An MMA that multiplies each lane's elements of A and of B by the E8M0 scale in the low byte of a word.
  irdl.operation @scaled_mma {
    %operand = irdl.is vector<8xi32>
    %word = irdl.is i32
    %accumulator = irdl.any
    %string = irdl.base "#builtin.string"
    irdl.operands(a: %operand, b: %operand, accumulator: %accumulator, a_scale: %word, b_scale: %word)
    irdl.results(sum: %accumulator)
    irdl.attributes {"form" = %string}
  }

  // Starts warpgroup MMAs (wgmma), one for each of the byte offsets `steps` into B. That is a tile in
  // LDS: panels, `panel` bytes apart, of rows of 128 bytes whose 16-byte pieces are exclusive-ored with the row's
  // number. k runs along a row or, if `transposed`, down the rows. With no accumulator, the sums start at zero.
  // A is in registers or, at the byte offsets `a_steps` from a pointer, in LDS like B.
  irdl.operation @warpgroup_mma {
    %a = irdl.any
    %shared = irdl.is !llvm.ptr<3>
    %sums = irdl.any
    %string = irdl.base "#builtin.string"
    irdl.operands(a: %a, b: %shared, accumulator: optional %sums)
    irdl.results(in_flight: %sums)
    irdl.attributes {"form" = %string}
  }

  // The sums of warpgroup MMAs, once all batches that were started have ended but the last `pending`.
  irdl.operation @warpgroup_result {
    %sums = irdl.any
    %integer = irdl.base "#builtin.integer"
    irdl.operands(in_flight: %sums)
    irdl.results(sums: %sums)
    irdl.attributes {"pending" = %integer}
  }

  // Waits for all but the last `pending` batches, a constant, of warpgroup MMAs, which frees their operands.
  irdl.operation @warpgroup_wait {
    %word = irdl.is i32
    irdl.operands(pending: %word)
  }

  // An async proxy fence: lets warpgroup MMAs and TMA see what this lane has written to LDS, after the next barrier.
  irdl.operation @proxy_fence {
  }

  // The accumulator plus the dot product of two words of `form` elements.
  irdl.operation @dot {
    %word = irdl.is i32
    %float = irdl.is f32
    %accumulator = irdl.any_of(%word, %float)
    %string = irdl.base "#builtin.string"
    irdl.operands(a: %word, b: %word, accumulator: %accumulator)
    irdl.results(sum: %accumulator)
    irdl.attributes {"form" = %string}
  }

  // Byte n of the result is the byte of `low` (0-3) or `high` (4-7) that selector n names.
  // The four selectors are the `bytes` or the low `nibbles` of the third operand. As `bytes` they go further:
  // 8-11 spread the sign of byte 1, 3, 5 or 7, 12 gives zeros, and 13 and up give ones.
  irdl.operation @permute {
    %word = irdl.is i32
    %string = irdl.base "#builtin.string"
    irdl.operands(low: %word, high: %word, selectors: %word)
    irdl.results(word: %word)
    irdl.attributes {"form" = %string}
  }

  // (word & mask) ^ flip
  irdl.operation @mask_and_flip {
    %word = irdl.is i32
    irdl.operands(word: %word, mask: %word, flip: %word)
    irdl.results(result: %word)
  }

  // The average of each byte of `a` and that of `b`, rounded up where that of `rounding` is odd.
  irdl.operation @average_bytes {
    %word = irdl.is i32
    irdl.operands(a: %word, b: %word, rounding: %word)
    irdl.results(result: %word)
  }

  // Another lane's word. With `across_D`, that of lane l ^ D, with `lower_D` of l & ~D, and with `upper_D` of
  // l | D. With `below_D`, the last lane of each aligned group of 2D gets that of lane l - D, and the others anything.
  // With `first`, that of lane 0, and with `quad_N` that of lane N of each four.
  irdl.operation @exchange {
    %word = irdl.is i32
    %string = irdl.base "#builtin.string"
    irdl.operands(own: %word)
    irdl.results(other: %word)
    irdl.attributes {"form" = %string}
  }

  // The word of lane `address / 4` or, with the form `by_id`, of lane `address`, which all agree on.
  irdl.operation @fetch {
    %word = irdl.is i32
    irdl.operands(own: %word, address: %word)
    irdl.results(other: %word)
  }

  // Yields its operand, which all lanes of the wave agree on, as a scalar.
  irdl.operation @uniform {
    %word = irdl.is i32
    irdl.operands(value: %word)
    irdl.results(scalar: %word)
  }

  // `exp2`, `reciprocal` or `rsqrt`, to about one unit in the last place. Subnormals may be flushed.
  irdl.operation @approximate {
    %float = irdl.is f32
    %string = irdl.base "#builtin.string"
    irdl.operands(value: %float)
    irdl.results(result: %float)
    irdl.attributes {"form" = %string}
  }

  // A float times two to the power of an integer, rounded once.
  irdl.operation @ldexp {
    %float = irdl.is f32
    %word = irdl.is i32
    irdl.operands(value: %float, exponent: %word)
    irdl.results(result: %float)
  }

  // Two small floats of a word as f16, times a power of two. The form names their type, and which pair they are.
  irdl.operation @widen {
    %word = irdl.is i32
    %float = irdl.is f32
    %pair = irdl.is vector<2xf16>
    %string = irdl.base "#builtin.string"
    irdl.operands(codes: %word, scale: %float)
    irdl.results(pair: %pair)
    irdl.attributes {"form" = %string}
  }

  // A float's integer part. It saturates, and takes NaN to 0.
  irdl.operation @truncate {
    %float = irdl.is f32
    %word = irdl.is i32
    irdl.operands(value: %float)
    irdl.results(result: %word)
  }

  // Yields its operand, which must be computed by this point and not put off until it is used.
  irdl.operation @optimization_barrier_f32 {
    %float = irdl.is f32
    irdl.operands(value: %float)
    irdl.results(result: %float)
  }

  // Yields its operand, but hides it from the optimizer, so that what depends on it stays after this point.
  irdl.operation @optimization_barrier_i32 {
    %word = irdl.is i32
    irdl.operands(value: %word)
    irdl.results(result: %word)
  }

  // Sets the wave's priority to `form`, from 0 to 3. Of the waves that can issue on a SIMD, the highest goes first.
  irdl.operation @set_priority {
    %string = irdl.base "#builtin.string"
    irdl.attributes {"form" = %string}
  }

  // A bit for each lane of the wave, set where the condition holds.
  irdl.operation @ballot {
    %bit = irdl.is i1
    %mask = irdl.any
    irdl.operands(condition: %bit)
    irdl.results(lanes: %mask)
  }

  // The instruction scheduler moves no load across this point, and with the form `whole` nothing at all.
  irdl.operation @sched_barrier {
  }

  // Has LLVM order this block by one of its own plans (iglp_opt). A block with one must have no sched_barrier.
  irdl.operation @preset {
    %string = irdl.base "#builtin.string"
    irdl.attributes {"form" = %string}
  }
}
