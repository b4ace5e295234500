# RUN: wavesmith opt %s --target gfx950 B=1 | FileCheck %s --check-prefix=NONE
# RUN: wavesmith opt %s --target gfx950 B=2 | FileCheck %s --check-prefix=PRESET
# RUN: wavesmith opt %s --target gfx950 B=3 | FileCheck %s --check-prefix=GROUPS

kernel a(q: f16[B, 1, 16, 32], k: f16[B, 1, T, 32], v: f16[B, 1, T, 32]) -> f32[B, 1, 16, 32] {
  return attention(q, k, v)
}

schedule a { matrix = f16_16x16x32, waves = 1, tile_m = 16, tile_n = 32, stages = 2, splits = 1 }
schedule a when B == 1 { interleave = none }
schedule a when B == 2 { interleave = iglp1 }
schedule a when B == 3 { interleave = groups }

# Each product waits for the softmax, or the softmax for it.
# NONE:         gpu.func @{{.*}}_attention_none(
# NONE:         scf.for
# NONE:         scf.for
# NONE-COUNT-2:   "lane.mma"
# NONE-COUNT-9:   "lane.approximate"
# NONE-COUNT-2:   "lane.mma"
# NONE-NOT:     lane.interleave

# The first tile's scores come before the loop, and the last tile's values after it. The loop over tiles with no
# mask goes on from that over the edges, with no MMA between them.
# PRESET:         gpu.func @{{.*}}_attention_iglp1(
# PRESET-NOT:     lane.sched_barrier
# PRESET:         scf.if
# PRESET-COUNT-2:   "lane.mma"
# PRESET-NOT:       {{lane.mma|lane.sched_barrier}}
# PRESET:           scf.for
# PRESET:             "lane.preset"() {form = "iglp1"}
# PRESET-COUNT-4:     "lane.mma"
# PRESET-NOT:         {{lane.mma|lane.sched_barrier}}
# PRESET:           scf.for
# PRESET:             "lane.preset"() {form = "iglp1"}
# PRESET-COUNT-4:     "lane.mma"
# PRESET-NOT:         {{lane.mma|lane.sched_barrier}}
# PRESET:             scf.yield
# PRESET-COUNT-2:   "lane.mma"
# PRESET-NOT:     {{lane.mma|lane.sched_barrier}}

# The rescaling comes first. The first MMA has its operand already, since that is read after the barrier before.
# GROUPS:         gpu.func @{{.*}}_attention_groups(
# GROUPS-NOT:     lane.preset
# GROUPS:         scf.if
# GROUPS:           scf.for
# GROUPS:             scf.if
# GROUPS:               arith.mulf
# GROUPS:             lane.seldom
# GROUPS-NOT:         llvm.load {{.*}}ptr<3>
# GROUPS:             "lane.mma"
# GROUPS-NEXT:        "lane.sched_barrier"
# GROUPS:             "lane.approximate"
# GROUPS:             "lane.set_priority"
# GROUPS-NEXT:        "lane.mma"
# GROUPS:             gpu.barrier
# GROUPS:             llvm.load {{.*}}ptr<3>
# GROUPS:             scf.yield
