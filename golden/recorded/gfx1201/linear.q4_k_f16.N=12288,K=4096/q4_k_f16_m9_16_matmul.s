	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m9_16_matmul           ; -- Begin function q4_k_f16_m9_16_matmul
	.p2align	8
	.type	q4_k_f16_m9_16_matmul,@function
q4_k_f16_m9_16_matmul:                  ; @q4_k_f16_m9_16_matmul
; %bb.0:
	s_load_b96 s[8:10], s[0:1], 0x28
	s_mul_hi_u32 s2, ttmp9, 0xaaaaaaab
	v_min_u32_e32 v1, 2, v0
	s_lshr_b32 s2, s2, 7
	s_clause 0x1
	s_load_b128 s[4:7], s[0:1], 0x18
	s_load_b128 s[12:15], s[0:1], 0x0
	s_mulk_i32 s2, 0xc0
	v_readfirstlane_b32 s11, v0
	s_sub_co_i32 s2, ttmp9, s2
	v_and_b32_e32 v67, 15, v0
	v_mad_co_u64_u32 v[1:2], null, s2, 3, v[1:2]
	v_lshrrev_b32_e32 v66, 4, v0
	s_lshr_b32 s11, s11, 1
	v_bfe_u32 v68, v0, 4, 1
	v_and_or_b32 v69, 0x7ffffff0, s11, v67
	s_mov_b32 s3, 0
	v_or_b32_e32 v65, 8, v66
	v_and_b32_e32 v2, 15, v1
	v_lshlrev_b32_e32 v4, 4, v1
	s_wait_kmcnt 0x0
	s_add_co_i32 s18, s10, -1
	s_lshl_b32 s2, s2, 6
	v_min_u32_e32 v5, s18, v66
	v_min_u32_e32 v3, s18, v2
	v_mul_lo_u32 v70, v69, s6
	v_and_b32_e32 v4, 0x7f00, v4
	v_min_u32_e32 v10, s18, v65
	s_wait_alu depctr_sa_sdst(0)
	s_mul_u64 s[16:17], s[6:7], s[2:3]
	v_mad_co_u64_u32 v[1:2], null, s4, v3, s[12:13]
	v_mad_co_u64_u32 v[6:7], null, s4, v5, s[12:13]
	v_mad_co_u64_u32 v[8:9], null, s4, v10, s[12:13]
	v_lshl_add_u32 v71, v68, 5, v70
	s_add_nc_u64 s[6:7], s[14:15], s[16:17]
	s_delay_alu instid0(VALU_DEP_4)
	v_mad_co_u64_u32 v[2:3], null, s5, v3, v[2:3]
	v_min_u32_e32 v3, 0x1ffe, v4
	s_clause 0x1
	global_load_b128 v[21:24], v70, s[6:7]
	global_load_b128 v[13:16], v71, s[6:7] offset:16
	v_mad_co_u64_u32 v[79:80], null, s5, v5, v[7:8]
	v_mad_co_u64_u32 v[81:82], null, s5, v10, v[9:10]
	v_add_co_u32 v1, vcc_lo, v1, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v2, null, 0, v2, vcc_lo
	v_lshlrev_b32_e32 v3, 7, v0
	global_load_b128 v[9:12], v71, s[6:7] offset:32
	s_mov_b32 s4, 0x7030602
	global_load_u16 v72, v[1:2], off
	v_lshlrev_b32_e32 v1, 3, v0
	v_and_b32_e32 v73, 0x80, v3
	s_mov_b32 s3, 0x64646464
	s_load_b64 s[0:1], s[0:1], 0x10
	v_mul_u32_u24_e32 v83, 0x110, v66
	v_and_b32_e32 v7, 0x70, v1
	v_add_co_u32 v1, vcc_lo, v6, v73
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v3, null, 0, v79, vcc_lo
	v_add_co_u32 v4, vcc_lo, v8, v73
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v5, null, 0, v81, vcc_lo
	v_add_co_u32 v61, vcc_lo, v1, v7
	v_dual_mov_b32 v1, 0 :: v_dual_add_nc_u32 v2, 64, v71
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v62, null, 0, v3, vcc_lo
	v_add_co_u32 v63, vcc_lo, v4, v7
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v64, null, 0, v5, vcc_lo
	s_clause 0x1
	global_load_b128 v[37:40], v2, s[6:7] offset:16
	global_load_b128 v[33:36], v2, s[6:7] offset:32
	s_clause 0x3
	global_load_b128 v[2:5], v[61:62], off
	global_load_b128 v[29:32], v[61:62], off offset:256
	global_load_b128 v[17:20], v[63:64], off
	global_load_b128 v[25:28], v[63:64], off offset:256
	v_lshlrev_b32_e32 v74, 4, v68
	s_mov_b32 s5, 1
	s_mov_b32 s11, 0x54545454
	s_wait_loadcnt 0x9
	s_delay_alu instid0(VALU_DEP_1)
	v_bfe_u32 v42, v22, v74, 6
	v_lshrrev_b32_e32 v43, 16, v21
	v_bfe_u32 v44, v23, v74, 6
	s_wait_loadcnt 0x8
	v_and_b32_e32 v45, 0xf0f0f0f, v13
	v_cvt_f32_f16_e32 v90, v21
	v_cvt_f32_ubyte0_e32 v42, v42
	v_cvt_f32_f16_e32 v92, v43
	v_cvt_f32_ubyte0_e32 v43, v44
	v_and_b32_e32 v44, 0xf0f0f0f, v14
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_mixlo_f16 v47, v21, v42, 0 op_sel_hi:[1,0,0]
	v_mov_b32_e32 v94, v47
	v_lshlrev_b32_e32 v82, 4, v67
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_fma_mixhi_f16 v94, v21, v42, 0 op_sel_hi:[1,0,0]
	v_mad_u32_u24 v41, 0x110, v66, v82
	v_add_nc_u32_e32 v82, v83, v82
	s_wait_loadcnt 0x3
	ds_store_b128 v41, v[2:5]
	s_wait_loadcnt 0x1
	ds_store_b128 v41, v[17:20] offset:2176
	v_perm_b32 v4, 0x64646464, v44, s4
	v_fma_mixlo_f16 v2, v21, -v43, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v3, s3, v44, 0x5010400
	v_mov_b32_e32 v18, v22
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v4, 0xe400, v4 op_sel_hi:[0,1]
	v_mov_b32_e32 v95, v2
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_pk_add_f16 v3, 0xe400, v3 op_sel_hi:[0,1]
	v_pk_fma_f16 v60, v4, v47, v2 op_sel_hi:[1,0,0]
	v_mov_b32_e32 v4, v1
	v_add_co_u32 v78, vcc_lo, v6, v7
	v_mov_b32_e32 v6, v1
	v_perm_b32 v46, s3, v45, 0x5010400
	v_perm_b32 v45, 0x64646464, v45, s4
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v79, null, 0, v79, vcc_lo
	v_add_co_u32 v80, vcc_lo, v8, v7
	v_pk_add_f16 v5, 0xe400, v46 op_sel_hi:[0,1]
	v_pk_add_f16 v17, 0xe400, v45 op_sel_hi:[0,1]
	v_mov_b32_e32 v7, v1
	v_mad_u32_u24 v75, 0x110, v67, v74
	v_fma_mixhi_f16 v95, v21, -v43, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_fma_f16 v57, v5, v47, v2 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v58, v17, v47, v2 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v59, v3, v47, v2 op_sel_hi:[1,0,0]
	v_or_b32_e32 v76, 2, v74
	v_or_b32_e32 v77, 4, v74
	v_lshrrev_b32_e32 v91, v74, v22
	v_lshrrev_b32_e32 v93, v74, v23
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v81, null, 0, v81, vcc_lo
	v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v1
	v_dual_mov_b32 v5, v1 :: v_dual_mov_b32 v8, v1
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	ds_load_b128 v[53:56], v75
	ds_load_b128 v[49:52], v75 offset:32
	ds_load_b128 v[41:44], v75 offset:64
	ds_load_b128 v[45:48], v75 offset:96
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	s_wait_loadcnt 0x3
	v_dual_mov_b32 v89, v37 :: v_dual_mov_b32 v88, v38
	v_dual_mov_b32 v85, v39 :: v_dual_mov_b32 v84, v40
	s_wait_loadcnt 0x2
	v_dual_mov_b32 v86, v33 :: v_dual_and_b32 v17, 0xf0f0f0f, v15
	v_dual_mov_b32 v22, v35 :: v_dual_and_b32 v19, 0xf0f0f0f, v16
	ds_load_b128 v[37:40], v75 offset:128
	v_perm_b32 v20, s3, v17, 0x5010400
	v_perm_b32 v17, 0x64646464, v17, s4
	v_perm_b32 v33, s3, v19, 0x5010400
	v_perm_b32 v19, 0x64646464, v19, s4
	v_mov_b32_e32 v87, v34
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v17, 0xe400, v17 op_sel_hi:[0,1]
	v_pk_add_f16 v35, 0xe400, v33 op_sel_hi:[0,1]
	v_pk_add_f16 v19, 0xe400, v19 op_sel_hi:[0,1]
	v_mov_b32_e32 v83, v36
	v_pk_fma_f16 v33, v20, v94, v95
	v_pk_fma_f16 v34, v17, v94, v95
	v_pk_fma_f16 v35, v35, v94, v95
	v_pk_fma_f16 v36, v19, v94, v95
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x4
	v_wmma_f32_16x16x16_f16 v[1:8], v[53:56], v[57:60], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v17, 0xf0f0f0f, v9
	v_and_b32_e32 v19, 0xf0f0f0f, v10
	ds_load_b128 v[53:56], v75 offset:160
	v_perm_b32 v20, s3, v17, 0x5010400
	v_perm_b32 v17, 0x64646464, v17, s4
	v_perm_b32 v57, s3, v19, 0x5010400
	v_perm_b32 v19, 0x64646464, v19, s4
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v17, 0xe400, v17 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v59, 0xe400, v57 op_sel_hi:[0,1]
	v_pk_add_f16 v19, 0xe400, v19 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v57, v20, v94, v95
	v_pk_fma_f16 v58, v17, v94, v95
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v59, v59, v94, v95
	v_pk_fma_f16 v60, v19, v94, v95
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x4
	v_wmma_f32_16x16x16_f16 v[1:8], v[49:52], v[33:36], v[1:8]
	; sched_barrier mask(0x00000000)
	s_wait_alu depctr_sa_sdst(0)
	s_min_u32 s13, s5, 15
	ds_load_b128 v[33:36], v75 offset:192
	s_wait_alu depctr_sa_sdst(0)
	s_lshl_b32 s12, s13, 9
	s_wait_loadcnt 0x1
	ds_store_b128 v82, v[29:32] offset:4352
	s_wait_alu depctr_sa_sdst(0)
	v_or_b32_e32 v17, s12, v73
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_u32 v19, vcc_lo, v78, v17
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v20, null, 0, v79, vcc_lo
	global_load_b128 v[49:52], v[19:20], off
	v_and_b32_e32 v19, 0xf0f0f0f, v11
	v_and_b32_e32 v20, 0xf0f0f0f, v12
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_perm_b32 v96, s3, v19, 0x5010400
	v_perm_b32 v19, 0x64646464, v19, s4
	v_perm_b32 v97, s3, v20, 0x5010400
	v_perm_b32 v20, 0x64646464, v20, s4
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v96, 0xe400, v96 op_sel_hi:[0,1]
	v_pk_add_f16 v19, 0xe400, v19 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v98, 0xe400, v97 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xe400, v20 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v96, v96, v94, v95
	v_pk_fma_f16 v97, v19, v94, v95
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v98, v98, v94, v95
	v_pk_fma_f16 v99, v20, v94, v95
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x5
	v_wmma_f32_16x16x16_f16 v[1:8], v[41:44], v[57:60], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_co_u32 v19, vcc_lo, v80, v17
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v20, null, 0, v81, vcc_lo
	v_and_b32_e32 v13, 0xf0f0f0f0, v13
	v_bfe_u32 v17, v91, 8, 6
	v_and_b32_e32 v14, 0xf0f0f0f0, v14
	global_load_b128 v[41:44], v[19:20], off
	v_bfe_u32 v19, v93, 8, 6
	ds_load_b128 v[29:32], v75 offset:224
	v_perm_b32 v20, s11, v13, 0x5010400
	v_cvt_f32_ubyte0_e32 v17, v17
	v_perm_b32 v13, s11, v13, 0x7030602
	v_cvt_f32_ubyte0_e32 v19, v19
	v_perm_b32 v57, s11, v14, 0x5010400
	v_perm_b32 v14, s11, v14, 0x7030602
	v_pk_add_f16 v20, 0xd400, v20 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v17, v90, v17, 0
	v_fma_mixlo_f16 v19, v92, -v19, 0
	v_pk_add_f16 v13, 0xd400, v13 op_sel_hi:[0,1]
	v_pk_add_f16 v59, 0xd400, v57 op_sel_hi:[0,1]
	v_pk_add_f16 v14, 0xd400, v14 op_sel_hi:[0,1]
	s_wait_loadcnt 0x2
	ds_store_b128 v82, v[25:28] offset:6528
	v_pk_fma_f16 v57, v20, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v58, v13, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v59, v59, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v60, v14, v17, v19 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x6
	v_wmma_f32_16x16x16_f16 v[1:8], v[45:48], v[96:99], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v13, 0xf0f0f0f0, v15
	v_and_b32_e32 v14, 0xf0f0f0f0, v16
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_perm_b32 v15, s11, v13, 0x5010400
	v_perm_b32 v13, s11, v13, 0x7030602
	v_perm_b32 v16, s11, v14, 0x5010400
	v_perm_b32 v14, s11, v14, 0x7030602
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v15, 0xd400, v15 op_sel_hi:[0,1]
	v_pk_add_f16 v20, 0xd400, v13 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v16, 0xd400, v16 op_sel_hi:[0,1]
	v_pk_add_f16 v25, 0xd400, v14 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v13, v15, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v14, v20, v17, v19 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v15, v16, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v16, v25, v17, v19 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x5
	v_wmma_f32_16x16x16_f16 v[1:8], v[37:40], v[57:60], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v9, 0xf0f0f0f0, v9
	v_and_b32_e32 v10, 0xf0f0f0f0, v10
	v_and_b32_e32 v11, 0xf0f0f0f0, v11
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_perm_b32 v20, s11, v9, 0x5010400
	v_perm_b32 v9, s11, v9, 0x7030602
	v_perm_b32 v25, s11, v10, 0x5010400
	v_perm_b32 v10, s11, v10, 0x7030602
	v_perm_b32 v37, s11, v11, 0x5010400
	v_pk_add_f16 v20, 0xd400, v20 op_sel_hi:[0,1]
	v_pk_add_f16 v9, 0xd400, v9 op_sel_hi:[0,1]
	v_pk_add_f16 v27, 0xd400, v25 op_sel_hi:[0,1]
	v_pk_add_f16 v10, 0xd400, v10 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v25, v20, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v26, v9, v17, v19 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v27, v27, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v28, v10, v17, v19 op_sel_hi:[1,0,0]
	v_pk_add_f16 v9, 0xd400, v37 op_sel_hi:[0,1]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x4
	v_wmma_f32_16x16x16_f16 v[1:8], v[53:56], v[13:16], v[1:8]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x0
	s_barrier_signal -1
	v_and_b32_e32 v10, 0xf0f0f0f0, v12
	v_lshrrev_b32_e32 v12, v76, v18
	v_perm_b32 v11, s11, v11, 0x7030602
	v_lshrrev_b32_e32 v14, v74, v24
	v_pk_fma_f16 v37, v9, v17, v19 op_sel_hi:[1,0,0]
	v_perm_b32 v13, s11, v10, 0x5010400
	v_perm_b32 v10, s11, v10, 0x7030602
	v_and_b32_e32 v12, 0x3030, v12
	v_pk_add_f16 v11, 0xd400, v11 op_sel_hi:[0,1]
	s_mulk_i32 s13, 0x90
	v_pk_add_f16 v13, 0xd400, v13 op_sel_hi:[0,1]
	v_pk_add_f16 v10, 0xd400, v10 op_sel_hi:[0,1]
	v_and_or_b32 v106, 0xf0f, v14, v12
	v_pk_fma_f16 v38, v11, v17, v19 op_sel_hi:[1,0,0]
	s_barrier_wait -1
	ds_load_b128 v[45:48], v75 offset:4352
	ds_load_b128 v[53:56], v75 offset:4384
	ds_load_b128 v[57:60], v75 offset:4416
	v_pk_fma_f16 v39, v13, v17, v19 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v40, v10, v17, v19 op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte0_e32 v94, v106
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[1:8], v[33:36], v[25:28], v[1:8]
	; sched_barrier mask(0x00000000)
	s_wait_alu depctr_sa_sdst(0)
	v_add_nc_u32_e32 v9, s13, v70
	v_add_nc_u32_e32 v25, s13, v71
	v_lshrrev_b32_e32 v23, v76, v23
	v_lshrrev_b32_e32 v24, v77, v24
	v_and_b32_e32 v26, 0xf0f0f0f, v89
	s_clause 0x2
	global_load_b128 v[17:20], v9, s[6:7]
	global_load_b128 v[13:16], v25, s[6:7] offset:16
	global_load_b128 v[9:12], v25, s[6:7] offset:32
	ds_load_b128 v[90:93], v75 offset:4448
	v_and_b32_e32 v23, 0x3030, v23
	v_fma_mixlo_f16 v108, v21, v94, 0 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_and_or_b32 v107, 0xf0f, v24, v23
	v_perm_b32 v23, s3, v26, 0x5010400
	v_and_b32_e32 v24, 0xf0f0f0f, v88
	v_perm_b32 v26, 0x64646464, v26, s4
	v_cvt_f32_ubyte0_e32 v27, v107
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v23, 0xe400, v23 op_sel_hi:[0,1]
	v_perm_b32 v28, s3, v24, 0x5010400
	v_perm_b32 v24, 0x64646464, v24, s4
	v_pk_add_f16 v26, 0xe400, v26 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v109, v21, -v27, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v27, 0xe400, v28 op_sel_hi:[0,1]
	v_pk_add_f16 v24, 0xe400, v24 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v94, v23, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v95, v26, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v96, v27, v108, v109 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4)
	v_pk_fma_f16 v97, v24, v108, v109 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[1:8], v[29:32], v[37:40], v[1:8]
	; sched_barrier mask(0x00000000)
	v_add_co_u32 v23, vcc_lo, v61, s12
	v_add_nc_u32_e32 v27, 64, v25
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v24, null, 0, v62, vcc_lo
	v_add_co_u32 v25, vcc_lo, v63, s12
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v26, null, 0, v64, vcc_lo
	s_clause 0x1
	global_load_b128 v[37:40], v27, s[6:7] offset:16
	global_load_b128 v[33:36], v27, s[6:7] offset:32
	s_clause 0x1
	global_load_b128 v[29:32], v[23:24], off offset:256
	global_load_b128 v[25:28], v[25:26], off offset:256
	ds_load_b128 v[98:101], v75 offset:4480
	v_and_b32_e32 v23, 0xf0f0f0f, v85
	v_and_b32_e32 v24, 0xf0f0f0f, v84
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_perm_b32 v102, s3, v23, 0x5010400
	v_perm_b32 v23, 0x64646464, v23, s4
	v_perm_b32 v103, s3, v24, 0x5010400
	v_perm_b32 v24, 0x64646464, v24, s4
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v102, 0xe400, v102 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xe400, v23 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v104, 0xe400, v103 op_sel_hi:[0,1]
	v_pk_add_f16 v24, 0xe400, v24 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v102, v102, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v103, v23, v108, v109 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v104, v104, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v105, v24, v108, v109 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x4
	v_wmma_f32_16x16x16_f16 v[1:8], v[45:48], v[94:97], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v23, 0xf0f0f0f, v86
	ds_load_b128 v[45:48], v75 offset:4512
	v_and_b32_e32 v24, 0xf0f0f0f, v87
	v_perm_b32 v94, s3, v23, 0x5010400
	v_perm_b32 v23, 0x64646464, v23, s4
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_perm_b32 v95, s3, v24, 0x5010400
	v_perm_b32 v24, 0x64646464, v24, s4
	v_pk_add_f16 v94, 0xe400, v94 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v23, 0xe400, v23 op_sel_hi:[0,1]
	v_pk_add_f16 v96, 0xe400, v95 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v24, 0xe400, v24 op_sel_hi:[0,1]
	v_pk_fma_f16 v94, v94, v108, v109 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v95, v23, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v96, v96, v108, v109 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4)
	v_pk_fma_f16 v97, v24, v108, v109 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x4
	v_wmma_f32_16x16x16_f16 v[1:8], v[53:56], v[102:105], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v23, 0xf0f0f0f, v22
	v_and_b32_e32 v24, 0xf0f0f0f, v83
	ds_load_b128 v[102:105], v75 offset:4544
	s_wait_loadcnt 0x8
	ds_store_b128 v82, v[49:52]
	v_perm_b32 v53, s3, v23, 0x5010400
	v_perm_b32 v23, 0x64646464, v23, s4
	v_perm_b32 v54, s3, v24, 0x5010400
	v_perm_b32 v24, 0x64646464, v24, s4
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v53, 0xe400, v53 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xe400, v23 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v55, 0xe400, v54 op_sel_hi:[0,1]
	v_pk_add_f16 v24, 0xe400, v24 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v53, v53, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v54, v23, v108, v109 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v55, v55, v108, v109 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v56, v24, v108, v109 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x5
	v_wmma_f32_16x16x16_f16 v[1:8], v[57:60], v[94:97], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v23, 0xf0f0f0f0, v89
	v_and_b32_e32 v49, 0xf0f0f0f0, v88
	v_cvt_f32_ubyte1_e32 v24, v106
	v_cvt_f32_ubyte1_e32 v50, v107
	ds_load_b128 v[106:109], v75 offset:4576
	v_perm_b32 v51, s11, v23, 0x5010400
	v_perm_b32 v23, s11, v23, 0x7030602
	v_perm_b32 v52, s11, v49, 0x5010400
	v_perm_b32 v49, s11, v49, 0x7030602
	v_fma_mixlo_f16 v24, v21, v24, 0 op_sel_hi:[1,0,0]
	v_pk_add_f16 v51, 0xd400, v51 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v88, v21, -v50, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v21, 0xd400, v23 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xd400, v52 op_sel_hi:[0,1]
	v_pk_add_f16 v52, 0xd400, v49 op_sel_hi:[0,1]
	s_wait_loadcnt 0x7
	ds_store_b128 v82, v[41:44] offset:2176
	v_pk_fma_f16 v49, v51, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v50, v21, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v51, v23, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v52, v52, v24, v88 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x6
	v_wmma_f32_16x16x16_f16 v[1:8], v[90:93], v[53:56], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v21, 0xf0f0f0f0, v85
	v_and_b32_e32 v23, 0xf0f0f0f0, v84
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_perm_b32 v41, s11, v21, 0x5010400
	v_perm_b32 v21, s11, v21, 0x7030602
	v_perm_b32 v42, s11, v23, 0x5010400
	v_perm_b32 v23, s11, v23, 0x7030602
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v41, 0xd400, v41 op_sel_hi:[0,1]
	v_pk_add_f16 v21, 0xd400, v21 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v43, 0xd400, v42 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xd400, v23 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v41, v41, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v42, v21, v24, v88 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v43, v43, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v44, v23, v24, v88 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x5
	v_wmma_f32_16x16x16_f16 v[1:8], v[98:101], v[49:52], v[1:8]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v21, 0xf0f0f0f0, v86
	v_and_b32_e32 v23, 0xf0f0f0f0, v87
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_perm_b32 v49, s11, v21, 0x5010400
	v_perm_b32 v21, s11, v21, 0x7030602
	v_perm_b32 v50, s11, v23, 0x5010400
	v_perm_b32 v23, s11, v23, 0x7030602
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v49, 0xd400, v49 op_sel_hi:[0,1]
	v_pk_add_f16 v21, 0xd400, v21 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v50, 0xd400, v50 op_sel_hi:[0,1]
	v_pk_add_f16 v23, 0xd400, v23 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v57, v49, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v58, v21, v24, v88 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_fma_f16 v59, v50, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v60, v23, v24, v88 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x4
	v_wmma_f32_16x16x16_f16 v[1:8], v[45:48], v[41:44], v[1:8]
	; sched_barrier mask(0x00000000)
	s_wait_dscnt 0x0
	s_barrier_signal -1
	v_and_b32_e32 v21, 0xf0f0f0f0, v22
	v_and_b32_e32 v22, 0xf0f0f0f0, v83
	s_wait_loadcnt 0x6
	v_bfe_u32 v48, v18, v74, 6
	v_lshrrev_b32_e32 v91, v74, v18
	v_perm_b32 v23, s11, v21, 0x5010400
	v_perm_b32 v21, s11, v21, 0x7030602
	v_perm_b32 v45, s11, v22, 0x5010400
	v_perm_b32 v22, s11, v22, 0x7030602
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v23, 0xd400, v23 op_sel_hi:[0,1]
	v_pk_add_f16 v46, 0xd400, v21 op_sel_hi:[0,1]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_pk_add_f16 v45, 0xd400, v45 op_sel_hi:[0,1]
	v_pk_add_f16 v47, 0xd400, v22 op_sel_hi:[0,1]
	s_barrier_wait -1
	ds_load_b128 v[53:56], v75
	ds_load_b128 v[49:52], v75 offset:32
	ds_load_b128 v[41:44], v75 offset:64
	v_pk_fma_f16 v21, v23, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v22, v46, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v23, v45, v24, v88 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v24, v47, v24, v88 op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte0_e32 v45, v48
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[1:8], v[102:105], v[57:60], v[1:8]
	; sched_barrier mask(0x00000000)
	v_lshrrev_b32_e32 v46, 16, v17
	s_delay_alu instid0(VALU_DEP_3)
	v_fma_mixlo_f16 v83, v17, v45, 0 op_sel_hi:[1,0,0]
	s_wait_loadcnt 0x5
	v_and_b32_e32 v47, 0xf0f0f0f, v13
	v_and_b32_e32 v57, 0xf0f0f0f, v14
	v_cvt_f32_f16_e32 v90, v17
	v_cvt_f32_f16_e32 v92, v46
	v_bfe_u32 v46, v19, v74, 6
	v_mov_b32_e32 v94, v83
	v_perm_b32 v48, s3, v47, 0x5010400
	v_perm_b32 v47, 0x64646464, v47, s4
	v_perm_b32 v58, s3, v57, 0x5010400
	v_cvt_f32_ubyte0_e32 v46, v46
	v_perm_b32 v57, 0x64646464, v57, s4
	v_fma_mixhi_f16 v94, v17, v45, 0 op_sel_hi:[1,0,0]
	v_pk_add_f16 v48, 0xe400, v48 op_sel_hi:[0,1]
	v_pk_add_f16 v47, 0xe400, v47 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v45, v17, -v46, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v59, 0xe400, v58 op_sel_hi:[0,1]
	v_pk_add_f16 v60, 0xe400, v57 op_sel_hi:[0,1]
	v_lshrrev_b32_e32 v93, v74, v19
	s_delay_alu instid0(VALU_DEP_4)
	v_mov_b32_e32 v95, v45
	v_pk_fma_f16 v57, v48, v83, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v58, v47, v83, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v59, v59, v83, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v60, v60, v83, v45 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v95, v17, -v46, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	ds_load_b128 v[45:48], v75 offset:96
	; sched_barrier mask(0x00000000)
	v_wmma_f32_16x16x16_f16 v[1:8], v[106:109], v[21:24], v[1:8]
	; sched_barrier mask(0x00000000)
	; sched_barrier mask(0x00000000)
	v_dual_mov_b32 v24, v20 :: v_dual_mov_b32 v23, v19
	v_mov_b32_e32 v21, v17
	s_add_co_i32 s5, s5, 1
	s_wait_alu depctr_sa_sdst(0)
	s_cmp_lg_u32 s5, 17
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_wait_loadcnt 0x4
	v_lshlrev_b32_e32 v9, 11, v68
	v_and_b32_e32 v10, 0xffff, v72
	s_delay_alu instid0(VALU_DEP_2)
	v_lshl_add_u32 v9, v69, 2, v9
	s_barrier_wait -1
	;;#ASMSTART
	;;#ASMEND
	ds_store_2addr_stride64_b32 v9, v1, v2 offset1:1
	ds_store_2addr_stride64_b32 v9, v3, v4 offset0:2 offset1:3
	ds_store_2addr_stride64_b32 v9, v5, v6 offset0:4 offset1:5
	ds_store_2addr_stride64_b32 v9, v7, v8 offset0:6 offset1:7
	s_wait_dscnt 0x0
	s_barrier_signal -1
	v_lshlrev_b32_e32 v5, 4, v0
	v_lshl_or_b32 v4, v67, 2, s2
	s_mov_b32 s2, exec_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v4, 1, v4
	s_barrier_wait -1
	ds_load_b128 v[0:3], v5 offset:2048
	v_cmpx_gt_i32_e64 s10, v66
	s_cbranch_execnz .LBB0_5
; %bb.3:
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 exec_lo, exec_lo, s2
	s_delay_alu instid0(SALU_CYCLE_1)
	s_mov_b32 s2, exec_lo
	v_cmpx_gt_i32_e64 s10, v65
	s_cbranch_execnz .LBB0_6
.LBB0_4:
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
.LBB0_5:
	ds_load_b128 v[5:8], v5
	s_wait_kmcnt 0x0
	v_mad_co_u64_u32 v[9:10], null, s8, v66, s[0:1]
	s_wait_dscnt 0x0
	v_cvt_f16_f32_e32 v11, v6
	v_cvt_f16_f32_e32 v12, v5
	v_cvt_f16_f32_e32 v8, v8
	v_cvt_f16_f32_e32 v7, v7
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_mad_co_u64_u32 v[5:6], null, s9, v66, v[10:11]
	v_pack_b32_f16 v6, v12, v11
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_pack_b32_f16 v7, v7, v8
	v_add_co_u32 v8, vcc_lo, v9, v4
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v9, null, 0, v5, vcc_lo
	global_store_b64 v[8:9], v[6:7], off
	s_wait_alu depctr_sa_sdst(0)
	s_or_b32 exec_lo, exec_lo, s2
	s_delay_alu instid0(SALU_CYCLE_1)
	s_mov_b32 s2, exec_lo
	v_cmpx_gt_i32_e64 s10, v65
	s_cbranch_execz .LBB0_4
.LBB0_6:
	s_wait_kmcnt 0x0
	v_mad_co_u64_u32 v[5:6], null, s8, v65, s[0:1]
	s_wait_dscnt 0x0
	v_cvt_f16_f32_e32 v7, v1
	v_cvt_f16_f32_e32 v8, v0
	v_cvt_f16_f32_e32 v3, v3
	v_cvt_f16_f32_e32 v2, v2
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_mad_co_u64_u32 v[0:1], null, s9, v65, v[6:7]
	v_pack_b32_f16 v2, v2, v3
	v_add_co_u32 v3, vcc_lo, v5, v4
	v_pack_b32_f16 v1, v8, v7
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_4)
	v_add_co_ci_u32_e64 v4, null, 0, v0, vcc_lo
	global_store_b64 v[3:4], v[1:2], off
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
		.amdhsa_next_free_vgpr 110
		.amdhsa_next_free_sgpr 19
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 38
		.amdhsa_round_robin_scheduling 0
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
	.set q4_k_f16_m9_16_matmul.num_vgpr, 110
	.set q4_k_f16_m9_16_matmul.num_agpr, 0
	.set q4_k_f16_m9_16_matmul.numbered_sgpr, 19
	.set q4_k_f16_m9_16_matmul.num_named_barrier, 0
	.set q4_k_f16_m9_16_matmul.private_seg_size, 0
	.set q4_k_f16_m9_16_matmul.uses_vcc, 1
	.set q4_k_f16_m9_16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m9_16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m9_16_matmul.has_recursion, 0
	.set q4_k_f16_m9_16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 4820
; TotalNumSgprs: 21
; NumVgprs: 110
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 8704 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 13
; NumSGPRsForWavesPerEU: 21
; NumVGPRsForWavesPerEU: 110
; Occupancy: 12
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
    .sgpr_count:     21
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m9_16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     110
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
