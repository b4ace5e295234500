// RUN: not wavesmith opt %s --passes pipeline 2>&1 | FileCheck %s
// A copy through registers keeps one slice in flight, and no more.

!global = !tile.global<"f16", [32, 512]>
!lds = !tile.lds<"f16", [32, 64]>
!operand = !tile.registers<"f16", [32, 64]>
!sums = !tile.registers<"f32", [32, 32]>

module attributes {
  ws.passes = ["fuse", "select-unpack", "legalize-tiles", "lower", "schedule-tiles"],
  ws.target = "gfx942"
} { module @tiles {

// CHECK: error: a copy keeps at most 1 slice in registers, so its stages cannot be 2
func.func @k() {
  %buffer = "tile.alloc"() {name = "activations", bytes = 4096, stages = 2} : () -> !lds
  "tile.for_each"() ({
  ^bb0(%work: !tile.work):
    %x = "tile.operand"(%work) {name = "activations"} : (!tile.work) -> !global
    %w = "tile.initial"() {name = "weights"} : () -> !operand
    %count = "tile.iterations"(%work) : (!tile.work) -> i32
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    scf.for %i = %zero to %count step %one : i32 {
      "tile.copy"(%x, %i, %buffer) {via = "registers", stages = 2} : (!global, i32, !lds) -> ()
      %sums = "tile.mma"(%w, %buffer) : (!operand, !lds) -> !sums
    }
    gpu.yield
  }) {schedule = {kind = "grid", splits = 1}} : () -> ()
  return
}

} }
