	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m16_matmul             ; -- Begin function q4_k_f16_m16_matmul
	.p2align	8
	.type	q4_k_f16_m16_matmul,@function
q4_k_f16_m16_matmul:                    ; @q4_k_f16_m16_matmul
; %bb.0:
	s_clause 0x2
	s_load_b128 s[4:7], s[0:1], 0x18
	s_load_b128 s[8:11], s[0:1], 0x0
	s_load_b64 s[2:3], s[0:1], 0x10
	v_lshrrev_b32_e32 v2, 1, v0
	v_lshrrev_b32_e32 v3, 5, v0
	v_and_b32_e32 v50, 15, v0
	v_readfirstlane_b32 s13, v0
	v_and_b32_e32 v49, 1, v0
	s_mul_hi_u32 s12, s15, 0xaaaaaaab
	v_and_or_b32 v51, v2, 8, v3
	v_lshlrev_b32_e32 v1, 1, v50
	s_lshr_b32 s12, s12, 5
	v_bfe_u32 v46, v0, 4, 1
	s_mul_i32 s12, s12, 48
	v_lshlrev_b32_e32 v2, 7, v49
	v_and_or_b32 v48, 0xffffffe0, s13, v1
	v_lshlrev_b32_e32 v1, 3, v0
	s_sub_i32 s12, s15, s12
	s_load_b64 s[0:1], s[0:1], 0x28
	s_lshl_b32 s12, s12, 8
	s_waitcnt lgkmcnt(0)
	v_mul_lo_u32 v45, v48, s6
	v_mad_u64_u32 v[52:53], null, s4, v51, s[8:9]
	s_mul_i32 s7, s7, s12
	s_mul_hi_u32 s13, s6, s12
	s_mul_i32 s4, s6, s12
	s_add_i32 s13, s13, s7
	s_add_u32 s8, s10, s4
	v_lshl_add_u32 v4, v46, 5, v45
	v_mad_u64_u32 v[54:55], null, s5, v51, v[53:54]
	v_and_b32_e32 v53, 0x70, v1
	v_add_co_u32 v1, vcc_lo, v52, v2
	v_add_nc_u32_e32 v3, s6, v45
	s_addc_u32 s9, s11, s13
	v_add_nc_u32_e32 v5, s6, v4
	v_add_co_ci_u32_e64 v2, null, 0, v54, vcc_lo
	v_add_co_u32 v1, vcc_lo, v1, v53
	global_load_b128 v[17:20], v45, s[8:9]
	v_add_co_ci_u32_e64 v2, null, 0, v2, vcc_lo
	s_clause 0x4
	global_load_b128 v[37:40], v4, s[8:9] offset:16
	global_load_b128 v[21:24], v3, s[8:9]
	global_load_b128 v[33:36], v4, s[8:9] offset:32
	global_load_b128 v[25:28], v5, s[8:9] offset:16
	global_load_b128 v[29:32], v5, s[8:9] offset:32
	global_load_b128 v[41:44], v[1:2], off
	v_mov_b32_e32 v1, 0
	v_lshrrev_b32_e32 v47, 4, v0
	v_lshlrev_b32_e32 v0, 4, v0
	s_mov_b32 s14, 0
	s_mov_b32 s4, 0x64646464
	v_mov_b32_e32 v5, v1
	s_delay_alu instid0(VALU_DEP_2)
	v_dual_mov_b32 v10, v1 :: v_dual_and_b32 v55, 0xf0, v0
	v_mov_b32_e32 v6, v1
	v_add_co_u32 v52, vcc_lo, v52, v53
	v_mov_b32_e32 v2, v1
	v_mov_b32_e32 v3, v1
	v_mov_b32_e32 v4, v1
	v_mov_b32_e32 v7, v1
	v_mov_b32_e32 v8, v1
	v_mov_b32_e32 v9, v1
	v_mov_b32_e32 v11, v1
	v_mov_b32_e32 v12, v1
	v_mov_b32_e32 v13, v1
	v_mov_b32_e32 v14, v1
	v_mov_b32_e32 v15, v1
	v_mov_b32_e32 v16, v1
	v_mul_u32_u24_e32 v0, 0x110, v50
	v_lshlrev_b32_e32 v50, 4, v46
	v_mad_u32_u24 v51, 0x110, v51, v55
	v_add_co_ci_u32_e64 v53, null, 0, v54, vcc_lo
	s_mov_b32 s5, 0x7030602
	s_mov_b32 s7, 0x54545454
	s_mov_b32 s10, 0
	s_waitcnt vmcnt(0)
	ds_store_b128 v51, v[41:44]
	s_waitcnt lgkmcnt(0)
	s_barrier
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	s_add_i32 s11, s14, 1
	s_and_b32 s15, s10, 2
	s_bitcmp1_b32 s11, 0
	v_dual_mov_b32 v70, v17 :: v_dual_mov_b32 v73, v19
	s_cselect_b32 s13, 0x1100, 0
	s_min_u32 s16, s11, 31
	v_dual_mov_b32 v60, v34 :: v_dual_mov_b32 v65, v21
	s_lshl_b32 s17, s16, 1
	s_lshl_b32 s18, s16, 8
	s_lshr_b32 s16, s16, 1
	s_and_b32 s17, s17, 2
	v_dual_mov_b32 v58, v36 :: v_dual_mov_b32 v75, v22
	v_mad_u64_u32 v[21:22], null, 0x90, s16, v[45:46]
	v_or_b32_e32 v17, s17, v49
	s_and_b32 s16, s18, 0x1e00
	v_or_b32_e32 v22, s17, v46
	v_dual_mov_b32 v76, v23 :: v_dual_mov_b32 v77, v24
	s_delay_alu instid0(VALU_DEP_3)
	v_lshl_or_b32 v23, v17, 7, s16
	s_waitcnt vmcnt(1)
	v_dual_mov_b32 v67, v25 :: v_dual_mov_b32 v66, v26
	v_lshl_add_u32 v22, v22, 5, v21
	v_dual_mov_b32 v62, v18 :: v_dual_mov_b32 v69, v39
	v_add_co_u32 v25, vcc_lo, v52, v23
	v_dual_mov_b32 v74, v20 :: v_dual_mov_b32 v71, v38
	global_load_b128 v[17:20], v21, s[8:9]
	v_add_nc_u32_e32 v21, s6, v21
	v_add_co_ci_u32_e64 v26, null, 0, v53, vcc_lo
	s_waitcnt vmcnt(1)
	v_dual_mov_b32 v57, v29 :: v_dual_mov_b32 v56, v30
	v_dual_mov_b32 v72, v37 :: v_dual_add_nc_u32 v29, s6, v22
	v_dual_mov_b32 v59, v35 :: v_dual_mov_b32 v68, v40
	v_dual_mov_b32 v61, v33 :: v_dual_mov_b32 v64, v27
	v_mov_b32_e32 v63, v28
	v_dual_mov_b32 v55, v31 :: v_dual_mov_b32 v54, v32
	s_clause 0x2
	global_load_b128 v[37:40], v22, s[8:9] offset:16
	global_load_b128 v[33:36], v22, s[8:9] offset:32
	global_load_b128 v[21:24], v21, s[8:9]
	global_load_b128 v[41:44], v[25:26], off
	s_clause 0x1
	global_load_b128 v[25:28], v29, s[8:9] offset:16
	global_load_b128 v[29:32], v29, s[8:9] offset:32
	v_or_b32_e32 v78, s15, v46
	; sched_barrier mask(0x00000000)
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_eq_u32_e32 vcc_lo, 3, v78
	s_bitcmp1_b32 s14, 0
	v_lshl_or_b32 v79, s15, 1, v50
	s_cselect_b32 s14, 0x1100, 0
	s_bfe_u32 s16, s10, 0x10001
	v_cndmask_b32_e64 v78, 2, 18, vcc_lo
	s_cmp_eq_u32 s15, 0
	s_mul_i32 s15, s16, 0x3030
	s_cselect_b32 vcc_lo, -1, 0
	s_mulk_i32 s16, 0xcfd0
	v_cndmask_b32_e32 v80, v74, v62, vcc_lo
	v_lshrrev_b32_e32 v62, v78, v62
	v_lshrrev_b32_e32 v81, v78, v73
	v_cndmask_b32_e32 v73, v74, v73, vcc_lo
	s_addk_i32 s16, 0x3f3f
	v_lshrrev_b32_e32 v74, v50, v80
	v_and_b32_e32 v62, s15, v62
	v_and_b32_e32 v80, s15, v81
	v_lshrrev_b32_e32 v73, v79, v73
	v_and_b32_e32 v81, 0xf0f0f0f, v72
	v_and_b32_e32 v93, 0xf0f0f0f, v64
	v_and_or_b32 v137, v74, s16, v62
	v_and_b32_e32 v62, 0xf0f0f0f, v71
	v_and_or_b32 v138, v73, s16, v80
	v_perm_b32 v73, s4, v81, 0x5010400
	v_perm_b32 v74, 0x64646464, v81, s5
	v_cvt_f32_ubyte0_e32 v80, v137
	v_perm_b32 v82, s4, v62, 0x5010400
	v_cvt_f32_ubyte0_e32 v81, v138
	v_perm_b32 v62, 0x64646464, v62, s5
	v_pk_add_f16 v73, 0xe400, v73 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v113, v70, v80, 0 op_sel_hi:[1,0,0]
	v_pk_add_f16 v74, 0xe400, v74 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v114, v70, -v81, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v80, 0xf0f0f0f, v69
	v_pk_add_f16 v81, 0xe400, v82 op_sel_hi:[0,1]
	v_pk_add_f16 v62, 0xe400, v62 op_sel_hi:[0,1]
	v_and_b32_e32 v94, 0xf0f0f0f, v63
	v_pk_fma_f16 v105, v73, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v106, v74, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v73, s4, v80, 0x5010400
	v_and_b32_e32 v74, 0xf0f0f0f, v68
	v_pk_fma_f16 v107, v81, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v108, v62, v113, v114 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v81, v78, v75
	v_pk_add_f16 v62, 0xe400, v73 op_sel_hi:[0,1]
	v_perm_b32 v73, s4, v74, 0x5010400
	v_cndmask_b32_e32 v75, v77, v75, vcc_lo
	v_lshrrev_b32_e32 v78, v78, v76
	v_cndmask_b32_e32 v76, v77, v76, vcc_lo
	v_pk_fma_f16 v109, v62, v113, v114 op_sel_hi:[1,0,0]
	v_pk_add_f16 v73, 0xe400, v73 op_sel_hi:[0,1]
	v_and_b32_e32 v62, s15, v81
	v_lshrrev_b32_e32 v75, v50, v75
	v_perm_b32 v74, 0x64646464, v74, s5
	v_perm_b32 v80, 0x64646464, v80, s5
	v_pk_fma_f16 v111, v73, v113, v114 op_sel_hi:[1,0,0]
	v_and_b32_e32 v72, 0xf0f0f0f0, v72
	v_and_or_b32 v139, v75, s16, v62
	v_and_b32_e32 v62, s15, v78
	v_and_b32_e32 v75, 0xf0f0f0f, v67
	v_lshrrev_b32_e32 v73, v79, v76
	v_pk_add_f16 v74, 0xe400, v74 op_sel_hi:[0,1]
	v_cvt_f32_ubyte0_e32 v76, v139
	v_pk_add_f16 v80, 0xe400, v80 op_sel_hi:[0,1]
	ds_swizzle_b32 v79, v111 offset:swizzle(BITMASK_PERM,"0pppp")
	v_and_or_b32 v140, v73, s16, v62
	v_pk_fma_f16 v112, v74, v113, v114 op_sel_hi:[1,0,0]
	v_and_b32_e32 v74, 0xf0f0f0f, v66
	v_perm_b32 v62, s4, v75, 0x5010400
	v_perm_b32 v73, 0x64646464, v75, s5
	v_cvt_f32_ubyte0_e32 v77, v140
	v_fma_mixlo_f16 v115, v65, v76, 0 op_sel_hi:[1,0,0]
	v_perm_b32 v75, s4, v74, 0x5010400
	v_pk_add_f16 v89, 0xe400, v62 op_sel_hi:[0,1]
	v_pk_add_f16 v90, 0xe400, v73 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v116, v65, -v77, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v74, 0x64646464, v74, s5
	v_pk_add_f16 v91, 0xe400, v75 op_sel_hi:[0,1]
	v_pk_fma_f16 v110, v80, v113, v114 op_sel_hi:[1,0,0]
	v_add_nc_u32_e32 v62, s14, v0
	v_pk_fma_f16 v117, v89, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v118, v90, v115, v116 op_sel_hi:[1,0,0]
	v_perm_b32 v89, s4, v93, 0x5010400
	v_perm_b32 v90, 0x64646464, v93, s5
	v_perm_b32 v93, s4, v94, 0x5010400
	v_perm_b32 v94, 0x64646464, v94, s5
	v_pk_add_f16 v92, 0xe400, v74 op_sel_hi:[0,1]
	v_pk_fma_f16 v119, v91, v115, v116 op_sel_hi:[1,0,0]
	v_pk_add_f16 v89, 0xe400, v89 op_sel_hi:[0,1]
	v_pk_add_f16 v90, 0xe400, v90 op_sel_hi:[0,1]
	v_pk_add_f16 v91, 0xe400, v93 op_sel_hi:[0,1]
	v_pk_add_f16 v93, 0xe400, v94 op_sel_hi:[0,1]
	ds_swizzle_b32 v73, v105 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v74, v106 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v75, v107 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v76, v108 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v77, v109 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v78, v110 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v80, v112 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[81:84], v62
	ds_load_b128 v[85:88], v62 offset:32
	v_pk_fma_f16 v120, v92, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v121, v89, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v122, v90, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v123, v91, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v124, v93, v115, v116 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v97, v117 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v98, v118 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v99, v119 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v100, v120 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v101, v121 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v102, v122 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v103, v123 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v104, v124 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[89:92], v62 offset:16
	ds_load_b128 v[93:96], v62 offset:48
	ds_swizzle_b32 v105, v105 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v106, v106 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v107, v107 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v108, v108 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v109, v109 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v110, v110 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v111, v111 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v112, v112 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt lgkmcnt(18)
	v_wmma_f32_16x16x16_f16 v[1:8], v[81:88], v[73:80], v[1:8]
	ds_swizzle_b32 v73, v117 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_b32_e32 v117, 0xf0f0f0f, v61
	ds_swizzle_b32 v74, v118 offset:swizzle(BITMASK_PERM,"1pppp")
	v_and_b32_e32 v118, 0xf0f0f0f, v60
	ds_swizzle_b32 v75, v119 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v76, v120 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v77, v121 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v78, v122 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v79, v123 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt lgkmcnt(17)
	v_wmma_f32_16x16x16_f16 v[9:16], v[81:88], v[97:104], v[9:16]
	v_perm_b32 v81, s4, v117, 0x5010400
	v_perm_b32 v82, 0x64646464, v117, s5
	v_perm_b32 v83, s4, v118, 0x5010400
	v_and_b32_e32 v85, 0xf0f0f0f, v59
	v_perm_b32 v84, 0x64646464, v118, s5
	v_pk_add_f16 v81, 0xe400, v81 op_sel_hi:[0,1]
	v_pk_add_f16 v82, 0xe400, v82 op_sel_hi:[0,1]
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	s_waitcnt lgkmcnt(7)
	v_wmma_f32_16x16x16_f16 v[1:8], v[89:96], v[105:112], v[1:8]
	v_pk_add_f16 v84, 0xe400, v84 op_sel_hi:[0,1]
	v_pk_fma_f16 v105, v81, v113, v114 op_sel_hi:[1,0,0]
	v_and_b32_e32 v81, 0xf0f0f0f, v58
	v_pk_fma_f16 v106, v82, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v82, s4, v85, 0x5010400
	v_pk_fma_f16 v107, v83, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v83, 0x64646464, v85, s5
	v_perm_b32 v85, s4, v81, 0x5010400
	v_perm_b32 v81, 0x64646464, v81, s5
	v_pk_add_f16 v82, 0xe400, v82 op_sel_hi:[0,1]
	v_pk_fma_f16 v108, v84, v113, v114 op_sel_hi:[1,0,0]
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	v_pk_add_f16 v84, 0xe400, v85 op_sel_hi:[0,1]
	v_and_b32_e32 v85, 0xf0f0f0f, v57
	v_pk_fma_f16 v109, v82, v113, v114 op_sel_hi:[1,0,0]
	v_and_b32_e32 v82, 0xf0f0f0f, v56
	v_pk_add_f16 v81, 0xe400, v81 op_sel_hi:[0,1]
	v_pk_fma_f16 v110, v83, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v111, v84, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v83, s4, v85, 0x5010400
	v_perm_b32 v84, 0x64646464, v85, s5
	v_perm_b32 v85, s4, v82, 0x5010400
	v_pk_fma_f16 v112, v81, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v81, 0x64646464, v82, s5
	v_pk_add_f16 v82, 0xe400, v83 op_sel_hi:[0,1]
	v_pk_add_f16 v83, 0xe400, v84 op_sel_hi:[0,1]
	v_pk_add_f16 v84, 0xe400, v85 op_sel_hi:[0,1]
	v_and_b32_e32 v85, 0xf0f0f0f, v55
	v_and_b32_e32 v86, 0xf0f0f0f, v54
	v_pk_fma_f16 v113, v82, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v114, v83, v115, v116 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v80, v124 offset:swizzle(BITMASK_PERM,"1pppp")
	v_perm_b32 v82, s4, v85, 0x5010400
	v_perm_b32 v83, 0x64646464, v85, s5
	v_perm_b32 v85, s4, v86, 0x5010400
	v_perm_b32 v86, 0x64646464, v86, s5
	v_pk_add_f16 v81, 0xe400, v81 op_sel_hi:[0,1]
	v_pk_fma_f16 v117, v84, v115, v116 op_sel_hi:[1,0,0]
	v_pk_add_f16 v82, 0xe400, v82 op_sel_hi:[0,1]
	v_pk_add_f16 v83, 0xe400, v83 op_sel_hi:[0,1]
	v_pk_add_f16 v84, 0xe400, v85 op_sel_hi:[0,1]
	v_pk_add_f16 v85, 0xe400, v86 op_sel_hi:[0,1]
	v_pk_fma_f16 v118, v81, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v119, v82, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v120, v83, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v141, v84, v115, v116 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v142, v85, v115, v116 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v81, v105 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v82, v106 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v83, v107 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v84, v108 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v85, v109 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v86, v110 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v87, v111 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v88, v112 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[121:124], v62 offset:64
	ds_load_b128 v[125:128], v62 offset:96
	ds_swizzle_b32 v105, v105 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v106, v106 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v107, v107 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v108, v108 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v109, v109 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v110, v110 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v111, v111 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v112, v112 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[129:132], v62 offset:80
	ds_load_b128 v[133:136], v62 offset:112
	s_waitcnt lgkmcnt(20)
	v_wmma_f32_16x16x16_f16 v[9:16], v[89:96], v[73:80], v[9:16]
	v_lshrrev_b32_e32 v73, 8, v137
	v_lshrrev_b32_e32 v74, 8, v138
	v_and_b32_e32 v71, 0xf0f0f0f0, v71
	v_perm_b32 v75, s7, v72, 0x5010400
	v_perm_b32 v72, s7, v72, 0x7030602
	v_cvt_f32_u32_e32 v73, v73
	v_cvt_f32_u32_e32 v74, v74
	v_perm_b32 v76, s7, v71, 0x5010400
	ds_swizzle_b32 v97, v113 offset:swizzle(BITMASK_PERM,"0pppp")
	s_waitcnt lgkmcnt(11)
	v_wmma_f32_16x16x16_f16 v[1:8], v[121:128], v[81:88], v[1:8]
	ds_swizzle_b32 v98, v114 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v99, v117 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v100, v118 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v101, v119 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v102, v120 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v103, v141 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v104, v142 offset:swizzle(BITMASK_PERM,"0pppp")
	v_and_b32_e32 v69, 0xf0f0f0f0, v69
	s_waitcnt lgkmcnt(8)
	v_wmma_f32_16x16x16_f16 v[1:8], v[129:136], v[105:112], v[1:8]
	v_fma_mixlo_f16 v111, v70, v73, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v112, v70, -v74, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v70, 0xd400, v72 op_sel_hi:[0,1]
	v_pk_add_f16 v72, 0xd400, v76 op_sel_hi:[0,1]
	v_and_b32_e32 v68, 0xf0f0f0f0, v68
	ds_swizzle_b32 v113, v113 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v114, v114 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v115, v117 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v116, v118 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v117, v119 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v118, v120 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v119, v141 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v120, v142 offset:swizzle(BITMASK_PERM,"1pppp")
	v_pk_fma_f16 v80, v70, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v70, s7, v69, 0x5010400
	v_perm_b32 v69, s7, v69, 0x7030602
	v_pk_fma_f16 v81, v72, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v72, s7, v68, 0x5010400
	v_perm_b32 v68, s7, v68, 0x7030602
	v_perm_b32 v71, s7, v71, 0x7030602
	v_pk_add_f16 v69, 0xd400, v69 op_sel_hi:[0,1]
	v_pk_add_f16 v70, 0xd400, v70 op_sel_hi:[0,1]
	v_and_b32_e32 v67, 0xf0f0f0f0, v67
	v_pk_add_f16 v68, 0xd400, v68 op_sel_hi:[0,1]
	v_pk_add_f16 v71, 0xd400, v71 op_sel_hi:[0,1]
	v_pk_fma_f16 v84, v69, v111, v112 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v69, 8, v140
	s_waitcnt lgkmcnt(8)
	v_wmma_f32_16x16x16_f16 v[9:16], v[121:128], v[97:104], v[9:16]
	v_pk_fma_f16 v86, v68, v111, v112 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v68, 8, v139
	v_pk_fma_f16 v82, v71, v111, v112 op_sel_hi:[1,0,0]
	v_pk_add_f16 v71, 0xd400, v72 op_sel_hi:[0,1]
	v_pk_fma_f16 v83, v70, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v70, s7, v67, 0x5010400
	v_and_b32_e32 v66, 0xf0f0f0f0, v66
	v_perm_b32 v67, s7, v67, 0x7030602
	v_cvt_f32_u32_e32 v68, v68
	v_cvt_f32_u32_e32 v69, v69
	s_waitcnt lgkmcnt(0)
	v_wmma_f32_16x16x16_f16 v[9:16], v[129:136], v[113:120], v[9:16]
	v_pk_fma_f16 v85, v71, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v71, s7, v66, 0x5010400
	v_pk_add_f16 v67, 0xd400, v67 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v113, v65, v68, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v114, v65, -v69, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v64, 0xf0f0f0f0, v64
	v_and_b32_e32 v63, 0xf0f0f0f0, v63
	v_pk_add_f16 v75, 0xd400, v75 op_sel_hi:[0,1]
	v_perm_b32 v66, s7, v66, 0x7030602
	v_pk_add_f16 v65, 0xd400, v71 op_sel_hi:[0,1]
	v_pk_fma_f16 v96, v67, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v67, s7, v64, 0x5010400
	v_perm_b32 v64, s7, v64, 0x7030602
	v_perm_b32 v68, s7, v63, 0x5010400
	v_perm_b32 v63, s7, v63, 0x7030602
	v_pk_fma_f16 v79, v75, v111, v112 op_sel_hi:[1,0,0]
	v_pk_add_f16 v70, 0xd400, v70 op_sel_hi:[0,1]
	v_pk_add_f16 v66, 0xd400, v66 op_sel_hi:[0,1]
	v_pk_fma_f16 v97, v65, v113, v114 op_sel_hi:[1,0,0]
	v_pk_add_f16 v65, 0xd400, v67 op_sel_hi:[0,1]
	v_pk_add_f16 v64, 0xd400, v64 op_sel_hi:[0,1]
	v_pk_add_f16 v67, 0xd400, v68 op_sel_hi:[0,1]
	v_pk_add_f16 v63, 0xd400, v63 op_sel_hi:[0,1]
	v_pk_fma_f16 v95, v70, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v98, v66, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v99, v65, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v100, v64, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v101, v67, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v102, v63, v113, v114 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v63, v79 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v64, v80 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v65, v81 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v66, v82 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v67, v83 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v68, v84 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v69, v85 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v70, v86 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[87:90], v62 offset:128
	ds_load_b128 v[91:94], v62 offset:160
	v_and_b32_e32 v61, 0xf0f0f0f0, v61
	v_and_b32_e32 v60, 0xf0f0f0f0, v60
	v_and_b32_e32 v59, 0xf0f0f0f0, v59
	v_and_b32_e32 v58, 0xf0f0f0f0, v58
	v_and_b32_e32 v57, 0xf0f0f0f0, v57
	v_perm_b32 v115, s7, v61, 0x5010400
	v_perm_b32 v61, s7, v61, 0x7030602
	v_perm_b32 v116, s7, v60, 0x5010400
	v_perm_b32 v60, s7, v60, 0x7030602
	v_and_b32_e32 v56, 0xf0f0f0f0, v56
	v_and_b32_e32 v55, 0xf0f0f0f0, v55
	v_pk_add_f16 v61, 0xd400, v61 op_sel_hi:[0,1]
	v_and_b32_e32 v54, 0xf0f0f0f0, v54
	v_pk_add_f16 v60, 0xd400, v60 op_sel_hi:[0,1]
	ds_swizzle_b32 v71, v95 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v72, v96 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v73, v97 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v74, v98 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_fma_f16 v118, v60, v111, v112 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(4)
	v_wmma_f32_16x16x16_f16 v[1:8], v[87:94], v[63:70], v[1:8]
	v_pk_add_f16 v63, 0xd400, v115 op_sel_hi:[0,1]
	v_pk_add_f16 v64, 0xd400, v116 op_sel_hi:[0,1]
	v_pk_fma_f16 v116, v61, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v61, s7, v59, 0x5010400
	v_perm_b32 v59, s7, v59, 0x7030602
	v_pk_fma_f16 v115, v63, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v63, s7, v58, 0x5010400
	v_perm_b32 v58, s7, v58, 0x7030602
	v_pk_add_f16 v60, 0xd400, v61 op_sel_hi:[0,1]
	v_pk_add_f16 v59, 0xd400, v59 op_sel_hi:[0,1]
	ds_swizzle_b32 v75, v99 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v76, v100 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_add_f16 v58, 0xd400, v58 op_sel_hi:[0,1]
	v_pk_fma_f16 v119, v60, v111, v112 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v120, v59, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v59, s7, v57, 0x5010400
	v_perm_b32 v57, s7, v57, 0x7030602
	v_pk_fma_f16 v122, v58, v111, v112 op_sel_hi:[1,0,0]
	v_perm_b32 v60, s7, v56, 0x5010400
	v_perm_b32 v56, s7, v56, 0x7030602
	v_pk_add_f16 v58, 0xd400, v59 op_sel_hi:[0,1]
	v_pk_add_f16 v57, 0xd400, v57 op_sel_hi:[0,1]
	ds_swizzle_b32 v77, v101 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v78, v102 offset:swizzle(BITMASK_PERM,"0pppp")
	v_pk_add_f16 v61, 0xd400, v63 op_sel_hi:[0,1]
	v_pk_fma_f16 v123, v58, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v124, v57, v113, v114 op_sel_hi:[1,0,0]
	v_perm_b32 v57, s7, v55, 0x5010400
	v_perm_b32 v55, s7, v55, 0x7030602
	v_perm_b32 v58, s7, v54, 0x5010400
	v_perm_b32 v54, s7, v54, 0x7030602
	v_pk_add_f16 v59, 0xd400, v60 op_sel_hi:[0,1]
	v_pk_add_f16 v56, 0xd400, v56 op_sel_hi:[0,1]
	v_pk_add_f16 v57, 0xd400, v57 op_sel_hi:[0,1]
	v_pk_add_f16 v55, 0xd400, v55 op_sel_hi:[0,1]
	v_pk_add_f16 v58, 0xd400, v58 op_sel_hi:[0,1]
	v_pk_add_f16 v54, 0xd400, v54 op_sel_hi:[0,1]
	ds_swizzle_b32 v79, v79 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v80, v80 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v81, v81 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v82, v82 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v83, v83 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v84, v84 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v85, v85 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v86, v86 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v95, v95 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v96, v96 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v97, v97 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v98, v98 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v99, v99 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v100, v100 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v101, v101 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v102, v102 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[103:106], v62 offset:144
	ds_load_b128 v[107:110], v62 offset:176
	v_pk_fma_f16 v117, v64, v111, v112 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v121, v61, v111, v112 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v125, v59, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v126, v56, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v135, v57, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v136, v55, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v137, v58, v113, v114 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v143, v54, v113, v114 op_sel_hi:[1,0,0]
	ds_swizzle_b32 v54, v115 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v55, v116 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v56, v117 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v57, v118 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v58, v119 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v59, v120 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v60, v121 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v61, v122 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v63, v123 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v64, v124 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v65, v125 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v66, v126 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v67, v135 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v68, v136 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v69, v137 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_swizzle_b32 v70, v143 offset:swizzle(BITMASK_PERM,"0pppp")
	ds_load_b128 v[127:130], v62 offset:192
	ds_load_b128 v[131:134], v62 offset:224
	ds_swizzle_b32 v111, v115 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v112, v116 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v113, v117 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v114, v118 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v115, v119 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v116, v120 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v117, v121 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v118, v122 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v119, v123 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v120, v124 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v121, v125 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v122, v126 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v123, v135 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v124, v136 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_swizzle_b32 v125, v137 offset:swizzle(BITMASK_PERM,"1pppp")
	ds_load_b128 v[135:138], v62 offset:208
	ds_load_b128 v[139:142], v62 offset:240
	ds_swizzle_b32 v126, v143 offset:swizzle(BITMASK_PERM,"1pppp")
	s_waitcnt lgkmcnt(54)
	v_wmma_f32_16x16x16_f16 v[9:16], v[87:94], v[71:78], v[9:16]
	s_waitcnt lgkmcnt(36)
	v_wmma_f32_16x16x16_f16 v[1:8], v[103:110], v[79:86], v[1:8]
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_wmma_f32_16x16x16_f16 v[9:16], v[103:110], v[95:102], v[9:16]
	s_waitcnt lgkmcnt(18)
	v_wmma_f32_16x16x16_f16 v[1:8], v[127:134], v[54:61], v[1:8]
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_wmma_f32_16x16x16_f16 v[9:16], v[127:134], v[63:70], v[9:16]
	s_waitcnt lgkmcnt(1)
	v_wmma_f32_16x16x16_f16 v[1:8], v[135:142], v[111:118], v[1:8]
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_2)
	v_wmma_f32_16x16x16_f16 v[9:16], v[135:142], v[119:126], v[9:16]
	; sched_barrier mask(0x00000000)
	v_add_nc_u32_e32 v54, s13, v51
	s_add_i32 s10, s10, 2
	s_cmp_lg_u32 s11, 32
	s_mov_b32 s14, s11
	s_waitcnt vmcnt(2)
	ds_store_b128 v54, v[41:44]
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_mad_u64_u32 v[17:18], null, s0, v46, s[2:3]
	s_waitcnt vmcnt(1)
	v_cvt_f16_f32_e32 v25.h, v9
	v_or_b32_e32 v9, 2, v46
	v_or_b32_e32 v27, 4, v46
	v_cvt_f16_f32_e32 v25.l, v1
	v_add_lshl_u32 v26, v48, s12, 1
	v_cvt_f16_f32_e32 v11.h, v11
	v_mad_u64_u32 v[0:1], null, s0, v9, s[2:3]
	v_mad_u64_u32 v[20:21], null, s1, v46, v[18:19]
	v_mad_u64_u32 v[18:19], null, s0, v27, s[2:3]
	v_add_co_u32 v21, vcc_lo, v17, v26
	s_delay_alu instid0(VALU_DEP_4)
	v_mad_u64_u32 v[23:24], null, s1, v9, v[1:2]
	v_cvt_f16_f32_e32 v17.l, v2
	v_add_co_ci_u32_e64 v22, null, 0, v20, vcc_lo
	v_mad_u64_u32 v[1:2], null, s1, v27, v[19:20]
	v_or_b32_e32 v19, 6, v46
	v_add_co_u32 v9, vcc_lo, v0, v26
	v_cvt_f16_f32_e32 v17.h, v10
	v_add_co_ci_u32_e64 v10, null, 0, v23, vcc_lo
	v_add_co_u32 v2, vcc_lo, v18, v26
	v_cvt_f16_f32_e32 v11.l, v3
	v_add_co_ci_u32_e64 v3, null, 0, v1, vcc_lo
	v_mad_u64_u32 v[0:1], null, s0, v19, s[2:3]
	s_clause 0x2
	global_store_b32 v[21:22], v25, off
	global_store_b32 v[9:10], v17, off
	global_store_b32 v[2:3], v11, off
	v_or_b32_e32 v3, 8, v46
	v_or_b32_e32 v20, 12, v46
	v_cvt_f16_f32_e32 v14.h, v14
	v_cvt_f16_f32_e32 v14.l, v6
	v_or_b32_e32 v21, 14, v47
	v_mad_u64_u32 v[9:10], null, s1, v19, v[1:2]
	v_mad_u64_u32 v[1:2], null, s0, v3, s[2:3]
	v_add_co_u32 v10, vcc_lo, v0, v26
	v_or_b32_e32 v0, 10, v46
	v_cvt_f16_f32_e32 v19.h, v12
	v_add_co_ci_u32_e64 v11, null, 0, v9, vcc_lo
	v_mad_u64_u32 v[17:18], null, s1, v3, v[2:3]
	s_delay_alu instid0(VALU_DEP_4)
	v_mad_u64_u32 v[2:3], null, s0, v0, s[2:3]
	v_cvt_f16_f32_e32 v9.l, v5
	v_add_co_u32 v12, vcc_lo, v1, v26
	v_cvt_f16_f32_e32 v9.h, v13
	v_add_co_ci_u32_e64 v13, null, 0, v17, vcc_lo
	v_mad_u64_u32 v[5:6], null, s1, v0, v[3:4]
	v_mad_u64_u32 v[0:1], null, s0, v20, s[2:3]
	v_add_co_u32 v17, vcc_lo, v2, v26
	v_cvt_f16_f32_e32 v19.l, v4
	v_mad_u64_u32 v[3:4], null, s0, v21, s[2:3]
	v_add_co_ci_u32_e64 v18, null, 0, v5, vcc_lo
	v_mad_u64_u32 v[5:6], null, s1, v20, v[1:2]
	v_cvt_f16_f32_e32 v6.h, v15
	v_cvt_f16_f32_e32 v6.l, v7
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_mad_u64_u32 v[1:2], null, s1, v21, v[4:5]
	v_add_co_u32 v4, vcc_lo, v0, v26
	v_add_co_ci_u32_e64 v5, null, 0, v5, vcc_lo
	v_add_co_u32 v0, vcc_lo, v3, v26
	v_cvt_f16_f32_e32 v2.h, v16
	v_cvt_f16_f32_e32 v2.l, v8
	v_add_co_ci_u32_e64 v1, null, 0, v1, vcc_lo
	s_clause 0x4
	global_store_b32 v[10:11], v19, off
	global_store_b32 v[12:13], v9, off
	global_store_b32 v[17:18], v14, off
	global_store_b32 v[4:5], v6, off
	global_store_b32 v[0:1], v2, off
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m16_matmul
		.amdhsa_group_segment_fixed_size 8704
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 48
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
		.amdhsa_next_free_vgpr 144
		.amdhsa_next_free_sgpr 19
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
		.amdhsa_inst_pref_size 41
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
	.size	q4_k_f16_m16_matmul, .Lfunc_end0-q4_k_f16_m16_matmul
                                        ; -- End function
	.set q4_k_f16_m16_matmul.num_vgpr, 144
	.set q4_k_f16_m16_matmul.num_agpr, 0
	.set q4_k_f16_m16_matmul.numbered_sgpr, 19
	.set q4_k_f16_m16_matmul.num_named_barrier, 0
	.set q4_k_f16_m16_matmul.private_seg_size, 0
	.set q4_k_f16_m16_matmul.uses_vcc, 1
	.set q4_k_f16_m16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m16_matmul.has_recursion, 0
	.set q4_k_f16_m16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 5176
; TotalNumSgprs: 21
; NumVgprs: 144
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 8704 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 17
; NumSGPRsForWavesPerEU: 21
; NumVGPRsForWavesPerEU: 144
; Occupancy: 10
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
    .group_segment_fixed_size: 8704
    .kernarg_segment_align: 8
    .kernarg_segment_size: 48
    .max_flat_workgroup_size: 256
    .name:           q4_k_f16_m16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 256
      - 1
      - 1
    .sgpr_count:     21
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     144
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
