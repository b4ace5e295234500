// RUN: wavesmith opt %s --passes allocate-lds,insert-barriers | FileCheck %s
// A buffer takes the place of one that is dead by then, and its first write waits for that one's last read.

!lds = !tile.lds<"f16", [32, 64]>
!sums = !tile.registers<"f32", [32, 32]>

module attributes {
  ws.passes = ["fuse", "select-unpack", "legalize-tiles", "lower", "schedule-tiles", "pipeline"],
  ws.target = "gfx942"
} { module @tiles {

// CHECK:      49,152 bytes
// CHECK-SAME: late take the place of early
// CHECK:      [[EARLY:%.*]] = "tile.alloc"() {{.*}} regions = ["early"]
// CHECK:      [[LATE:%.*]] = "tile.alloc"() {{.*}} regions = ["early"]
// CHECK:      "tile.store"([[EARLY]],
// CHECK-NEXT: "tile.barrier"
// CHECK-NEXT: "tile.write"({{.*}}, [[LATE]])
func.func @k() {
  %early = "tile.alloc"() {name = "early", bytes = 32768, stages = 1} : () -> !lds
  %late = "tile.alloc"() {name = "late", bytes = 49152, stages = 1} : () -> !lds
  "tile.for_each"() ({
  ^bb0(%work: !tile.work):
    %sums = "tile.initial"() {name = "sums"} : () -> !sums
    "tile.write"(%sums, %early) : (!sums, !lds) -> ()
    "tile.store"(%early, %work) : (!lds, !tile.work) -> ()
    "tile.write"(%sums, %late) : (!sums, !lds) -> ()
    "tile.store"(%late, %work) : (!lds, !tile.work) -> ()
    gpu.yield
  }) {schedule = {kind = "grid", splits = 1}} : () -> ()
  return
}

} }
