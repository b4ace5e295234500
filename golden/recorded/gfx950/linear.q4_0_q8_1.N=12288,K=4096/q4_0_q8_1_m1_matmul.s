	.amdgcn_target "amdgcn-amd-amdhsa--gfx950"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_0_q8_1_m1_matmul             ; -- Begin function q4_0_q8_1_m1_matmul
	.p2align	8
	.type	q4_0_q8_1_m1_matmul,@function
q4_0_q8_1_m1_matmul:                    ; @q4_0_q8_1_m1_matmul
; %bb.0:
	s_load_dwordx4 s[8:11], s[0:1], 0x0
	s_load_dwordx2 s[12:13], s[0:1], 0x20
	v_lshlrev_b32_e32 v32, 4, v0
	s_mul_hi_u32 s3, s2, 0xaaaaaaab
	s_lshr_b32 s3, s3, 9
	s_waitcnt lgkmcnt(0)
	global_load_dwordx4 v[2:5], v32, s[8:9]
	s_mulk_i32 s3, 0x300
	s_sub_i32 s2, s2, s3
	s_lshl_b32 s6, s2, 4
	s_mul_i32 s2, s13, s6
	s_mul_hi_u32 s3, s12, s6
	s_add_i32 s3, s3, s2
	s_mul_i32 s2, s12, s6
	v_lshrrev_b32_e32 v34, 4, v0
	s_add_u32 s4, s10, s2
	v_mul_lo_u32 v1, v34, s12
	v_mov_b32_e32 v33, 0
	s_addc_u32 s5, s11, s3
	v_and_b32_e32 v35, 15, v0
	v_lshl_add_u64 v[6:7], s[8:9], 0, v[32:33]
	; sched_barrier mask(0x00000000)
	v_mad_u32_u24 v20, v35, 18, v1
	global_load_ushort v32, v20, s[4:5]
	global_load_dwordx4 v[28:31], v20, s[4:5] offset:2
	global_load_ushort v52, v20, s[4:5] offset:288
	global_load_dwordx4 v[24:27], v20, s[4:5] offset:290
	global_load_ushort v53, v20, s[4:5] offset:576
	global_load_dwordx4 v[16:19], v20, s[4:5] offset:578
	global_load_ushort v54, v20, s[4:5] offset:864
	global_load_dwordx4 v[8:11], v20, s[4:5] offset:866
	s_waitcnt vmcnt(8)
	v_cvt_f32_f16_e32 v12, v2
	v_cvt_f32_f16_sdwa v13, v2 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v21, v3
	v_cvt_f32_f16_sdwa v22, v3 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v14, v4
	v_cvt_f32_f16_sdwa v15, v4 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_fma_mix_f32 v1, v3, 0, 0 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v2, v3, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_lshlrev_b32_e32 v4, 3, v0
	v_cvt_f32_f16_e32 v23, v5
	v_cvt_f32_f16_sdwa v36, v5 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_bfe_i32 v38, v0, 1, 1
	s_movk_i32 s2, 0x410
	v_fma_mix_f32 v39, v5, 0, v1 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v5, v5, 0, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v2, 8, v4
	v_lshrrev_b32_e32 v3, 2, v0
	v_and_or_b32 v2, v38, s2, v2
	v_lshlrev_b32_e32 v57, 3, v3
	v_lshl_add_u32 v58, v3, 4, v2
	v_pk_fma_f32 v[2:3], v[12:13], 0, 0 op_sel_hi:[1,0,0]
	v_max_f32_e64 v4, |v12|, |v13|
	v_pk_fma_f32 v[2:3], v[14:15], 0, v[2:3] op_sel_hi:[1,0,1]
	v_max3_f32 v4, v4, |v21|, |v22|
	v_add_f32_e32 v2, v2, v3
	v_max3_f32 v3, v4, |v14|, |v15|
	v_max3_f32 v3, v3, |v23|, |v36|
	s_mov_b32 s9, 0x42fe0000
	s_movk_i32 s3, 0x1000
	v_mov_b32_dpp v4, v3 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_f32_e32 v4, v4, v4
	v_max_f32_e32 v3, v3, v4
	v_add_co_u32_e32 v0, vcc, s3, v6
	s_nop 0
	v_mov_b32_dpp v4, v3 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_f32_e32 v4, v4, v4
	v_max_f32_e32 v3, v3, v4
	v_add_f32_e32 v2, v39, v2
	v_div_scale_f32 v4, s[2:3], s9, s9, v3
	v_add_f32_e32 v2, v5, v2
	v_rcp_f32_e32 v5, v4
	v_addc_co_u32_e32 v1, vcc, 0, v7, vcc
	v_div_scale_f32 v6, vcc, v3, s9, v3
	v_fma_f32 v7, -v4, v5, 1.0
	v_fmac_f32_e32 v5, v7, v5
	v_mul_f32_e32 v7, v6, v5
	v_fma_f32 v38, -v4, v7, v6
	v_fmac_f32_e32 v7, v38, v5
	v_fma_f32 v4, -v4, v7, v6
	v_div_fmas_f32 v4, v4, v5, v7
	v_div_fixup_f32 v3, v4, s9, v3
	v_div_scale_f32 v6, s[2:3], v3, v3, 1.0
	v_cvt_f16_f32_e32 v4, v3
	v_rcp_f32_e32 v7, v6
	s_movk_i32 s11, 0x8000
	v_lshrrev_b32_e32 v5, 16, v3
	v_bitop3_b16 v4, v5, v4, s11 bitop3:0xec
	v_fma_f32 v5, -v6, v7, 1.0
	v_div_scale_f32 v38, vcc, 1.0, v3, 1.0
	v_cvt_f32_f16_e32 v4, v4
	v_fmac_f32_e32 v7, v5, v7
	v_add_f32_dpp v2, v2, v2 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_mul_f32_e32 v5, v38, v7
	v_fma_f32 v39, -v6, v5, v38
	v_add_f32_dpp v2, v2, v2 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_mov_b32_e32 v56, 0x7fc00000
	v_fmac_f32_e32 v5, v39, v7
	v_cmp_o_f32_e64 s[2:3], v2, v2
	s_mov_b32 s8, 0x200000
	s_brev_b32 s7, -2
	v_cndmask_b32_e64 v2, v56, v4, s[2:3]
	v_fma_f32 v4, -v6, v5, v38
	v_div_fmas_f32 v4, v4, v7, v5
	v_div_fixup_f32 v4, v4, v3, 1.0
	v_cmp_gt_f32_e64 vcc, |v3|, s8
	v_mov_b32_e32 v55, 0x3effffff
	s_mov_b32 s10, 0xc0c0500
	v_cndmask_b32_e32 v3, 0, v4, vcc
	v_mul_f32_e32 v5, v3, v13
	v_mul_f32_e32 v6, v3, v21
	v_mul_f32_e32 v4, v3, v12
	v_mul_f32_e32 v7, v3, v22
	v_mul_f32_e32 v12, v3, v14
	v_mul_f32_e32 v13, v3, v15
	v_mul_f32_e32 v14, v3, v23
	v_bfi_b32 v21, s7, v55, v5
	v_bfi_b32 v22, s7, v55, v6
	v_mul_f32_e32 v3, v3, v36
	v_bfi_b32 v15, s7, v55, v4
	v_bfi_b32 v23, s7, v55, v7
	v_bfi_b32 v38, s7, v55, v13
	v_bfi_b32 v39, s7, v55, v14
	v_add_f32_e32 v5, v5, v21
	v_add_f32_e32 v6, v6, v22
	v_bfi_b32 v36, s7, v55, v12
	v_bfi_b32 v40, s7, v55, v3
	v_add_f32_e32 v4, v4, v15
	v_add_f32_e32 v7, v7, v23
	v_add_f32_e32 v13, v13, v38
	v_add_f32_e32 v14, v14, v39
	;;#ASMSTART
	v_cvt_i32_f32 v5, v5
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v6, v6
	;;#ASMEND
	v_add_f32_e32 v12, v12, v36
	v_add_f32_e32 v3, v3, v40
	;;#ASMSTART
	v_cvt_i32_f32 v4, v4
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v7, v7
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v13, v13
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v14, v14
	;;#ASMEND
	v_lshlrev_b32_e32 v5, 8, v5
	v_lshlrev_b32_e32 v6, 16, v6
	;;#ASMSTART
	v_cvt_i32_f32 v12, v12
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v3, v3
	;;#ASMEND
	v_lshlrev_b32_e32 v7, 24, v7
	v_lshlrev_b32_e32 v13, 8, v13
	v_lshlrev_b32_e32 v14, 16, v14
	v_and_b32_e32 v6, 0xff0000, v6
	v_perm_b32 v4, v5, v4, s10
	v_mov_b32_e32 v37, v33
	v_lshlrev_b32_e32 v3, 24, v3
	v_and_b32_e32 v5, 0xff0000, v14
	v_perm_b32 v12, v13, v12, s10
	v_or3_b32 v4, v4, v6, v7
	v_or3_b32 v5, v12, v5, v3
	v_dot4c_i32_i8_e32 v37, 0x1010101, v4
	v_dot4c_i32_i8_e32 v37, 0x1010101, v5
	ds_write_b64 v58, v[4:5]
	s_nop 1
	v_add_u32_dpp v3, v37, v37 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_nop 1
	v_add_u32_dpp v3, v3, v3 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	ds_write_b64 v57, v[2:3] offset:2080
	s_waitcnt lgkmcnt(0)
	s_barrier
	global_load_dwordx4 v[36:39], v[0:1], off
	; sched_barrier mask(0x00000000)
	v_add_u32_e32 v40, 0x480, v20
	global_load_ushort v59, v40, s[4:5]
	global_load_dwordx4 v[20:23], v40, s[4:5] offset:2
	global_load_ushort v60, v40, s[4:5] offset:288
	global_load_dwordx4 v[12:15], v40, s[4:5] offset:290
	global_load_ushort v61, v40, s[4:5] offset:576
	global_load_dwordx4 v[4:7], v40, s[4:5] offset:578
	global_load_ushort v62, v40, s[4:5] offset:864
	global_load_dwordx4 v[0:3], v40, s[4:5] offset:866
	; sched_barrier mask(0x00000000)
	v_lshlrev_b32_e32 v64, 3, v35
	v_add_u32_e32 v65, 0x800, v64
	ds_read2_b64 v[48:51], v65 offset0:4 offset1:20
	s_waitcnt vmcnt(15)
	v_and_b32_e32 v66, 0xf0f0f0f, v28
	v_lshrrev_b32_e32 v28, 4, v28
	v_lshlrev_b32_e32 v63, 4, v35
	v_and_b32_e32 v70, 0xf0f0f0f, v28
	v_lshrrev_b32_e32 v28, 4, v29
	ds_read_b128 v[40:43], v63
	ds_read_b128 v[44:47], v63 offset:1040
	v_and_b32_e32 v71, 0xf0f0f0f, v28
	v_lshrrev_b32_e32 v28, 4, v30
	v_and_b32_e32 v72, 0xf0f0f0f, v28
	v_lshrrev_b32_e32 v28, 4, v31
	v_and_b32_e32 v73, 0xf0f0f0f, v28
	s_waitcnt lgkmcnt(2)
	v_lshlrev_b32_e32 v28, 3, v49
	v_sub_u32_e32 v49, 0, v28
	v_and_b32_e32 v67, 0xf0f0f0f, v29
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v49, v66, v40
	v_and_b32_e32 v68, 0xf0f0f0f, v30
	v_and_b32_e32 v69, 0xf0f0f0f, v31
	ds_read_b128 v[28:31], v63 offset:256
	v_dot4c_i32_i8_e32 v49, v67, v41
	v_dot4c_i32_i8_e32 v49, v68, v42
	v_dot4c_i32_i8_e32 v49, v69, v43
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v49, v70, v44
	v_lshlrev_b32_e32 v51, 3, v51
	ds_read_b128 v[40:43], v63 offset:1296
	v_dot4c_i32_i8_e32 v49, v71, v45
	s_waitcnt vmcnt(13)
	v_and_b32_e32 v45, 0xf0f0f0f, v24
	v_sub_u32_e32 v51, 0, v51
	v_dot4c_i32_i8_e32 v49, v72, v46
	v_and_b32_e32 v46, 0xf0f0f0f, v25
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v51, v45, v28
	v_dot4c_i32_i8_e32 v49, v73, v47
	v_and_b32_e32 v47, 0xf0f0f0f, v26
	v_dot4c_i32_i8_e32 v51, v46, v29
	v_lshrrev_b32_e32 v24, 4, v24
	v_cvt_f32_i32_e32 v44, v49
	v_and_b32_e32 v49, 0xf0f0f0f, v27
	v_dot4c_i32_i8_e32 v51, v47, v30
	v_and_b32_e32 v24, 0xf0f0f0f, v24
	v_lshrrev_b32_e32 v25, 4, v25
	v_dot4c_i32_i8_e32 v51, v49, v31
	v_and_b32_e32 v25, 0xf0f0f0f, v25
	v_lshrrev_b32_e32 v26, 4, v26
	s_waitcnt lgkmcnt(0)
	v_dot4c_i32_i8_e32 v51, v24, v40
	v_and_b32_e32 v26, 0xf0f0f0f, v26
	v_lshrrev_b32_e32 v27, 4, v27
	v_dot4c_i32_i8_e32 v51, v25, v41
	v_cvt_f32_f16_e32 v32, v32
	v_and_b32_e32 v27, 0xf0f0f0f, v27
	v_dot4c_i32_i8_e32 v51, v26, v42
	v_cvt_f32_f16_e32 v52, v52
	v_dot4c_i32_i8_e32 v51, v27, v43
	v_mul_f32_e32 v25, v48, v32
	v_fma_f32 v32, v44, v25, 0
	v_mul_f32_e32 v25, v50, v52
	v_cvt_f32_i32_e32 v24, v51
	s_waitcnt vmcnt(11)
	v_and_b32_e32 v44, 0xf0f0f0f, v16
	v_lshrrev_b32_e32 v16, 4, v16
	v_and_b32_e32 v48, 0xf0f0f0f, v16
	v_fmac_f32_e32 v32, v24, v25
	ds_read_b128 v[24:27], v63 offset:512
	ds_read_b128 v[28:31], v63 offset:1552
	ds_read2_b64 v[40:43], v65 offset0:36 offset1:52
	v_lshrrev_b32_e32 v16, 4, v17
	v_and_b32_e32 v49, 0xf0f0f0f, v16
	v_lshrrev_b32_e32 v16, 4, v18
	v_and_b32_e32 v50, 0xf0f0f0f, v16
	v_lshrrev_b32_e32 v16, 4, v19
	v_and_b32_e32 v51, 0xf0f0f0f, v16
	s_waitcnt lgkmcnt(0)
	v_lshlrev_b32_e32 v16, 3, v41
	v_sub_u32_e32 v41, 0, v16
	v_and_b32_e32 v45, 0xf0f0f0f, v17
	v_dot4c_i32_i8_e32 v41, v44, v24
	v_and_b32_e32 v46, 0xf0f0f0f, v18
	v_and_b32_e32 v47, 0xf0f0f0f, v19
	ds_read_b128 v[16:19], v63 offset:768
	v_dot4c_i32_i8_e32 v41, v45, v25
	v_dot4c_i32_i8_e32 v41, v46, v26
	v_dot4c_i32_i8_e32 v41, v47, v27
	v_dot4c_i32_i8_e32 v41, v48, v28
	v_lshlrev_b32_e32 v43, 3, v43
	ds_read_b128 v[24:27], v63 offset:1808
	v_dot4c_i32_i8_e32 v41, v49, v29
	s_waitcnt vmcnt(9)
	v_and_b32_e32 v29, 0xf0f0f0f, v8
	v_sub_u32_e32 v43, 0, v43
	v_dot4c_i32_i8_e32 v41, v50, v30
	v_and_b32_e32 v30, 0xf0f0f0f, v9
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v43, v29, v16
	v_dot4c_i32_i8_e32 v41, v51, v31
	v_and_b32_e32 v31, 0xf0f0f0f, v10
	v_dot4c_i32_i8_e32 v43, v30, v17
	v_lshrrev_b32_e32 v8, 4, v8
	v_cvt_f32_i32_e32 v28, v41
	v_and_b32_e32 v41, 0xf0f0f0f, v11
	v_dot4c_i32_i8_e32 v43, v31, v18
	v_and_b32_e32 v8, 0xf0f0f0f, v8
	v_lshrrev_b32_e32 v9, 4, v9
	v_dot4c_i32_i8_e32 v43, v41, v19
	v_and_b32_e32 v9, 0xf0f0f0f, v9
	v_lshrrev_b32_e32 v10, 4, v10
	s_waitcnt lgkmcnt(0)
	v_dot4c_i32_i8_e32 v43, v8, v24
	v_and_b32_e32 v10, 0xf0f0f0f, v10
	v_lshrrev_b32_e32 v11, 4, v11
	v_dot4c_i32_i8_e32 v43, v9, v25
	v_cvt_f32_f16_e32 v52, v53
	v_and_b32_e32 v11, 0xf0f0f0f, v11
	v_dot4c_i32_i8_e32 v43, v10, v26
	v_cvt_f32_f16_e32 v44, v54
	v_dot4c_i32_i8_e32 v43, v11, v27
	v_mul_f32_e32 v9, v40, v52
	v_fmac_f32_e32 v32, v28, v9
	v_mul_f32_e32 v9, v42, v44
	v_cvt_f32_i32_e32 v8, v43
	v_fmac_f32_e32 v32, v8, v9
	;;#ASMSTART
	;;#ASMEND
	; sched_barrier mask(0x00000000)
	s_waitcnt vmcnt(8)
	v_cvt_f32_f16_e32 v8, v36
	v_cvt_f32_f16_sdwa v9, v36 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v10, v38
	v_cvt_f32_f16_sdwa v11, v38 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v18, v37
	v_cvt_f32_f16_sdwa v19, v37 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_pk_fma_f32 v[16:17], v[8:9], 0, 0 op_sel_hi:[1,0,0]
	v_cvt_f32_f16_e32 v24, v39
	v_cvt_f32_f16_sdwa v25, v39 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_pk_fma_f32 v[16:17], v[10:11], 0, v[16:17] op_sel_hi:[1,0,1]
	v_fma_mix_f32 v26, v37, 0, 0 op_sel_hi:[1,0,0]
	v_add_f32_e32 v16, v16, v17
	v_max_f32_e64 v17, |v8|, |v9|
	v_max3_f32 v17, v17, |v18|, |v19|
	v_max3_f32 v17, v17, |v10|, |v11|
	v_max3_f32 v17, v17, |v24|, |v25|
	v_fma_mix_f32 v26, v39, 0, v26 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v27, v37, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mov_b32_dpp v28, v17 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_f32_e32 v28, v28, v28
	v_max_f32_e32 v17, v17, v28
	v_add_f32_e32 v16, v26, v16
	v_fma_mix_f32 v27, v39, 0, v27 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_mov_b32_dpp v28, v17 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_f32_e32 v28, v28, v28
	v_max_f32_e32 v17, v17, v28
	v_div_scale_f32 v28, s[2:3], s9, s9, v17
	v_rcp_f32_e32 v29, v28
	v_add_f32_e32 v16, v27, v16
	v_fma_f32 v26, -v28, v29, 1.0
	v_fmac_f32_e32 v29, v26, v29
	v_div_scale_f32 v26, vcc, v17, s9, v17
	v_mul_f32_e32 v27, v26, v29
	v_fma_f32 v30, -v28, v27, v26
	v_fmac_f32_e32 v27, v30, v29
	v_fma_f32 v26, -v28, v27, v26
	v_div_fmas_f32 v26, v26, v29, v27
	v_div_fixup_f32 v17, v26, s9, v17
	v_div_scale_f32 v26, s[2:3], v17, v17, 1.0
	v_rcp_f32_e32 v27, v26
	v_cvt_f16_f32_e32 v28, v17
	v_lshrrev_b32_e32 v29, 16, v17
	v_add_f32_dpp v16, v16, v16 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_fma_f32 v30, -v26, v27, 1.0
	v_fmac_f32_e32 v27, v30, v27
	v_div_scale_f32 v30, vcc, 1.0, v17, 1.0
	v_mul_f32_e32 v31, v30, v27
	v_fma_f32 v36, -v26, v31, v30
	v_fmac_f32_e32 v31, v36, v27
	v_fma_f32 v26, -v26, v31, v30
	v_div_fmas_f32 v26, v26, v27, v31
	v_div_fixup_f32 v26, v26, v17, 1.0
	v_cmp_gt_f32_e64 vcc, |v17|, s8
	v_add_f32_dpp v16, v16, v16 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_nop 0
	v_cndmask_b32_e32 v17, 0, v26, vcc
	v_mul_f32_e32 v8, v17, v8
	v_bfi_b32 v26, s7, v55, v8
	v_mul_f32_e32 v9, v17, v9
	v_add_f32_e32 v8, v8, v26
	v_bfi_b32 v26, s7, v55, v9
	v_mul_f32_e32 v18, v17, v18
	v_add_f32_e32 v9, v9, v26
	v_bfi_b32 v26, s7, v55, v18
	v_mul_f32_e32 v19, v17, v19
	v_add_f32_e32 v18, v18, v26
	v_bfi_b32 v26, s7, v55, v19
	v_mul_f32_e32 v10, v17, v10
	v_add_f32_e32 v19, v19, v26
	v_bfi_b32 v26, s7, v55, v10
	v_mul_f32_e32 v11, v17, v11
	;;#ASMSTART
	v_cvt_i32_f32 v9, v9
	;;#ASMEND
	v_add_f32_e32 v10, v10, v26
	v_bfi_b32 v26, s7, v55, v11
	v_mul_f32_e32 v24, v17, v24
	v_mul_f32_e32 v17, v17, v25
	;;#ASMSTART
	v_cvt_i32_f32 v8, v8
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v18, v18
	;;#ASMEND
	v_add_f32_e32 v11, v11, v26
	v_bfi_b32 v26, s7, v55, v24
	v_bfi_b32 v25, s7, v55, v17
	v_lshlrev_b32_e32 v9, 8, v9
	;;#ASMSTART
	v_cvt_i32_f32 v19, v19
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v10, v10
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v11, v11
	;;#ASMEND
	v_add_f32_e32 v24, v24, v26
	v_add_f32_e32 v17, v17, v25
	v_lshlrev_b32_e32 v18, 16, v18
	v_perm_b32 v8, v9, v8, s10
	v_lshlrev_b32_e32 v9, 8, v11
	;;#ASMSTART
	v_cvt_i32_f32 v24, v24
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v17, v17
	;;#ASMEND
	v_lshlrev_b32_e32 v19, 24, v19
	v_and_b32_e32 v18, 0xff0000, v18
	v_lshlrev_b32_e32 v11, 16, v24
	v_perm_b32 v9, v9, v10, s10
	v_bitop3_b16 v10, v29, v28, s11 bitop3:0xec
	v_lshlrev_b32_e32 v17, 24, v17
	v_or3_b32 v8, v8, v18, v19
	v_and_b32_e32 v11, 0xff0000, v11
	v_cvt_f32_f16_e32 v10, v10
	v_or3_b32 v9, v9, v11, v17
	v_dot4c_i32_i8_e32 v33, 0x1010101, v8
	v_dot4c_i32_i8_e32 v33, 0x1010101, v9
	v_cmp_o_f32_e32 vcc, v16, v16
	s_nop 1
	v_add_u32_dpp v11, v33, v33 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_cndmask_b32_e32 v10, v56, v10, vcc
	s_nop 0
	v_add_u32_dpp v11, v11, v11 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	ds_write_b64 v58, v[8:9] offset:2592
	ds_write_b64 v57, v[10:11] offset:4672
	s_waitcnt lgkmcnt(0)
	s_barrier
	; sched_barrier mask(0x00000000)
	v_add_u32_e32 v28, 0x1000, v64
	ds_read2_b64 v[24:27], v28 offset0:72 offset1:88
	s_waitcnt vmcnt(6)
	v_and_b32_e32 v29, 0xf0f0f0f, v20
	v_lshrrev_b32_e32 v20, 4, v20
	v_and_b32_e32 v36, 0xf0f0f0f, v20
	v_lshrrev_b32_e32 v20, 4, v21
	ds_read_b128 v[8:11], v63 offset:2592
	ds_read_b128 v[16:19], v63 offset:3632
	v_and_b32_e32 v37, 0xf0f0f0f, v20
	v_lshrrev_b32_e32 v20, 4, v22
	v_and_b32_e32 v38, 0xf0f0f0f, v20
	v_lshrrev_b32_e32 v20, 4, v23
	v_and_b32_e32 v39, 0xf0f0f0f, v20
	s_waitcnt lgkmcnt(2)
	v_lshlrev_b32_e32 v20, 3, v25
	v_sub_u32_e32 v25, 0, v20
	v_and_b32_e32 v30, 0xf0f0f0f, v21
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v25, v29, v8
	v_and_b32_e32 v31, 0xf0f0f0f, v22
	v_and_b32_e32 v33, 0xf0f0f0f, v23
	ds_read_b128 v[20:23], v63 offset:2848
	v_dot4c_i32_i8_e32 v25, v30, v9
	v_dot4c_i32_i8_e32 v25, v31, v10
	v_dot4c_i32_i8_e32 v25, v33, v11
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v25, v36, v16
	v_lshlrev_b32_e32 v27, 3, v27
	ds_read_b128 v[8:11], v63 offset:3888
	v_dot4c_i32_i8_e32 v25, v37, v17
	s_waitcnt vmcnt(4)
	v_and_b32_e32 v17, 0xf0f0f0f, v12
	v_sub_u32_e32 v27, 0, v27
	v_dot4c_i32_i8_e32 v25, v38, v18
	v_and_b32_e32 v18, 0xf0f0f0f, v13
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v27, v17, v20
	v_dot4c_i32_i8_e32 v25, v39, v19
	v_and_b32_e32 v19, 0xf0f0f0f, v14
	v_dot4c_i32_i8_e32 v27, v18, v21
	v_lshrrev_b32_e32 v12, 4, v12
	v_cvt_f32_i32_e32 v16, v25
	v_and_b32_e32 v25, 0xf0f0f0f, v15
	v_dot4c_i32_i8_e32 v27, v19, v22
	v_and_b32_e32 v12, 0xf0f0f0f, v12
	v_lshrrev_b32_e32 v13, 4, v13
	v_dot4c_i32_i8_e32 v27, v25, v23
	v_and_b32_e32 v13, 0xf0f0f0f, v13
	v_lshrrev_b32_e32 v14, 4, v14
	s_waitcnt lgkmcnt(0)
	v_dot4c_i32_i8_e32 v27, v12, v8
	v_and_b32_e32 v14, 0xf0f0f0f, v14
	v_lshrrev_b32_e32 v15, 4, v15
	v_dot4c_i32_i8_e32 v27, v13, v9
	v_cvt_f32_f16_e32 v40, v59
	v_and_b32_e32 v15, 0xf0f0f0f, v15
	v_dot4c_i32_i8_e32 v27, v14, v10
	v_cvt_f32_f16_e32 v29, v60
	v_dot4c_i32_i8_e32 v27, v15, v11
	v_mul_f32_e32 v9, v24, v40
	v_fmac_f32_e32 v32, v16, v9
	v_mul_f32_e32 v9, v26, v29
	v_cvt_f32_i32_e32 v8, v27
	s_waitcnt vmcnt(2)
	v_and_b32_e32 v20, 0xf0f0f0f, v4
	v_lshrrev_b32_e32 v4, 4, v4
	v_and_b32_e32 v24, 0xf0f0f0f, v4
	v_fmac_f32_e32 v32, v8, v9
	ds_read_b128 v[8:11], v63 offset:3104
	ds_read_b128 v[12:15], v63 offset:4144
	ds_read2_b64 v[16:19], v28 offset0:104 offset1:120
	v_lshrrev_b32_e32 v4, 4, v5
	v_and_b32_e32 v25, 0xf0f0f0f, v4
	v_lshrrev_b32_e32 v4, 4, v6
	v_and_b32_e32 v26, 0xf0f0f0f, v4
	v_lshrrev_b32_e32 v4, 4, v7
	v_and_b32_e32 v27, 0xf0f0f0f, v4
	s_waitcnt lgkmcnt(0)
	v_lshlrev_b32_e32 v4, 3, v17
	v_sub_u32_e32 v17, 0, v4
	v_and_b32_e32 v21, 0xf0f0f0f, v5
	v_dot4c_i32_i8_e32 v17, v20, v8
	v_and_b32_e32 v22, 0xf0f0f0f, v6
	v_and_b32_e32 v23, 0xf0f0f0f, v7
	ds_read_b128 v[4:7], v63 offset:3360
	v_dot4c_i32_i8_e32 v17, v21, v9
	v_dot4c_i32_i8_e32 v17, v22, v10
	v_dot4c_i32_i8_e32 v17, v23, v11
	v_dot4c_i32_i8_e32 v17, v24, v12
	v_lshlrev_b32_e32 v19, 3, v19
	ds_read_b128 v[8:11], v63 offset:4400
	v_dot4c_i32_i8_e32 v17, v25, v13
	s_waitcnt vmcnt(0)
	v_and_b32_e32 v13, 0xf0f0f0f, v0
	v_sub_u32_e32 v19, 0, v19
	v_dot4c_i32_i8_e32 v17, v26, v14
	v_and_b32_e32 v14, 0xf0f0f0f, v1
	s_waitcnt lgkmcnt(1)
	v_dot4c_i32_i8_e32 v19, v13, v4
	v_dot4c_i32_i8_e32 v17, v27, v15
	v_and_b32_e32 v15, 0xf0f0f0f, v2
	v_dot4c_i32_i8_e32 v19, v14, v5
	v_lshrrev_b32_e32 v0, 4, v0
	v_cvt_f32_i32_e32 v12, v17
	v_and_b32_e32 v17, 0xf0f0f0f, v3
	v_dot4c_i32_i8_e32 v19, v15, v6
	v_and_b32_e32 v0, 0xf0f0f0f, v0
	v_lshrrev_b32_e32 v1, 4, v1
	v_dot4c_i32_i8_e32 v19, v17, v7
	v_and_b32_e32 v1, 0xf0f0f0f, v1
	v_lshrrev_b32_e32 v2, 4, v2
	s_waitcnt lgkmcnt(0)
	v_dot4c_i32_i8_e32 v19, v0, v8
	v_and_b32_e32 v2, 0xf0f0f0f, v2
	v_lshrrev_b32_e32 v3, 4, v3
	v_dot4c_i32_i8_e32 v19, v1, v9
	v_cvt_f32_f16_e32 v28, v61
	v_and_b32_e32 v3, 0xf0f0f0f, v3
	v_dot4c_i32_i8_e32 v19, v2, v10
	v_cvt_f32_f16_e32 v20, v62
	v_dot4c_i32_i8_e32 v19, v3, v11
	v_mul_f32_e32 v1, v16, v28
	v_fmac_f32_e32 v32, v12, v1
	v_mul_f32_e32 v1, v18, v20
	v_cvt_f32_i32_e32 v0, v19
	v_fmac_f32_e32 v32, v0, v1
	;;#ASMSTART
	;;#ASMEND
	; sched_barrier mask(0x00000000)
	s_nop 1
	v_add_f32_dpp v0, v32, v32 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_cmp_eq_u32_e32 vcc, 15, v35
	s_nop 0
	v_add_f32_dpp v0, v0, v0 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_barrier
	s_nop 0
	v_add_f32_dpp v0, v0, v0 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_nop 1
	v_mov_b32_dpp v1, v0 row_shr:8 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_and_saveexec_b64 s[2:3], vcc
	s_cbranch_execz .LBB0_2
; %bb.1:
	s_load_dwordx2 s[0:1], s[0:1], 0x10
	v_or_b32_e32 v2, s6, v34
	v_lshlrev_b32_e32 v2, 2, v2
	v_add_f32_e32 v0, v0, v1
	s_waitcnt lgkmcnt(0)
	global_store_dword v2, v0, s[0:1]
.LBB0_2:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_0_q8_1_m1_matmul
		.amdhsa_group_segment_fixed_size 5184
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 48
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
		.amdhsa_next_free_vgpr 74
		.amdhsa_next_free_sgpr 14
		.amdhsa_accum_offset 76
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
	.size	q4_0_q8_1_m1_matmul, .Lfunc_end0-q4_0_q8_1_m1_matmul
                                        ; -- End function
	.set q4_0_q8_1_m1_matmul.num_vgpr, 74
	.set q4_0_q8_1_m1_matmul.num_agpr, 0
	.set q4_0_q8_1_m1_matmul.numbered_sgpr, 14
	.set q4_0_q8_1_m1_matmul.num_named_barrier, 0
	.set q4_0_q8_1_m1_matmul.private_seg_size, 0
	.set q4_0_q8_1_m1_matmul.uses_vcc, 1
	.set q4_0_q8_1_m1_matmul.uses_flat_scratch, 0
	.set q4_0_q8_1_m1_matmul.has_dyn_sized_stack, 0
	.set q4_0_q8_1_m1_matmul.has_recursion, 0
	.set q4_0_q8_1_m1_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 3392
; TotalNumSgprs: 20
; NumVgprs: 74
; NumAgprs: 0
; TotalNumVgprs: 74
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 5184 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 9
; NumSGPRsForWavesPerEU: 20
; NumVGPRsForWavesPerEU: 74
; AccumOffset: 76
; Occupancy: 6
; WaveLimiterHint : 1
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 2
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
; COMPUTE_PGM_RSRC3_GFX90A:ACCUM_OFFSET: 18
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
    .group_segment_fixed_size: 5184
    .kernarg_segment_align: 8
    .kernarg_segment_size: 48
    .max_flat_workgroup_size: 256
    .name:           q4_0_q8_1_m1_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 256
      - 1
      - 1
    .sgpr_count:     20
    .sgpr_spill_count: 0
    .symbol:         q4_0_q8_1_m1_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     74
    .vgpr_spill_count: 0
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx950
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
