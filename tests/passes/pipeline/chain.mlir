// RUN: wavesmith opt %s --passes pipeline,allocate-lds,insert-barriers | FileCheck %s --implicit-check-not=tile.mbarrier_wait --implicit-check-not=tile.mbarrier_arrive --implicit-check-not=tile.mma
// The first matmul runs an iteration ahead. Each stage is awaited before its MMA starts, and released when that has ended.

!global = !tile.global<"f16", [128, 64]>
!lds = !tile.lds<"f16", [128, 64]>
!operand = !tile.registers<"f16", [128, 128]>
!scores = !tile.registers<"f32", [128, 128]>
!sums = !tile.registers<"f32", [128, 64]>

module attributes {
  ws.passes = ["fuse", "select-unpack", "legalize-tiles", "lower", "schedule-tiles"],
  ws.target = "sm_90"
} { module @tiles {

// CHECK:      "tile.mbarrier_init"{{.*}}arrivals = [128, 8]
// CHECK-NEXT: "tile.mbarrier_init"{{.*}}arrivals = [1, 8]
// CHECK-NEXT: "tile.mbarrier_init"{{.*}}arrivals = [1, 8]
// CHECK:        "tile.items_before"
// CHECK:        "tile.mbarrier_wait"{{.*}}earlier
// CHECK:        "tile.copy"{{.*}}"async"
// CHECK-NEXT:   "tile.mbarrier_arrive"{{.*}}"copies"
// CHECK:        scf.for
// CHECK-COUNT-2:  "tile.mbarrier_wait"{{.*}}earlier
// CHECK:      } else {
// CHECK:        "tile.pass_turn"() {first = true
// CHECK:        "tile.mbarrier_wait"
// CHECK-NEXT:   "tile.proxy_fence"
// CHECK:        "tile.mbarrier_wait"
// CHECK-NEXT:   "tile.mma"
// CHECK-NEXT:   "tile.await_mma"
// CHECK:        "tile.mbarrier_arrive"
// CHECK-NEXT:   "tile.narrow"
// CHECK:        scf.for {{.*}} = %c1_i32
// CHECK:          "tile.mbarrier_wait"
// CHECK-NEXT:     "tile.await_turn"
// CHECK-NEXT:     %[[SCORES:.*]] = "tile.mma"
// CHECK:          offset = -1
// CHECK:          "tile.mbarrier_wait"
// CHECK-NEXT:     %[[SUMS:.*]] = "tile.mma"
// CHECK-NEXT:     "tile.pass_turn"
// CHECK-NEXT:     "tile.await_mma"(%[[SCORES]]) {pending = 1
// CHECK:          "tile.mbarrier_arrive"
// CHECK-NEXT:     "tile.narrow"
// CHECK-NEXT:     "tile.await_mma"(%[[SUMS]]) :
// CHECK:          "tile.mbarrier_arrive"
// CHECK-NEXT:     scf.yield
// CHECK:        "tile.mbarrier_arrive"
// CHECK:        "tile.mbarrier_wait"
// CHECK-NEXT:   "tile.mma"
// CHECK-NEXT:   "tile.await_mma"
// CHECK:        "tile.mbarrier_arrive"
// CHECK-NEXT:   "tile.store"
func.func @k() attributes {tile.roles = {
  producers = 4, consumers = 8, producer_registers = 40, consumer_registers = 232, rotated = true, ping_pong = 4
}} {
  %q = "tile.alloc"() {name = "queries", bytes = 16384, stages = 2} : () -> !lds
  %k = "tile.alloc"() {name = "keys", bytes = 16384, stages = 2} : () -> !lds
  %v = "tile.alloc"() {name = "values", bytes = 16384, stages = 2} : () -> !lds
  "tile.for_each"() ({
  ^bb0(%work: !tile.work):
    %zero = arith.constant 0 : i32
    %one = arith.constant 1 : i32
    %queries = "tile.operand"(%work) {name = "queries"} : (!tile.work) -> !global
    %keys = "tile.operand"(%work) {name = "keys"} : (!tile.work) -> !global
    %values = "tile.operand"(%work) {name = "values"} : (!tile.work) -> !global
    "tile.copy"(%queries, %zero, %q) {via = "async"} : (!global, i32, !lds) -> ()
    %count = "tile.iterations"(%work) : (!tile.work) -> i32
    %zeros = "tile.initial"() {name = "results"} : () -> !sums
    %results = scf.for %i = %zero to %count step %one iter_args(%sums = %zeros) -> !sums : i32 {
      "tile.copy"(%keys, %i, %k) {via = "tma", bytes = 16384} : (!global, i32, !lds) -> ()
      "tile.copy"(%values, %i, %v) {via = "tma", bytes = 16384} : (!global, i32, !lds) -> ()
      %scores = "tile.mma"(%q, %k) {async = true} : (!lds, !lds) -> !scores
      %weights = "tile.narrow"(%scores) : (!scores) -> !operand
      %next = "tile.mma"(%weights, %v, %sums) {async = true} : (!operand, !lds, !sums) -> !sums
      scf.yield %next : !sums
    }
    "tile.store"(%results, %work) : (!sums, !tile.work) -> ()
    gpu.yield
  }) {schedule = {kind = "persistent", splits = 1, workgroups = 132}} : () -> ()
  return
}

} }
