// RUN: wavesmith opt %s --passes schedule-tiles | FileCheck %s
// The work goes into a tile.for_each, and buffers stay outside. Shared tiles are stored as partial sums.

!lds = !tile.lds<"f16", [32, 64]>
!sums = !tile.registers<"f32", [32, 32]>

module attributes {
  ws.passes = ["fuse", "select-unpack", "legalize-tiles", "lower"],
  ws.target = "gfx942"
} { module @tiles {

// CHECK-LABEL: func.func @grid()
// CHECK:       a workgroup for each tile
// CHECK:       "tile.alloc"
// CHECK-NEXT:  "tile.for_each"
// CHECK-NEXT:  ^bb0([[WORK:%.*]]: !tile.work)
// CHECK:       "tile.store"({{.*}}, [[WORK]]) :
// CHECK:       schedule = {kind = "grid", splits = 1 : i64}
func.func @grid(%work: !tile.work) attributes {tile.distribution = {splits = 1}} {
  %buffer = "tile.alloc"() {name = "b", bytes = 4096, stages = 1} : () -> !lds
  %sums = "tile.initial"() {name = "sums"} : () -> !sums
  "tile.store"(%sums, %work) : (!sums, !tile.work) -> ()
  return
}

// CHECK-LABEL: func.func @split()
// CHECK:       "tile.store"{{.*}} {partial = true}
// CHECK:       schedule = {kind = "grid", splits = 4 : i64}
func.func @split(%work: !tile.work) attributes {tile.distribution = {splits = 4}} {
  %buffer = "tile.alloc"() {name = "b", bytes = 4096, stages = 1} : () -> !lds
  %sums = "tile.initial"() {name = "sums"} : () -> !sums
  "tile.store"(%sums, %work) : (!sums, !tile.work) -> ()
  return
}

// An MI300X has 8 XCDs.
// CHECK-LABEL: func.func @banded()
// CHECK:       each of 8 XCDs takes consecutive tiles
// CHECK:       schedule = {band = 4 : i64, dies = 8 : i64, kind = "grid", splits = 1 : i64}
func.func @banded(%work: !tile.work) attributes {tile.distribution = {band = 4}} {
  %sums = "tile.initial"() {name = "sums"} : () -> !sums
  "tile.store"(%sums, %work) : (!sums, !tile.work) -> ()
  return
}

// An MI300X has 304 compute units.
// CHECK-LABEL: func.func @persistent()
// CHECK:       schedule = {kind = "persistent", splits = 1 : i64, workgroups = 608 : i64}
func.func @persistent(%work: !tile.work) attributes {tile.distribution = {resident = 2}} {
  %buffer = "tile.alloc"() {name = "b", bytes = 4096, stages = 1} : () -> !lds
  %sums = "tile.initial"() {name = "sums"} : () -> !sums
  "tile.store"(%sums, %work) : (!sums, !tile.work) -> ()
  return
}

// CHECK-LABEL: func.func @stream_k()
// CHECK:       "tile.store"{{.*}} {partial = true}
// CHECK:       schedule = {kind = "stream_k", splits = 2 : i64, workgroups = 304 : i64}
func.func @stream_k(%work: !tile.work) attributes {tile.distribution = {splits = 2, resident = 1, streamed = true}} {
  %buffer = "tile.alloc"() {name = "b", bytes = 4096, stages = 1} : () -> !lds
  %sums = "tile.initial"() {name = "sums"} : () -> !sums
  "tile.store"(%sums, %work) : (!sums, !tile.work) -> ()
  return
}

} }
