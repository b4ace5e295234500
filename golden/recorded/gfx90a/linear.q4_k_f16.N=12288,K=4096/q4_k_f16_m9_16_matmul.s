	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m9_16_matmul           ; -- Begin function q4_k_f16_m9_16_matmul
	.p2align	8
	.type	q4_k_f16_m9_16_matmul,@function
q4_k_f16_m9_16_matmul:                  ; @q4_k_f16_m9_16_matmul
; %bb.0:
	s_load_dwordx4 s[8:11], s[4:5], 0x0
	s_load_dwordx2 s[12:13], s[4:5], 0x10
	s_load_dwordx4 s[0:3], s[4:5], 0x18
	s_load_dword s14, s[4:5], 0x28
	s_mul_hi_u32 s4, s6, 0xaaaaaaab
	s_lshr_b32 s4, s4, 7
	s_mulk_i32 s4, 0xc0
	s_sub_i32 s4, s6, s4
	s_lshl_b32 s15, s4, 6
	s_waitcnt lgkmcnt(0)
	s_mul_i32 s1, s1, s15
	s_mul_hi_u32 s4, s0, s15
	s_add_i32 s1, s4, s1
	s_mul_i32 s4, s0, s15
	v_readfirstlane_b32 s7, v0
	s_add_u32 s4, s10, s4
	s_addc_u32 s5, s11, s1
	s_lshr_b32 s1, s7, 2
	v_lshrrev_b32_e32 v18, 4, v0
	s_add_i32 s10, s14, -1
	v_and_b32_e32 v1, 15, v0
	s_and_b32 s1, s1, 0x3ffffff0
	v_min_u32_e32 v2, s10, v18
	v_or_b32_e32 v19, s1, v1
	v_mul_u32_u24_e32 v20, 0x2010, v2
	v_and_b32_e32 v2, 16, v0
	v_bfe_u32 v28, v0, 5, 1
	v_mul_lo_u32 v22, v19, s0
	v_lshl_or_b32 v23, v28, 6, v2
	v_add_u32_e32 v10, v22, v23
	v_lshlrev_b32_e32 v11, 3, v0
	global_load_dwordx4 v[14:17], v22, s[4:5]
	global_load_dwordx4 v[2:5], v10, s[4:5] offset:16
	global_load_dwordx4 v[6:9], v10, s[4:5] offset:48
	v_lshlrev_b32_e32 v10, 2, v0
	v_and_b32_e32 v11, 64, v11
	v_and_or_b32 v34, v10, 16, v11
	v_lshlrev_b32_e32 v11, 7, v0
	v_mov_b32_e32 v21, s9
	v_add_co_u32_e32 v32, vcc, s8, v20
	v_lshlrev_b32_e32 v10, 5, v0
	v_and_b32_e32 v11, 0x100, v11
	v_addc_co_u32_e32 v33, vcc, 0, v21, vcc
	v_and_or_b32 v24, v10, 32, v11
	v_add_co_u32_e32 v10, vcc, v32, v24
	v_addc_co_u32_e32 v11, vcc, 0, v33, vcc
	v_add_co_u32_e32 v10, vcc, v10, v34
	v_addc_co_u32_e32 v11, vcc, 0, v11, vcc
	global_load_dwordx4 v[40:43], v[10:11], off
	v_lshlrev_b32_e32 v27, 4, v0
	s_movk_i32 s0, 0x120
	s_mov_b32 s1, 0x30303030
	s_mov_b32 s6, 0xcfcfcfd0
	v_and_b32_e32 v29, 63, v0
	v_and_b32_e32 v26, 48, v0
	v_and_b32_e32 v31, 0xf0, v27
	v_mad_u32_u24 v26, v1, s0, v26
	v_mul_lo_u32 v27, v28, s1
	v_mul_lo_u32 v30, v28, s6
	v_lshlrev_b32_e32 v35, 2, v29
	v_mad_u32_u24 v36, v18, s0, v31
	v_add_co_u32_e64 v20, s[0:1], v20, v24
	v_add_u32_e32 v29, 0x3f3f3f3f, v30
	v_xor_b32_e32 v30, 0x80, v35
	v_addc_co_u32_e64 v35, s[0:1], 0, 0, s[0:1]
	v_mul_u32_u24_e32 v1, 0x120, v18
	v_add_co_u32_e64 v18, s[0:1], v32, v34
	v_add_u32_e32 v31, v1, v31
	v_addc_co_u32_e64 v1, s[0:1], 0, v33, s[0:1]
	v_add_co_u32_e64 v20, s[0:1], v20, v34
	v_addc_co_u32_e64 v32, s[0:1], 0, v35, s[0:1]
	v_add_co_u32_e64 v20, s[0:1], s8, v20
	s_movk_i32 s7, 0x80
	v_addc_co_u32_e64 v21, s[0:1], v21, v32, s[0:1]
	v_mov_b32_e32 v10, 0
	v_add_co_u32_e64 v20, s[0:1], s7, v20
	s_mov_b32 s11, 1
	v_mov_b32_e32 v38, 0x44800000
	s_mov_b32 s16, 0x43800000
	s_mov_b32 s17, 0x64646464
	s_mov_b32 s18, 0xe400
	s_mov_b32 s19, 0x54545454
	s_mov_b32 s20, 0xd400
	s_movk_i32 s21, 0x200
	v_mov_b32_e32 v25, 0x5010400
	v_mov_b32_e32 v11, v10
	v_mov_b32_e32 v12, v10
	v_mov_b32_e32 v13, v10
	v_cmp_eq_u32_e32 vcc, 0, v28
	v_lshlrev_b32_e32 v28, 2, v28
	v_addc_co_u32_e64 v21, s[0:1], 0, v21, s[0:1]
	v_mov_b32_e32 v32, 0x7030602
	s_waitcnt vmcnt(0)
	ds_write_b128 v36, v[40:43]
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_branch .LBB0_2
.LBB0_1:                                ;   in Loop: Header=BB0_2 Depth=1
	s_or_b64 exec, exec, s[6:7]
	global_load_dwordx4 v[42:45], v[20:21], off
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[46:49], v26
	ds_read_b128 v[50:53], v26 offset:64
	v_and_b32_e32 v17, 0xf0f0f0f, v2
	v_perm_b32 v38, s17, v17, v25
	v_perm_b32 v17, s17, v17, v32
	v_pk_add_f16 v38, v38, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v17, v17, s18 op_sel_hi:[1,0]
	v_fma_mixlo_f16 v39, v39, v33, 0
	v_fma_mixlo_f16 v40, v16, v33, 0
	v_pk_fma_f16 v16, v38, v39, v40 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v17, v17, v39, v40 op_sel_hi:[1,0,0]
	v_and_b32_e32 v2, 0xf0f0f0f0, v2
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[46:47], v[16:17], v[10:13]
	v_and_b32_e32 v16, 0xf0f0f0f, v3
	v_perm_b32 v17, s17, v16, v25
	v_perm_b32 v16, s17, v16, v32
	v_pk_add_f16 v17, v17, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v38, v16, s18 op_sel_hi:[1,0]
	v_pk_fma_f16 v16, v17, v39, v40 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v17, v38, v39, v40 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[48:49], v[16:17], v[10:13]
	v_and_b32_e32 v16, 0xf0f0f0f, v4
	v_perm_b32 v17, s17, v16, v25
	v_perm_b32 v16, s17, v16, v32
	v_pk_add_f16 v17, v17, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v38, v16, s18 op_sel_hi:[1,0]
	v_pk_fma_f16 v16, v17, v39, v40 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v17, v38, v39, v40 op_sel_hi:[1,0,0]
	ds_read_b128 v[46:49], v26 offset:128
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[50:51], v[16:17], v[10:13]
	v_and_b32_e32 v16, 0xf0f0f0f, v5
	v_perm_b32 v17, s17, v16, v25
	v_perm_b32 v16, s17, v16, v32
	v_pk_add_f16 v17, v17, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v38, v16, s18 op_sel_hi:[1,0]
	v_pk_fma_f16 v16, v17, v39, v40 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v17, v38, v39, v40 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v38, v15, v33, 0
	s_nop 0
	v_mfma_f32_16x16x16f16 v[10:13], v[52:53], v[16:17], v[10:13]
	v_perm_b32 v16, s19, v2, v25
	v_perm_b32 v2, s19, v2, v32
	v_pk_add_f16 v16, v16, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v2, v2, s20 op_sel_hi:[1,0]
	v_fma_mixlo_f16 v17, v14, v33, 0
	v_pk_fma_f16 v14, v16, v17, v38 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v15, v2, v17, v38 op_sel_hi:[1,0,0]
	ds_read_b128 v[50:53], v26 offset:192
	v_and_b32_e32 v2, 0xf0f0f0f0, v3
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[46:47], v[14:15], v[10:13]
	v_perm_b32 v3, s19, v2, v25
	v_perm_b32 v2, s19, v2, v32
	v_pk_add_f16 v3, v3, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v14, v2, s20 op_sel_hi:[1,0]
	v_pk_fma_f16 v2, v3, v17, v38 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v3, v14, v17, v38 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[48:49], v[2:3], v[10:13]
	v_and_b32_e32 v2, 0xf0f0f0f0, v4
	v_perm_b32 v3, s19, v2, v25
	v_perm_b32 v2, s19, v2, v32
	v_pk_add_f16 v3, v3, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v4, v2, s20 op_sel_hi:[1,0]
	v_pk_fma_f16 v2, v3, v17, v38 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v3, v4, v17, v38 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	s_nop 0
	v_mfma_f32_16x16x16f16 v[10:13], v[50:51], v[2:3], v[10:13]
	v_and_b32_e32 v2, 0xf0f0f0f0, v5
	v_perm_b32 v3, s19, v2, v25
	v_perm_b32 v2, s19, v2, v32
	v_pk_add_f16 v3, v3, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v4, v2, s20 op_sel_hi:[1,0]
	v_pk_fma_f16 v2, v3, v17, v38 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v3, v4, v17, v38 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[52:53], v[2:3], v[10:13]
	; sched_barrier mask(0x00000000)
	s_min_u32 s6, s11, 15
	v_lshl_or_b32 v2, s6, 9, v24
	v_add_co_u32_e64 v2, s[0:1], v18, v2
	s_mulk_i32 s6, 0x90
	s_waitcnt vmcnt(0)
	ds_write_b128 v31, v[42:45] offset:4608
	v_addc_co_u32_e64 v3, s[0:1], 0, v1, s[0:1]
	v_add_u32_e32 v42, s6, v22
	s_waitcnt lgkmcnt(0)
	s_barrier
	global_load_dwordx4 v[46:49], v[2:3], off
	v_add_u32_e32 v43, v42, v23
	global_load_dwordx4 v[14:17], v42, s[4:5]
	global_load_dwordx4 v[2:5], v43, s[4:5] offset:16
	global_load_dwordx4 v[38:41], v43, s[4:5] offset:48
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[50:53], v26 offset:4608
	ds_read_b128 v[54:57], v26 offset:4672
	v_and_b32_e32 v42, 0xf0f0f0f, v6
	v_perm_b32 v43, s17, v42, v25
	v_perm_b32 v42, s17, v42, v32
	v_pk_add_f16 v43, v43, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v42, v42, s18 op_sel_hi:[1,0]
	v_fma_mixlo_f16 v44, v36, v33, 0
	v_fma_mixlo_f16 v45, v37, v33, 0
	v_pk_fma_f16 v36, v43, v44, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v37, v42, v44, v45 op_sel_hi:[1,0,0]
	v_and_b32_e32 v6, 0xf0f0f0f0, v6
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[50:51], v[36:37], v[10:13]
	v_and_b32_e32 v36, 0xf0f0f0f, v7
	v_perm_b32 v37, s17, v36, v25
	v_perm_b32 v36, s17, v36, v32
	v_pk_add_f16 v37, v37, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v42, v36, s18 op_sel_hi:[1,0]
	v_pk_fma_f16 v36, v37, v44, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v37, v42, v44, v45 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[52:53], v[36:37], v[10:13]
	v_and_b32_e32 v36, 0xf0f0f0f, v8
	v_perm_b32 v37, s17, v36, v25
	v_perm_b32 v36, s17, v36, v32
	v_pk_add_f16 v37, v37, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v42, v36, s18 op_sel_hi:[1,0]
	v_pk_fma_f16 v36, v37, v44, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v37, v42, v44, v45 op_sel_hi:[1,0,0]
	ds_read_b128 v[50:53], v26 offset:4736
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[54:55], v[36:37], v[10:13]
	v_and_b32_e32 v36, 0xf0f0f0f, v9
	v_perm_b32 v37, s17, v36, v25
	v_perm_b32 v36, s17, v36, v32
	v_pk_add_f16 v37, v37, s18 op_sel_hi:[1,0]
	v_pk_add_f16 v42, v36, s18 op_sel_hi:[1,0]
	v_pk_fma_f16 v36, v37, v44, v45 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v37, v42, v44, v45 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v42, v35, v33, 0
	s_nop 0
	v_mfma_f32_16x16x16f16 v[10:13], v[56:57], v[36:37], v[10:13]
	v_perm_b32 v36, s19, v6, v25
	v_perm_b32 v6, s19, v6, v32
	v_pk_add_f16 v36, v36, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v6, v6, s20 op_sel_hi:[1,0]
	v_fma_mixlo_f16 v37, v34, v33, 0
	v_pk_fma_f16 v34, v36, v37, v42 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v35, v6, v37, v42 op_sel_hi:[1,0,0]
	ds_read_b128 v[54:57], v26 offset:4800
	v_and_b32_e32 v6, 0xf0f0f0f0, v7
	s_waitcnt lgkmcnt(1)
	v_mfma_f32_16x16x16f16 v[10:13], v[50:51], v[34:35], v[10:13]
	v_perm_b32 v7, s19, v6, v25
	v_perm_b32 v6, s19, v6, v32
	v_pk_add_f16 v7, v7, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v34, v6, s20 op_sel_hi:[1,0]
	v_pk_fma_f16 v6, v7, v37, v42 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v34, v37, v42 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[52:53], v[6:7], v[10:13]
	v_and_b32_e32 v6, 0xf0f0f0f0, v8
	v_perm_b32 v7, s19, v6, v25
	v_perm_b32 v6, s19, v6, v32
	v_pk_add_f16 v7, v7, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v8, v6, s20 op_sel_hi:[1,0]
	v_pk_fma_f16 v6, v7, v37, v42 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v8, v37, v42 op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	s_nop 0
	v_mfma_f32_16x16x16f16 v[10:13], v[54:55], v[6:7], v[10:13]
	v_and_b32_e32 v6, 0xf0f0f0f0, v9
	v_perm_b32 v7, s19, v6, v25
	v_perm_b32 v6, s19, v6, v32
	v_pk_add_f16 v7, v7, s20 op_sel_hi:[1,0]
	v_pk_add_f16 v8, v6, s20 op_sel_hi:[1,0]
	v_pk_fma_f16 v6, v7, v37, v42 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v7, v8, v37, v42 op_sel_hi:[1,0,0]
	s_nop 1
	v_mfma_f32_16x16x16f16 v[10:13], v[56:57], v[6:7], v[10:13]
	; sched_barrier mask(0x00000000)
	s_add_i32 s11, s11, 1
	v_add_co_u32_e64 v20, s[0:1], s21, v20
	v_addc_co_u32_e64 v21, s[0:1], 0, v21, s[0:1]
	s_cmp_lg_u32 s11, 17
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v9, v41
	v_mov_b32_e32 v8, v40
	v_mov_b32_e32 v7, v39
	v_mov_b32_e32 v6, v38
	v_mov_b32_e32 v38, v33
	ds_write_b128 v31, v[46:49]
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_cbranch_scc0 .LBB0_4
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	v_cvt_f32_f16_e32 v33, v14
	v_lshrrev_b32_e32 v34, 2, v15
	v_and_b32_e32 v34, v34, v27
	v_cndmask_b32_e32 v15, v17, v15, vcc
	v_and_or_b32 v34, v15, v29, v34
	v_cvt_f32_ubyte0_e32 v15, v34
	v_mul_f32_e32 v39, v33, v15
	v_cvt_f32_f16_sdwa v35, v14 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_lshrrev_b32_e32 v14, 2, v16
	v_cndmask_b32_e32 v15, v17, v16, vcc
	v_and_b32_e32 v14, v14, v27
	v_lshrrev_b32_e32 v15, v28, v15
	v_and_or_b32 v17, v15, v29, v14
	v_cvt_f32_ubyte0_e32 v14, v17
	v_mul_f32_e64 v16, v35, -v14
	v_cvt_f32_ubyte1_e32 v14, v34
	v_cvt_f32_ubyte1_e32 v15, v17
	v_mul_f32_e32 v14, v33, v14
	v_mul_f32_e64 v15, v35, -v15
	v_cvt_f32_ubyte2_e32 v36, v34
	v_cvt_f32_ubyte2_e32 v37, v17
	v_cvt_f32_ubyte3_e32 v34, v34
	v_cvt_f32_ubyte3_e32 v17, v17
	v_fma_f32 v40, |v39|, s16, |v16|
	v_fma_f32 v41, |v14|, s16, |v15|
	v_mul_f32_e32 v36, v33, v36
	v_mul_f32_e64 v37, v35, -v37
	v_mul_f32_e32 v34, v33, v34
	v_mul_f32_e64 v35, v35, -v17
	v_fma_f32 v42, |v36|, s16, |v37|
	v_fma_f32 v17, |v34|, s16, |v35|
	v_max_f32_e32 v33, v40, v41
	v_max3_f32 v17, v33, v42, v17
	v_mul_f32_e32 v17, v17, v17
	ds_swizzle_b32 v33, v17 offset:swizzle(SWAP,16)
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v17, v17, v33
	ds_bpermute_b32 v33, v30, v17
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v17, v17, v33
	v_bfe_u32 v17, v17, 23, 8
	v_sub_u32_e32 v17, 0x9c, v17
	v_ashrrev_i32_e32 v17, 1, v17
	v_med3_i32 v17, v17, 0, 10
	v_lshl_add_u32 v17, v17, 23, 1.0
	v_max_f32_e32 v17, v17, v17
	v_max_f32_e32 v33, v38, v38
	v_min_f32_e32 v33, v33, v17
	v_cmp_lt_f32_e64 s[0:1], v33, v38
	s_and_saveexec_b64 s[6:7], s[0:1]
	s_cbranch_execz .LBB0_1
; %bb.3:                                ;   in Loop: Header=BB0_2 Depth=1
	v_sub_u32_e32 v17, 0x7f000000, v38
	v_mul_f32_e32 v38, v33, v17
	v_pk_mul_f32 v[12:13], v[12:13], v[38:39] op_sel_hi:[1,0]
	v_pk_mul_f32 v[10:11], v[10:11], v[38:39] op_sel_hi:[1,0]
	s_branch .LBB0_1
.LBB0_4:
	v_lshrrev_b32_e32 v0, 2, v0
	v_and_b32_e32 v6, 12, v0
	v_or_b32_e32 v2, 1, v6
	v_min_u32_e32 v0, s10, v2
	v_mul_u32_u24_e32 v0, 0x2010, v0
	v_mov_b32_e32 v1, s9
	v_add_co_u32_e32 v0, vcc, s8, v0
	v_addc_co_u32_e32 v1, vcc, 0, v1, vcc
	v_add_co_u32_e32 v4, vcc, 0x2000, v0
	v_addc_co_u32_e32 v5, vcc, 0, v1, vcc
	v_or_b32_e32 v1, 2, v6
	v_min_u32_e32 v0, s10, v1
	v_mul_u32_u24_e32 v0, 0x2010, v0
	v_mov_b32_e32 v3, s9
	v_add_co_u32_e32 v0, vcc, s8, v0
	s_movk_i32 s0, 0x2000
	v_addc_co_u32_e32 v3, vcc, 0, v3, vcc
	v_add_co_u32_e32 v14, vcc, s0, v0
	v_or_b32_e32 v0, 3, v6
	v_addc_co_u32_e32 v15, vcc, 0, v3, vcc
	v_min_u32_e32 v3, s10, v0
	v_mul_u32_u24_e32 v3, 0x2010, v3
	v_mov_b32_e32 v7, s9
	v_add_co_u32_e32 v3, vcc, s8, v3
	v_addc_co_u32_e32 v7, vcc, 0, v7, vcc
	v_add_co_u32_e32 v16, vcc, 0x2000, v3
	v_addc_co_u32_e32 v17, vcc, 0, v7, vcc
	global_load_dword v8, v[4:5], off
	global_load_dword v7, v[14:15], off
	global_load_dword v3, v[16:17], off
	v_add_u32_e32 v4, s15, v19
	v_sub_u32_e32 v5, 0x7f000000, v33
	v_cmp_gt_i32_e32 vcc, s14, v6
	v_lshlrev_b32_e32 v4, 1, v4
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execnz .LBB0_9
; %bb.5:
	s_or_b64 exec, exec, s[0:1]
	v_cmp_gt_i32_e32 vcc, s14, v2
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execnz .LBB0_10
.LBB0_6:
	s_or_b64 exec, exec, s[0:1]
	v_cmp_gt_i32_e32 vcc, s14, v1
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execnz .LBB0_11
.LBB0_7:
	s_or_b64 exec, exec, s[0:1]
	v_cmp_gt_i32_e32 vcc, s14, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execnz .LBB0_12
.LBB0_8:
	s_endpgm
.LBB0_9:
	v_mul_u32_u24_e32 v9, 0x2010, v6
	v_mov_b32_e32 v14, s9
	v_add_co_u32_e32 v9, vcc, s8, v9
	v_addc_co_u32_e32 v15, vcc, 0, v14, vcc
	v_add_co_u32_e32 v14, vcc, 0x2000, v9
	v_addc_co_u32_e32 v15, vcc, 0, v15, vcc
	global_load_dword v9, v[14:15], off
	v_pk_mov_b32 v[14:15], s[12:13], s[12:13] op_sel:[0,1]
	v_mad_u64_u32 v[14:15], s[4:5], s2, v6, v[14:15]
	v_mul_f32_e32 v18, v10, v5
	v_mov_b32_e32 v10, v15
	v_mad_u64_u32 v[16:17], s[4:5], s3, v6, v[10:11]
	v_add_co_u32_e32 v14, vcc, v14, v4
	v_addc_co_u32_e32 v15, vcc, 0, v16, vcc
	s_waitcnt vmcnt(0)
	v_fma_mixlo_f16 v6, v18, v9, 0
	global_store_short v[14:15], v6, off
	s_or_b64 exec, exec, s[0:1]
	v_cmp_gt_i32_e32 vcc, s14, v2
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .LBB0_6
.LBB0_10:
	v_mul_f32_e32 v6, v11, v5
	s_waitcnt vmcnt(2)
	v_fma_mixlo_f16 v14, v6, v8, 0
	v_pk_mov_b32 v[8:9], s[12:13], s[12:13] op_sel:[0,1]
	v_mad_u64_u32 v[8:9], s[4:5], s2, v2, v[8:9]
	v_mov_b32_e32 v6, v9
	s_waitcnt vmcnt(1)
	v_mad_u64_u32 v[10:11], s[4:5], s3, v2, v[6:7]
	v_add_co_u32_e32 v8, vcc, v8, v4
	v_addc_co_u32_e32 v9, vcc, 0, v10, vcc
	global_store_short v[8:9], v14, off
	s_or_b64 exec, exec, s[0:1]
	v_cmp_gt_i32_e32 vcc, s14, v1
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .LBB0_7
.LBB0_11:
	v_mul_f32_e32 v2, v12, v5
	s_waitcnt vmcnt(1)
	v_fma_mixlo_f16 v10, v2, v7, 0
	v_pk_mov_b32 v[6:7], s[12:13], s[12:13] op_sel:[0,1]
	v_mad_u64_u32 v[6:7], s[4:5], s2, v1, v[6:7]
	v_mov_b32_e32 v2, v7
	s_waitcnt vmcnt(0)
	v_mad_u64_u32 v[8:9], s[4:5], s3, v1, v[2:3]
	v_add_co_u32_e32 v6, vcc, v6, v4
	v_addc_co_u32_e32 v7, vcc, 0, v8, vcc
	global_store_short v[6:7], v10, off
	s_or_b64 exec, exec, s[0:1]
	v_cmp_gt_i32_e32 vcc, s14, v0
	s_and_saveexec_b64 s[0:1], vcc
	s_cbranch_execz .LBB0_8
.LBB0_12:
	v_mul_f32_e32 v1, v13, v5
	s_waitcnt vmcnt(0)
	v_fma_mixlo_f16 v5, v1, v3, 0
	v_pk_mov_b32 v[2:3], s[12:13], s[12:13] op_sel:[0,1]
	v_mad_u64_u32 v[2:3], s[0:1], s2, v0, v[2:3]
	v_mov_b32_e32 v6, v3
	v_mad_u64_u32 v[0:1], s[0:1], s3, v0, v[6:7]
	v_add_co_u32_e32 v2, vcc, v2, v4
	v_addc_co_u32_e32 v3, vcc, 0, v0, vcc
	global_store_short v[2:3], v5, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m9_16_matmul
		.amdhsa_group_segment_fixed_size 9216
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 44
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
	.size	q4_k_f16_m9_16_matmul, .Lfunc_end0-q4_k_f16_m9_16_matmul
                                        ; -- End function
	.set q4_k_f16_m9_16_matmul.num_vgpr, 58
	.set q4_k_f16_m9_16_matmul.num_agpr, 0
	.set q4_k_f16_m9_16_matmul.numbered_sgpr, 22
	.set q4_k_f16_m9_16_matmul.num_named_barrier, 0
	.set q4_k_f16_m9_16_matmul.private_seg_size, 0
	.set q4_k_f16_m9_16_matmul.uses_vcc, 1
	.set q4_k_f16_m9_16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m9_16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m9_16_matmul.has_recursion, 0
	.set q4_k_f16_m9_16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2852
; TotalNumSgprs: 26
; NumVgprs: 58
; NumAgprs: 0
; TotalNumVgprs: 58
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
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 9216
    .kernarg_segment_align: 8
    .kernarg_segment_size: 44
    .max_flat_workgroup_size: 256
    .name:           q4_k_f16_m9_16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 256
      - 1
      - 1
    .sgpr_count:     26
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m9_16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     58
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx90a
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
