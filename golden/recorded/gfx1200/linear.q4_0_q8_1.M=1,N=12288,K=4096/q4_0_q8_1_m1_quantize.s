	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_0_q8_1_m1_quantize           ; -- Begin function q4_0_q8_1_m1_quantize
	.p2align	8
	.type	q4_0_q8_1_m1_quantize,@function
q4_0_q8_1_m1_quantize:                  ; @q4_0_q8_1_m1_quantize
; %bb.0:
	s_lshl_b32 s2, ttmp9, 5
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmp_gt_u32 s2, 0x7f
	s_cbranch_scc1 .LBB0_2
; %bb.1:
	s_load_b128 s[4:7], s[0:1], 0x0
	v_or_b32_e32 v0, s2, v0
	s_mov_b32 s0, 0x3effffff
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v13, 6, v0
	s_wait_kmcnt 0x0
	s_clause 0x3
	global_load_b128 v[1:4], v13, s[4:5]
	global_load_b128 v[5:8], v13, s[4:5] offset:16
	global_load_b128 v[9:12], v13, s[4:5] offset:32
	global_load_b128 v[13:16], v13, s[4:5] offset:48
	s_wait_loadcnt 0x3
	v_lshrrev_b32_e32 v17, 16, v1
	v_cvt_f32_f16_e32 v18, v1
	v_lshrrev_b32_e32 v1, 16, v2
	v_cvt_f32_f16_e32 v2, v2
	v_lshrrev_b32_e32 v19, 16, v3
	v_cvt_f32_f16_e32 v17, v17
	v_cvt_f32_f16_e32 v3, v3
	v_cvt_f32_f16_e32 v20, v1
	v_lshrrev_b32_e32 v21, 16, v4
	v_cvt_f32_f16_e32 v19, v19
	v_max_num_f32_e64 v1, |v18|, |v17|
	v_cvt_f32_f16_e32 v4, v4
	s_wait_loadcnt 0x2
	v_lshrrev_b32_e32 v22, 16, v5
	v_cvt_f32_f16_e32 v21, v21
	v_cvt_f32_f16_e32 v5, v5
	v_max3_num_f32 v1, v1, |v2|, |v20|
	v_lshrrev_b32_e32 v23, 16, v6
	v_cvt_f32_f16_e32 v22, v22
	v_cvt_f32_f16_e32 v6, v6
	v_lshrrev_b32_e32 v24, 16, v7
	v_max3_num_f32 v1, v1, |v3|, |v19|
	v_cvt_f32_f16_e32 v23, v23
	v_cvt_f32_f16_e32 v7, v7
	v_lshrrev_b32_e32 v25, 16, v8
	v_cvt_f32_f16_e32 v24, v24
	v_max3_num_f32 v1, v1, |v4|, |v21|
	v_cvt_f32_f16_e32 v8, v8
	s_wait_loadcnt 0x1
	v_lshrrev_b32_e32 v26, 16, v9
	v_cvt_f32_f16_e32 v25, v25
	v_cvt_f32_f16_e32 v9, v9
	v_max3_num_f32 v1, v1, |v5|, |v22|
	v_lshrrev_b32_e32 v27, 16, v10
	v_cvt_f32_f16_e32 v26, v26
	v_cvt_f32_f16_e32 v10, v10
	v_lshrrev_b32_e32 v28, 16, v11
	v_max3_num_f32 v1, v1, |v6|, |v23|
	v_cvt_f32_f16_e32 v27, v27
	v_cvt_f32_f16_e32 v11, v11
	v_lshrrev_b32_e32 v29, 16, v12
	v_cvt_f32_f16_e32 v28, v28
	v_max3_num_f32 v1, v1, |v7|, |v24|
	v_cvt_f32_f16_e32 v12, v12
	s_wait_loadcnt 0x0
	v_lshrrev_b32_e32 v30, 16, v13
	v_cvt_f32_f16_e32 v29, v29
	v_cvt_f32_f16_e32 v13, v13
	v_max3_num_f32 v1, v1, |v8|, |v25|
	v_lshrrev_b32_e32 v31, 16, v14
	v_cvt_f32_f16_e32 v30, v30
	v_cvt_f32_f16_e32 v14, v14
	v_lshrrev_b32_e32 v32, 16, v15
	v_max3_num_f32 v1, v1, |v9|, |v26|
	v_cvt_f32_f16_e32 v31, v31
	v_cvt_f32_f16_e32 v15, v15
	v_lshrrev_b32_e32 v33, 16, v16
	v_cvt_f32_f16_e32 v32, v32
	v_max3_num_f32 v1, v1, |v10|, |v27|
	v_cvt_f32_f16_e32 v16, v16
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cvt_f32_f16_e32 v33, v33
	v_max3_num_f32 v1, v1, |v11|, |v28|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v1, v1, |v12|, |v29|
	v_max3_num_f32 v1, v1, |v13|, |v30|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v1, v1, |v14|, |v31|
	v_max3_num_f32 v1, v1, |v15|, |v32|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v1, v1, |v16|, |v33|
	v_div_scale_f32 v34, null, 0x42fe0000, 0x42fe0000, v1
	v_div_scale_f32 v37, vcc_lo, v1, 0x42fe0000, v1
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(TRANS32_DEP_1)
	v_rcp_f32_e32 v35, v34
	v_fma_f32 v36, -v34, v35, 1.0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v35, v36, v35
	v_mul_f32_e32 v36, v37, v35
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v38, -v34, v36, v37
	v_fmac_f32_e32 v36, v38, v35
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v34, -v34, v36, v37
	v_div_fmas_f32 v34, v34, v35, v36
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_fixup_f32 v1, v34, 0x42fe0000, v1
	v_div_scale_f32 v34, null, v1, v1, 1.0
	v_div_scale_f32 v37, vcc_lo, 1.0, v1, 1.0
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(TRANS32_DEP_1)
	v_rcp_f32_e32 v35, v34
	v_fma_f32 v36, -v34, v35, 1.0
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v35, v36, v35
	v_mul_f32_e32 v36, v37, v35
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v38, -v34, v36, v37
	v_fmac_f32_e32 v36, v38, v35
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_fma_f32 v34, -v34, v36, v37
	s_wait_alu depctr_va_vcc(0)
	v_div_fmas_f32 v34, v34, v35, v36
	v_cmp_lt_f32_e64 vcc_lo, 0x200000, |v1|
	v_lshrrev_b32_e32 v35, 16, v1
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_div_fixup_f32 v34, v34, v1, 1.0
	v_cvt_f16_f32_e32 v1, v1
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v34, 0, v34 :: v_dual_and_b32 v35, 0xffff8000, v35
	s_delay_alu instid0(VALU_DEP_1)
	v_mul_f32_e32 v2, v34, v2
	v_mul_f32_e32 v31, v34, v31
	v_mul_f32_e32 v32, v34, v32
	v_mul_f32_e32 v33, v34, v33
	v_mul_f32_e32 v3, v34, v3
	v_bfi_b32 v37, 0x7fffffff, s0, v2
	v_mul_f32_e32 v17, v34, v17
	v_bfi_b32 v64, 0x7fffffff, s0, v32
	v_mul_f32_e32 v25, v34, v25
	v_bfi_b32 v66, 0x7fffffff, s0, v33
	v_mul_f32_e32 v16, v34, v16
	v_bfi_b32 v39, 0x7fffffff, s0, v3
	v_add_f32_e32 v32, v32, v64
	v_bfi_b32 v50, 0x7fffffff, s0, v25
	v_mul_f32_e32 v8, v34, v8
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_mul_f32 v20, v34, v20 :: v_dual_add_f32 v3, v3, v39
	v_add_f32_e32 v33, v33, v66
	v_bfi_b32 v65, 0x7fffffff, s0, v16
	v_mul_f32_e32 v27, v34, v27
	v_add_f32_e32 v25, v25, v50
	v_bfi_b32 v49, 0x7fffffff, s0, v8
	v_mul_f32_e32 v23, v34, v23
	v_bfi_b32 v38, 0x7fffffff, s0, v20
	v_add_f32_e32 v16, v16, v65
	v_bfi_b32 v54, 0x7fffffff, s0, v27
	v_mul_f32_e32 v28, v34, v28
	v_add_f32_e32 v8, v8, v49
	v_bfi_b32 v46, 0x7fffffff, s0, v23
	v_mul_f32_e32 v24, v34, v24
	v_add_f32_e32 v20, v20, v38
	v_add_f32_e32 v27, v27, v54
	v_bfi_b32 v56, 0x7fffffff, s0, v28
	v_mul_f32_e32 v5, v34, v5
	v_add_f32_e32 v23, v23, v46
	v_bfi_b32 v48, 0x7fffffff, s0, v24
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v21, v34, v21 :: v_dual_add_f32 v28, v28, v56
	v_bfi_b32 v43, 0x7fffffff, s0, v5
	v_mul_f32_e32 v4, v34, v4
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_f32_e32 v24, v24, v48
	v_bfi_b32 v42, 0x7fffffff, s0, v21
	v_trunc_f32_e32 v20, v20
	v_add_f32_e32 v5, v5, v43
	v_bfi_b32 v41, 0x7fffffff, s0, v4
	v_mul_f32_e32 v19, v34, v19
	v_add_f32_e32 v21, v21, v42
	v_cvt_i32_f32_e32 v42, v20
	v_add_f32_e32 v2, v2, v37
	v_add_f32_e32 v4, v4, v41
	v_bfi_b32 v40, 0x7fffffff, s0, v19
	v_bfi_b32 v36, 0x7fffffff, s0, v17
	v_mul_f32_e32 v22, v34, v22
	v_trunc_f32_e32 v2, v2
	v_trunc_f32_e32 v4, v4
	v_add_f32_e32 v19, v19, v40
	v_add_f32_e32 v17, v17, v36
	v_trunc_f32_e32 v5, v5
	v_cvt_i32_f32_e32 v40, v2
	v_mul_f32_e32 v29, v34, v29
	v_mul_f32_e32 v18, v34, v18
	v_trunc_f32_e32 v17, v17
	v_cvt_i32_f32_e32 v50, v5
	v_and_b32_e32 v40, 0xff, v40
	v_bfi_b32 v58, 0x7fffffff, s0, v29
	v_mul_f32_e32 v12, v34, v12
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v13, v34, v13 :: v_dual_and_b32 v50, 0xff, v50
	v_cvt_i32_f32_e32 v38, v17
	v_add_f32_e32 v29, v29, v58
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_bfi_b32 v57, 0x7fffffff, s0, v12
	v_mul_f32_e32 v7, v34, v7
	v_dual_mul_f32 v11, v34, v11 :: v_dual_and_b32 v38, 0xff, v38
	v_mul_f32_e32 v9, v34, v9
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_f32_e32 v12, v12, v57
	v_bfi_b32 v47, 0x7fffffff, s0, v7
	v_mul_f32_e32 v6, v34, v6
	v_mul_f32_e32 v26, v34, v26
	v_bfi_b32 v55, 0x7fffffff, s0, v11
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v10, v34, v10 :: v_dual_add_f32 v7, v7, v47
	v_bfi_b32 v45, 0x7fffffff, s0, v6
	v_cvt_i32_f32_e32 v47, v4
	v_bfi_b32 v59, 0x7fffffff, s0, v13
	v_mul_f32_e32 v30, v34, v30
	v_trunc_f32_e32 v3, v3
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_dual_add_f32 v6, v6, v45 :: v_dual_and_b32 v47, 0xff, v47
	v_bfi_b32 v44, 0x7fffffff, s0, v22
	v_trunc_f32_e32 v19, v19
	v_cvt_i32_f32_e32 v43, v3
	s_delay_alu instid0(VALU_DEP_4)
	v_trunc_f32_e32 v6, v6
	v_trunc_f32_e32 v7, v7
	v_add_f32_e32 v11, v11, v55
	v_cvt_i32_f32_e32 v45, v19
	v_and_b32_e32 v43, 0xff, v43
	v_cvt_i32_f32_e32 v54, v6
	v_mul_f32_e32 v15, v34, v15
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dual_add_f32 v22, v22, v44 :: v_dual_and_b32 v45, 0xff, v45
	v_cvt_i32_f32_e32 v57, v7
	v_and_b32_e32 v54, 0xff, v54
	s_delay_alu instid0(VALU_DEP_4)
	v_bfi_b32 v63, 0x7fffffff, s0, v15
	v_mul_f32_e32 v14, v34, v14
	v_bfi_b32 v34, 0x7fffffff, s0, v18
	v_trunc_f32_e32 v22, v22
	v_bfi_b32 v53, 0x7fffffff, s0, v10
	v_add_f32_e32 v13, v13, v59
	v_bfi_b32 v60, 0x7fffffff, s0, v30
	v_dual_add_f32 v18, v18, v34 :: v_dual_add_f32 v15, v15, v63
	v_bfi_b32 v61, 0x7fffffff, s0, v14
	v_trunc_f32_e32 v21, v21
	v_cmp_lt_f32_e64 s1, 0, v5
	s_delay_alu instid0(VALU_DEP_4)
	v_trunc_f32_e32 v18, v18
	v_trunc_f32_e32 v23, v23
	v_trunc_f32_e32 v24, v24
	v_cvt_i32_f32_e32 v49, v21
	v_cmp_lt_f32_e64 s2, 0, v7
	v_cvt_i32_f32_e32 v36, v18
	v_cmp_lt_f32_e32 vcc_lo, 0, v18
	v_cvt_i32_f32_e32 v59, v24
	v_add_f32_e32 v10, v10, v53
	v_trunc_f32_e32 v8, v8
	v_and_b32_e32 v36, 0xff, v36
	v_bfi_b32 v51, 0x7fffffff, s0, v9
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e64 v34, 0, 0xff, vcc_lo
	v_cmp_lt_f32_e32 vcc_lo, 0, v17
	v_cvt_i32_f32_e32 v56, v23
	v_trunc_f32_e32 v25, v25
	v_add_f32_e32 v9, v9, v51
	v_bfi_b32 v52, 0x7fffffff, s0, v26
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e64 v37, 0, 0xff, vcc_lo
	v_cmp_lt_f32_e32 vcc_lo, 0, v2
	v_and_b32_e32 v57, 0xff, v57
	v_trunc_f32_e32 v9, v9
	v_add_f32_e32 v26, v26, v52
	v_cvt_i32_f32_e32 v52, v22
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e64 v39, 0, 0xff, vcc_lo
	v_cmp_lt_f32_e32 vcc_lo, 0, v20
	v_cmp_lt_f32_e64 s3, 0, v9
	v_trunc_f32_e32 v26, v26
	v_and_b32_e32 v52, 0xff, v52
	v_bfi_b32 v62, 0x7fffffff, s0, v31
	v_cmp_lt_f32_e64 s0, 0, v3
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e64 v41, 0, 0xff, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v20|
	v_cvt_i32_f32_e32 v64, v9
	v_add_f32_e32 v14, v14, v61
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v20, 0, 0xff, s0
	v_cmp_lt_f32_e64 s0, 0, v19
	v_cvt_i32_f32_e32 v61, v8
	v_dual_add_f32 v30, v30, v60 :: v_dual_add_f32 v31, v31, v62
	v_cvt_i32_f32_e32 v63, v25
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v44, 0, 0xff, s0
	v_cmp_lt_f32_e64 s0, 0, v4
	v_and_b32_e32 v59, 0xff, v59
	v_trunc_f32_e32 v10, v10
	v_trunc_f32_e32 v27, v27
	v_trunc_f32_e32 v11, v11
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v46, 0, 0xff, s0
	v_cmp_lt_f32_e64 s0, 0, v21
	v_trunc_f32_e32 v28, v28
	v_trunc_f32_e32 v12, v12
	v_trunc_f32_e32 v29, v29
	v_trunc_f32_e32 v13, v13
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v48, 0, 0xff, s0
	v_cmp_gt_f32_e64 s0, 0x4f000000, |v21|
	v_cndmask_b32_e64 v21, 0, 0xff, s1
	v_cmp_lt_f32_e64 s1, 0, v22
	v_trunc_f32_e32 v33, v33
	v_and_b32_e32 v61, 0xff, v61
	v_trunc_f32_e32 v30, v30
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v41, v41, v42, vcc_lo
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v51, 0, 0xff, s1
	v_cmp_lt_f32_e64 s1, 0, v6
	v_cmp_lt_f32_e32 vcc_lo, 0, v33
	v_trunc_f32_e32 v31, v31
	v_cvt_i32_f32_e32 v66, v26
	v_cvt_i32_f32_e32 v68, v10
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v53, 0, 0xff, s1
	v_cmp_lt_f32_e64 s1, 0, v23
	v_cvt_i32_f32_e32 v70, v27
	v_cndmask_b32_e64 v48, v48, v49, s0
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e64 v49, 0, 0xff, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v27|
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v55, 0, 0xff, s1
	v_cmp_gt_f32_e64 s1, 0x4f000000, |v23|
	v_cndmask_b32_e64 v23, 0, 0xff, s2
	v_cmp_lt_f32_e64 s2, 0, v24
	v_cvt_i32_f32_e32 v72, v11
	v_cvt_i32_f32_e32 v78, v29
	v_trunc_f32_e32 v32, v32
	v_cvt_i32_f32_e32 v76, v12
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v58, 0, 0xff, s2
	v_cmp_lt_f32_e64 s2, 0, v8
	v_cvt_i32_f32_e32 v86, v31
	v_cvt_i32_f32_e32 v90, v32
	v_cndmask_b32_e64 v55, v55, v56, s1
	v_cvt_i32_f32_e32 v56, v33
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v60, 0, 0xff, s2
	v_cmp_lt_f32_e64 s2, 0, v25
	v_cvt_i32_f32_e32 v74, v28
	v_cvt_i32_f32_e32 v80, v13
	v_cvt_i32_f32_e32 v82, v30
	v_trunc_f32_e32 v15, v15
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v62, 0, 0xff, s2
	v_cmp_gt_f32_e64 s2, 0x4f000000, |v25|
	v_cndmask_b32_e64 v25, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v26
	v_cvt_i32_f32_e32 v88, v15
	v_trunc_f32_e32 v16, v16
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v62, v62, v63, s2
	v_and_b32_e32 v63, 0xff, v64
	v_cndmask_b32_e64 v65, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v10
	v_trunc_f32_e32 v14, v14
	v_and_b32_e32 v64, 0xff, v66
	v_cvt_i32_f32_e32 v42, v16
	v_or_b32_e32 v1, v35, v1
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v67, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v27
	v_cvt_i32_f32_e32 v84, v14
	s_wait_alu depctr_va_sdst(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_cndmask_b32_e64 v69, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v11
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v27, v69, v70 :: v_dual_and_b32 v66, 0xff, v68
	s_wait_alu depctr_va_sdst(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_3) | instid1(VALU_DEP_2)
	v_cndmask_b32_e64 v71, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v28
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v29|
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v73, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v12
	s_wait_alu depctr_va_sdst(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v75, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v29
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v77, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v13
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dual_cndmask_b32 v29, v77, v78 :: v_dual_and_b32 v68, 0xff, v72
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v79, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v30
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v31|
	s_wait_alu depctr_va_sdst(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v81, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v14
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v83, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v31
	s_wait_alu depctr_va_sdst(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v85, 0, 0xff, s3
	v_and_b32_e32 v70, 0xff, v76
	v_cmp_lt_f32_e64 s3, 0, v15
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v31, v85, v86, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v33|
	v_and_b32_e32 v78, 0xff, v90
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v87, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v32
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v33, v49, v56, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v18|
	v_and_b32_e32 v69, 0xff, v74
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v89, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v16
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v18, v34, v36, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v17|
	v_and_b32_e32 v72, 0xff, v80
	s_wait_alu depctr_va_sdst(0)
	v_cndmask_b32_e64 v91, 0, 0xff, s3
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v17, v37, v38, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v2|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v2, v39, v40, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v3|
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v3, v20, v43 :: v_dual_and_b32 v74, 0xff, v82
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v19|
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v19, v44, v45 :: v_dual_and_b32 v76, 0xff, v84
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v4|
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v4, v46, v47 :: v_dual_and_b32 v77, 0xff, v88
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v5|
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dual_cndmask_b32 v5, v21, v50 :: v_dual_lshlrev_b32 v4, 16, v4
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v22|
	v_lshl_or_b32 v4, v19, 8, v4
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v20, v51, v52 :: v_dual_lshlrev_b32 v19, 24, v62
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v6|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v6, v53, v54, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v7|
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v7, v23, v57 :: v_dual_and_b32 v42, 0xff, v42
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v24|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v21, v58, v59, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v8|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v8, v60, v61, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v9|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v9, v25, v63, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v26|
	v_lshlrev_b32_e32 v26, 24, v41
	v_lshlrev_b32_e32 v8, 16, v8
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v22, v65, v64, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v10|
	s_delay_alu instid0(VALU_DEP_3)
	v_lshl_or_b32 v8, v21, 8, v8
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v10, v67, v66, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v11|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v11, v71, v68, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v28|
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v23, v73, v69 :: v_dual_lshlrev_b32 v6, 16, v6
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v12|
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_4) | instid1(VALU_DEP_3)
	v_lshl_or_b32 v6, v20, 8, v6
	v_lshlrev_b32_e32 v10, 16, v10
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v12, v75, v70, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v13|
	v_lshl_or_b32 v10, v22, 8, v10
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v13, v79, v72, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v30|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v24, v81, v74, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v14|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v14, v83, v76, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v32|
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v25, v89, v78, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v16|
	v_lshlrev_b32_e32 v14, 16, v14
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v16, v91, v42, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v15|
	v_lshlrev_b32_e32 v2, 16, v2
	v_lshl_or_b32 v14, v24, 8, v14
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_lshl_or_b32 v2, v17, 8, v2
	v_lshlrev_b32_e32 v17, 24, v48
	v_lshlrev_b32_e32 v12, 16, v12
	v_or3_b32 v2, v2, v18, v26
	v_lshlrev_b32_e32 v18, 24, v55
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_or3_b32 v3, v4, v3, v17
	v_lshl_or_b32 v12, v23, 8, v12
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v17, v2, 0x1010101, 0 neg_lo:[1,1,0]
	v_or3_b32 v4, v6, v5, v18
	v_or3_b32 v5, v8, v7, v19
	v_lshlrev_b32_e32 v8, 24, v29
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v6, v3, 0x1010101, v17 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v17, 24, v27
	v_lshlrev_b32_e32 v16, 16, v16
	v_dot4_i32_iu8 v7, v4, 0x1010101, v6 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_or3_b32 v6, v10, v9, v17
	v_lshlrev_b32_e32 v10, 24, v31
	v_lshl_or_b32 v15, v25, 8, v16
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v9, v5, 0x1010101, v7 neg_lo:[1,1,0]
	v_or3_b32 v7, v12, v11, v8
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v11, v87, v77, vcc_lo
	v_lshlrev_b32_e32 v12, 24, v33
	v_or3_b32 v8, v14, v13, v10
	v_dot4_i32_iu8 v9, v6, 0x1010101, v9 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v10, v7, 0x1010101, v9 neg_lo:[1,1,0]
	v_or3_b32 v9, v15, v11, v12
	v_lshlrev_b32_e32 v12, 5, v0
	v_lshlrev_b32_e32 v0, 3, v0
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v11, v8, 0x1010101, v10 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v10, v1
	v_dot4_i32_iu8 v11, v9, 0x1010101, v11 neg_lo:[1,1,0]
	s_clause 0x2
	global_store_b128 v12, v[2:5], s[6:7]
	global_store_b128 v12, v[6:9], s[6:7] offset:16
	global_store_b64 v0, v[10:11], s[6:7] offset:4096
.LBB0_2:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_0_q8_1_m1_quantize
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 24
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
		.amdhsa_next_free_vgpr 92
		.amdhsa_next_free_sgpr 8
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 29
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
	.size	q4_0_q8_1_m1_quantize, .Lfunc_end0-q4_0_q8_1_m1_quantize
                                        ; -- End function
	.set q4_0_q8_1_m1_quantize.num_vgpr, 92
	.set q4_0_q8_1_m1_quantize.num_agpr, 0
	.set q4_0_q8_1_m1_quantize.numbered_sgpr, 8
	.set q4_0_q8_1_m1_quantize.num_named_barrier, 0
	.set q4_0_q8_1_m1_quantize.private_seg_size, 0
	.set q4_0_q8_1_m1_quantize.uses_vcc, 1
	.set q4_0_q8_1_m1_quantize.uses_flat_scratch, 0
	.set q4_0_q8_1_m1_quantize.has_dyn_sized_stack, 0
	.set q4_0_q8_1_m1_quantize.has_recursion, 0
	.set q4_0_q8_1_m1_quantize.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 3624
; TotalNumSgprs: 10
; NumVgprs: 92
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 11
; NumSGPRsForWavesPerEU: 10
; NumVGPRsForWavesPerEU: 92
; Occupancy: 16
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
      - .actual_access:  write_only
        .address_space:  global
        .offset:         8
        .size:           8
        .value_kind:     global_buffer
      - .offset:         16
        .size:           8
        .value_kind:     by_value
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 24
    .max_flat_workgroup_size: 32
    .name:           q4_0_q8_1_m1_quantize
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 32
      - 1
      - 1
    .sgpr_count:     10
    .sgpr_spill_count: 0
    .symbol:         q4_0_q8_1_m1_quantize.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     92
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1200
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
