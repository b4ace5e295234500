// RUN: wavesmith opt %s --passes pipeline | FileCheck %s --implicit-check-not=tile.barrier --implicit-check-not=tile.copy
// A copy with stages of its own refills its registers as soon as they are written, and the loop carries them.

!global = !tile.global<"f16", [32, 512]>
!lds = !tile.lds<"f16", [32, 64]>
!operand = !tile.registers<"f16", [32, 64]>
!sums = !tile.registers<"f32", [32, 32]>

module attributes {
  ws.passes = ["fuse", "select-unpack", "legalize-tiles", "lower", "schedule-tiles"],
  ws.target = "gfx942"
} { module @tiles {

// CHECK:      filled 1 iteration ahead through registers, where 1 more is on the way
// CHECK:      [[FIRST:%.*]] = "tile.load"({{.*}}, %c0_i32) :
// CHECK:      [[SECOND:%.*]] = "tile.load"({{.*}}, %c0_i32) {ahead = 1 : i64}
// CHECK:      "tile.write"([[FIRST]],
// CHECK:      scf.for [[I:%[^ ]*]] = {{.*}} iter_args([[HELD:%[^ ]*]] = [[SECOND]])
// CHECK:        "tile.mma"
// CHECK:        "tile.write"([[HELD]],
// CHECK-NEXT:   [[NEXT:%.*]] = "tile.load"({{.*}}, [[I]]) {ahead = 2 : i64}
// CHECK-NEXT:   scf.yield [[NEXT]]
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
      "tile.copy"(%x, %i, %buffer) {via = "registers", stages = 1} : (!global, i32, !lds) -> ()
      %sums = "tile.mma"(%w, %buffer) : (!operand, !lds) -> !sums
    }
    gpu.yield
  }) {schedule = {kind = "grid", splits = 1}} : () -> ()
  return
}

} }
