	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m16_matmul             ; -- Begin function q4_k_f16_m16_matmul
	.p2align	8
	.type	q4_k_f16_m16_matmul,@function
q4_k_f16_m16_matmul:                    ; @q4_k_f16_m16_matmul
; %bb.0:
	s_load_dwordx4 s[8:11], s[4:5], 0x0
	s_load_dwordx2 s[14:15], s[4:5], 0x10
	s_load_dwordx4 s[0:3], s[4:5], 0x18
	s_load_dwordx2 s[12:13], s[4:5], 0x28
	s_mul_hi_u32 s4, s6, 0xaaaaaaab
	s_lshr_b32 s4, s4, 7
	s_mulk_i32 s4, 0xc0
	s_sub_i32 s4, s6, s4
	s_lshl_b32 s6, s4, 6
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s3, s3, s6
	s_mul_hi_u32 s4, s2, s6
	s_add_i32 s3, s4, s3
	s_mul_i32 s4, s2, s6
	v_readfirstlane_b32 s7, v0
	s_add_u32 s4, s10, s4
	s_addc_u32 s5, s11, s3
	s_lshr_b32 s3, s7, 2
	v_and_b32_e32 v28, 15, v0
	s_and_b32 s3, s3, 0x3ffffff0
	v_lshlrev_b32_e32 v1, 2, v0
	v_lshrrev_b32_e32 v34, 4, v0
	v_or_b32_e32 v20, s3, v28
	v_pk_mov_b32 v[2:3], s[8:9], s[8:9] op_sel:[0,1]
	v_and_b32_e32 v36, 48, v1
	v_lshlrev_b32_e32 v1, 7, v0
	v_mul_lo_u32 v22, v20, s2
	v_mad_u64_u32 v[18:19], s[2:3], s0, v34, v[2:3]
	v_mul_lo_u32 v35, s1, v34
	v_and_b32_e32 v24, 0x180, v1
	v_add_u32_e32 v19, v35, v19
	v_add_co_u32_e32 v1, vcc, v18, v24
	v_addc_co_u32_e32 v2, vcc, 0, v19, vcc
	v_add_co_u32_e32 v14, vcc, v1, v36
	v_bfe_u32 v21, v0, 4, 2
	v_addc_co_u32_e32 v15, vcc, 0, v2, vcc
	v_lshl_add_u32 v23, v21, 5, v22
	global_load_dwordx4 v[10:13], v22, s[4:5]
	global_load_dwordx4 v[6:9], v23, s[4:5] offset:16
	global_load_dwordx4 v[40:43], v[14:15], off
	global_load_dwordx4 v[2:5], v23, s[4:5] offset:32
	v_lshlrev_b32_e32 v29, 4, v0
	v_and_b32_e32 v27, 16, v0
	v_and_b32_e32 v0, 3, v0
	s_movk_i32 s1, 0x120
	v_mov_b32_e32 v1, 0
	v_and_b32_e32 v37, 0xf0, v29
	v_lshlrev_b32_e32 v0, 7, v0
	v_mad_u32_u24 v38, v34, s1, v37
	v_mad_u64_u32 v[0:1], s[0:1], s0, v34, v[0:1]
	v_mul_u32_u24_e32 v33, 0x120, v34
	v_add_u32_e32 v1, v35, v1
	v_add_co_u32_e64 v35, s[0:1], v0, v36
	v_add_u32_e32 v33, v33, v37
	v_addc_co_u32_e64 v37, s[0:1], 0, v1, s[0:1]
	v_add_co_u32_e64 v0, s[0:1], v18, v36
	v_addc_co_u32_e64 v1, s[0:1], 0, v19, s[0:1]
	v_bfe_u32 v32, v34, 1, 1
	v_mov_b32_e32 v34, s9
	v_add_co_u32_e64 v18, s[0:1], s8, v35
	v_addc_co_u32_e64 v19, s[0:1], v34, v37, s[0:1]
	s_movk_i32 s17, 0xcfd0
	v_mov_b32_e32 v31, 0x3f3f
	v_mul_u32_u24_e32 v30, 0x120, v28
	v_cmp_eq_u32_e32 vcc, 3, v21
	v_add_co_u32_e64 v18, s[0:1], 64, v18
	s_mov_b32 s2, 1
	v_mov_b32_e32 v14, 0
	v_mov_b32_e32 v15, 0
	v_mov_b32_e32 v16, 0
	v_mov_b32_e32 v17, 0
	s_mov_b32 s3, 0x64646464
	s_mov_b32 s7, 0xe400
	s_mov_b32 s10, 0x54545454
	s_mov_b32 s11, 0xd400
	s_movk_i32 s16, 0x200
	v_mov_b32_e32 v25, 0x5010400
	v_mov_b32_e32 v26, 0x7030602
	v_cndmask_b32_e64 v28, 2, 18, vcc
	v_lshl_add_u32 v29, v21, 4, v30
	v_mul_u32_u24_e32 v30, 0x3030, v32
	v_cmp_eq_u32_e32 vcc, 0, v32
	v_mad_i32_i24 v31, v32, s17, v31
	v_lshl_or_b32 v32, v32, 2, v27
	v_addc_co_u32_e64 v19, s[0:1], 0, v19, s[0:1]
	s_waitcnt vmcnt(3)
	v_mov_b32_e32 v34, v10
	s_waitcnt vmcnt(1)
	ds_write_b128 v38, v[40:43]
	s_waitcnt lgkmcnt(0)
	s_barrier
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	global_load_dwordx4 v[38:41], v[18:19], off
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[46:49], v29
	ds_read_b128 v[50:53], v29 offset:64
	v_lshrrev_b32_e32 v10, v28, v11
	v_cndmask_b32_e32 v11, v13, v11, vcc
	v_and_b32_e32 v10, v10, v30
	v_lshrrev_b32_e32 v11, v27, v11
	v_and_or_b32 v35, v11, v31, v10
	v_lshrrev_b32_e32 v11, v28, v12
	v_cndmask_b32_e32 v12, v13, v12, vcc
	v_and_b32_e32 v11, v11, v30
	v_lshrrev_b32_e32 v12, v32, v12
	v_and_or_b32 v44, v12, v31, v11
	v_and_b32_e32 v12, 0xf0f0f0f, v6
	v_cvt_f32_ubyte0_e32 v10, v35
	v_cvt_f32_ubyte0_e32 v11, v44
	v_perm_b32 v13, s3, v12, v25
	v_perm_b32 v12, s3, v12, v26
	v_pk_add_f16 v13, v13, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v12, v12, s7 op_sel_hi:[1,0]
	v_fma_mixlo_f16 v36, v34, v10, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v37, v34, -v11, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_fma_f16 v10, v13, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v11, v12, v36, v37 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(1)
	s_nop 0
	v_mfma_f32_16x16x16f16 v[10:13], v[46:47], v[10:11], v[14:17]
	s_nop 6
	v_and_b32_e32 v14, 0xf0f0f0f, v7
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[48:49], v[14:15], v[10:13]
	v_and_b32_e32 v14, 0xf0f0f0f, v8
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	ds_read_b128 v[46:49], v29 offset:128
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[50:51], v[14:15], v[10:13]
	v_and_b32_e32 v14, 0xf0f0f0f, v9
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[52:53], v[14:15], v[10:13]
	s_waitcnt vmcnt(1)
	v_and_b32_e32 v14, 0xf0f0f0f, v2
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	ds_read_b128 v[50:53], v29 offset:192
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[46:47], v[14:15], v[10:13]
	v_and_b32_e32 v14, 0xf0f0f0f, v3
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[48:49], v[14:15], v[10:13]
	v_and_b32_e32 v14, 0xf0f0f0f, v4
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	s_nop 0
	v_mfma_f32_16x16x16f16 v[10:13], v[50:51], v[14:15], v[10:13]
	v_and_b32_e32 v14, 0xf0f0f0f, v5
	v_perm_b32 v15, s3, v14, v25
	v_perm_b32 v14, s3, v14, v26
	v_pk_add_f16 v15, v15, s7 op_sel_hi:[1,0]
	v_pk_add_f16 v16, v14, s7 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v15, v36, v37 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v16, v36, v37 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[14:17], v[52:53], v[14:15], v[10:13]
	; sched_barrier mask(0x00000000)
	s_min_u32 s8, s2, 15
	s_nop 5
	v_lshl_or_b32 v10, s8, 9, v24
	v_add_co_u32_e64 v10, s[0:1], v0, v10
	s_mulk_i32 s8, 0x90
	v_addc_co_u32_e64 v11, s[0:1], 0, v1, s[0:1]
	v_add_u32_e32 v45, s8, v22
	s_waitcnt vmcnt(0)
	ds_write_b128 v33, v[38:41] offset:4608
	s_waitcnt lgkmcnt(0)
	s_barrier
	global_load_dwordx4 v[48:51], v[10:11], off
	v_add_u32_e32 v46, s8, v23
	global_load_dwordx4 v[10:13], v45, s[4:5]
	global_load_dwordx4 v[36:39], v46, s[4:5] offset:16
	global_load_dwordx4 v[40:43], v46, s[4:5] offset:32
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[52:55], v29 offset:4608
	ds_read_b128 v[56:59], v29 offset:4672
	v_lshrrev_b32_e32 v35, 8, v35
	v_lshrrev_b32_e32 v44, 8, v44
	v_cvt_f32_u32_e32 v35, v35
	v_cvt_f32_u32_e32 v44, v44
	v_and_b32_e32 v6, 0xf0f0f0f0, v6
	v_perm_b32 v45, s10, v6, v25
	v_perm_b32 v6, s10, v6, v26
	v_pk_add_f16 v45, v45, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v6, v6, s11 op_sel_hi:[1,0]
	v_fma_mixlo_f16 v46, v34, v35, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v44, v34, -v44, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_fma_f16 v34, v45, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v35, v6, v46, v44 op_sel_hi:[1,0,0]
	v_and_b32_e32 v6, 0xf0f0f0f0, v7
	v_perm_b32 v7, s10, v6, v25
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[14:17], v[52:53], v[34:35], v[14:17]
	v_perm_b32 v6, s10, v6, v26
	v_pk_add_f16 v7, v7, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v34, v6, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v6, v7, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v34, v46, v44 op_sel_hi:[1,0,0]
	v_and_b32_e32 v2, 0xf0f0f0f0, v2
	s_nop 0
	v_mfma_f32_16x16x16f16 v[14:17], v[54:55], v[6:7], v[14:17]
	v_and_b32_e32 v6, 0xf0f0f0f0, v8
	v_perm_b32 v7, s10, v6, v25
	v_perm_b32 v6, s10, v6, v26
	v_pk_add_f16 v7, v7, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v8, v6, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v6, v7, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v8, v46, v44 op_sel_hi:[1,0,0]
	ds_read_b128 v[52:55], v29 offset:4736
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[14:17], v[56:57], v[6:7], v[14:17]
	v_and_b32_e32 v6, 0xf0f0f0f0, v9
	v_perm_b32 v7, s10, v6, v25
	v_perm_b32 v6, s10, v6, v26
	v_pk_add_f16 v7, v7, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v8, v6, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v6, v7, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v8, v46, v44 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[6:9], v[58:59], v[6:7], v[14:17]
	ds_read_b128 v[56:59], v29 offset:4800
	s_nop 5
	v_perm_b32 v14, s10, v2, v25
	v_perm_b32 v2, s10, v2, v26
	v_pk_add_f16 v14, v14, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v2, v2, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v14, v14, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v2, v46, v44 op_sel_hi:[1,0,0]
	v_and_b32_e32 v2, 0xf0f0f0f0, v3
	v_perm_b32 v3, s10, v2, v25
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[6:9], v[52:53], v[14:15], v[6:9]
	v_perm_b32 v2, s10, v2, v26
	v_pk_add_f16 v3, v3, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v14, v2, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v2, v3, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v3, v14, v46, v44 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[6:9], v[54:55], v[2:3], v[6:9]
	v_and_b32_e32 v2, 0xf0f0f0f0, v4
	v_perm_b32 v3, s10, v2, v25
	v_perm_b32 v2, s10, v2, v26
	v_pk_add_f16 v3, v3, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v4, v2, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v2, v3, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v3, v4, v46, v44 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	s_nop 0
	v_mfma_f32_16x16x16f16 v[6:9], v[56:57], v[2:3], v[6:9]
	v_and_b32_e32 v2, 0xf0f0f0f0, v5
	v_perm_b32 v3, s10, v2, v25
	v_perm_b32 v2, s10, v2, v26
	v_pk_add_f16 v3, v3, s11 op_sel_hi:[1,0]
	v_pk_add_f16 v4, v2, s11 op_sel_hi:[1,0]
	v_pk_fma_f16 v2, v3, v46, v44 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v3, v4, v46, v44 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[14:17], v[58:59], v[2:3], v[6:9]
	; sched_barrier mask(0x00000000)
	s_add_i32 s2, s2, 1
	v_add_co_u32_e64 v18, s[0:1], s16, v18
	v_addc_co_u32_e64 v19, s[0:1], 0, v19, s[0:1]
	s_cmp_lg_u32 s2, 17
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v5, v43
	v_mov_b32_e32 v4, v42
	v_mov_b32_e32 v3, v41
	v_mov_b32_e32 v2, v40
	v_mov_b32_e32 v9, v39
	v_mov_b32_e32 v8, v38
	v_mov_b32_e32 v7, v37
	v_mov_b32_e32 v6, v36
	v_mov_b32_e32 v34, v10
	ds_write_b128 v33, v[48:51]
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_lshlrev_b32_e32 v3, 2, v21
	v_pk_mov_b32 v[0:1], s[14:15], s[14:15] op_sel:[0,1]
	v_mad_u64_u32 v[0:1], s[0:1], s12, v3, v[0:1]
	v_cvt_f16_f32_e32 v4, v14
	v_mov_b32_e32 v2, v1
	v_add_lshl_u32 v1, v20, s6, 1
	v_mad_u64_u32 v[2:3], s[0:1], s13, v3, v[2:3]
	v_add_co_u32_e32 v0, vcc, v0, v1
	v_addc_co_u32_e32 v1, vcc, 0, v2, vcc
	v_cvt_f16_f32_e32 v2, v15
	global_store_short v[0:1], v4, off
	v_mov_b32_e32 v3, s13
	v_add_co_u32_e32 v0, vcc, s12, v0
	v_addc_co_u32_e32 v1, vcc, v1, v3, vcc
	global_store_short v[0:1], v2, off
	v_cvt_f16_f32_e32 v2, v16
	v_add_co_u32_e32 v0, vcc, s12, v0
	v_addc_co_u32_e32 v1, vcc, v1, v3, vcc
	global_store_short v[0:1], v2, off
	v_cvt_f16_f32_e32 v2, v17
	v_add_co_u32_e32 v0, vcc, s12, v0
	v_addc_co_u32_e32 v1, vcc, v1, v3, vcc
	global_store_short v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m16_matmul
		.amdhsa_group_segment_fixed_size 9216
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 48
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 65
		.amdhsa_next_free_sgpr 77
		.amdhsa_accum_offset 60
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_reserve_xnack_mask 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_tg_split 0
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
	.set q4_k_f16_m16_matmul.num_vgpr, 60
	.set q4_k_f16_m16_matmul.num_agpr, 0
	.set q4_k_f16_m16_matmul.numbered_sgpr, 18
	.set q4_k_f16_m16_matmul.num_named_barrier, 0
	.set q4_k_f16_m16_matmul.private_seg_size, 0
	.set q4_k_f16_m16_matmul.uses_vcc, 1
	.set q4_k_f16_m16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m16_matmul.has_recursion, 0
	.set q4_k_f16_m16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2136
; TotalNumSgprs: 22
; NumVgprs: 60
; NumAgprs: 0
; TotalNumVgprs: 60
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 9216 bytes/workgroup (compile time only)
; SGPRBlocks: 10
; VGPRBlocks: 8
; NumSGPRsForWavesPerEU: 81
; NumVGPRsForWavesPerEU: 65
; AccumOffset: 60
; Occupancy: 7
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 14
; COMPUTE_PGM_RSRC3_GFX90A:TG_SPLIT: 0
	.text
	.p2alignl 6, 3212836864
	.fill 256, 4, 3212836864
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
  - .agpr_count:     0
    .args:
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
    .group_segment_fixed_size: 9216
    .kernarg_segment_align: 8
    .kernarg_segment_size: 48
    .max_flat_workgroup_size: 256
    .name:           q4_k_f16_m16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 256
      - 1
      - 1
    .sgpr_count:     22
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     60
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx90a
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
