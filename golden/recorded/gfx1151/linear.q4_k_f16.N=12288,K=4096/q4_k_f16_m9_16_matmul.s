	.amdgcn_target "amdgcn-amd-amdhsa--gfx1151"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m9_16_matmul           ; -- Begin function q4_k_f16_m9_16_matmul
	.p2align	8
	.type	q4_k_f16_m9_16_matmul,@function
q4_k_f16_m9_16_matmul:                  ; @q4_k_f16_m9_16_matmul
; %bb.0:
	s_clause 0x2
	s_load_b128 s[4:7], s[0:1], 0x18
	s_load_b128 s[8:11], s[0:1], 0x0
	s_load_b32 s12, s[0:1], 0x30
	s_mul_hi_u32 s3, s2, 0xaaaaaaab
	v_min_u32_e32 v1, 5, v0
	s_lshr_b32 s3, s3, 7
	v_lshrrev_b32_e32 v3, 5, v0
	s_mulk_i32 s3, 0xc0
	v_readfirstlane_b32 s14, v0
	s_sub_i32 s13, s2, s3
	v_and_b32_e32 v77, 15, v0
	v_mad_u64_u32 v[1:2], null, s13, 6, v[1:2]
	s_lshl_b32 s13, s13, 6
	v_lshrrev_b32_e32 v2, 1, v0
	v_bfe_u32 v78, v0, 4, 1
	v_lshlrev_b32_e32 v85, 4, v77
	v_lshrrev_b32_e32 v83, 4, v0
	s_clause 0x1
	s_load_b64 s[2:3], s[0:1], 0x10
	s_load_b64 s[0:1], s[0:1], 0x28
	v_and_b32_e32 v4, 15, v1
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s7, s7, s13
	s_mul_hi_u32 s15, s6, s13
	s_mul_i32 s16, s6, s13
	s_add_i32 s15, s15, s7
	s_add_u32 s10, s10, s16
	s_addc_u32 s11, s11, s15
	s_add_i32 s7, s12, -1
	v_and_or_b32 v13, v2, 8, v3
	v_min_u32_e32 v3, s7, v4
	v_lshlrev_b32_e32 v5, 3, v1
	s_lshr_b32 s14, s14, 1
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_and_or_b32 v79, 0x7ffffff0, s14, v77
	v_mad_u64_u32 v[1:2], null, s4, v3, s[8:9]
	v_or_b32_e32 v6, 4, v13
	v_and_b32_e32 v5, 0x7f80, v5
	v_min_u32_e32 v4, s7, v13
	v_mul_lo_u32 v80, v79, s6
	v_mul_u32_u24_e32 v68, 0x110, v13
	v_min_u32_e32 v6, s7, v6
	v_mad_u64_u32 v[2:3], null, s5, v3, v[2:3]
	v_min_u32_e32 v3, 0x1ffe, v5
	v_mad_u64_u32 v[10:11], null, s4, v4, s[8:9]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_mad_u64_u32 v[65:66], null, s4, v6, s[8:9]
	v_add_co_u32 v1, vcc_lo, v1, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v2, null, 0, v2, vcc_lo
	v_lshlrev_b32_e32 v3, 7, v0
	v_lshl_add_u32 v82, v78, 5, v80
	v_mad_u64_u32 v[11:12], null, s5, v4, v[11:12]
	global_load_d16_b16 v81, v[1:2], off
	global_load_b128 v[41:44], v82, s[10:11] offset:32
	v_lshlrev_b32_e32 v1, 3, v0
	v_and_b32_e32 v84, 0x80, v3
	v_mad_u64_u32 v[66:67], null, s5, v6, v[66:67]
	s_clause 0x1
	global_load_b128 v[53:56], v80, s[10:11]
	global_load_b128 v[49:52], v82, s[10:11] offset:16
	v_and_b32_e32 v67, 0x70, v1
	v_add_co_u32 v1, vcc_lo, v10, v84
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v3, null, 0, v11, vcc_lo
	v_add_co_u32 v4, vcc_lo, v65, v84
	v_add_co_ci_u32_e64 v5, null, 0, v66, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_co_u32 v73, vcc_lo, v1, v67
	v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v2, 64, v82
	v_add_co_ci_u32_e64 v74, null, 0, v3, vcc_lo
	v_add_co_u32 v75, vcc_lo, v4, v67
	v_add_co_ci_u32_e64 v76, null, 0, v5, vcc_lo
	s_clause 0x1
	global_load_b128 v[45:48], v2, s[10:11] offset:16
	global_load_b128 v[69:72], v2, s[10:11] offset:32
	s_clause 0x3
	global_load_b128 v[2:5], v[73:74], off
	global_load_b128 v[61:64], v[73:74], off offset:256
	global_load_b128 v[6:9], v[75:76], off
	global_load_b128 v[57:60], v[75:76], off offset:256
	v_lshlrev_b32_e32 v86, 4, v78
	v_mad_u32_u24 v12, 0x110, v13, v85
	v_add_co_u32 v88, vcc_lo, v10, v67
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v89, null, 0, v11, vcc_lo
	s_mov_b32 s4, 0x64646464
	s_mov_b32 s5, 0x7030602
	v_add_co_u32 v90, vcc_lo, v65, v67
	v_add_co_ci_u32_e64 v91, null, 0, v66, vcc_lo
	v_add_nc_u32_e32 v93, v68, v85
	s_mov_b32 s6, 1
	s_mov_b32 s7, 0x54545454
	s_waitcnt vmcnt(3)
	ds_store_b128 v12, v[2:5]
	s_waitcnt vmcnt(1)
	ds_store_b128 v12, v[6:9] offset:1088
	v_bfe_u32 v13, v54, v86, 6
	v_bfe_u32 v14, v55, v86, 6
	v_and_b32_e32 v11, 0xf0f0f0f, v49
	v_and_b32_e32 v15, 0xf0f0f0f, v51
	v_and_b32_e32 v16, 0xf0f0f0f, v52
	v_cvt_f32_ubyte0_e32 v10, v13
	v_cvt_f32_ubyte0_e32 v13, v14
	v_perm_b32 v17, s4, v11, 0x5010400
	v_and_b32_e32 v14, 0xf0f0f0f, v50
	v_perm_b32 v11, 0x64646464, v11, s5
	v_fma_mixlo_f16 v94, v53, v10, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v95, v53, -v13, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v17, 0xe400, v17 op_sel_hi:[0,1]
	v_perm_b32 v18, s4, v14, 0x5010400
	v_perm_b32 v14, 0x64646464, v14, s5
	v_mov_b16_e32 v94.h, v94.l
	v_mov_b16_e32 v95.h, v95.l
	v_perm_b32 v10, s4, v15, 0x5010400
	v_perm_b32 v13, 0x64646464, v15, s5
	v_perm_b32 v15, s4, v16, 0x5010400
	v_perm_b32 v16, 0x64646464, v16, s5
	v_pk_fma_f16 v2, v17, v94, v95 op_sel_hi:[1,0,0]
	v_pk_add_f16 v11, 0xe400, v11 op_sel_hi:[0,1]
	v_pk_add_f16 v18, 0xe400, v18 op_sel_hi:[0,1]
	v_pk_add_f16 v14, 0xe400, v14 op_sel_hi:[0,1]
	v_pk_add_f16 v10, 0xe400, v10 op_sel_hi:[0,1]
	v_pk_add_f16 v13, 0xe400, v13 op_sel_hi:[0,1]
	v_pk_add_f16 v15, 0xe400, v15 op_sel_hi:[0,1]
	v_pk_add_f16 v16, 0xe400, v16 op_sel_hi:[0,1]
	ds_swizzle_b32 v9, v2 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v17, v2 offset:swizzle(BITMASK_PERM,"1pppp")
	v_mov_b32_e32 v2, v1
	v_mul_u32_u24_e32 v0, 0x110, v77
	v_pk_fma_f16 v3, v11, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v4, v18, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v5, v14, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v6, v10, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v13, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v8, v15, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v24, v16, v94, v95 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v10, v3 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v11, v4 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v12, v5 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v13, v6 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v14, v7 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v15, v8 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v16, v24 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v18, v3 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v19, v4 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v20, v5 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v21, v6 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v22, v7 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v23, v8 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v24, v24 offset:swizzle(BITMASK_PERM,"1pppp")
	v_mov_b32_e32 v3, v1
	v_mov_b32_e32 v4, v1
	v_mov_b32_e32 v5, v1
	v_mov_b32_e32 v6, v1
	v_mov_b32_e32 v7, v1
	v_or_b32_e32 v87, 2, v86
	v_or_b32_e32 v92, 4, v86
	v_mov_b32_e32 v8, v1
	v_lshrrev_b32_e32 v100, v86, v54
	v_cvt_f32_f16_e32 v98, v53.l
	v_cvt_f32_f16_e32 v99, v53.h
	v_lshrrev_b32_e32 v101, v86, v55
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_load_b128 v[33:36], v0
	ds_load_b128 v[25:28], v0 offset:16
	ds_load_b128 v[37:40], v0 offset:32
	ds_load_b128 v[29:32], v0 offset:48
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	v_and_b32_e32 v65, 0xf0f0f0f, v41
	v_and_b32_e32 v66, 0xf0f0f0f, v42
	v_and_b32_e32 v67, 0xf0f0f0f, v43
	v_and_b32_e32 v68, 0xf0f0f0f, v44
	ds_load_b128 v[110:113], v0 offset:64
	ds_load_b128 v[114:117], v0 offset:96
	v_perm_b32 v96, s4, v65, 0x5010400
	v_perm_b32 v97, s4, v66, 0x5010400
	v_perm_b32 v102, s4, v67, 0x5010400
	v_perm_b32 v67, 0x64646464, v67, s5
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v96, 0xe400, v96 op_sel_hi:[0,1]
	v_pk_add_f16 v97, 0xe400, v97 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_pk_add_f16 v67, 0xe400, v67 op_sel_hi:[0,1]
	v_pk_fma_f16 v118, v96, v94, v95
	v_perm_b32 v96, s4, v68, 0x5010400
	s_delay_alu instid0(VALU_DEP_4)
	v_pk_fma_f16 v119, v97, v94, v95
	v_pk_add_f16 v97, 0xe400, v102 op_sel_hi:[0,1]
	v_perm_b32 v68, 0x64646464, v68, s5
	v_pk_fma_f16 v67, v67, v94, v95
	v_pk_add_f16 v96, 0xe400, v96 op_sel_hi:[0,1]
	ds_swizzle_b32 v102, v118 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v120, v97, v94, v95
	s_waitcnt vmcnt(1)
	v_mov_b32_e32 v97, v69
	v_perm_b32 v66, 0x64646464, v66, s5
	v_pk_fma_f16 v121, v96, v94, v95
	v_mov_b32_e32 v96, v70
	v_perm_b32 v65, 0x64646464, v65, s5
	v_pk_add_f16 v68, 0xe400, v68 op_sel_hi:[0,1]
	v_pk_add_f16 v66, 0xe400, v66 op_sel_hi:[0,1]
	ds_swizzle_b32 v104, v119 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v106, v120 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_add_f16 v65, 0xe400, v65 op_sel_hi:[0,1]
	v_pk_fma_f16 v68, v68, v94, v95
	v_pk_fma_f16 v66, v66, v94, v95
	ds_swizzle_b32 v107, v67 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v108, v121 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v65, v65, v94, v95
	v_dual_mov_b32 v95, v71 :: v_dual_mov_b32 v94, v72
	ds_swizzle_b32 v105, v66 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v109, v68 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v103, v65 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(11)
	v_wmma_f32_16x16x16_f16 v[1:8], v[33:40], v[9:16], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v33, v118 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v34, v65 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v35, v119 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v36, v66 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v37, v120 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v38, v67 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v39, v121 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v40, v68 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[65:68], v0 offset:80
	ds_load_b128 v[69:72], v0 offset:112
	v_bfe_u32 v9, v100, 8, 6
	s_delay_alu instid0(VALU_DEP_1)
	v_cvt_f32_ubyte0_e32 v11, v9
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(20)
	v_wmma_f32_16x16x16_f16 v[1:8], v[25:32], v[17:24], v[1:8]
	; sched_barrier mask(0x00000000)
	s_min_u32 s9, s6, 15
	v_and_b32_e32 v18, 0xf0f0f0f0, v50
	s_lshl_b32 s8, s9, 9
	ds_load_b128 v[25:28], v0 offset:128
	ds_load_b128 v[29:32], v0 offset:160
	v_or_b32_e32 v12, s8, v84
	ds_store_b128 v93, v[61:64] offset:4352
	v_perm_b32 v19, s7, v18, 0x5010400
	v_perm_b32 v18, s7, v18, 0x7030602
	v_add_co_u32 v9, vcc_lo, v88, v12
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_co_ci_u32_e64 v10, null, 0, v89, vcc_lo
	v_pk_add_f16 v18, 0xd400, v18 op_sel_hi:[0,1]
	global_load_b128 v[13:16], v[9:10], off
	v_and_b32_e32 v9, 0xf0f0f0f0, v49
	v_bfe_u32 v10, v101, 8, 6
	v_fma_mixlo_f16 v49, v98, v11, 0
	v_and_b32_e32 v11, 0xf0f0f0f0, v51
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_perm_b32 v17, s7, v9, 0x5010400
	v_cvt_f32_ubyte0_e32 v10, v10
	v_perm_b32 v9, s7, v9, 0x7030602
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_pk_add_f16 v17, 0xd400, v17 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v50, v99, -v10, 0
	v_pk_add_f16 v10, 0xd400, v19 op_sel_hi:[0,1]
	v_and_b32_e32 v19, 0xf0f0f0f0, v52
	v_pk_add_f16 v9, 0xd400, v9 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4)
	v_pk_fma_f16 v51, v17, v49, v50 op_sel_hi:[1,0,0]
	v_perm_b32 v17, s7, v11, 0x5010400
	v_perm_b32 v11, s7, v11, 0x7030602
	v_perm_b32 v20, s7, v19, 0x5010400
	v_perm_b32 v19, s7, v19, 0x7030602
	v_pk_fma_f16 v9, v9, v49, v50 op_sel_hi:[1,0,0]
	v_pk_add_f16 v17, 0xd400, v17 op_sel_hi:[0,1]
	v_pk_add_f16 v11, 0xd400, v11 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xd400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v19, 0xd400, v19 op_sel_hi:[0,1]
	v_pk_fma_f16 v10, v10, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v52, v18, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v118, v17, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v11, v11, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v119, v20, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v120, v19, v49, v50 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v17, v51 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v18, v9 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v19, v10 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v20, v52 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v21, v118 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v22, v11 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v23, v119 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v24, v120 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[110:117], v[102:109], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v98, v51 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v99, v9 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v100, v10 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v101, v52 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[106:109], v0 offset:144
	ds_load_b128 v[110:113], v0 offset:176
	ds_swizzle_b32 v102, v118 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v103, v11 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v104, v119 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v105, v120 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[65:72], v[33:40], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_co_u32 v9, vcc_lo, v90, v12
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v10, null, 0, v91, vcc_lo
	v_and_b32_e32 v33, 0xf0f0f0f0, v41
	v_and_b32_e32 v34, 0xf0f0f0f0, v42
	v_and_b32_e32 v37, 0xf0f0f0f0, v43
	global_load_b128 v[9:12], v[9:10], off
	v_and_b32_e32 v38, 0xf0f0f0f0, v44
	v_perm_b32 v35, s7, v33, 0x5010400
	v_perm_b32 v33, s7, v33, 0x7030602
	v_perm_b32 v36, s7, v34, 0x5010400
	v_perm_b32 v34, s7, v34, 0x7030602
	ds_load_b128 v[114:117], v0 offset:192
	ds_load_b128 v[118:121], v0 offset:224
	v_pk_add_f16 v35, 0xd400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v36, 0xd400, v36 op_sel_hi:[0,1]
	v_pk_add_f16 v34, 0xd400, v34 op_sel_hi:[0,1]
	s_waitcnt vmcnt(2)
	ds_store_b128 v93, v[57:60] offset:5440
	v_pk_fma_f16 v61, v35, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v62, v33, v49, v50 op_sel_hi:[1,0,0]
	v_perm_b32 v33, s7, v37, 0x5010400
	v_perm_b32 v35, s7, v37, 0x7030602
	v_perm_b32 v37, s7, v38, 0x5010400
	v_perm_b32 v38, s7, v38, 0x7030602
	v_pk_fma_f16 v63, v36, v49, v50 op_sel_hi:[1,0,0]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v35, 0xd400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v36, 0xd400, v37 op_sel_hi:[0,1]
	v_pk_add_f16 v37, 0xd400, v38 op_sel_hi:[0,1]
	v_pk_fma_f16 v64, v34, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v69, v33, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v70, v35, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v71, v36, v49, v50 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v72, v37, v49, v50 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v33, v61 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v34, v62 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v35, v63 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v36, v64 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v37, v69 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v38, v70 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v39, v71 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v40, v72 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[25:32], v[17:24], v[1:8]
	; sched_barrier mask(0x00000000)
	s_mulk_i32 s9, 0x90
	ds_swizzle_b32 v18, v62 offset:swizzle(BITMASK_PERM,"1pppp")
	v_add_nc_u32_e32 v122, s9, v82
	v_add_nc_u32_e32 v17, s9, v80
	ds_swizzle_b32 v19, v63 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v20, v64 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v21, v69 offset:swizzle(BITMASK_PERM,"1pppp")
	s_clause 0x2
	global_load_b128 v[41:44], v122, s[10:11] offset:32
	global_load_b128 v[65:68], v17, s[10:11]
	global_load_b128 v[49:52], v122, s[10:11] offset:16
	ds_swizzle_b32 v17, v61 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v22, v70 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v23, v71 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v24, v72 offset:swizzle(BITMASK_PERM,"1pppp")
	v_lshrrev_b32_e32 v54, v87, v54
	ds_load_b128 v[25:28], v0 offset:208
	ds_load_b128 v[29:32], v0 offset:240
	v_lshrrev_b32_e32 v57, v86, v56
	v_and_b32_e32 v54, 0x3030, v54
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_and_or_b32 v62, 0xf0f, v57, v54
	v_lshrrev_b32_e32 v54, v87, v55
	v_cvt_f32_ubyte0_e32 v55, v62
	s_delay_alu instid0(VALU_DEP_2)
	v_and_b32_e32 v54, 0x3030, v54
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[106:113], v[98:105], v[1:8]
	; sched_barrier mask(0x00000000)
	v_lshrrev_b32_e32 v56, v92, v56
	v_and_b32_e32 v57, 0xf0f0f0f, v45
	v_and_b32_e32 v58, 0xf0f0f0f, v46
	v_fma_mixlo_f16 v63, v53, v55, 0 op_sel_hi:[1,0,0]
	v_and_b32_e32 v55, 0xf0f0f0f, v48
	v_and_or_b32 v64, 0xf0f, v56, v54
	v_perm_b32 v56, s4, v57, 0x5010400
	v_and_b32_e32 v54, 0xf0f0f0f, v47
	v_perm_b32 v57, 0x64646464, v57, s5
	v_perm_b32 v60, s4, v58, 0x5010400
	v_cvt_f32_ubyte0_e32 v59, v64
	v_pk_add_f16 v56, 0xe400, v56 op_sel_hi:[0,1]
	v_perm_b32 v58, 0x64646464, v58, s5
	v_perm_b32 v61, s4, v54, 0x5010400
	v_pk_add_f16 v57, 0xe400, v57 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v69, v53, -v59, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v54, 0x64646464, v54, s5
	v_pk_add_f16 v59, 0xe400, v60 op_sel_hi:[0,1]
	v_pk_add_f16 v58, 0xe400, v58 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4)
	v_pk_fma_f16 v70, v56, v63, v69 op_sel_hi:[1,0,0]
	v_perm_b32 v56, s4, v55, 0x5010400
	v_perm_b32 v55, 0x64646464, v55, s5
	v_pk_fma_f16 v71, v57, v63, v69 op_sel_hi:[1,0,0]
	v_pk_add_f16 v57, 0xe400, v61 op_sel_hi:[0,1]
	v_pk_add_f16 v54, 0xe400, v54 op_sel_hi:[0,1]
	v_pk_add_f16 v56, 0xe400, v56 op_sel_hi:[0,1]
	v_pk_add_f16 v55, 0xe400, v55 op_sel_hi:[0,1]
	v_pk_fma_f16 v72, v59, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v98, v58, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v99, v57, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v100, v54, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v101, v56, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v102, v55, v63, v69 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v54, v70 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v55, v71 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v56, v72 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v57, v98 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v58, v99 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v59, v100 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v60, v101 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v61, v102 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(18)
	v_wmma_f32_16x16x16_f16 v[1:8], v[114:121], v[33:40], v[1:8]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_swizzle_b32 v36, v98 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v37, v99 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v38, v100 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v39, v101 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v40, v102 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[98:101], v0 offset:4352
	ds_load_b128 v[106:109], v0 offset:4368
	ds_load_b128 v[102:105], v0 offset:4384
	ds_load_b128 v[110:113], v0 offset:4400
	ds_swizzle_b32 v33, v70 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v34, v71 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v35, v72 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[1:8], v[25:32], v[17:24], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v17, 0xf0f0f0f, v97
	v_and_b32_e32 v18, 0xf0f0f0f, v96
	v_and_b32_e32 v19, 0xf0f0f0f, v95
	v_and_b32_e32 v20, 0xf0f0f0f, v94
	ds_load_b128 v[25:28], v0 offset:4416
	ds_load_b128 v[29:32], v0 offset:4448
	v_perm_b32 v21, s4, v17, 0x5010400
	v_perm_b32 v17, 0x64646464, v17, s5
	v_perm_b32 v22, s4, v18, 0x5010400
	v_perm_b32 v18, 0x64646464, v18, s5
	v_perm_b32 v23, s4, v19, 0x5010400
	v_pk_add_f16 v21, 0xe400, v21 op_sel_hi:[0,1]
	v_pk_add_f16 v17, 0xe400, v17 op_sel_hi:[0,1]
	v_perm_b32 v19, 0x64646464, v19, s5
	v_pk_add_f16 v22, 0xe400, v22 op_sel_hi:[0,1]
	v_pk_add_f16 v18, 0xe400, v18 op_sel_hi:[0,1]
	v_pk_fma_f16 v70, v21, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v71, v17, v63, v69 op_sel_hi:[1,0,0]
	v_perm_b32 v17, s4, v20, 0x5010400
	v_perm_b32 v20, 0x64646464, v20, s5
	v_pk_add_f16 v21, 0xe400, v23 op_sel_hi:[0,1]
	v_pk_add_f16 v19, 0xe400, v19 op_sel_hi:[0,1]
	v_pk_fma_f16 v72, v22, v63, v69 op_sel_hi:[1,0,0]
	v_pk_add_f16 v17, 0xe400, v17 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	v_pk_fma_f16 v114, v18, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v115, v21, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v116, v19, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v117, v17, v63, v69 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v63, v20, v63, v69 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v17, v70 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v18, v71 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v19, v72 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v20, v114 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v21, v115 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v22, v116 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v23, v117 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v24, v63 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(14)
	v_wmma_f32_16x16x16_f16 v[1:8], v[98:105], v[54:61], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v98, v70 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v99, v71 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v100, v72 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v101, v114 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v102, v115 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v103, v116 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v104, v117 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[114:117], v0 offset:4432
	ds_load_b128 v[118:121], v0 offset:4464
	ds_swizzle_b32 v105, v63 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(20)
	v_wmma_f32_16x16x16_f16 v[1:8], v[106:113], v[33:40], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v33, 0xf0f0f0f0, v45
	v_and_b32_e32 v34, 0xf0f0f0f0, v46
	v_cvt_f32_ubyte1_e32 v35, v62
	v_cvt_f32_ubyte1_e32 v36, v64
	ds_load_b128 v[106:109], v0 offset:4480
	ds_load_b128 v[110:113], v0 offset:4512
	v_perm_b32 v37, s7, v33, 0x5010400
	v_perm_b32 v33, s7, v33, 0x7030602
	v_perm_b32 v38, s7, v34, 0x5010400
	v_fma_mixlo_f16 v54, v53, v35, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v53, v53, -v36, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v35, 0xd400, v37 op_sel_hi:[0,1]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v36, 0xd400, v38 op_sel_hi:[0,1]
	v_and_b32_e32 v37, 0xf0f0f0f0, v47
	v_and_b32_e32 v38, 0xf0f0f0f0, v48
	v_perm_b32 v34, s7, v34, 0x7030602
	v_pk_fma_f16 v45, v35, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v46, v33, v54, v53 op_sel_hi:[1,0,0]
	v_perm_b32 v33, s7, v37, 0x5010400
	v_perm_b32 v35, s7, v37, 0x7030602
	v_perm_b32 v37, s7, v38, 0x5010400
	v_perm_b32 v38, s7, v38, 0x7030602
	v_pk_add_f16 v34, 0xd400, v34 op_sel_hi:[0,1]
	v_pk_fma_f16 v47, v36, v54, v53 op_sel_hi:[1,0,0]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v35, 0xd400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v36, 0xd400, v37 op_sel_hi:[0,1]
	v_pk_add_f16 v37, 0xd400, v38 op_sel_hi:[0,1]
	v_pk_fma_f16 v48, v34, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v55, v33, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v56, v35, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v57, v36, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v58, v37, v54, v53 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v33, v45 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v34, v46 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v35, v47 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v36, v48 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v37, v55 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v38, v56 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v39, v57 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v40, v58 offset:swizzle(BITMASK_PERM,"0pppp")
	s_waitcnt vmcnt(4)
	ds_store_b128 v93, v[13:16]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[25:32], v[17:24], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_co_u32 v13, vcc_lo, v73, s8
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v14, null, 0, v74, vcc_lo
	ds_swizzle_b32 v15, v47 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v16, v48 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v17, v55 offset:swizzle(BITMASK_PERM,"1pppp")
	global_load_b128 v[61:64], v[13:14], off offset:256
	ds_swizzle_b32 v13, v45 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v14, v46 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v18, v56 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v19, v57 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v20, v58 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[21:24], v0 offset:4496
	ds_load_b128 v[25:28], v0 offset:4528
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[114:121], v[98:105], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_nc_u32_e32 v31, 64, v122
	v_add_co_u32 v29, vcc_lo, v75, s8
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v30, null, 0, v76, vcc_lo
	s_clause 0x1
	global_load_b128 v[45:48], v31, s[10:11] offset:16
	global_load_b128 v[69:72], v31, s[10:11] offset:32
	global_load_b128 v[57:60], v[29:30], off offset:256
	v_and_b32_e32 v29, 0xf0f0f0f0, v97
	v_and_b32_e32 v30, 0xf0f0f0f0, v96
	v_and_b32_e32 v55, 0xf0f0f0f0, v95
	v_and_b32_e32 v56, 0xf0f0f0f0, v94
	ds_load_b128 v[122:125], v0 offset:4544
	ds_load_b128 v[126:129], v0 offset:4576
	v_perm_b32 v31, s7, v29, 0x5010400
	v_perm_b32 v29, s7, v29, 0x7030602
	v_perm_b32 v32, s7, v30, 0x5010400
	v_perm_b32 v30, s7, v30, 0x7030602
	v_perm_b32 v94, s7, v55, 0x5010400
	v_perm_b32 v55, s7, v55, 0x7030602
	v_perm_b32 v95, s7, v56, 0x5010400
	v_perm_b32 v56, s7, v56, 0x7030602
	v_pk_add_f16 v31, 0xd400, v31 op_sel_hi:[0,1]
	v_pk_add_f16 v29, 0xd400, v29 op_sel_hi:[0,1]
	v_pk_add_f16 v32, 0xd400, v32 op_sel_hi:[0,1]
	v_pk_add_f16 v30, 0xd400, v30 op_sel_hi:[0,1]
	v_pk_add_f16 v94, 0xd400, v94 op_sel_hi:[0,1]
	v_pk_add_f16 v55, 0xd400, v55 op_sel_hi:[0,1]
	v_pk_add_f16 v95, 0xd400, v95 op_sel_hi:[0,1]
	v_pk_add_f16 v56, 0xd400, v56 op_sel_hi:[0,1]
	v_pk_fma_f16 v31, v31, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v29, v29, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v32, v32, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v30, v30, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v94, v94, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v55, v55, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v95, v95, v54, v53 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v53, v56, v54, v53 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v114, v31 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v115, v29 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v116, v32 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v117, v30 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v118, v94 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v119, v55 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v120, v95 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v121, v53 offset:swizzle(BITMASK_PERM,"0pppp")
	s_waitcnt vmcnt(7)
	ds_store_b128 v93, v[9:12] offset:1088
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(22)
	v_wmma_f32_16x16x16_f16 v[1:8], v[106:113], v[33:40], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_load_b128 v[130:133], v0 offset:4560
	ds_load_b128 v[134:137], v0 offset:4592
	s_waitcnt vmcnt(5)
	v_bfe_u32 v9, v66, v86, 6
	v_lshrrev_b32_e32 v100, v86, v66
	v_cvt_f32_f16_e32 v98, v65.l
	v_cvt_f32_f16_e32 v99, v65.h
	ds_swizzle_b32 v102, v31 offset:swizzle(BITMASK_PERM,"1pppp")
	v_cvt_f32_ubyte0_e32 v9, v9
	ds_swizzle_b32 v103, v29 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v104, v32 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v105, v30 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v106, v94 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v107, v55 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v108, v95 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v109, v53 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(21)
	v_wmma_f32_16x16x16_f16 v[1:8], v[21:28], v[13:20], v[1:8]
	; sched_barrier mask(0x00000000)
	v_bfe_u32 v10, v67, v86, 6
	s_waitcnt vmcnt(4)
	v_and_b32_e32 v11, 0xf0f0f0f, v49
	v_fma_mixlo_f16 v94, v65, v9, 0 op_sel_hi:[1,0,0]
	v_and_b32_e32 v12, 0xf0f0f0f, v50
	v_and_b32_e32 v13, 0xf0f0f0f, v52
	v_cvt_f32_ubyte0_e32 v9, v10
	v_perm_b32 v14, s4, v11, 0x5010400
	v_perm_b32 v11, 0x64646464, v11, s5
	v_and_b32_e32 v10, 0xf0f0f0f, v51
	v_mov_b16_e32 v94.h, v94.l
	v_fma_mixlo_f16 v95, v65, -v9, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v9, s4, v12, 0x5010400
	v_pk_add_f16 v11, 0xe400, v11 op_sel_hi:[0,1]
	v_perm_b32 v12, 0x64646464, v12, s5
	v_perm_b32 v15, s4, v10, 0x5010400
	v_mov_b16_e32 v95.h, v95.l
	v_pk_add_f16 v9, 0xe400, v9 op_sel_hi:[0,1]
	v_perm_b32 v10, 0x64646464, v10, s5
	v_pk_add_f16 v14, 0xe400, v14 op_sel_hi:[0,1]
	v_pk_add_f16 v12, 0xe400, v12 op_sel_hi:[0,1]
	v_pk_fma_f16 v18, v11, v94, v95 op_sel_hi:[1,0,0]
	v_perm_b32 v11, s4, v13, 0x5010400
	v_perm_b32 v13, 0x64646464, v13, s5
	v_pk_fma_f16 v19, v9, v94, v95 op_sel_hi:[1,0,0]
	v_pk_add_f16 v9, 0xe400, v15 op_sel_hi:[0,1]
	v_pk_add_f16 v10, 0xe400, v10 op_sel_hi:[0,1]
	v_pk_add_f16 v11, 0xe400, v11 op_sel_hi:[0,1]
	v_pk_add_f16 v13, 0xe400, v13 op_sel_hi:[0,1]
	v_pk_fma_f16 v17, v14, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v20, v12, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v21, v9, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v22, v10, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v23, v11, v94, v95 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v24, v13, v94, v95 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v9, v17 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v10, v18 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v11, v19 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v12, v20 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v13, v21 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v14, v22 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v15, v23 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v16, v24 offset:swizzle(BITMASK_PERM,"0pppp")
	v_lshrrev_b32_e32 v101, v86, v67
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[122:129], v[114:121], v[1:8]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_load_b128 v[33:36], v0
	ds_load_b128 v[25:28], v0 offset:16
	ds_load_b128 v[37:40], v0 offset:32
	ds_load_b128 v[29:32], v0 offset:48
	ds_swizzle_b32 v17, v17 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v18, v18 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v19, v19 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v20, v20 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v21, v21 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v22, v22 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v23, v23 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v24, v24 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[1:8], v[130:137], v[102:109], v[1:8]
	; sched_barrier mask(0x00000000)
	; sched_barrier mask(0x00000000)
	v_dual_mov_b32 v56, v68 :: v_dual_mov_b32 v55, v67
	v_dual_mov_b32 v54, v66 :: v_dual_mov_b32 v53, v65
	s_add_i32 s6, s6, 1
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmp_lg_u32 s6, 17
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_mul_u32_u24_e32 v0, 0x140, v78
	v_mad_u32_u24 v9, 0x140, v83, v85
	v_mov_b16_e32 v81.h, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	v_lshl_add_u32 v0, v79, 2, v0
	;;#ASMSTART
	;;#ASMEND
	s_mov_b32 s4, exec_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_add_nc_u32_e32 v10, 0x400, v0
	v_add_nc_u32_e32 v11, 0xa00, v0
	v_add_nc_u32_e32 v12, 0xe00, v0
	ds_store_2addr_b32 v0, v1, v2 offset1:160
	ds_store_2addr_b32 v10, v3, v4 offset0:64 offset1:224
	ds_store_2addr_b32 v11, v5, v6 offset1:160
	ds_store_2addr_b32 v12, v7, v8 offset0:64 offset1:224
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_load_b128 v[0:3], v9 offset:2560
	v_lshl_or_b32 v4, v77, 2, s13
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v4, 1, v4
	v_cmpx_gt_i32_e64 s12, v83
	s_cbranch_execz .LBB0_4
; %bb.3:
	v_mul_u32_u24_e32 v5, 0x140, v83
	v_mad_u64_u32 v[9:10], null, s0, v83, s[2:3]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_add_nc_u32_e32 v5, v5, v85
	v_mad_u64_u32 v[10:11], null, s1, v83, v[10:11]
	ds_load_b128 v[5:8], v5
	s_waitcnt lgkmcnt(0)
	v_cvt_f16_f32_e32 v11.l, v5
	v_add_co_u32 v5, vcc_lo, v9, v4
	v_cvt_f16_f32_e32 v11.h, v6
	v_cvt_f16_f32_e32 v12.h, v8
	v_cvt_f16_f32_e32 v12.l, v7
	v_add_co_ci_u32_e64 v6, null, 0, v10, vcc_lo
	global_store_b64 v[5:6], v[11:12], off
.LBB0_4:
	s_or_b32 exec_lo, exec_lo, s4
	v_or_b32_e32 v5, 8, v83
	s_mov_b32 s4, exec_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_cmpx_gt_i32_e64 s12, v5
	s_cbranch_execz .LBB0_6
; %bb.5:
	v_mad_u64_u32 v[6:7], null, s0, v5, s[2:3]
	s_waitcnt lgkmcnt(0)
	v_cvt_f16_f32_e32 v9.h, v3
	v_cvt_f16_f32_e32 v9.l, v2
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_mad_u64_u32 v[7:8], null, s1, v5, v[7:8]
	v_cvt_f16_f32_e32 v8.l, v0
	v_add_co_u32 v0, vcc_lo, v6, v4
	v_cvt_f16_f32_e32 v8.h, v1
	v_add_co_ci_u32_e64 v1, null, 0, v7, vcc_lo
	global_store_b64 v[0:1], v[8:9], off
.LBB0_6:
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m9_16_matmul
		.amdhsa_group_segment_fixed_size 8704
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 52
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 138
		.amdhsa_next_free_sgpr 17
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
		.amdhsa_inst_pref_size 46
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	q4_k_f16_m9_16_matmul, .Lfunc_end0-q4_k_f16_m9_16_matmul
                                        ; -- End function
	.set q4_k_f16_m9_16_matmul.num_vgpr, 138
	.set q4_k_f16_m9_16_matmul.num_agpr, 0
	.set q4_k_f16_m9_16_matmul.numbered_sgpr, 17
	.set q4_k_f16_m9_16_matmul.num_named_barrier, 0
	.set q4_k_f16_m9_16_matmul.private_seg_size, 0
	.set q4_k_f16_m9_16_matmul.uses_vcc, 1
	.set q4_k_f16_m9_16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m9_16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m9_16_matmul.has_recursion, 0
	.set q4_k_f16_m9_16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 5840
; TotalNumSgprs: 19
; NumVgprs: 138
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 8704 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 17
; NumSGPRsForWavesPerEU: 19
; NumVGPRsForWavesPerEU: 138
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 7, 3214868480
	.fill 96, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .actual_access:  read_only
        .address_space:  global
        .offset:         0
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  read_only
        .address_space:  global
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .actual_access:  write_only
        .address_space:  global
        .offset:         16
        .size:           8
        .value_kind:     global_buffer
      - .offset:         24
        .size:           8
        .value_kind:     by_value
      - .offset:         32
        .size:           8
        .value_kind:     by_value
      - .offset:         40
        .size:           8
        .value_kind:     by_value
      - .offset:         48
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 8704
    .kernarg_segment_align: 8
    .kernarg_segment_size: 52
    .max_flat_workgroup_size: 128
    .name:           q4_k_f16_m9_16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 128
      - 1
      - 1
    .sgpr_count:     19
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m9_16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     138
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1151
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
