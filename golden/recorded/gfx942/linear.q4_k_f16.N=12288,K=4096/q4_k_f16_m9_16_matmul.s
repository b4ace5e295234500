	.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m9_16_matmul           ; -- Begin function q4_k_f16_m9_16_matmul
	.p2align	8
	.type	q4_k_f16_m9_16_matmul,@function
q4_k_f16_m9_16_matmul:                  ; @q4_k_f16_m9_16_matmul
; %bb.0:
	s_load_dword s13, s[0:1], 0x30
	s_load_dwordx2 s[14:15], s[0:1], 0x20
	s_load_dwordx8 s[4:11], s[0:1], 0x0
	s_and_b32 s12, s2, 7
	s_lshr_b32 s2, s2, 3
	s_waitcnt lgkmcnt(0)
	s_add_i32 s3, s13, 15
	s_lshr_b32 s3, s3, 4
	s_mulk_i32 s3, 0xc0
	s_lshr_b32 s3, s3, 3
	s_mul_i32 s3, s3, s12
	s_add_i32 s3, s3, s2
	s_mul_hi_u32 s2, s3, 0xaaaaaaab
	s_lshr_b32 s2, s2, 7
	s_mulk_i32 s2, 0xc0
	s_sub_i32 s17, s3, s2
	s_lshl_b32 s12, s17, 6
	s_mul_i32 s2, s15, s12
	s_mul_hi_u32 s3, s14, s12
	v_lshrrev_b32_e32 v42, 6, v0
	s_add_i32 s3, s3, s2
	s_mul_i32 s2, s14, s12
	v_readfirstlane_b32 s16, v42
	s_add_u32 s2, s6, s2
	s_addc_u32 s3, s7, s3
	s_lshl_b32 s7, s16, 3
	v_bfi_b32 v1, -16, s7, v0
	s_add_i32 s7, s13, -1
	v_min_u32_e32 v5, s7, v42
	v_mov_b64_e32 v[2:3], s[4:5]
	v_mad_u64_u32 v[36:37], s[4:5], s10, v5, v[2:3]
	v_mov_b32_e32 v4, v37
	v_or_b32_e32 v7, 8, v42
	v_mad_u64_u32 v[4:5], s[4:5], s11, v5, v[4:5]
	v_min_u32_e32 v5, s7, v7
	v_mad_u64_u32 v[38:39], s[4:5], s10, v5, v[2:3]
	v_mov_b32_e32 v37, v4
	v_mov_b32_e32 v4, v39
	v_mad_u64_u32 v[4:5], s[4:5], s11, v5, v[4:5]
	s_mul_i32 s4, s17, 0xab
	s_bfe_u32 s4, s4, 0x4000c
	s_mul_i32 s4, s4, 24
	s_sub_i32 s4, s17, s4
	v_mov_b32_e32 v39, v4
	s_and_b32 s4, s4, 0xff
	v_min_u32_e32 v4, 42, v0
	v_mad_u64_u32 v[4:5], s[4:5], s4, 43, v[4:5]
	v_lshlrev_b32_e32 v5, 3, v4
	v_and_b32_e32 v4, 15, v4
	v_and_b32_e32 v7, 0x7f80, v5
	v_min_u32_e32 v5, s7, v4
	v_mad_u64_u32 v[2:3], s[4:5], s10, v5, v[2:3]
	v_mov_b32_e32 v4, v3
	v_mad_u64_u32 v[4:5], s[4:5], s11, v5, v[4:5]
	v_mov_b32_e32 v3, v4
	v_min_u32_e32 v54, 0x1ffe, v7
	v_mov_b32_e32 v55, 0
	s_and_b32 s6, s16, 1
	v_lshl_add_u64 v[2:3], v[2:3], 0, v[54:55]
	v_mul_lo_u32 v6, v1, s14
	global_load_ushort v63, v[2:3], off
	s_mul_i32 s4, s6, 0x90
	v_and_b32_e32 v2, 16, v0
	v_bfe_u32 v43, v0, 5, 1
	v_add_u32_e32 v64, s4, v6
	v_lshl_or_b32 v65, v43, 6, v2
	v_add_u32_e32 v26, v64, v65
	global_load_dwordx4 v[14:17], v26, s[2:3] offset:16
	global_load_dwordx4 v[2:5], v26, s[2:3] offset:48
	global_load_dwordx4 v[18:21], v64, s[2:3]
	global_load_dwordx4 v[6:9], v64, s[2:3] offset:288
	global_load_dwordx4 v[22:25], v26, s[2:3] offset:304
	global_load_dwordx4 v[10:13], v26, s[2:3] offset:336
	v_and_b32_e32 v26, 8, v0
	v_lshlrev_b32_e32 v62, 1, v0
	s_movk_i32 s4, 0x60
	v_and_or_b32 v28, v62, s4, v26
	v_lshlrev_b32_e32 v26, 7, v0
	v_lshlrev_b32_e32 v27, 5, v0
	v_and_b32_e32 v26, 0x300, v26
	v_and_or_b32 v56, v27, 32, v26
	v_mov_b32_e32 v57, v55
	v_lshl_add_u64 v[26:27], v[36:37], 0, v[56:57]
	v_lshlrev_b32_e32 v54, 1, v28
	v_lshl_add_u64 v[34:35], v[26:27], 0, v[54:55]
	v_lshl_add_u64 v[26:27], v[38:39], 0, v[56:57]
	v_lshl_add_u64 v[40:41], v[26:27], 0, v[54:55]
	global_load_dwordx4 v[48:51], v[34:35], off
	global_load_dwordx4 v[30:33], v[34:35], off offset:1024
	global_load_dwordx4 v[82:85], v[40:41], off
	global_load_dwordx4 v[26:29], v[40:41], off offset:1024
	v_and_b32_e32 v35, 63, v0
	s_movk_i32 s5, 0x420
	s_mov_b32 s10, 0xcfcfcfd0
	v_and_b32_e32 v40, 15, v0
	v_lshlrev_b32_e32 v47, 4, v35
	v_and_b32_e32 v41, 48, v0
	v_mul_u32_u24_e32 v40, 0x420, v40
	v_mul_u32_u24_e32 v46, 0x420, v42
	v_mul_lo_u32 v35, v43, s10
	v_mad_u32_u24 v42, v42, s5, v47
	s_lshl_b32 s5, s6, 6
	v_cmp_eq_u32_e32 vcc, 0, v43
	s_mov_b32 s7, 0x30303030
	v_add_u32_e32 v69, 0x3f3f3f3f, v35
	v_add3_u32 v70, v40, v41, s5
	v_mul_lo_u32 v67, v43, s7
	v_lshlrev_b32_e32 v68, 2, v43
	v_lshl_add_u64 v[60:61], v[38:39], 0, v[54:55]
	v_mov_b32_e32 v57, 0x5010400
	v_mov_b32_e32 v66, 0x7030602
	s_mov_b32 s4, 1
	v_mov_b32_e32 v34, 0
	v_lshl_add_u64 v[58:59], v[36:37], 0, v[54:55]
	v_mov_b32_e32 v36, 0
	v_mov_b32_e32 v37, 0
	v_add_u32_e32 v71, v46, v47
	s_waitcnt vmcnt(3)
	ds_write_b128 v42, v[48:51]
	s_waitcnt vmcnt(1)
	ds_write_b128 v42, v[82:85] offset:8448
	v_cvt_f32_f16_e32 v72, v18
	v_lshrrev_b32_e32 v35, 2, v19
	v_cndmask_b32_e32 v19, v21, v19, vcc
	v_cvt_f32_f16_sdwa v74, v18 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_lshrrev_b32_e32 v18, 2, v20
	v_cndmask_b32_e32 v20, v21, v20, vcc
	v_and_b32_e32 v19, v19, v69
	v_and_b32_e32 v18, v18, v67
	v_lshrrev_b32_e32 v20, v68, v20
	v_and_or_b32 v73, v35, v67, v19
	v_and_b32_e32 v21, 0xf0f0f0f, v14
	v_and_or_b32 v75, v20, v69, v18
	v_cvt_f32_ubyte0_e32 v20, v73
	v_perm_b32 v18, 0, v21, v57
	v_perm_b32 v19, 0, v21, v66
	v_cvt_f32_ubyte0_e32 v21, v75
	v_mul_f32_e32 v20, v72, v20
	v_mul_f32_e64 v77, v74, -v21
	v_mul_f32_e32 v76, 0x4b800000, v20
	v_fma_mix_f32 v54, v18, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v78, v18, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v79, v19, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v80, v19, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mov_b32_e32 v35, 0
	v_mov_b32_e32 v18, v22
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[50:53], v70
	ds_read_b128 v[38:41], v70 offset:128
	ds_read_b128 v[42:45], v70 offset:256
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	v_cvt_f16_f32_e32 v19, v80
	v_cvt_f16_f32_e32 v22, v79
	v_cvt_f16_f32_e32 v46, v78
	ds_read_b128 v[78:81], v70 offset:384
	v_cvt_f16_f32_e32 v47, v54
	v_and_b32_e32 v20, 0xf0f0f0f, v15
	v_perm_b32 v48, 0, v20, v57
	v_perm_b32 v49, 0, v20, v66
	v_fma_mixlo_f16 v20, v48, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v49, v76, v77 op_sel_hi:[1,0,0]
	v_pack_b32_f16 v46, v47, v46
	v_pack_b32_f16 v47, v22, v19
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(3)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[34:37], v[50:51], v[46:47], v[34:37]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v19, 0xf0f0f0f, v16
	v_perm_b32 v22, 0, v19, v57
	v_perm_b32 v19, 0, v19, v66
	v_fma_mixhi_f16 v20, v48, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v49, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v46, v22, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v47, v19, v76, v77 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[34:37], v[52:53], v[20:21], v[34:37]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[82:85], v70 offset:512
	v_and_b32_e32 v20, 0xf0f0f0f, v17
	v_perm_b32 v50, 0, v20, v57
	v_perm_b32 v51, 0, v20, v66
	v_fma_mixhi_f16 v47, v19, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte1_e32 v19, v73
	v_fma_mixlo_f16 v20, v50, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v51, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v46, v22, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v19, v72, v19
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(3)
	v_mfma_f32_16x16x16_f16 v[34:37], v[38:39], v[46:47], v[34:37]
	; sched_barrier mask(0x00000000)
	s_min_u32 s5, s4, 3
	v_lshl_or_b32 v54, s5, 11, v56
	v_lshl_add_u64 v[38:39], v[58:59], 0, v[54:55]
	global_load_dwordx4 v[46:49], v[38:39], off
	v_cvt_f32_ubyte1_e32 v22, v75
	v_and_b32_e32 v14, 0xf0f0f0f0, v14
	v_mul_f32_e64 v22, v74, -v22
	v_perm_b32 v52, 0, v14, v57
	v_perm_b32 v53, 0, v14, v66
	v_mul_f32_e32 v19, 0x49800000, v19
	v_fma_mixhi_f16 v20, v50, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v51, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v50, v52, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v51, v53, v19, v22 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(2)
	ds_write_b128 v71, v[30:33] offset:16896
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[30:33], v[40:41], v[20:21], v[34:37]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[86:89], v70 offset:640
	v_and_b32_e32 v14, 0xf0f0f0f0, v15
	v_perm_b32 v20, 0, v14, v57
	v_perm_b32 v21, 0, v14, v66
	v_fma_mixlo_f16 v14, v20, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v15, v21, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v50, v52, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v51, v53, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[30:33], v[42:43], v[50:51], v[30:33]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v16, 0xf0f0f0f0, v16
	v_fma_mixhi_f16 v14, v20, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v15, v21, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v36, 0, v16, v57
	v_perm_b32 v16, 0, v16, v66
	v_fma_mixlo_f16 v20, v36, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v16, v19, v22 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[30:33], v[44:45], v[14:15], v[30:33]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[90:93], v70 offset:768
	v_and_b32_e32 v14, 0xf0f0f0f0, v17
	v_perm_b32 v37, 0, v14, v57
	v_perm_b32 v50, 0, v14, v66
	v_fma_mixlo_f16 v34, v37, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v35, v50, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v20, v36, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v16, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[14:17], v[78:79], v[20:21], v[30:33]
	; sched_barrier mask(0x00000000)
	v_lshl_add_u64 v[40:41], v[60:61], 0, v[54:55]
	global_load_dwordx4 v[42:45], v[40:41], off
	v_fma_mixhi_f16 v34, v37, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v35, v50, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte2_e32 v19, v73
	v_cvt_f32_ubyte2_e32 v20, v75
	v_mul_f32_e32 v19, v72, v19
	v_mul_f32_e64 v22, v74, -v20
	v_and_b32_e32 v20, 0xf0f0f0f, v2
	v_mul_f32_e32 v19, 0x4b800000, v19
	v_perm_b32 v30, 0, v20, v57
	v_perm_b32 v31, 0, v20, v66
	v_fma_mixlo_f16 v20, v30, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v31, v19, v22 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(2)
	ds_write_b128 v71, v[26:29] offset:25344
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[14:17], v[80:81], v[34:35], v[14:17]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[78:81], v70 offset:896
	v_and_b32_e32 v26, 0xf0f0f0f, v3
	v_perm_b32 v28, 0, v26, v57
	v_perm_b32 v29, 0, v26, v66
	v_fma_mixlo_f16 v26, v28, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v27, v29, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v20, v30, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v31, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(5)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[14:17], v[82:83], v[20:21], v[14:17]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v20, 0xf0f0f0f, v4
	v_fma_mixhi_f16 v26, v28, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v27, v29, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v28, 0, v20, v57
	v_perm_b32 v29, 0, v20, v66
	v_fma_mixlo_f16 v20, v28, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v29, v19, v22 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[14:17], v[84:85], v[26:27], v[14:17]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v26, 0xf0f0f0f, v5
	v_perm_b32 v30, 0, v26, v57
	v_perm_b32 v31, 0, v26, v66
	v_fma_mixlo_f16 v26, v30, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v27, v31, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v20, v28, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v29, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(3)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[14:17], v[86:87], v[20:21], v[14:17]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v26, v30, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v27, v31, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte3_e32 v19, v73
	v_mul_f32_e32 v19, v72, v19
	v_cvt_f32_ubyte3_e32 v20, v75
	v_and_b32_e32 v2, 0xf0f0f0f0, v2
	v_mul_f32_e64 v22, v74, -v20
	v_perm_b32 v28, 0, v2, v57
	v_perm_b32 v2, 0, v2, v66
	v_mul_f32_e32 v19, 0x49800000, v19
	v_fma_mixlo_f16 v20, v28, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v2, v19, v22 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[14:17], v[88:89], v[26:27], v[14:17]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[82:85], v70 offset:16896
	ds_read_b128 v[86:89], v70 offset:17024
	v_and_b32_e32 v3, 0xf0f0f0f0, v3
	v_perm_b32 v32, 0, v3, v57
	v_perm_b32 v33, 0, v3, v66
	v_fma_mixhi_f16 v21, v2, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v2, 0xf0f0f0f0, v4
	v_fma_mixlo_f16 v30, v32, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v31, v33, v19, v22 op_sel_hi:[1,0,0]
	v_perm_b32 v50, 0, v2, v57
	v_perm_b32 v51, 0, v2, v66
	v_and_b32_e32 v52, 0xf0f0f0f0, v5
	v_fma_mixhi_f16 v20, v28, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_nop 1
	v_mfma_f32_16x16x16_f16 v[26:29], v[90:91], v[20:21], v[14:17]
	; sched_barrier mask(0x00000000)
	s_mulk_i32 s5, 0x240
	v_add_u32_e32 v54, s5, v64
	v_add_u32_e32 v74, v54, v65
	global_load_dwordx4 v[34:37], v54, s[2:3]
	global_load_dwordx4 v[14:17], v74, s[2:3] offset:16
	global_load_dwordx4 v[2:5], v74, s[2:3] offset:48
	v_cvt_f32_f16_e32 v75, v6
	v_perm_b32 v53, 0, v52, v57
	v_perm_b32 v52, 0, v52, v66
	v_fma_mixhi_f16 v30, v32, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v31, v33, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v32, v53, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v33, v52, v19, v22 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v72, 2, v7
	v_fma_mixlo_f16 v20, v50, v19, v22 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v51, v19, v22 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[26:29], v[92:93], v[30:31], v[26:29]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v30, v72, v67
	v_cndmask_b32_e32 v7, v9, v7, vcc
	v_and_or_b32 v76, v7, v69, v30
	ds_read_b128 v[90:93], v70 offset:17152
	v_cvt_f32_f16_sdwa v77, v6 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_ubyte0_e32 v7, v76
	v_mul_f32_e32 v7, v75, v7
	v_lshrrev_b32_e32 v6, 2, v8
	v_mul_f32_e32 v30, 0x4b800000, v7
	v_and_b32_e32 v6, v6, v67
	v_fma_mixhi_f16 v20, v50, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v51, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_nop 1
	v_mfma_f32_16x16x16_f16 v[26:29], v[78:79], v[20:21], v[26:29]
	; sched_barrier mask(0x00000000)
	v_cndmask_b32_e32 v7, v9, v8, vcc
	v_lshrrev_b32_e32 v7, v68, v7
	v_and_or_b32 v78, v7, v69, v6
	v_cvt_f32_ubyte0_e32 v6, v78
	v_fma_mixhi_f16 v32, v53, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v33, v52, v19, v22 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e64 v19, v77, -v6
	v_and_b32_e32 v6, 0xf0f0f0f, v18
	v_perm_b32 v22, 0, v6, v57
	v_perm_b32 v31, 0, v6, v66
	v_fma_mixlo_f16 v20, v22, v30, v19 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v31, v30, v19 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[6:9], v[80:81], v[32:33], v[26:29]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[94:97], v70 offset:17280
	s_nop 1
	v_and_b32_e32 v26, 0xf0f0f0f, v23
	v_perm_b32 v28, 0, v26, v57
	v_perm_b32 v29, 0, v26, v66
	v_fma_mixlo_f16 v26, v28, v30, v19 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v27, v29, v30, v19 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v20, v22, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v31, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(3)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[6:9], v[82:83], v[20:21], v[6:9]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v20, 0xf0f0f0f, v24
	v_fma_mixhi_f16 v26, v28, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v27, v29, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v22, 0, v20, v57
	v_perm_b32 v28, 0, v20, v66
	v_fma_mixlo_f16 v20, v22, v30, v19 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v21, v28, v30, v19 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[6:9], v[84:85], v[26:27], v[6:9]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[98:101], v70 offset:17408
	v_and_b32_e32 v26, 0xf0f0f0f, v25
	v_perm_b32 v29, 0, v26, v57
	v_perm_b32 v31, 0, v26, v66
	v_fma_mixlo_f16 v26, v29, v30, v19 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v27, v31, v30, v19 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v20, v22, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v21, v28, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(3)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[6:9], v[86:87], v[20:21], v[6:9]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v26, v29, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v27, v31, v30, v19 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte1_e32 v19, v76
	v_mul_f32_e32 v19, v75, v19
	v_cvt_f32_ubyte1_e32 v20, v78
	v_and_b32_e32 v18, 0xf0f0f0f0, v18
	v_mul_f32_e64 v79, v77, -v20
	v_perm_b32 v80, 0, v18, v57
	v_perm_b32 v81, 0, v18, v66
	v_mul_f32_e32 v82, 0x49800000, v19
	v_fma_mixlo_f16 v72, v80, v82, v79 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v73, v81, v82, v79 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(4)
	ds_write_b128 v71, v[46:49]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[50:53], v[88:89], v[26:27], v[6:9]
	; sched_barrier mask(0x00000000)
	s_nop 2
	global_load_dwordx4 v[6:9], v54, s[2:3] offset:288
	global_load_dwordx4 v[18:21], v74, s[2:3] offset:304
	global_load_dwordx4 v[46:49], v74, s[2:3] offset:336
	global_load_dwordx4 v[30:33], v[38:39], off offset:1024
	global_load_dwordx4 v[26:29], v[40:41], off offset:1024
	ds_read_b128 v[84:87], v70 offset:17536
	v_and_b32_e32 v22, 0xf0f0f0f0, v23
	v_perm_b32 v74, 0, v22, v66
	v_perm_b32 v54, 0, v22, v57
	v_fma_mixlo_f16 v23, v74, v82, v79 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v72, v80, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v73, v81, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v22, v54, v82, v79 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	v_mfma_f32_16x16x16_f16 v[38:41], v[90:91], v[72:73], v[50:53]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v24, 0xf0f0f0f0, v24
	v_fma_mixhi_f16 v22, v54, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v54, 0, v24, v57
	v_perm_b32 v24, 0, v24, v66
	v_fma_mixhi_f16 v23, v74, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v50, v54, v82, v79 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v51, v24, v82, v79 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[38:41], v[92:93], v[22:23], v[38:41]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[88:91], v70 offset:17664
	v_and_b32_e32 v22, 0xf0f0f0f0, v25
	v_perm_b32 v72, 0, v22, v57
	v_perm_b32 v73, 0, v22, v66
	v_fma_mixlo_f16 v52, v72, v82, v79 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v53, v73, v82, v79 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v50, v54, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v51, v24, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(4)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[22:25], v[94:95], v[50:51], v[38:41]
	; sched_barrier mask(0x00000000)
	s_nop 2
	v_cvt_f32_ubyte2_e32 v38, v76
	v_mul_f32_e32 v38, v75, v38
	v_mul_f32_e32 v50, 0x4b800000, v38
	v_cvt_f32_ubyte2_e32 v38, v78
	v_mul_f32_e64 v51, v77, -v38
	v_and_b32_e32 v38, 0xf0f0f0f, v10
	v_fma_mixhi_f16 v52, v72, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v54, 0, v38, v57
	v_perm_b32 v72, 0, v38, v66
	v_fma_mixhi_f16 v53, v73, v82, v79 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v38, v54, v50, v51 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v39, v72, v50, v51 op_sel_hi:[1,0,0]
	s_waitcnt vmcnt(8)
	ds_write_b128 v71, v[42:45] offset:8448
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[22:25], v[96:97], v[52:53], v[22:25]
	; sched_barrier mask(0x00000000)
	ds_read_b128 v[92:95], v70 offset:17792
	v_and_b32_e32 v40, 0xf0f0f0f, v11
	v_perm_b32 v42, 0, v40, v57
	v_perm_b32 v43, 0, v40, v66
	v_fma_mixlo_f16 v40, v42, v50, v51 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v41, v43, v50, v51 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v38, v54, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v39, v72, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(5)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[22:25], v[98:99], v[38:39], v[22:25]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v38, 0xf0f0f0f, v12
	v_fma_mixhi_f16 v40, v42, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v41, v43, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v42, 0, v38, v57
	v_perm_b32 v43, 0, v38, v66
	v_fma_mixlo_f16 v38, v42, v50, v51 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v39, v43, v50, v51 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[22:25], v[100:101], v[40:41], v[22:25]
	; sched_barrier mask(0x00000000)
	v_and_b32_e32 v40, 0xf0f0f0f, v13
	v_perm_b32 v44, 0, v40, v57
	v_perm_b32 v45, 0, v40, v66
	v_fma_mixlo_f16 v40, v44, v50, v51 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v41, v45, v50, v51 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v38, v42, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v39, v43, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(3)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[22:25], v[84:85], v[38:39], v[22:25]
	; sched_barrier mask(0x00000000)
	v_cvt_f32_ubyte3_e32 v38, v76
	v_mul_f32_e32 v38, v75, v38
	v_cvt_f32_ubyte3_e32 v39, v78
	v_and_b32_e32 v10, 0xf0f0f0f0, v10
	v_fma_mixhi_f16 v40, v44, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v41, v45, v50, v51 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e64 v54, v77, -v39
	v_perm_b32 v44, 0, v10, v57
	v_perm_b32 v45, 0, v10, v66
	v_mul_f32_e32 v75, 0x49800000, v38
	v_fma_mixlo_f16 v42, v44, v75, v54 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v43, v45, v75, v54 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[22:25], v[86:87], v[40:41], v[22:25]
	; sched_barrier mask(0x00000000)
	s_waitcnt lgkmcnt(0)
	s_barrier
	ds_read_b128 v[50:53], v70
	ds_read_b128 v[38:41], v70 offset:128
	s_waitcnt vmcnt(7)
	v_cvt_f32_f16_e32 v72, v34
	v_and_b32_e32 v10, 0xf0f0f0f0, v11
	v_perm_b32 v73, 0, v10, v57
	v_perm_b32 v74, 0, v10, v66
	v_fma_mixlo_f16 v10, v73, v75, v54 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v11, v74, v75, v54 op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v42, v44, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v43, v45, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v44, 2, v35
	; sched_barrier mask(0x00000000)
	s_nop 0
	v_mfma_f32_16x16x16_f16 v[22:25], v[88:89], v[42:43], v[22:25]
	; sched_barrier mask(0x00000000)
	v_cndmask_b32_e32 v35, v37, v35, vcc
	v_and_b32_e32 v35, v35, v69
	v_fma_mixhi_f16 v10, v73, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v12, 0xf0f0f0f0, v12
	v_and_or_b32 v73, v44, v67, v35
	v_perm_b32 v42, 0, v12, v57
	v_perm_b32 v12, 0, v12, v66
	v_cvt_f32_ubyte0_e32 v35, v73
	v_fma_mixhi_f16 v11, v74, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v78, v42, v75, v54 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v79, v12, v75, v54 op_sel_hi:[1,0,0]
	v_mul_f32_e32 v35, v72, v35
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[22:25], v[90:91], v[10:11], v[22:25]
	; sched_barrier mask(0x00000000)
	v_fma_mixhi_f16 v78, v42, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	ds_read_b128 v[42:45], v70 offset:256
	v_cvt_f32_f16_sdwa v74, v34 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_and_b32_e32 v10, 0xf0f0f0f0, v13
	v_perm_b32 v77, 0, v10, v57
	v_perm_b32 v80, 0, v10, v66
	v_lshrrev_b32_e32 v10, 2, v36
	v_fma_mixhi_f16 v79, v12, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mul_f32_e32 v76, 0x4b800000, v35
	v_and_b32_e32 v34, v10, v67
	v_fma_mixlo_f16 v82, v77, v75, v54 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v83, v80, v75, v54 op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[10:13], v[92:93], v[78:79], v[22:25]
	; sched_barrier mask(0x00000000)
	s_nop 2
	v_cndmask_b32_e32 v22, v37, v36, vcc
	v_lshrrev_b32_e32 v22, v68, v22
	v_fma_mixhi_f16 v82, v77, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mixhi_f16 v83, v80, v75, v54 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_or_b32 v75, v22, v69, v34
	v_cvt_f32_ubyte0_e32 v22, v75
	v_mul_f32_e64 v77, v74, -v22
	s_waitcnt vmcnt(6)
	v_and_b32_e32 v22, 0xf0f0f0f, v14
	v_perm_b32 v23, 0, v22, v57
	v_perm_b32 v22, 0, v22, v66
	v_fma_mix_f32 v54, v23, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v78, v23, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v79, v22, v76, v77 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v80, v22, v76, v77 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	; sched_barrier mask(0x00000000)
	v_mfma_f32_16x16x16_f16 v[34:37], v[94:95], v[82:83], v[10:13]
	; sched_barrier mask(0x00000000)
	; sched_barrier mask(0x00000000)
	s_add_i32 s4, s4, 1
	s_cmp_lg_u32 s4, 5
	s_waitcnt vmcnt(2)
	v_mov_b32_e32 v13, v49
	v_mov_b32_e32 v12, v48
	v_mov_b32_e32 v11, v47
	v_mov_b32_e32 v10, v46
	v_mov_b32_e32 v25, v21
	v_mov_b32_e32 v24, v20
	v_mov_b32_e32 v23, v19
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_and_b32_e32 v2, 0xffff, v63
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
	v_cmp_gt_i32_e32 vcc, s13, v0
	ds_write2_b32 v1, v34, v35 offset1:68
	ds_write2_b32 v1, v36, v37 offset0:136 offset1:204
	s_waitcnt lgkmcnt(0)
	s_barrier
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB0_4
; %bb.3:
	v_and_b32_e32 v1, 62, v62
	v_mul_u32_u24_e32 v2, 0x110, v0
	v_lshl_add_u32 v4, v1, 2, v2
	ds_read_b64 v[2:3], v4
	ds_read_b64 v[4:5], v4 offset:4352
	s_load_dwordx2 s[0:1], s[0:1], 0x28
	v_or_b32_e32 v6, s12, v1
	s_waitcnt lgkmcnt(0)
	v_add_f32_e32 v3, v3, v5
	v_add_f32_e32 v2, v2, v4
	v_cvt_f16_f32_e32 v4, v3
	v_cvt_f16_f32_e32 v5, v2
	v_mov_b64_e32 v[2:3], s[8:9]
	v_mad_u64_u32 v[2:3], s[2:3], s0, v0, v[2:3]
	v_pack_b32_f16 v5, v5, v4
	v_mov_b32_e32 v4, v3
	v_mad_u64_u32 v[0:1], s[0:1], s1, v0, v[4:5]
	v_mov_b32_e32 v3, v0
	v_lshlrev_b32_e32 v0, 1, v6
	v_mov_b32_e32 v1, 0
	v_lshl_add_u64 v[0:1], v[2:3], 0, v[0:1]
	global_store_dword v[0:1], v5, off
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
		.amdhsa_next_free_vgpr 169
		.amdhsa_next_free_sgpr 96
		.amdhsa_accum_offset 104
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
	.set q4_k_f16_m9_16_matmul.num_vgpr, 102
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
; codeLenInByte = 4000
; TotalNumSgprs: 24
; NumVgprs: 102
; NumAgprs: 0
; TotalNumVgprs: 102
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 33792 bytes/workgroup (compile time only)
; SGPRBlocks: 12
; VGPRBlocks: 21
; NumSGPRsForWavesPerEU: 102
; NumVGPRsForWavesPerEU: 169
; AccumOffset: 104
; Occupancy: 2
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 25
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
    .vgpr_count:     102
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx942
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
