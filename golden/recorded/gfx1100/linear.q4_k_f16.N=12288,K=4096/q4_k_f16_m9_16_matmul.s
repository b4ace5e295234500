	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m9_16_matmul           ; -- Begin function q4_k_f16_m9_16_matmul
	.p2align	8
	.type	q4_k_f16_m9_16_matmul,@function
q4_k_f16_m9_16_matmul:                  ; @q4_k_f16_m9_16_matmul
; %bb.0:
	s_clause 0x3
	s_load_b128 s[4:7], s[0:1], 0x18
	s_load_b128 s[8:11], s[0:1], 0x0
	s_load_b64 s[12:13], s[0:1], 0x10
	s_load_b64 s[2:3], s[0:1], 0x28
	s_mul_hi_u32 s14, s15, 0xaaaaaaab
	s_load_b32 s1, s[0:1], 0x30
	s_lshr_b32 s0, s14, 7
	v_lshrrev_b32_e32 v40, 5, v0
	s_mulk_i32 s0, 0xc0
	v_and_b32_e32 v41, 15, v0
	s_sub_i32 s0, s15, s0
	v_min_u32_e32 v1, 5, v0
	s_lshl_b32 s14, s0, 6
	v_readfirstlane_b32 s15, v40
	v_lshlrev_b32_e32 v2, 1, v41
	v_or_b32_e32 v4, 4, v40
	v_bfe_u32 v10, v0, 4, 1
	v_or_b32_e32 v5, 8, v40
	v_or_b32_e32 v11, 12, v40
	v_lshlrev_b32_e32 v112, 2, v0
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s7, s7, s14
	s_mul_hi_u32 s16, s6, s14
	s_mul_i32 s17, s6, s14
	s_add_i32 s16, s16, s7
	s_add_u32 s10, s10, s17
	s_addc_u32 s11, s11, s16
	s_lshl_b32 s7, s15, 4
	v_mul_u32_u24_e32 v145, 0x210, v40
	v_and_or_b32 v109, 0xffffffe0, s7, v2
	v_mad_u64_u32 v[2:3], null, s0, 6, v[1:2]
	s_add_i32 s0, s1, -1
	s_and_b32 s7, s15, 1
	v_or_b32_e32 v3, 1, v109
	v_min_u32_e32 v1, s0, v40
	v_lshl_or_b32 v42, s7, 1, v10
	v_mul_lo_u32 v9, v109, s6
	v_min_u32_e32 v5, s0, v5
	v_mul_lo_u32 v15, v3, s6
	v_min_u32_e32 v3, s0, v4
	v_and_b32_e32 v4, 15, v2
	v_mad_u64_u32 v[6:7], null, s4, v1, s[8:9]
	v_lshlrev_b32_e32 v110, 5, v42
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_mad_u64_u32 v[31:32], null, s4, v3, s[8:9]
	v_min_u32_e32 v12, s0, v4
	v_lshlrev_b32_e32 v4, 3, v2
	v_min_u32_e32 v11, s0, v11
	v_mad_u64_u32 v[34:35], null, s5, v1, v[7:8]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_mad_u64_u32 v[1:2], null, s4, v12, s[8:9]
	v_and_b32_e32 v13, 0x7f80, v4
	v_mad_u64_u32 v[35:36], null, s5, v3, v[32:33]
	v_mad_u64_u32 v[7:8], null, s4, v5, s[8:9]
	v_mad_u64_u32 v[32:33], null, s4, v11, s[8:9]
	v_mad_u64_u32 v[3:4], null, s5, v12, v[2:3]
	v_min_u32_e32 v2, 0x1ffe, v13
	v_add_nc_u32_e32 v12, v9, v110
	v_mad_u64_u32 v[36:37], null, s5, v5, v[8:9]
	v_mad_u64_u32 v[37:38], null, s5, v11, v[33:34]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v1, vcc_lo, v1, v2
	v_add_co_ci_u32_e64 v2, null, 0, v3, vcc_lo
	v_add_nc_u32_e32 v8, s6, v12
	global_load_d16_b16 v111, v[1:2], off
	s_clause 0x5
	global_load_b128 v[55:58], v12, s[10:11] offset:32
	global_load_b128 v[79:82], v12, s[10:11] offset:16
	global_load_b128 v[43:46], v8, s[10:11] offset:32
	global_load_b128 v[63:66], v8, s[10:11] offset:16
	global_load_b128 v[2:5], v9, s[10:11]
	global_load_b128 v[71:74], v9, s[10:11] offset:144
	v_lshlrev_b32_e32 v1, 7, v0
	s_clause 0x5
	global_load_b128 v[75:78], v12, s[10:11] offset:160
	global_load_b128 v[51:54], v12, s[10:11] offset:176
	global_load_b128 v[11:14], v15, s[10:11]
	global_load_b128 v[67:70], v15, s[10:11] offset:144
	global_load_b128 v[59:62], v8, s[10:11] offset:160
	global_load_b128 v[47:50], v8, s[10:11] offset:176
	v_and_b32_e32 v8, 0x70, v112
	v_and_b32_e32 v113, 0x180, v1
	s_cmp_eq_u32 s7, 0
	s_mul_i32 s8, s7, 0x3030
	s_mul_i32 s9, s7, 0xffffcfd0
	v_add_co_u32 v118, s0, v6, v8
	v_add_co_u32 v1, vcc_lo, v6, v113
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v15, null, 0, v34, vcc_lo
	v_add_co_u32 v16, vcc_lo, v31, v113
	v_add_co_ci_u32_e64 v17, null, 0, v35, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v19, vcc_lo, v1, v8
	v_add_co_ci_u32_e64 v20, null, 0, v15, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v23, vcc_lo, v16, v8
	v_add_co_ci_u32_e64 v24, null, 0, v17, vcc_lo
	v_add_co_u32 v1, vcc_lo, v7, v113
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v15, null, 0, v36, vcc_lo
	v_add_co_u32 v16, vcc_lo, v32, v113
	v_add_co_ci_u32_e64 v17, null, 0, v37, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v27, vcc_lo, v1, v8
	v_add_co_ci_u32_e64 v28, null, 0, v15, vcc_lo
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_co_u32 v38, vcc_lo, v16, v8
	v_add_co_ci_u32_e64 v39, null, 0, v17, vcc_lo
	s_clause 0x7
	global_load_b128 v[15:18], v[19:20], off
	global_load_b128 v[87:90], v[19:20], off offset:512
	global_load_b128 v[19:22], v[23:24], off
	global_load_b128 v[91:94], v[23:24], off offset:512
	global_load_b128 v[23:26], v[27:28], off
	global_load_b128 v[95:98], v[27:28], off offset:512
	global_load_b128 v[27:30], v[38:39], off
	global_load_b128 v[83:86], v[38:39], off offset:512
	v_cmp_eq_u32_e32 vcc_lo, 3, v42
	v_dual_mov_b32 v1, 0 :: v_dual_and_b32 v114, 16, v0
	v_and_b32_e32 v33, 31, v0
	v_add_co_ci_u32_e64 v119, null, 0, v34, s0
	v_cndmask_b32_e64 v117, 2, 18, vcc_lo
	s_cselect_b32 vcc_lo, -1, 0
	v_lshl_or_b32 v116, s7, 2, v114
	v_lshlrev_b32_e32 v126, 4, v33
	v_mul_u32_u24_e32 v33, 0x210, v41
	s_addk_i32 s9, 0x3f3f
	s_mov_b32 s5, 0x7030602
	s_mov_b32 s4, 0x64646464
	v_mad_u32_u24 v38, 0x210, v40, v126
	v_lshl_add_u32 v115, s7, 5, v33
	v_add_co_u32 v120, s0, v31, v8
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_add_co_ci_u32_e64 v121, null, 0, v35, s0
	v_add_co_u32 v122, s0, v7, v8
	v_add_co_ci_u32_e64 v123, null, 0, v36, s0
	s_mov_b32 s15, 1
	s_mov_b32 s16, 0x54545454
	s_waitcnt vmcnt(7)
	ds_store_b128 v38, v[15:18]
	s_waitcnt vmcnt(5)
	ds_store_b128 v38, v[19:22] offset:2112
	s_waitcnt vmcnt(3)
	ds_store_b128 v38, v[23:26] offset:4224
	s_waitcnt vmcnt(1)
	ds_store_b128 v38, v[27:30] offset:6336
	v_lshrrev_b32_e32 v34, v117, v13
	v_cndmask_b32_e32 v13, v14, v13, vcc_lo
	v_lshrrev_b32_e32 v33, v117, v12
	v_dual_cndmask_b32 v12, v14, v12 :: v_dual_and_b32 v39, 0xf0f0f0f, v63
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_and_b32_e32 v34, s8, v34
	v_lshrrev_b32_e32 v13, v116, v13
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_and_b32_e32 v33, s8, v33
	v_lshrrev_b32_e32 v12, v114, v12
	v_lshrrev_b32_e32 v6, v117, v3
	v_cndmask_b32_e32 v3, v5, v3, vcc_lo
	v_and_or_b32 v128, v13, s9, v34
	v_perm_b32 v13, 0x64646464, v39, s5
	v_cndmask_b32_e32 v5, v5, v4, vcc_lo
	v_lshrrev_b32_e32 v4, v117, v4
	v_and_b32_e32 v7, 0xf0f0f0f, v79
	v_cvt_f32_ubyte0_e32 v18, v128
	v_pk_add_f16 v13, 0xe400, v13 op_sel_hi:[0,1]
	v_lshrrev_b32_e32 v5, v116, v5
	v_and_b32_e32 v31, 0xf0f0f0f, v81
	v_perm_b32 v14, s4, v7, 0x5010400
	v_fma_mixlo_f16 v130, v11, -v18, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mov_b32_e32 v18, v1
	v_and_or_b32 v127, v12, s9, v33
	v_and_b32_e32 v5, s9, v5
	v_perm_b32 v12, s4, v39, 0x5010400
	v_mov_b16_e64 v130.h, v130.l
	v_perm_b32 v7, 0x64646464, v7, s5
	v_cvt_f32_ubyte0_e32 v17, v127
	v_and_or_b32 v107, v4, s8, v5
	v_pk_add_f16 v12, 0xe400, v12 op_sel_hi:[0,1]
	v_and_b32_e32 v42, 0xf0f0f0f, v66
	v_pk_add_f16 v4, 0xe400, v7 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v129, v11, v17, 0 op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte0_e32 v16, v107
	v_dual_mov_b32 v17, v1 :: v_dual_and_b32 v40, 0xf0f0f0f, v64
	v_and_b32_e32 v41, 0xf0f0f0f, v65
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_mov_b16_e64 v129.h, v129.l
	v_fma_mixlo_f16 v102, v2, -v16, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_f16_e32 v103, v2.l
	v_perm_b32 v33, 0x64646464, v40, s5
	v_perm_b32 v34, s4, v41, 0x5010400
	v_pk_fma_f16 v138, v13, v129, v130 op_sel_hi:[1,0,0]
	v_mov_b32_e32 v13, v1
	v_lshrrev_b32_e32 v3, v114, v3
	v_pk_fma_f16 v137, v12, v129, v130 op_sel_hi:[1,0,0]
	v_mov_b32_e32 v12, v1
	v_perm_b32 v36, s4, v31, 0x5010400
	v_mov_b16_e32 v102.h, v102.l
	v_and_b32_e32 v3, s9, v3
	v_perm_b32 v31, 0x64646464, v31, s5
	v_cvt_f32_f16_e32 v104, v2.h
	v_pk_add_f16 v7, 0xe400, v36 op_sel_hi:[0,1]
	v_perm_b32 v36, s4, v42, 0x5010400
	v_and_or_b32 v108, v6, s8, v3
	v_pk_add_f16 v3, 0xe400, v14 op_sel_hi:[0,1]
	v_cvt_f32_f16_e32 v106, v11.l
	v_cvt_f32_f16_e32 v105, v11.h
	v_pk_add_f16 v20, 0xe400, v33 op_sel_hi:[0,1]
	v_cvt_f32_ubyte0_e32 v15, v108
	v_pk_add_f16 v21, 0xe400, v34 op_sel_hi:[0,1]
	v_pk_add_f16 v11, 0xe400, v36 op_sel_hi:[0,1]
	ds_swizzle_b32 v27, v137 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v140, v20, v129, v130 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v101, v2, v15, 0 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v141, v21, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v143, v11, v129, v130 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v28, v138 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v30, v140 offset:swizzle(BITMASK_PERM,"0pppp")
	v_mov_b16_e32 v101.h, v101.l
	v_mov_b32_e32 v11, v1
	ds_swizzle_b32 v33, v143 offset:swizzle(BITMASK_PERM,"0pppp")
	v_add_nc_u32_e32 v126, v145, v126
	v_mov_b32_e32 v16, v1
	v_pk_fma_f16 v133, v7, v101, v102 op_sel_hi:[1,0,0]
	v_mov_b32_e32 v7, v1
	v_add_co_u32 v124, s0, v32, v8
	v_and_b32_e32 v32, 0xf0f0f0f, v82
	v_add_co_ci_u32_e64 v125, null, 0, v37, s0
	v_and_b32_e32 v8, 0xf0f0f0f, v80
	v_pk_fma_f16 v99, v3, v101, v102 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4)
	v_perm_b32 v37, s4, v32, 0x5010400
	v_perm_b32 v32, 0x64646464, v32, s5
	v_pk_fma_f16 v100, v4, v101, v102 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v23, v133 offset:swizzle(BITMASK_PERM,"0pppp")
	v_mov_b32_e32 v3, v1
	v_pk_add_f16 v14, 0xe400, v37 op_sel_hi:[0,1]
	v_perm_b32 v37, 0x64646464, v42, s5
	ds_swizzle_b32 v20, v100 offset:swizzle(BITMASK_PERM,"0pppp")
	v_mov_b32_e32 v4, v1
	v_pk_fma_f16 v135, v14, v101, v102 op_sel_hi:[1,0,0]
	v_pk_add_f16 v15, 0xe400, v37 op_sel_hi:[0,1]
	v_mov_b32_e32 v14, v1
	ds_swizzle_b32 v25, v135 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v144, v15, v129, v130 op_sel_hi:[1,0,0]
	v_mov_b32_e32 v15, v1
	v_perm_b32 v35, s4, v8, 0x5010400
	v_perm_b32 v8, 0x64646464, v8, s5
	ds_swizzle_b32 v34, v144 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_add_f16 v5, 0xe400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v6, 0xe400, v8 op_sel_hi:[0,1]
	v_pk_add_f16 v8, 0xe400, v31 op_sel_hi:[0,1]
	v_pk_add_f16 v31, 0xe400, v32 op_sel_hi:[0,1]
	v_perm_b32 v32, s4, v40, 0x5010400
	v_perm_b32 v35, 0x64646464, v41, s5
	v_pk_fma_f16 v131, v5, v101, v102 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v132, v6, v101, v102 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v134, v8, v101, v102 op_sel_hi:[1,0,0]
	v_pk_add_f16 v19, 0xe400, v32 op_sel_hi:[0,1]
	v_pk_add_f16 v2, 0xe400, v35 op_sel_hi:[0,1]
	v_pk_fma_f16 v136, v31, v101, v102 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v21, v131 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v22, v132 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v139, v19, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v142, v2, v129, v130 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v19, v99 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v24, v134 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v26, v136 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v29, v139 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v31, v141 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v32, v142 offset:swizzle(BITMASK_PERM,"0pppp")
	v_mov_b32_e32 v2, v1
	v_mov_b32_e32 v5, v1
	v_mov_b32_e32 v6, v1
	v_mov_b32_e32 v8, v1
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_load_b128 v[35:38], v115
	ds_load_b128 v[39:42], v115 offset:64
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	ds_load_b128 v[153:156], v115 offset:16
	ds_load_b128 v[157:160], v115 offset:80
	ds_swizzle_b32 v145, v99 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v146, v100 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v147, v131 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v148, v132 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v149, v133 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v150, v134 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v151, v135 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v152, v136 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(10)
	v_wmma_f32_16x16x16_f16 v[1:8], v[35:42], v[19:26], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v131, v137 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v132, v138 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v133, v139 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v134, v140 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v135, v141 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v136, v142 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v137, v143 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v138, v144 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[11:18], v[35:42], v[27:34], v[11:18]
	; sched_barrier mask(0x00000000)
	s_min_u32 s17, s15, 7
	v_and_b32_e32 v20, 0xf0f0f0f, v55
	v_lshl_or_b32 v19, s17, 10, v113
	v_and_b32_e32 v21, 0xf0f0f0f, v56
	v_and_b32_e32 v24, 0xf0f0f0f, v57
	v_and_b32_e32 v25, 0xf0f0f0f, v58
	v_perm_b32 v22, s4, v20, 0x5010400
	v_add_co_u32 v99, s0, v118, v19
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v100, null, 0, v119, s0
	v_perm_b32 v20, 0x64646464, v20, s5
	v_perm_b32 v23, s4, v21, 0x5010400
	v_pk_add_f16 v22, 0xe400, v22 op_sel_hi:[0,1]
	global_load_b128 v[31:34], v[99:100], off
	v_perm_b32 v21, 0x64646464, v21, s5
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xe400, v23 op_sel_hi:[0,1]
	v_pk_fma_f16 v28, v22, v101, v102
	v_perm_b32 v22, 0x64646464, v24, s5
	v_pk_add_f16 v21, 0xe400, v21 op_sel_hi:[0,1]
	v_pk_fma_f16 v29, v20, v101, v102
	v_perm_b32 v20, s4, v24, 0x5010400
	v_perm_b32 v24, s4, v25, 0x5010400
	v_perm_b32 v25, 0x64646464, v25, s5
	v_pk_fma_f16 v30, v23, v101, v102
	v_pk_add_f16 v22, 0xe400, v22 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xe400, v24 op_sel_hi:[0,1]
	v_pk_add_f16 v24, 0xe400, v25 op_sel_hi:[0,1]
	v_pk_fma_f16 v35, v21, v101, v102
	v_pk_fma_f16 v37, v22, v101, v102
	v_pk_fma_f16 v36, v20, v101, v102
	v_pk_fma_f16 v38, v23, v101, v102
	v_pk_fma_f16 v39, v24, v101, v102
	ds_swizzle_b32 v20, v28 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v21, v29 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v22, v30 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v23, v35 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v24, v36 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v25, v37 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v26, v38 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v27, v39 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[161:164], v115 offset:128
	ds_load_b128 v[165:168], v115 offset:192
	s_waitcnt vmcnt(10)
	ds_store_b128 v126, v[87:90] offset:8448
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[153:160], v[145:152], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v40, 0xf0f0f0f, v43
	v_and_b32_e32 v41, 0xf0f0f0f, v44
	v_and_b32_e32 v42, 0xf0f0f0f, v45
	v_and_b32_e32 v87, 0xf0f0f0f, v46
	s_delay_alu instid0(VALU_DEP_4)
	v_perm_b32 v88, s4, v40, 0x5010400
	v_perm_b32 v40, 0x64646464, v40, s5
	v_perm_b32 v89, s4, v41, 0x5010400
	v_perm_b32 v41, 0x64646464, v41, s5
	v_perm_b32 v90, s4, v42, 0x5010400
	v_perm_b32 v42, 0x64646464, v42, s5
	v_pk_add_f16 v88, 0xe400, v88 op_sel_hi:[0,1]
	v_pk_add_f16 v40, 0xe400, v40 op_sel_hi:[0,1]
	v_pk_add_f16 v89, 0xe400, v89 op_sel_hi:[0,1]
	v_pk_add_f16 v41, 0xe400, v41 op_sel_hi:[0,1]
	v_pk_add_f16 v90, 0xe400, v90 op_sel_hi:[0,1]
	v_pk_add_f16 v42, 0xe400, v42 op_sel_hi:[0,1]
	v_pk_fma_f16 v88, v88, v129, v130
	v_pk_fma_f16 v169, v40, v129, v130
	v_pk_fma_f16 v89, v89, v129, v130
	v_pk_fma_f16 v170, v41, v129, v130
	v_pk_fma_f16 v90, v90, v129, v130
	v_pk_fma_f16 v171, v42, v129, v130
	ds_swizzle_b32 v139, v88 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v140, v169 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v141, v89 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v142, v170 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v143, v90 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v144, v171 offset:swizzle(BITMASK_PERM,"0pppp")
	v_perm_b32 v40, s4, v87, 0x5010400
	v_perm_b32 v87, 0x64646464, v87, s5
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_pk_add_f16 v40, 0xe400, v40 op_sel_hi:[0,1]
	v_pk_add_f16 v87, 0xe400, v87 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_pk_fma_f16 v172, v40, v129, v130
	v_pk_fma_f16 v87, v87, v129, v130
	ds_swizzle_b32 v145, v172 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v146, v87 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[153:160], v[131:138], v[11:18]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v129, v28 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v130, v29 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v131, v30 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v132, v35 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v133, v36 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v134, v37 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v135, v38 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v136, v39 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[147:150], v115 offset:144
	ds_load_b128 v[151:154], v115 offset:208
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[161:168], v[20:27], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_co_u32 v101, s0, v120, v19
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v102, null, 0, v121, s0
	ds_swizzle_b32 v20, v88 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v21, v169 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v22, v89 offset:swizzle(BITMASK_PERM,"1pppp")
	global_load_b128 v[39:42], v[101:102], off
	ds_swizzle_b32 v23, v170 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v24, v90 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v25, v171 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v26, v172 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v27, v87 offset:swizzle(BITMASK_PERM,"1pppp")
	v_lshrrev_b32_e32 v28, 8, v108
	v_lshrrev_b32_e32 v29, 8, v107
	s_waitcnt vmcnt(10)
	ds_store_b128 v126, v[91:94] offset:10560
	v_cvt_f32_u32_e32 v28, v28
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[161:168], v[139:146], v[11:18]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v30, 0xf0f0f0f0, v79
	v_and_b32_e32 v35, 0xf0f0f0f0, v80
	v_and_b32_e32 v36, 0xf0f0f0f0, v81
	v_and_b32_e32 v79, 0xf0f0f0f0, v82
	v_cvt_f32_u32_e32 v29, v29
	v_perm_b32 v37, s16, v30, 0x5010400
	v_perm_b32 v30, s16, v30, 0x7030602
	v_perm_b32 v38, s16, v35, 0x5010400
	v_perm_b32 v35, s16, v35, 0x7030602
	v_perm_b32 v80, s16, v36, 0x5010400
	v_perm_b32 v36, s16, v36, 0x7030602
	v_perm_b32 v81, s16, v79, 0x5010400
	v_perm_b32 v79, s16, v79, 0x7030602
	v_fma_mixlo_f16 v28, v103, v28, 0
	v_fma_mixlo_f16 v29, v104, -v29, 0
	v_pk_add_f16 v37, 0xd400, v37 op_sel_hi:[0,1]
	v_pk_add_f16 v30, 0xd400, v30 op_sel_hi:[0,1]
	v_pk_add_f16 v38, 0xd400, v38 op_sel_hi:[0,1]
	v_pk_add_f16 v35, 0xd400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v80, 0xd400, v80 op_sel_hi:[0,1]
	v_pk_add_f16 v36, 0xd400, v36 op_sel_hi:[0,1]
	v_pk_add_f16 v81, 0xd400, v81 op_sel_hi:[0,1]
	v_pk_add_f16 v79, 0xd400, v79 op_sel_hi:[0,1]
	v_pk_fma_f16 v37, v37, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v30, v30, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v38, v38, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v35, v35, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v80, v80, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v36, v36, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v81, v81, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v79, v79, v28, v29 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v87, v37 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v88, v30 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v89, v38 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v90, v35 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v91, v80 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v92, v36 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v93, v81 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v94, v79 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[137:140], v115 offset:256
	ds_load_b128 v[141:144], v115 offset:320
	v_lshrrev_b32_e32 v82, 8, v127
	s_delay_alu instid0(VALU_DEP_1)
	v_cvt_f32_u32_e32 v82, v82
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[147:154], v[129:136], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v63, 0xf0f0f0f0, v63
	v_lshrrev_b32_e32 v103, 8, v128
	v_and_b32_e32 v64, 0xf0f0f0f0, v64
	v_fma_mixlo_f16 v82, v106, v82, 0
	v_and_b32_e32 v65, 0xf0f0f0f0, v65
	v_perm_b32 v104, s16, v63, 0x5010400
	v_cvt_f32_u32_e32 v103, v103
	v_perm_b32 v106, s16, v64, 0x5010400
	v_and_b32_e32 v66, 0xf0f0f0f0, v66
	v_perm_b32 v63, s16, v63, 0x7030602
	v_pk_add_f16 v104, 0xd400, v104 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v105, v105, -v103, 0
	v_perm_b32 v64, s16, v64, 0x7030602
	v_pk_add_f16 v103, 0xd400, v106 op_sel_hi:[0,1]
	v_perm_b32 v107, s16, v66, 0x5010400
	v_perm_b32 v66, s16, v66, 0x7030602
	v_pk_fma_f16 v106, v104, v82, v105 op_sel_hi:[1,0,0]
	v_perm_b32 v104, s16, v65, 0x5010400
	v_perm_b32 v65, s16, v65, 0x7030602
	v_pk_add_f16 v63, 0xd400, v63 op_sel_hi:[0,1]
	v_pk_add_f16 v64, 0xd400, v64 op_sel_hi:[0,1]
	v_pk_fma_f16 v108, v103, v82, v105 op_sel_hi:[1,0,0]
	v_pk_add_f16 v103, 0xd400, v104 op_sel_hi:[0,1]
	v_pk_add_f16 v65, 0xd400, v65 op_sel_hi:[0,1]
	v_pk_add_f16 v104, 0xd400, v107 op_sel_hi:[0,1]
	v_pk_add_f16 v66, 0xd400, v66 op_sel_hi:[0,1]
	v_pk_fma_f16 v63, v63, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v64, v64, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v107, v103, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v65, v65, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v135, v104, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v66, v66, v82, v105 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v127, v106 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v128, v63 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v129, v108 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v130, v64 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v131, v107 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v132, v65 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v133, v135 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v134, v66 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[147:154], v[20:27], v[11:18]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v20, v37 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v21, v30 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v22, v38 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v23, v35 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v24, v80 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v25, v36 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v26, v81 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v27, v79 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[145:148], v115 offset:272
	ds_load_b128 v[149:152], v115 offset:336
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(18)
	v_wmma_f32_16x16x16_f16 v[1:8], v[137:144], v[87:94], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_co_u32 v103, s0, v122, v19
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v104, null, 0, v123, s0
	ds_swizzle_b32 v87, v106 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v88, v63 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v89, v108 offset:swizzle(BITMASK_PERM,"1pppp")
	global_load_b128 v[35:38], v[103:104], off
	ds_swizzle_b32 v90, v64 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v91, v107 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v92, v65 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v93, v135 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v94, v66 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt vmcnt(10)
	ds_store_b128 v126, v[95:98] offset:12672
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[137:144], v[127:134], v[11:18]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v30, 0xf0f0f0f0, v55
	v_and_b32_e32 v55, 0xf0f0f0f0, v56
	v_and_b32_e32 v56, 0xf0f0f0f0, v57
	v_and_b32_e32 v57, 0xf0f0f0f0, v58
	ds_load_b128 v[137:140], v115 offset:384
	ds_load_b128 v[141:144], v115 offset:448
	v_perm_b32 v58, s16, v30, 0x5010400
	v_perm_b32 v30, s16, v30, 0x7030602
	v_perm_b32 v63, s16, v55, 0x5010400
	v_perm_b32 v55, s16, v55, 0x7030602
	v_perm_b32 v64, s16, v56, 0x5010400
	v_pk_add_f16 v58, 0xd400, v58 op_sel_hi:[0,1]
	v_pk_add_f16 v30, 0xd400, v30 op_sel_hi:[0,1]
	v_perm_b32 v56, s16, v56, 0x7030602
	v_pk_add_f16 v63, 0xd400, v63 op_sel_hi:[0,1]
	v_pk_add_f16 v55, 0xd400, v55 op_sel_hi:[0,1]
	v_pk_fma_f16 v95, v58, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v96, v30, v28, v29 op_sel_hi:[1,0,0]
	v_perm_b32 v30, s16, v57, 0x5010400
	v_perm_b32 v57, s16, v57, 0x7030602
	v_pk_add_f16 v58, 0xd400, v64 op_sel_hi:[0,1]
	v_pk_add_f16 v56, 0xd400, v56 op_sel_hi:[0,1]
	v_pk_fma_f16 v97, v63, v28, v29 op_sel_hi:[1,0,0]
	v_pk_add_f16 v30, 0xd400, v30 op_sel_hi:[0,1]
	v_pk_add_f16 v57, 0xd400, v57 op_sel_hi:[0,1]
	v_pk_fma_f16 v98, v55, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v161, v58, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v162, v56, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v163, v30, v28, v29 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v164, v57, v28, v29 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v129, v95 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v130, v96 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v131, v97 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v132, v98 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v133, v161 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v134, v162 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v135, v163 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v136, v164 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[145:152], v[20:27], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v20, 0xf0f0f0f0, v43
	v_and_b32_e32 v21, 0xf0f0f0f0, v44
	v_and_b32_e32 v22, 0xf0f0f0f0, v45
	v_and_b32_e32 v23, 0xf0f0f0f0, v46
	s_delay_alu instid0(VALU_DEP_4)
	v_perm_b32 v24, s16, v20, 0x5010400
	v_perm_b32 v20, s16, v20, 0x7030602
	v_perm_b32 v25, s16, v21, 0x5010400
	v_perm_b32 v21, s16, v21, 0x7030602
	v_perm_b32 v26, s16, v22, 0x5010400
	v_pk_add_f16 v24, 0xd400, v24 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xd400, v20 op_sel_hi:[0,1]
	v_perm_b32 v22, s16, v22, 0x7030602
	v_pk_add_f16 v25, 0xd400, v25 op_sel_hi:[0,1]
	v_pk_add_f16 v21, 0xd400, v21 op_sel_hi:[0,1]
	v_pk_fma_f16 v165, v24, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v166, v20, v82, v105 op_sel_hi:[1,0,0]
	v_perm_b32 v20, s16, v23, 0x5010400
	v_perm_b32 v23, s16, v23, 0x7030602
	v_pk_add_f16 v24, 0xd400, v26 op_sel_hi:[0,1]
	v_pk_add_f16 v22, 0xd400, v22 op_sel_hi:[0,1]
	v_pk_fma_f16 v167, v25, v82, v105 op_sel_hi:[1,0,0]
	v_pk_add_f16 v20, 0xd400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xd400, v23 op_sel_hi:[0,1]
	v_pk_fma_f16 v168, v21, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v169, v24, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v170, v22, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v171, v20, v82, v105 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v172, v23, v82, v105 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v153, v165 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v154, v166 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v155, v167 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v156, v168 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v157, v169 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v158, v170 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v159, v171 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v160, v172 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[145:152], v[87:94], v[11:18]
	; sched_barrier mask(0x00000000)
	v_mad_u64_u32 v[107:108], null, 0x120, s17, v[9:10]
	v_add_co_u32 v105, s0, v124, v19
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v106, null, 0, v125, s0
	ds_swizzle_b32 v87, v95 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v88, v96 offset:swizzle(BITMASK_PERM,"1pppp")
	v_add_nc_u32_e32 v108, v107, v110
	v_add_nc_u32_e32 v128, s6, v107
	global_load_b128 v[23:26], v[105:106], off
	ds_swizzle_b32 v89, v97 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v90, v98 offset:swizzle(BITMASK_PERM,"1pppp")
	v_add_nc_u32_e32 v127, s6, v108
	s_clause 0x5
	global_load_b128 v[19:22], v107, s[10:11]
	global_load_b128 v[79:82], v108, s[10:11] offset:16
	global_load_b128 v[55:58], v108, s[10:11] offset:32
	global_load_b128 v[27:30], v128, s[10:11]
	global_load_b128 v[43:46], v127, s[10:11] offset:32
	global_load_b128 v[63:66], v127, s[10:11] offset:16
	ds_swizzle_b32 v91, v161 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v92, v162 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v93, v163 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v94, v164 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[145:148], v115 offset:400
	ds_load_b128 v[149:152], v115 offset:464
	s_waitcnt vmcnt(10)
	ds_store_b128 v126, v[83:86] offset:14784
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[137:144], v[129:136], v[1:8]
	; sched_barrier mask(0x00000000)
	v_lshrrev_b32_e32 v83, v117, v72
	v_cndmask_b32_e32 v72, v74, v72, vcc_lo
	v_lshrrev_b32_e32 v84, v117, v73
	v_cndmask_b32_e32 v73, v74, v73, vcc_lo
	ds_swizzle_b32 v129, v165 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_b32_e32 v74, s8, v83
	v_lshrrev_b32_e32 v72, v114, v72
	v_and_b32_e32 v83, s8, v84
	v_lshrrev_b32_e32 v73, v116, v73
	ds_swizzle_b32 v130, v166 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v131, v167 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v132, v168 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v133, v169 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_b32_e32 v84, 0xf0f0f0f, v75
	ds_swizzle_b32 v134, v170 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v135, v171 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_or_b32 v72, v72, s9, v74
	v_and_or_b32 v73, v73, s9, v83
	ds_swizzle_b32 v136, v172 offset:swizzle(BITMASK_PERM,"1pppp")
	v_perm_b32 v74, s4, v84, 0x5010400
	v_and_b32_e32 v83, 0xf0f0f0f, v76
	v_cvt_f32_ubyte0_e32 v85, v72
	v_cvt_f32_ubyte0_e32 v86, v73
	v_perm_b32 v84, 0x64646464, v84, s5
	v_pk_add_f16 v74, 0xe400, v74 op_sel_hi:[0,1]
	v_perm_b32 v95, s4, v83, 0x5010400
	v_perm_b32 v83, 0x64646464, v83, s5
	v_fma_mixlo_f16 v161, v71, v85, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v162, v71, -v86, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v84, 0xe400, v84 op_sel_hi:[0,1]
	v_pk_add_f16 v85, 0xe400, v95 op_sel_hi:[0,1]
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v74, v74, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v163, v84, v161, v162 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[137:144], v[153:160], v[11:18]
	; sched_barrier mask(0x00000000)
	v_pk_fma_f16 v154, v83, v161, v162 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v83, v117, v68
	v_cndmask_b32_e32 v68, v70, v68, vcc_lo
	v_and_b32_e32 v84, 0xf0f0f0f, v77
	v_and_b32_e32 v86, 0xf0f0f0f, v78
	v_pk_fma_f16 v153, v85, v161, v162 op_sel_hi:[1,0,0]
	v_and_b32_e32 v83, s8, v83
	v_lshrrev_b32_e32 v68, v114, v68
	v_perm_b32 v95, s4, v84, 0x5010400
	v_perm_b32 v84, 0x64646464, v84, s5
	ds_swizzle_b32 v137, v74 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v138, v163 offset:swizzle(BITMASK_PERM,"0pppp")
	v_and_or_b32 v169, v68, s9, v83
	v_lshrrev_b32_e32 v68, v117, v69
	v_cndmask_b32_e32 v69, v70, v69, vcc_lo
	v_perm_b32 v96, s4, v86, 0x5010400
	v_perm_b32 v86, 0x64646464, v86, s5
	v_pk_add_f16 v85, 0xe400, v95 op_sel_hi:[0,1]
	v_pk_add_f16 v84, 0xe400, v84 op_sel_hi:[0,1]
	ds_swizzle_b32 v139, v153 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_add_f16 v95, 0xe400, v96 op_sel_hi:[0,1]
	v_pk_add_f16 v86, 0xe400, v86 op_sel_hi:[0,1]
	v_pk_fma_f16 v155, v85, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v156, v84, v161, v162 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v140, v154 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v157, v95, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v158, v86, v161, v162 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v141, v155 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v142, v156 offset:swizzle(BITMASK_PERM,"0pppp")
	v_cvt_f32_ubyte0_e32 v70, v169
	ds_swizzle_b32 v143, v157 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v144, v158 offset:swizzle(BITMASK_PERM,"0pppp")
	v_and_b32_e32 v68, s8, v68
	v_lshrrev_b32_e32 v69, v116, v69
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(17)
	v_wmma_f32_16x16x16_f16 v[1:8], v[145:152], v[87:94], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v83, 0xf0f0f0f, v59
	s_delay_alu instid0(VALU_DEP_3)
	v_and_or_b32 v170, v69, s9, v68
	v_and_b32_e32 v68, 0xf0f0f0f, v60
	v_fma_mixlo_f16 v70, v67, v70, 0 op_sel_hi:[1,0,0]
	v_and_b32_e32 v86, 0xf0f0f0f, v62
	v_perm_b32 v69, s4, v83, 0x5010400
	v_perm_b32 v83, 0x64646464, v83, s5
	v_cvt_f32_ubyte0_e32 v84, v170
	v_perm_b32 v85, s4, v68, 0x5010400
	v_perm_b32 v68, 0x64646464, v68, s5
	v_perm_b32 v87, s4, v86, 0x5010400
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v164, v67, -v84, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v84, 0xe400, v85 op_sel_hi:[0,1]
	v_and_b32_e32 v85, 0xf0f0f0f, v61
	v_perm_b32 v86, 0x64646464, v86, s5
	v_pk_add_f16 v69, 0xe400, v69 op_sel_hi:[0,1]
	v_pk_fma_f16 v159, v83, v70, v164 op_sel_hi:[1,0,0]
	v_pk_add_f16 v68, 0xe400, v68 op_sel_hi:[0,1]
	v_perm_b32 v83, s4, v85, 0x5010400
	v_perm_b32 v85, 0x64646464, v85, s5
	v_pk_fma_f16 v160, v84, v70, v164 op_sel_hi:[1,0,0]
	v_pk_add_f16 v86, 0xe400, v86 op_sel_hi:[0,1]
	v_pk_fma_f16 v69, v69, v70, v164 op_sel_hi:[1,0,0]
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	v_pk_add_f16 v84, 0xe400, v85 op_sel_hi:[0,1]
	v_pk_add_f16 v85, 0xe400, v87 op_sel_hi:[0,1]
	v_pk_fma_f16 v68, v68, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v168, v86, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v165, v83, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v166, v84, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v167, v85, v70, v164 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_swizzle_b32 v83, v69 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v84, v159 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v85, v160 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v86, v68 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v87, v165 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v88, v166 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v89, v167 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v90, v168 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[91:94], v115 offset:8448
	ds_load_b128 v[95:98], v115 offset:8512
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[11:18], v[145:152], v[129:136], v[11:18]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v129, v74 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v130, v163 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v131, v153 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v132, v154 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v133, v155 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v134, v156 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v135, v157 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v136, v158 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[145:148], v115 offset:8464
	ds_load_b128 v[149:152], v115 offset:8528
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(10)
	v_wmma_f32_16x16x16_f16 v[1:8], v[91:98], v[137:144], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v137, v69 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v138, v159 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v139, v160 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v140, v68 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v141, v165 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v142, v166 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v143, v167 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v144, v168 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[11:18], v[91:98], v[83:90], v[11:18]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v68, 0xf0f0f0f, v51
	v_and_b32_e32 v69, 0xf0f0f0f, v52
	v_and_b32_e32 v74, 0xf0f0f0f, v53
	v_and_b32_e32 v83, 0xf0f0f0f, v54
	ds_load_b128 v[153:156], v115 offset:8576
	ds_load_b128 v[157:160], v115 offset:8640
	v_perm_b32 v84, s4, v68, 0x5010400
	v_perm_b32 v68, 0x64646464, v68, s5
	v_perm_b32 v85, s4, v69, 0x5010400
	v_perm_b32 v69, 0x64646464, v69, s5
	v_perm_b32 v86, s4, v74, 0x5010400
	v_perm_b32 v74, 0x64646464, v74, s5
	v_perm_b32 v87, s4, v83, 0x5010400
	v_perm_b32 v83, 0x64646464, v83, s5
	v_pk_add_f16 v84, 0xe400, v84 op_sel_hi:[0,1]
	v_pk_add_f16 v68, 0xe400, v68 op_sel_hi:[0,1]
	v_pk_add_f16 v85, 0xe400, v85 op_sel_hi:[0,1]
	v_pk_add_f16 v69, 0xe400, v69 op_sel_hi:[0,1]
	v_pk_add_f16 v86, 0xe400, v86 op_sel_hi:[0,1]
	v_pk_add_f16 v74, 0xe400, v74 op_sel_hi:[0,1]
	v_pk_add_f16 v87, 0xe400, v87 op_sel_hi:[0,1]
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	v_pk_fma_f16 v84, v84, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v68, v68, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v85, v85, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v69, v69, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v86, v86, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v74, v74, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v163, v87, v161, v162 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v83, v83, v161, v162 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v91, v84 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v92, v68 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v93, v85 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v94, v69 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v95, v86 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v96, v74 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v97, v163 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v98, v83 offset:swizzle(BITMASK_PERM,"0pppp")
	s_waitcnt vmcnt(9)
	ds_store_b128 v126, v[31:34]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[145:152], v[129:136], v[1:8]
	; sched_barrier mask(0x00000000)
	global_load_b128 v[87:90], v[99:100], off offset:512
	v_and_b32_e32 v31, 0xf0f0f0f, v47
	v_and_b32_e32 v32, 0xf0f0f0f, v48
	v_and_b32_e32 v99, 0xf0f0f0f, v49
	v_and_b32_e32 v100, 0xf0f0f0f, v50
	s_delay_alu instid0(VALU_DEP_4)
	v_perm_b32 v33, s4, v31, 0x5010400
	v_perm_b32 v31, 0x64646464, v31, s5
	v_perm_b32 v34, s4, v32, 0x5010400
	v_perm_b32 v32, 0x64646464, v32, s5
	v_perm_b32 v129, s4, v99, 0x5010400
	v_perm_b32 v99, 0x64646464, v99, s5
	v_perm_b32 v130, s4, v100, 0x5010400
	v_perm_b32 v100, 0x64646464, v100, s5
	v_pk_add_f16 v33, 0xe400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v31, 0xe400, v31 op_sel_hi:[0,1]
	v_pk_add_f16 v34, 0xe400, v34 op_sel_hi:[0,1]
	v_pk_add_f16 v32, 0xe400, v32 op_sel_hi:[0,1]
	v_pk_add_f16 v129, 0xe400, v129 op_sel_hi:[0,1]
	v_pk_add_f16 v99, 0xe400, v99 op_sel_hi:[0,1]
	v_pk_add_f16 v130, 0xe400, v130 op_sel_hi:[0,1]
	v_pk_add_f16 v100, 0xe400, v100 op_sel_hi:[0,1]
	v_pk_fma_f16 v33, v33, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v31, v31, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v34, v34, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v32, v32, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v165, v129, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v99, v99, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v167, v130, v70, v164 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v70, v100, v70, v164 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v129, v33 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v130, v31 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v131, v34 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v132, v32 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v133, v165 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v134, v99 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v135, v167 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v136, v70 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[145:152], v[137:144], v[11:18]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v137, v84 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v138, v68 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v139, v85 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v140, v69 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v141, v86 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v142, v74 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v143, v163 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v144, v83 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[145:148], v115 offset:8592
	ds_load_b128 v[149:152], v115 offset:8656
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[153:160], v[91:98], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v162, v31 offset:swizzle(BITMASK_PERM,"1pppp")
	v_lshrrev_b32_e32 v31, 8, v72
	ds_swizzle_b32 v164, v32 offset:swizzle(BITMASK_PERM,"1pppp")
	v_lshrrev_b32_e32 v32, 8, v73
	ds_swizzle_b32 v161, v33 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v163, v34 offset:swizzle(BITMASK_PERM,"1pppp")
	v_cvt_f32_u32_e32 v31, v31
	ds_swizzle_b32 v165, v165 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v166, v99 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v167, v167 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v168, v70 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt vmcnt(9)
	ds_store_b128 v126, v[39:42] offset:2112
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[153:160], v[129:136], v[11:18]
	; sched_barrier mask(0x00000000)
	global_load_b128 v[91:94], v[101:102], off offset:512
	v_and_b32_e32 v33, 0xf0f0f0f0, v75
	v_and_b32_e32 v39, 0xf0f0f0f0, v76
	v_and_b32_e32 v41, 0xf0f0f0f0, v77
	v_and_b32_e32 v42, 0xf0f0f0f0, v78
	v_cvt_f32_u32_e32 v32, v32
	v_perm_b32 v34, s16, v33, 0x5010400
	v_perm_b32 v33, s16, v33, 0x7030602
	v_perm_b32 v40, s16, v39, 0x5010400
	v_perm_b32 v39, s16, v39, 0x7030602
	v_perm_b32 v68, s16, v41, 0x5010400
	v_perm_b32 v41, s16, v41, 0x7030602
	v_perm_b32 v69, s16, v42, 0x5010400
	v_perm_b32 v42, s16, v42, 0x7030602
	v_pk_add_f16 v34, 0xd400, v34 op_sel_hi:[0,1]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v31, v71, v31, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v32, v71, -v32, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v40, 0xd400, v40 op_sel_hi:[0,1]
	v_pk_add_f16 v39, 0xd400, v39 op_sel_hi:[0,1]
	v_pk_add_f16 v68, 0xd400, v68 op_sel_hi:[0,1]
	v_pk_add_f16 v41, 0xd400, v41 op_sel_hi:[0,1]
	v_pk_add_f16 v69, 0xd400, v69 op_sel_hi:[0,1]
	v_pk_add_f16 v42, 0xd400, v42 op_sel_hi:[0,1]
	v_pk_fma_f16 v34, v34, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v33, v33, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v40, v40, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v39, v39, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v76, v68, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v41, v41, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v77, v69, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v42, v42, v31, v32 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v68, v34 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v69, v33 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v70, v40 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v71, v39 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v72, v76 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v73, v41 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v74, v77 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v75, v42 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[95:98], v115 offset:8704
	ds_load_b128 v[99:102], v115 offset:8768
	v_lshrrev_b32_e32 v78, 8, v169
	s_delay_alu instid0(VALU_DEP_1)
	v_cvt_f32_u32_e32 v78, v78
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[145:152], v[137:144], v[1:8]
	; sched_barrier mask(0x00000000)
	v_lshrrev_b32_e32 v83, 8, v170
	v_and_b32_e32 v60, 0xf0f0f0f0, v60
	v_and_b32_e32 v59, 0xf0f0f0f0, v59
	v_and_b32_e32 v61, 0xf0f0f0f0, v61
	v_and_b32_e32 v62, 0xf0f0f0f0, v62
	v_cvt_f32_u32_e32 v83, v83
	v_perm_b32 v85, s16, v60, 0x5010400
	v_fma_mixlo_f16 v78, v67, v78, 0 op_sel_hi:[1,0,0]
	v_perm_b32 v84, s16, v59, 0x5010400
	v_perm_b32 v59, s16, v59, 0x7030602
	v_perm_b32 v60, s16, v60, 0x7030602
	v_fma_mixlo_f16 v83, v67, -v83, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v67, 0xd400, v85 op_sel_hi:[0,1]
	v_perm_b32 v85, s16, v61, 0x5010400
	v_perm_b32 v61, s16, v61, 0x7030602
	v_perm_b32 v86, s16, v62, 0x5010400
	v_perm_b32 v62, s16, v62, 0x7030602
	v_pk_add_f16 v84, 0xd400, v84 op_sel_hi:[0,1]
	v_pk_add_f16 v59, 0xd400, v59 op_sel_hi:[0,1]
	v_pk_add_f16 v60, 0xd400, v60 op_sel_hi:[0,1]
	v_pk_fma_f16 v153, v67, v78, v83 op_sel_hi:[1,0,0]
	v_pk_add_f16 v67, 0xd400, v85 op_sel_hi:[0,1]
	v_pk_add_f16 v61, 0xd400, v61 op_sel_hi:[0,1]
	v_pk_add_f16 v85, 0xd400, v86 op_sel_hi:[0,1]
	v_pk_add_f16 v62, 0xd400, v62 op_sel_hi:[0,1]
	v_pk_fma_f16 v84, v84, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v59, v59, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v60, v60, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v86, v67, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v61, v61, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v85, v85, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v62, v62, v78, v83 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v129, v84 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v130, v59 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v131, v153 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v132, v60 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v133, v86 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v134, v61 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v135, v85 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v136, v62 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[145:152], v[161:168], v[11:18]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v137, v34 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v138, v33 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v139, v40 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v140, v39 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v141, v76 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v142, v41 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v143, v77 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v144, v42 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[145:148], v115 offset:8720
	ds_load_b128 v[149:152], v115 offset:8784
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(18)
	v_wmma_f32_16x16x16_f16 v[1:8], v[95:102], v[68:75], v[1:8]
	; sched_barrier mask(0x00000000)
	ds_swizzle_b32 v67, v84 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v68, v59 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v69, v153 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v70, v60 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v71, v86 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v72, v61 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v73, v85 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v74, v62 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt vmcnt(9)
	ds_store_b128 v126, v[35:38] offset:4224
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[95:102], v[129:136], v[11:18]
	; sched_barrier mask(0x00000000)
	global_load_b128 v[95:98], v[103:104], off offset:512
	v_and_b32_e32 v33, 0xf0f0f0f0, v51
	v_and_b32_e32 v34, 0xf0f0f0f0, v52
	v_and_b32_e32 v37, 0xf0f0f0f0, v53
	v_and_b32_e32 v38, 0xf0f0f0f0, v54
	ds_load_b128 v[129:132], v115 offset:8832
	ds_load_b128 v[133:136], v115 offset:8896
	v_perm_b32 v35, s16, v33, 0x5010400
	v_perm_b32 v33, s16, v33, 0x7030602
	v_perm_b32 v36, s16, v34, 0x5010400
	v_perm_b32 v34, s16, v34, 0x7030602
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v35, 0xd400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v36, 0xd400, v36 op_sel_hi:[0,1]
	v_pk_add_f16 v34, 0xd400, v34 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v39, v35, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v40, v33, v31, v32 op_sel_hi:[1,0,0]
	v_perm_b32 v33, s16, v37, 0x5010400
	v_perm_b32 v35, s16, v37, 0x7030602
	v_perm_b32 v37, s16, v38, 0x5010400
	v_perm_b32 v38, s16, v38, 0x7030602
	v_pk_fma_f16 v41, v36, v31, v32 op_sel_hi:[1,0,0]
	v_pk_add_f16 v33, 0xd400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v35, 0xd400, v35 op_sel_hi:[0,1]
	v_pk_add_f16 v36, 0xd400, v37 op_sel_hi:[0,1]
	v_pk_add_f16 v37, 0xd400, v38 op_sel_hi:[0,1]
	v_pk_fma_f16 v42, v34, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v99, v33, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v100, v35, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v101, v36, v31, v32 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v102, v37, v31, v32 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v31, v39 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v32, v40 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v33, v41 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v34, v42 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v35, v99 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v36, v100 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v37, v101 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v38, v102 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[145:152], v[137:144], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v47, 0xf0f0f0f0, v47
	v_and_b32_e32 v48, 0xf0f0f0f0, v48
	v_and_b32_e32 v49, 0xf0f0f0f0, v49
	v_and_b32_e32 v50, 0xf0f0f0f0, v50
	s_delay_alu instid0(VALU_DEP_4)
	v_perm_b32 v51, s16, v47, 0x5010400
	v_perm_b32 v47, s16, v47, 0x7030602
	v_perm_b32 v52, s16, v48, 0x5010400
	v_perm_b32 v48, s16, v48, 0x7030602
	v_perm_b32 v53, s16, v49, 0x5010400
	v_pk_add_f16 v51, 0xd400, v51 op_sel_hi:[0,1]
	v_pk_add_f16 v47, 0xd400, v47 op_sel_hi:[0,1]
	v_perm_b32 v49, s16, v49, 0x7030602
	v_pk_add_f16 v52, 0xd400, v52 op_sel_hi:[0,1]
	v_pk_add_f16 v48, 0xd400, v48 op_sel_hi:[0,1]
	v_pk_fma_f16 v103, v51, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v104, v47, v78, v83 op_sel_hi:[1,0,0]
	v_perm_b32 v47, s16, v50, 0x5010400
	v_perm_b32 v50, s16, v50, 0x7030602
	v_pk_add_f16 v51, 0xd400, v53 op_sel_hi:[0,1]
	v_pk_add_f16 v49, 0xd400, v49 op_sel_hi:[0,1]
	v_pk_fma_f16 v163, v52, v78, v83 op_sel_hi:[1,0,0]
	v_pk_add_f16 v47, 0xd400, v47 op_sel_hi:[0,1]
	v_pk_add_f16 v50, 0xd400, v50 op_sel_hi:[0,1]
	v_pk_fma_f16 v164, v48, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v165, v51, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v166, v49, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v167, v47, v78, v83 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v168, v50, v78, v83 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v137, v103 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v138, v104 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v139, v163 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v140, v164 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v141, v165 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v142, v166 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v143, v167 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v144, v168 offset:swizzle(BITMASK_PERM,"0pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[145:152], v[67:74], v[11:18]
	; sched_barrier mask(0x00000000)
	s_clause 0x5
	global_load_b128 v[71:74], v107, s[10:11] offset:144
	global_load_b128 v[75:78], v108, s[10:11] offset:160
	global_load_b128 v[51:54], v108, s[10:11] offset:176
	global_load_b128 v[67:70], v128, s[10:11] offset:144
	global_load_b128 v[59:62], v127, s[10:11] offset:160
	global_load_b128 v[47:50], v127, s[10:11] offset:176
	global_load_b128 v[83:86], v[105:106], off offset:512
	ds_load_b128 v[153:156], v115 offset:8848
	ds_load_b128 v[157:160], v115 offset:8912
	ds_swizzle_b32 v145, v39 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v146, v40 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v147, v41 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v148, v42 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v149, v99 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v150, v100 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v151, v101 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v152, v102 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt vmcnt(16)
	ds_store_b128 v126, v[23:26] offset:6336
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[1:8], v[129:136], v[31:38], v[1:8]
	; sched_barrier mask(0x00000000)
	s_waitcnt vmcnt(15)
	v_lshrrev_b32_e32 v23, v117, v20
	v_cndmask_b32_e32 v20, v22, v20, vcc_lo
	v_lshrrev_b32_e32 v24, v117, v21
	v_cndmask_b32_e32 v21, v22, v21, vcc_lo
	ds_swizzle_b32 v161, v103 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_b32_e32 v22, s8, v23
	v_lshrrev_b32_e32 v20, v114, v20
	v_and_b32_e32 v23, s8, v24
	v_lshrrev_b32_e32 v21, v116, v21
	s_waitcnt vmcnt(14)
	v_and_b32_e32 v24, 0xf0f0f0f, v79
	ds_swizzle_b32 v162, v104 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_or_b32 v108, v20, s9, v22
	v_cvt_f32_f16_e32 v103, v19.l
	v_and_or_b32 v107, v21, s9, v23
	v_perm_b32 v20, s4, v24, 0x5010400
	v_and_b32_e32 v23, 0xf0f0f0f, v80
	v_cvt_f32_ubyte0_e32 v21, v108
	v_cvt_f32_f16_e32 v104, v19.h
	v_cvt_f32_ubyte0_e32 v22, v107
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	ds_swizzle_b32 v163, v163 offset:swizzle(BITMASK_PERM,"1pppp")
	v_fma_mixlo_f16 v101, v19, v21, 0 op_sel_hi:[1,0,0]
	v_perm_b32 v21, 0x64646464, v24, s5
	v_fma_mixlo_f16 v102, v19, -v22, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v22, s4, v23, 0x5010400
	v_perm_b32 v23, 0x64646464, v23, s5
	v_mov_b16_e32 v101.h, v101.l
	v_pk_add_f16 v21, 0xe400, v21 op_sel_hi:[0,1]
	v_mov_b16_e32 v102.h, v102.l
	v_pk_add_f16 v19, 0xe400, v22 op_sel_hi:[0,1]
	v_pk_add_f16 v22, 0xe400, v23 op_sel_hi:[0,1]
	ds_swizzle_b32 v164, v164 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v165, v165 offset:swizzle(BITMASK_PERM,"1pppp")
	v_pk_fma_f16 v99, v20, v101, v102 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v100, v21, v101, v102 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v166, v166 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v167, v167 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v168, v168 offset:swizzle(BITMASK_PERM,"1pppp")
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(19)
	v_wmma_f32_16x16x16_f16 v[11:18], v[129:136], v[137:144], v[11:18]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v21, 0xf0f0f0f, v82
	v_and_b32_e32 v20, 0xf0f0f0f, v81
	v_pk_fma_f16 v131, v19, v101, v102 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v132, v22, v101, v102 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(12)
	v_cvt_f32_f16_e32 v106, v27.l
	v_perm_b32 v23, s4, v21, 0x5010400
	v_perm_b32 v19, s4, v20, 0x5010400
	v_perm_b32 v20, 0x64646464, v20, s5
	v_cvt_f32_f16_e32 v105, v27.h
	s_delay_alu instid0(VALU_DEP_4)
	v_pk_add_f16 v22, 0xe400, v23 op_sel_hi:[0,1]
	v_lshrrev_b32_e32 v23, v117, v28
	v_cndmask_b32_e32 v28, v30, v28, vcc_lo
	v_perm_b32 v21, 0x64646464, v21, s5
	v_pk_add_f16 v19, 0xe400, v19 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	v_pk_fma_f16 v135, v22, v101, v102 op_sel_hi:[1,0,0]
	v_and_b32_e32 v31, s8, v23
	v_pk_add_f16 v21, 0xe400, v21 op_sel_hi:[0,1]
	v_pk_fma_f16 v133, v19, v101, v102 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v134, v20, v101, v102 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v19, v99 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v20, v100 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v136, v21, v101, v102 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v21, v131 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v22, v132 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v23, v133 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v24, v134 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v25, v135 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v26, v136 offset:swizzle(BITMASK_PERM,"0pppp")
	v_lshrrev_b32_e32 v28, v114, v28
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_and_or_b32 v127, v28, s9, v31
	v_lshrrev_b32_e32 v28, v117, v29
	v_cndmask_b32_e32 v29, v30, v29, vcc_lo
	v_cvt_f32_ubyte0_e32 v30, v127
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_and_b32_e32 v28, s8, v28
	v_lshrrev_b32_e32 v29, v116, v29
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(17)
	v_wmma_f32_16x16x16_f16 v[1:8], v[153:160], v[145:152], v[1:8]
	; sched_barrier mask(0x00000000)
	s_delay_alu instid0(VALU_DEP_2)
	v_and_or_b32 v128, v29, s9, v28
	s_waitcnt vmcnt(10)
	v_and_b32_e32 v31, 0xf0f0f0f, v63
	v_and_b32_e32 v32, 0xf0f0f0f, v64
	v_fma_mixlo_f16 v129, v27, v30, 0 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	v_cvt_f32_ubyte0_e32 v29, v128
	v_perm_b32 v28, s4, v31, 0x5010400
	v_perm_b32 v31, 0x64646464, v31, s5
	v_perm_b32 v30, 0x64646464, v32, s5
	v_mov_b16_e64 v129.h, v129.l
	v_fma_mixlo_f16 v130, v27, -v29, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v28, 0xe400, v28 op_sel_hi:[0,1]
	v_perm_b32 v27, s4, v32, 0x5010400
	v_pk_add_f16 v29, 0xe400, v31 op_sel_hi:[0,1]
	v_and_b32_e32 v31, 0xf0f0f0f, v65
	v_mov_b16_e64 v130.h, v130.l
	v_and_b32_e32 v32, 0xf0f0f0f, v66
	v_pk_add_f16 v27, 0xe400, v27 op_sel_hi:[0,1]
	v_pk_add_f16 v30, 0xe400, v30 op_sel_hi:[0,1]
	s_barrier
	v_pk_fma_f16 v137, v28, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v138, v29, v129, v130 op_sel_hi:[1,0,0]
	v_perm_b32 v28, s4, v31, 0x5010400
	v_perm_b32 v29, 0x64646464, v31, s5
	v_perm_b32 v31, s4, v32, 0x5010400
	v_perm_b32 v32, 0x64646464, v32, s5
	v_pk_fma_f16 v139, v27, v129, v130 op_sel_hi:[1,0,0]
	v_pk_add_f16 v27, 0xe400, v28 op_sel_hi:[0,1]
	v_pk_add_f16 v28, 0xe400, v29 op_sel_hi:[0,1]
	v_pk_add_f16 v29, 0xe400, v31 op_sel_hi:[0,1]
	v_pk_add_f16 v31, 0xe400, v32 op_sel_hi:[0,1]
	v_pk_fma_f16 v140, v30, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v141, v27, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v142, v28, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v143, v29, v129, v130 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v144, v31, v129, v130 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v27, v137 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v28, v138 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v29, v139 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v30, v140 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v31, v141 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v32, v142 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v33, v143 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v34, v144 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[35:38], v115
	ds_load_b128 v[39:42], v115 offset:64
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[11:18], v[153:160], v[161:168], v[11:18]
	; sched_barrier mask(0x00000000)
	; sched_barrier mask(0x00000000)
	s_add_i32 s15, s15, 1
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmp_lg_u32 s15, 9
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_dual_mov_b32 v10, v1 :: v_dual_lshlrev_b32 v9, 8, v10
	v_mov_b32_e32 v1, v2
	v_mov_b32_e32 v2, v12
	v_dual_mov_b32 v12, v3 :: v_dual_mov_b32 v3, v4
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_lshl_or_b32 v9, s7, 12, v9
	v_dual_mov_b32 v4, v14 :: v_dual_and_b32 v23, 60, v112
	v_lshrrev_b32_e32 v19, 4, v0
	v_dual_mov_b32 v14, v5 :: v_dual_mov_b32 v5, v6
	v_lshl_add_u32 v22, v109, 2, v9
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_mov_b32 v6, v16 :: v_dual_lshlrev_b32 v21, 2, v23
	v_dual_mov_b32 v9, v18 :: v_dual_lshlrev_b32 v20, 8, v19
	v_mov_b16_e32 v111.h, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	;;#ASMSTART
	;;#ASMEND
	ds_store_2addr_stride64_b64 v22, v[10:11], v[1:2] offset1:1
	ds_store_2addr_stride64_b64 v22, v[12:13], v[3:4] offset0:2 offset1:3
	v_or_b32_e32 v4, v20, v21
	v_mov_b32_e32 v16, v7
	ds_store_2addr_stride64_b64 v22, v[14:15], v[5:6] offset0:4 offset1:5
	ds_store_2addr_stride64_b64 v22, v[16:17], v[8:9] offset0:6 offset1:7
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_load_b128 v[0:3], v4 offset:2048
	ds_load_b128 v[4:7], v4 offset:6144
	v_or_b32_e32 v8, s14, v23
	s_mov_b32 s0, exec_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v8, 1, v8
	v_cmpx_gt_i32_e64 s1, v19
	s_cbranch_execz .LBB0_4
; %bb.3:
	v_add_nc_u32_e32 v13, v20, v21
	v_mad_u64_u32 v[17:18], null, s2, v19, s[12:13]
	ds_load_b128 v[9:12], v13
	ds_load_b128 v[13:16], v13 offset:4096
	s_waitcnt lgkmcnt(0)
	v_dual_add_f32 v12, v12, v16 :: v_dual_add_f32 v13, v9, v13
	v_add_f32_e32 v14, v10, v14
	v_mad_u64_u32 v[9:10], null, s3, v19, v[18:19]
	v_add_f32_e32 v15, v11, v15
	s_delay_alu instid0(VALU_DEP_4)
	v_cvt_f16_f32_e32 v11.h, v12
	v_add_co_u32 v12, vcc_lo, v17, v8
	v_cvt_f16_f32_e32 v10.h, v14
	v_cvt_f16_f32_e32 v10.l, v13
	v_cvt_f16_f32_e32 v11.l, v15
	v_add_co_ci_u32_e64 v13, null, 0, v9, vcc_lo
	global_store_b64 v[12:13], v[10:11], off
.LBB0_4:
	s_or_b32 exec_lo, exec_lo, s0
	v_or_b32_e32 v9, 8, v19
	s_mov_b32 s0, exec_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_cmpx_gt_i32_e64 s1, v9
	s_cbranch_execz .LBB0_6
; %bb.5:
	v_mad_u64_u32 v[10:11], null, s2, v9, s[12:13]
	s_waitcnt lgkmcnt(0)
	v_dual_add_f32 v4, v0, v4 :: v_dual_add_f32 v5, v1, v5
	v_add_f32_e32 v6, v2, v6
	v_add_f32_e32 v2, v3, v7
	s_delay_alu instid0(VALU_DEP_4)
	v_mad_u64_u32 v[0:1], null, s3, v9, v[11:12]
	v_add_co_u32 v3, vcc_lo, v10, v8
	v_cvt_f16_f32_e32 v1.h, v5
	v_cvt_f16_f32_e32 v1.l, v4
	v_cvt_f16_f32_e32 v2.h, v2
	v_cvt_f16_f32_e32 v2.l, v6
	v_add_co_ci_u32_e64 v4, null, 0, v0, vcc_lo
	global_store_b64 v[3:4], v[1:2], off
.LBB0_6:
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m9_16_matmul
		.amdhsa_group_segment_fixed_size 16896
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 52
		.amdhsa_user_sgpr_count 15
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
		.amdhsa_next_free_vgpr 193
		.amdhsa_next_free_sgpr 18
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
		.amdhsa_inst_pref_size 63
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
	.set q4_k_f16_m9_16_matmul.num_vgpr, 173
	.set q4_k_f16_m9_16_matmul.num_agpr, 0
	.set q4_k_f16_m9_16_matmul.numbered_sgpr, 18
	.set q4_k_f16_m9_16_matmul.num_named_barrier, 0
	.set q4_k_f16_m9_16_matmul.private_seg_size, 0
	.set q4_k_f16_m9_16_matmul.uses_vcc, 1
	.set q4_k_f16_m9_16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m9_16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m9_16_matmul.has_recursion, 0
	.set q4_k_f16_m9_16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 10592
; TotalNumSgprs: 20
; NumVgprs: 173
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 16896 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 24
; NumSGPRsForWavesPerEU: 20
; NumVGPRsForWavesPerEU: 193
; Occupancy: 7
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 15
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
    .group_segment_fixed_size: 16896
    .kernarg_segment_align: 8
    .kernarg_segment_size: 52
    .max_flat_workgroup_size: 128
    .name:           q4_k_f16_m9_16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 128
      - 1
      - 1
    .sgpr_count:     20
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m9_16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     173
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
