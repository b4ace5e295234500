	.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m9_16_matmul           ; -- Begin function q4_k_f16_m9_16_matmul
	.p2align	8
	.type	q4_k_f16_m9_16_matmul,@function
q4_k_f16_m9_16_matmul:                  ; @q4_k_f16_m9_16_matmul
; %bb.0:
	s_load_dword s14, s[0:1], 0x30
	s_load_dwordx2 s[12:13], s[0:1], 0x20
	s_load_dwordx8 s[4:11], s[0:1], 0x0
	s_and_b32 s15, s2, 7
	s_lshr_b32 s2, s2, 3
	s_waitcnt lgkmcnt(0)
	s_add_i32 s3, s14, 15
	s_lshr_b32 s3, s3, 4
	s_mulk_i32 s3, 0xc0
	s_lshr_b32 s3, s3, 3
	s_mul_i32 s3, s3, s15
	s_add_i32 s3, s3, s2
	s_mul_hi_u32 s2, s3, 0xaaaaaaab
	s_lshr_b32 s2, s2, 7
	s_mulk_i32 s2, 0xc0
	s_sub_i32 s17, s3, s2
	s_lshl_b32 s15, s17, 6
	s_mul_i32 s2, s13, s15
	s_mul_hi_u32 s3, s12, s15
	v_lshrrev_b32_e32 v44, 6, v0
	s_add_i32 s3, s3, s2
	s_mul_i32 s2, s12, s15
	v_readfirstlane_b32 s16, v44
	s_add_u32 s2, s6, s2
	s_addc_u32 s3, s7, s3
	s_lshl_b32 s7, s16, 3
	v_bfi_b32 v1, -16, s7, v0
	s_add_i32 s7, s14, -1
	v_min_u32_e32 v5, s7, v44
	v_mov_b64_e32 v[2:3], s[4:5]
	v_mad_u64_u32 v[34:35], s[4:5], s10, v5, v[2:3]
	v_mov_b32_e32 v4, v35
	v_or_b32_e32 v6, 8, v44
	v_mad_u64_u32 v[4:5], s[4:5], s11, v5, v[4:5]
	v_min_u32_e32 v5, s7, v6
	v_mad_u64_u32 v[36:37], s[4:5], s10, v5, v[2:3]
	v_mov_b32_e32 v35, v4
	v_mov_b32_e32 v4, v37
	v_mad_u64_u32 v[4:5], s[4:5], s11, v5, v[4:5]
	s_mul_i32 s4, s17, 0xab
	s_bfe_u32 s4, s4, 0x4000c
	s_mul_i32 s4, s4, 24
	s_sub_i32 s4, s17, s4
	v_mov_b32_e32 v37, v4
	s_and_b32 s4, s4, 0xff
	v_min_u32_e32 v4, 42, v0
	v_mad_u64_u32 v[4:5], s[4:5], s4, 43, v[4:5]
	v_lshlrev_b32_e32 v5, 3, v4
	v_and_b32_e32 v4, 15, v4
	v_and_b32_e32 v6, 0x7f80, v5
	v_min_u32_e32 v5, s7, v4
	v_mad_u64_u32 v[2:3], s[4:5], s10, v5, v[2:3]
	v_mov_b32_e32 v4, v3
	v_mad_u64_u32 v[4:5], s[4:5], s11, v5, v[4:5]
	v_mov_b32_e32 v3, v4
	v_min_u32_e32 v58, 0x1ffe, v6
	v_mov_b32_e32 v59, 0
	v_lshl_add_u64 v[38:39], v[2:3], 0, v[58:59]
	v_and_b32_e32 v2, 8, v0
	v_lshlrev_b32_e32 v66, 1, v0
	s_movk_i32 s4, 0x60
	v_and_or_b32 v4, v66, s4, v2
	v_lshlrev_b32_e32 v2, 7, v0
	v_lshlrev_b32_e32 v3, 5, v0
	v_and_b32_e32 v2, 0x300, v2
	v_and_or_b32 v60, v3, 32, v2
	v_mov_b32_e32 v61, v59
	v_lshl_add_u64 v[2:3], v[34:35], 0, v[60:61]
	v_lshlrev_b32_e32 v58, 1, v4
	s_and_b32 s6, s16, 1
	v_lshl_add_u64 v[40:41], v[2:3], 0, v[58:59]
	v_lshl_add_u64 v[2:3], v[36:37], 0, v[60:61]
	v_lshl_add_u64 v[42:43], v[2:3], 0, v[58:59]
	v_mul_lo_u32 v2, v1, s12
	s_mul_i32 s4, s6, 0x90
	v_add_u32_e32 v61, s4, v2
	v_and_b32_e32 v2, 16, v0
	v_bfe_u32 v45, v0, 5, 1
	v_lshl_or_b32 v67, v45, 6, v2
	v_add_u32_e32 v46, v61, v67
	global_load_dwordx4 v[30:33], v61, s[2:3]
	global_load_dwordx4 v[2:5], v61, s[2:3] offset:288
	global_load_dwordx4 v[10:13], v46, s[2:3] offset:16
	global_load_dwordx4 v[6:9], v46, s[2:3] offset:48
	global_load_ushort v68, v[38:39], off
	global_load_dwordx4 v[48:51], v[40:41], off
	global_load_dwordx4 v[14:17], v[40:41], off offset:1024
	global_load_dwordx4 v[26:29], v46, s[2:3] offset:304
	global_load_dwordx4 v[18:21], v46, s[2:3] offset:336
	global_load_dwordx4 v[52:55], v[42:43], off
	global_load_dwordx4 v[22:25], v[42:43], off offset:1024
	s_mov_b32 s10, 0xcfcfcfd0
	v_mul_lo_u32 v42, v45, s10
	v_cmp_eq_u32_e32 vcc, 0, v45
	s_mov_b32 s7, 0x30303030
	v_add_u32_e32 v73, 0x3f3f3f3f, v42
	v_lshl_add_u64 v[62:63], v[34:35], 0, v[58:59]
	v_mul_lo_u32 v71, v45, s7
	v_lshlrev_b32_e32 v72, 2, v45
	v_and_b32_e32 v38, 63, v0
	s_movk_i32 s5, 0x420
	v_mov_b32_e32 v69, 0x5010400
	v_mov_b32_e32 v70, 0x7030602
	v_and_b32_e32 v39, 15, v0
	v_lshlrev_b32_e32 v38, 4, v38
	v_and_b32_e32 v40, 48, v0
	v_mul_u32_u24_e32 v39, 0x420, v39
	v_mad_u32_u24 v43, v44, s5, v38
	s_lshl_b32 s5, s6, 6
	v_add3_u32 v75, v39, v40, s5
	v_lshl_add_u64 v[64:65], v[36:37], 0, v[58:59]
	v_mul_u32_u24_e32 v41, 0x420, v44
	s_mov_b32 s4, 1
	v_add_u32_e32 v74, v41, v38
	v_mov_b32_e32 v56, 0
	v_mov_b32_e32 v57, 0
	s_waitcnt vmcnt(5)
	ds_write_b128 v43, v[48:51]
	s_waitcnt vmcnt(1)
	ds_write_b128 v43, v[52:55] offset:8448
	v_cvt_f32_f16_e32 v76, v30
	v_lshrrev_b32_e32 v34, 2, v31
	v_cndmask_b32_e32 v31, v33, v31, vcc
	v_cvt_f32_f16_sdwa v78, v30 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_lshrrev_b32_e32 v30, 2, v32
	v_cndmask_b32_e32 v32, v33, v32, vcc
	v_and_b32_e32 v31, v31, v73
	v_and_b32_e32 v30, v30, v71
	v_lshrrev_b32_e32 v32, v72, v32
	v_and_or_b32 v77, v34, v71, v31
	v_and_b32_e32 v33, 0xf0f0f0f, v10
	v_and_b32_e32 v35, 0xf0f0f0f, v11
	v_and_or_b32 v79, v32, v73, v30
	v_cvt_f32_ubyte0_e32 v34, v77
	v_perm_b32 v30, 0, v33, v69
	v_perm_b32 v31, 0, v33, v70
	v_perm_b32 v32, 0, v35, v69
	v_perm_b32 v33, 0, v35, v70
	v_cvt_f32_ubyte0_e32 v35, v79
	v_mul_f32_e32 v34, v76, v34
	v_mul_f32_e64 v80, v78, -v35
	v_mul_f32_e32 v58, 0x4b800000, v34
	v_fma_mix_f32 v81, v30, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v82, v30, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v83, v31, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v84, v31, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v85, v32, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v86, v32, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v87, v33, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v88, v33, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mov_b32_e32 v54, 0
	v_mov_b32_e32 v55, 0
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[50:53], v75
	ds_read_b128 v[46:49], v75 offset:128
	ds_read_b128 v[34:37], v75 offset:256
	ds_read_b128 v[30:33], v75 offset:384
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	v_cvt_pk_f16_f32 v40, v85, v86
	v_cvt_pk_f16_f32 v41, v87, v88
	ds_read_b128 v[86:89], v75 offset:512
	v_and_b32_e32 v42, 0xf0f0f0f, v12
	v_cvt_pk_f16_f32 v38, v81, v82
	v_perm_b32 v81, 0, v42, v69
	v_perm_b32 v82, 0, v42, v70
	v_and_b32_e32 v42, 0xf0f0f0f, v13
	v_cvt_pk_f16_f32 v39, v83, v84
	v_perm_b32 v83, 0, v42, v69
	v_perm_b32 v84, 0, v42, v70
	v_fma_mixlo_f16 v42, v81, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v43, v82, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v44, v83, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v45, v84, v58, v80 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x32_f16 v[38:41], v[50:53], v[38:41], v[54:57]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v43, v82, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v44, v83, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v45, v84, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	ds_read_b128 v[82:85], v75 offset:640
	v_cvt_f32_ubyte1_e32 v50, v77
	v_mul_f32_e32 v50, v76, v50
	v_cvt_f32_ubyte1_e32 v51, v79
	v_and_b32_e32 v10, 0xf0f0f0f0, v10
	v_and_b32_e32 v11, 0xf0f0f0f0, v11
	v_fma_mixhi_f16 v42, v81, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e64 v80, v78, -v51
	v_perm_b32 v56, 0, v10, v69
	v_perm_b32 v10, 0, v10, v70
	v_perm_b32 v57, 0, v11, v69
	v_perm_b32 v11, 0, v11, v70
	v_mul_f32_e32 v81, 0x49800000, v50
	v_fma_mixlo_f16 v52, v56, v81, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v53, v10, v81, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v54, v57, v81, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v55, v11, v81, v80 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x32_f16 v[38:41], v[46:49], v[42:45], v[38:41]
	; sched_barrier mask(0x00000000)
	s_min_u32 s5, s4, 3
	v_lshl_or_b32 v58, s5, 11, v60
	v_lshl_add_u64 v[46:47], v[62:63], 0, v[58:59]
	global_load_dwordx4 v[48:51], v[46:47], off
	v_fma_mixhi_f16 v53, v10, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v10, 0xf0f0f0f0, v12
	ds_read_b128 v[90:93], v75 offset:768
	v_perm_b32 v42, 0, v10, v69
	v_perm_b32 v43, 0, v10, v70
	v_and_b32_e32 v10, 0xf0f0f0f0, v13
	v_perm_b32 v44, 0, v10, v69
	v_perm_b32 v45, 0, v10, v70
	v_fma_mixhi_f16 v52, v56, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v54, v57, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v55, v11, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v10, v42, v81, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v11, v43, v81, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v12, v44, v81, v80 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v13, v45, v81, v80 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(2)
	ds_write_b128 v74, v[14:17] offset:16896
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(5)
	v_mfma_f32_16x16x32_f16 v[14:17], v[34:37], v[52:55], v[38:41]
	; sched_barrier mask(0x00000000)
	v_lshl_add_u64 v[56:57], v[64:65], 0, v[58:59]
	global_load_dwordx4 v[34:37], v[56:57], off
	s_nop 0
	v_cvt_f32_ubyte2_e32 v38, v77
	v_mul_f32_e32 v38, v76, v38
	v_fma_mixhi_f16 v10, v42, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v42, 0x4b800000, v38
	v_cvt_f32_ubyte2_e32 v38, v79
	ds_read_b128 v[94:97], v75 offset:896
	v_fma_mixhi_f16 v11, v43, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e64 v43, v78, -v38
	v_and_b32_e32 v38, 0xf0f0f0f, v6
	v_fma_mixhi_f16 v12, v44, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v13, v45, v81, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v44, 0, v38, v69
	v_perm_b32 v45, 0, v38, v70
	v_and_b32_e32 v38, 0xf0f0f0f, v7
	v_perm_b32 v52, 0, v38, v69
	v_perm_b32 v53, 0, v38, v70
	v_fma_mixlo_f16 v38, v44, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v39, v45, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v40, v52, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v41, v53, v42, v43 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(2)
	ds_write_b128 v74, v[22:25] offset:25344
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(6)
	v_mfma_f32_16x16x32_f16 v[10:13], v[30:33], v[10:13], v[14:17]
	; sched_barrier mask(0x00000000)
	s_nop 2
	v_and_b32_e32 v14, 0xf0f0f0f, v8
	v_perm_b32 v22, 0, v14, v69
	v_perm_b32 v23, 0, v14, v70
	v_and_b32_e32 v14, 0xf0f0f0f, v9
	v_perm_b32 v24, 0, v14, v69
	v_perm_b32 v25, 0, v14, v70
	v_fma_mixlo_f16 v14, v22, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v15, v23, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v16, v24, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v17, v25, v42, v43 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v38, v44, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v39, v45, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v40, v52, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v41, v53, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(5)
	s_nop 0
	v_mfma_f32_16x16x32_f16 v[10:13], v[86:89], v[38:41], v[10:13]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v14, v22, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte3_e32 v22, v77
	v_fma_mixhi_f16 v15, v23, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v22, v76, v22
	v_cvt_f32_ubyte3_e32 v23, v79
	v_and_b32_e32 v6, 0xf0f0f0f0, v6
	v_and_b32_e32 v7, 0xf0f0f0f0, v7
	v_mul_f32_e64 v38, v78, -v23
	v_perm_b32 v30, 0, v6, v69
	v_perm_b32 v6, 0, v6, v70
	v_perm_b32 v31, 0, v7, v69
	v_perm_b32 v7, 0, v7, v70
	v_mul_f32_e32 v39, 0x49800000, v22
	v_fma_mixhi_f16 v16, v24, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v17, v25, v42, v43 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v22, v30, v39, v38 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v23, v6, v39, v38 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v24, v31, v39, v38 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v25, v7, v39, v38 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x32_f16 v[10:13], v[82:85], v[14:17], v[10:13]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v23, v6, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v6, 0xf0f0f0f0, v8
	v_perm_b32 v40, 0, v6, v69
	v_perm_b32 v41, 0, v6, v70
	v_and_b32_e32 v6, 0xf0f0f0f0, v9
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[98:101], v75 offset:16896
	ds_read_b128 v[102:105], v75 offset:17024
	ds_read_b128 v[106:109], v75 offset:17152
	v_perm_b32 v42, 0, v6, v69
	v_perm_b32 v43, 0, v6, v70
	v_cvt_f32_f16_e32 v58, v2
	v_lshrrev_b32_e32 v6, 2, v3
	v_and_b32_e32 v6, v6, v71
	v_cndmask_b32_e32 v3, v5, v3, vcc
	v_and_or_b32 v84, v3, v73, v6
	v_cvt_f32_ubyte0_e32 v3, v84
	v_fma_mixhi_f16 v22, v30, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v24, v31, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v25, v7, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v14, v40, v39, v38 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v15, v41, v39, v38 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v16, v42, v39, v38 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v17, v43, v39, v38 op_sel_hi:[1,0,0]
	v_mul_f32_e32 v3, v58, v3
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x32_f16 v[22:25], v[90:93], v[22:25], v[10:13]
	; sched_barrier mask(0x00000000)
	s_mulk_i32 s5, 0x240
	v_add_u32_e32 v80, s5, v61
	v_add_u32_e32 v81, v80, v67
	global_load_dwordx4 v[30:33], v80, s[2:3]
	global_load_dwordx4 v[10:13], v81, s[2:3] offset:16
	global_load_dwordx4 v[6:9], v81, s[2:3] offset:48
	v_mul_f32_e32 v85, 0x4b800000, v3
	v_cvt_f32_f16_sdwa v86, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_lshrrev_b32_e32 v2, 2, v4
	v_cndmask_b32_e32 v3, v5, v4, vcc
	v_and_b32_e32 v2, v2, v71
	v_lshrrev_b32_e32 v3, v72, v3
	v_and_or_b32 v87, v3, v73, v2
	v_cvt_f32_ubyte0_e32 v2, v87
	v_mul_f32_e64 v88, v86, -v2
	v_and_b32_e32 v2, 0xf0f0f0f, v26
	ds_read_b128 v[110:113], v75 offset:17280
	v_perm_b32 v82, 0, v2, v69
	v_perm_b32 v83, 0, v2, v70
	v_and_b32_e32 v2, 0xf0f0f0f, v27
	v_perm_b32 v89, 0, v2, v69
	v_perm_b32 v90, 0, v2, v70
	v_fma_mixhi_f16 v14, v40, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v15, v41, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v16, v42, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v17, v43, v39, v38 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v52, v82, v85, v88 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v53, v83, v85, v88 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v54, v89, v85, v88 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v55, v90, v85, v88 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x32_f16 v[76:79], v[94:97], v[14:17], v[22:25]
	; sched_barrier mask(0x00000000)
	global_load_dwordx4 v[2:5], v80, s[2:3] offset:288
	global_load_dwordx4 v[38:41], v81, s[2:3] offset:304
	global_load_dwordx4 v[42:45], v81, s[2:3] offset:336
	global_load_dwordx4 v[14:17], v[46:47], off offset:1024
	global_load_dwordx4 v[22:25], v[56:57], off offset:1024
	v_fma_mixhi_f16 v55, v90, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	ds_read_b128 v[90:93], v75 offset:17408
	v_and_b32_e32 v46, 0xf0f0f0f, v28
	v_and_b32_e32 v56, 0xf0f0f0f, v29
	v_perm_b32 v47, 0, v46, v69
	v_perm_b32 v46, 0, v46, v70
	v_perm_b32 v57, 0, v56, v69
	v_perm_b32 v56, 0, v56, v70
	v_fma_mixhi_f16 v52, v82, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v53, v83, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v54, v89, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v80, v47, v85, v88 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v81, v46, v85, v88 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v82, v57, v85, v88 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v83, v56, v85, v88 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x32_f16 v[52:55], v[98:101], v[52:55], v[76:79]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v81, v46, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte1_e32 v46, v84
	ds_read_b128 v[94:97], v75 offset:17536
	v_fma_mixhi_f16 v80, v47, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v46, v58, v46
	v_cvt_f32_ubyte1_e32 v47, v87
	v_and_b32_e32 v26, 0xf0f0f0f0, v26
	v_and_b32_e32 v27, 0xf0f0f0f0, v27
	v_fma_mixhi_f16 v82, v57, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v83, v56, v85, v88 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e64 v56, v86, -v47
	v_perm_b32 v47, 0, v26, v69
	v_perm_b32 v26, 0, v26, v70
	v_perm_b32 v57, 0, v27, v69
	v_perm_b32 v27, 0, v27, v70
	v_mul_f32_e32 v85, 0x49800000, v46
	v_fma_mixlo_f16 v76, v47, v85, v56 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v77, v26, v85, v56 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v78, v57, v85, v56 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v79, v27, v85, v56 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x32_f16 v[52:55], v[102:105], v[80:83], v[52:55]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v77, v26, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v26, 0xf0f0f0f0, v28
	ds_read_b128 v[98:101], v75 offset:17664
	v_fma_mixhi_f16 v78, v57, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v57, 0, v26, v69
	v_perm_b32 v80, 0, v26, v70
	v_and_b32_e32 v26, 0xf0f0f0f0, v29
	v_perm_b32 v81, 0, v26, v69
	v_perm_b32 v82, 0, v26, v70
	v_fma_mixhi_f16 v76, v47, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v79, v27, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v26, v57, v85, v56 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v27, v80, v85, v56 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v28, v81, v85, v56 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v29, v82, v85, v56 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(9)
	ds_write_b128 v74, v[48:51]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(5)
	v_mfma_f32_16x16x32_f16 v[46:49], v[106:109], v[76:79], v[52:55]
	; sched_barrier mask(0x00000000)
	v_cvt_f32_ubyte2_e32 v50, v84
	v_mul_f32_e32 v50, v58, v50
	s_nop 0
	v_mul_f32_e32 v54, 0x4b800000, v50
	v_cvt_f32_ubyte2_e32 v50, v87
	v_mul_f32_e64 v55, v86, -v50
	v_and_b32_e32 v50, 0xf0f0f0f, v18
	ds_read_b128 v[102:105], v75 offset:17792
	v_fma_mixhi_f16 v26, v57, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v27, v80, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v28, v81, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v29, v82, v85, v56 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v56, 0, v50, v69
	v_perm_b32 v57, 0, v50, v70
	v_and_b32_e32 v50, 0xf0f0f0f, v19
	v_perm_b32 v76, 0, v50, v69
	v_perm_b32 v77, 0, v50, v70
	v_fma_mixlo_f16 v50, v56, v54, v55 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v51, v57, v54, v55 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v52, v76, v54, v55 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v53, v77, v54, v55 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(8)
	ds_write_b128 v74, v[34:37] offset:8448
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(6)
	v_mfma_f32_16x16x32_f16 v[26:29], v[110:113], v[26:29], v[46:49]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v34, 0xf0f0f0f, v20
	s_nop 1
	v_perm_b32 v46, 0, v34, v69
	v_perm_b32 v47, 0, v34, v70
	v_and_b32_e32 v34, 0xf0f0f0f, v21
	v_perm_b32 v48, 0, v34, v69
	v_perm_b32 v49, 0, v34, v70
	v_fma_mixhi_f16 v50, v56, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v51, v57, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v52, v76, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v53, v77, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v34, v46, v54, v55 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v35, v47, v54, v55 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v36, v48, v54, v55 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v37, v49, v54, v55 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(5)
	v_mfma_f32_16x16x32_f16 v[26:29], v[90:93], v[50:53], v[26:29]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v34, v46, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte3_e32 v46, v84
	v_fma_mixhi_f16 v35, v47, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v46, v58, v46
	v_cvt_f32_ubyte3_e32 v47, v87
	v_and_b32_e32 v18, 0xf0f0f0f0, v18
	v_and_b32_e32 v19, 0xf0f0f0f0, v19
	v_fma_mixhi_f16 v36, v48, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e64 v58, v86, -v47
	v_perm_b32 v47, 0, v18, v69
	v_perm_b32 v18, 0, v18, v70
	v_perm_b32 v48, 0, v19, v69
	v_perm_b32 v19, 0, v19, v70
	v_mul_f32_e32 v78, 0x49800000, v46
	v_fma_mixhi_f16 v37, v49, v54, v55 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v54, v47, v78, v58 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v55, v18, v78, v58 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v56, v48, v78, v58 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v57, v19, v78, v58 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x32_f16 v[26:29], v[94:97], v[34:37], v[26:29]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v54, v47, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v56, v48, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[50:53], v75
	ds_read_b128 v[46:49], v75 offset:128
	ds_read_b128 v[34:37], v75 offset:256
	s_waitcnt vmcnt(7)
	v_cvt_f32_f16_e32 v76, v30
	v_lshrrev_b32_e32 v77, 2, v31
	v_cndmask_b32_e32 v31, v33, v31, vcc
	v_fma_mixhi_f16 v55, v18, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v18, 0xf0f0f0f0, v20
	v_and_b32_e32 v31, v31, v73
	v_perm_b32 v79, 0, v18, v69
	v_perm_b32 v80, 0, v18, v70
	v_and_b32_e32 v18, 0xf0f0f0f0, v21
	v_and_or_b32 v77, v77, v71, v31
	v_perm_b32 v81, 0, v18, v69
	v_perm_b32 v82, 0, v18, v70
	v_cvt_f32_ubyte0_e32 v31, v77
	v_fma_mixhi_f16 v57, v19, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v18, v79, v78, v58 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v19, v80, v78, v58 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v20, v81, v78, v58 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v82, v78, v58 op_sel_hi:[1,0,0]
	v_mul_f32_e32 v31, v76, v31
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x32_f16 v[26:29], v[98:101], v[54:57], v[26:29]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v18, v79, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v19, v80, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v20, v81, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v82, v78, v58 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v58, 0x4b800000, v31
	v_cvt_f32_f16_sdwa v78, v30 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_lshrrev_b32_e32 v30, 2, v32
	v_cndmask_b32_e32 v31, v33, v32, vcc
	v_and_b32_e32 v30, v30, v71
	v_lshrrev_b32_e32 v31, v72, v31
	v_and_or_b32 v79, v31, v73, v30
	v_cvt_f32_ubyte0_e32 v30, v79
	v_mul_f32_e64 v80, v78, -v30
	s_waitcnt vmcnt(6)
	v_and_b32_e32 v30, 0xf0f0f0f, v10
	v_perm_b32 v31, 0, v30, v69
	v_perm_b32 v30, 0, v30, v70
	v_and_b32_e32 v32, 0xf0f0f0f, v11
	v_perm_b32 v54, 0, v32, v69
	v_perm_b32 v55, 0, v32, v70
	v_fma_mix_f32 v81, v31, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v82, v31, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v83, v30, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v84, v30, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	ds_read_b128 v[30:33], v75 offset:384
	v_fma_mix_f32 v85, v54, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v86, v54, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v87, v55, v58, v80 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v88, v55, v58, v80 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x32_f16 v[54:57], v[102:105], v[18:21], v[26:29]
	; sched_barrier mask(0x00000000)
	; sched_barrier mask(0x00000000)
	s_add_i32 s4, s4, 1
	s_cmp_lg_u32 s4, 5
	s_waitcnt vmcnt(2)
	v_mov_b32_e32 v21, v45
	v_mov_b32_e32 v20, v44
	v_mov_b32_e32 v19, v43
	v_mov_b32_e32 v18, v42
	v_mov_b32_e32 v29, v41
	v_mov_b32_e32 v28, v40
	v_mov_b32_e32 v27, v39
	v_mov_b32_e32 v26, v38
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_and_b32_e32 v2, 0xffff, v68
	v_lshrrev_b32_e32 v3, 2, v0
	v_and_b32_e32 v3, 12, v3
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_barrier
	;;#ASMSTART
	;;#ASMEND
	v_lshrrev_b32_e32 v0, 5, v0
	v_lshl_or_b32 v2, s6, 4, v3
	v_mul_u32_u24_e32 v2, 0x110, v2
	v_lshl_add_u32 v1, v1, 2, v2
	v_cmp_gt_i32_e32 vcc, s14, v0
	ds_write2_b32 v1, v54, v55 offset1:68
	ds_write2_b32 v1, v56, v57 offset0:136 offset1:204
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB0_4
; %bb.3:
	v_and_b32_e32 v1, 62, v66
	v_mul_u32_u24_e32 v2, 0x110, v0
	v_lshl_add_u32 v4, v1, 2, v2
	ds_read_b64 v[2:3], v4
	ds_read_b64 v[4:5], v4 offset:4352
	s_load_dwordx2 s[0:1], s[0:1], 0x28
	v_or_b32_e32 v6, s15, v1
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v1, v3, v5
	v_add_f32_e32 v2, v2, v4
	v_cvt_pk_f16_f32 v1, v2, v1
	v_cvt_f32_f16_e32 v5, v1
	v_mov_b64_e32 v[2:3], s[8:9]
	v_cvt_f32_f16_sdwa v7, v1 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_mad_u64_u32 v[2:3], s[2:3], s0, v0, v[2:3]
	v_mov_b32_e32 v4, v3
	v_mad_u64_u32 v[0:1], s[0:1], s1, v0, v[4:5]
	v_mov_b32_e32 v3, v0
	v_lshlrev_b32_e32 v0, 1, v6
	v_mov_b32_e32 v1, 0
	v_cvt_pk_f16_f32 v4, v5, v7
	v_lshl_add_u64 v[0:1], v[2:3], 0, v[0:1]
	global_store_dword v[0:1], v4, off
.LBB0_4:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m9_16_matmul
		.amdhsa_group_segment_fixed_size 33792
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 52
		.amdhsa_user_sgpr_count 2
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_kernarg_preload_length 0
		.amdhsa_user_sgpr_kernarg_preload_offset 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 114
		.amdhsa_next_free_sgpr 18
		.amdhsa_accum_offset 116
		.amdhsa_reserve_vcc 1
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
	.set q4_k_f16_m9_16_matmul.num_vgpr, 114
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
; codeLenInByte = 3900
; TotalNumSgprs: 24
; NumVgprs: 114
; NumAgprs: 0
; TotalNumVgprs: 114
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 33792 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 14
; NumSGPRsForWavesPerEU: 24
; NumVGPRsForWavesPerEU: 114
; AccumOffset: 116
; Occupancy: 4
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 28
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
      - .offset:         48
        .size:           4
        .value_kind:     by_value
    .group_segment_fixed_size: 33792
    .kernarg_segment_align: 8
    .kernarg_segment_size: 52
    .max_flat_workgroup_size: 512
    .name:           q4_k_f16_m9_16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 512
      - 1
      - 1
    .sgpr_count:     24
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m9_16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     114
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx950
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
