	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_0_q8_1_m1_quantize           ; -- Begin function q4_0_q8_1_m1_quantize
	.p2align	8
	.type	q4_0_q8_1_m1_quantize,@function
q4_0_q8_1_m1_quantize:                  ; @q4_0_q8_1_m1_quantize
; %bb.0:
	s_lshl_b32 s2, s15, 5
	s_delay_alu instid0(SALU_CYCLE_1)
	s_cmpk_gt_u32 s2, 0x7f
	s_cbranch_scc1 .LBB0_2
; %bb.1:
	s_load_b128 s[4:7], s[0:1], 0x0
	v_or_b32_e32 v0, s2, v0
	s_mov_b32 s0, 0x3effffff
	s_delay_alu instid0(VALU_DEP_1)
	v_lshlrev_b32_e32 v13, 6, v0
	s_waitcnt lgkmcnt(0)
	s_clause 0x3
	global_load_b128 v[1:4], v13, s[4:5]
	global_load_b128 v[5:8], v13, s[4:5] offset:16
	global_load_b128 v[9:12], v13, s[4:5] offset:32
	global_load_b128 v[13:16], v13, s[4:5] offset:48
	s_waitcnt vmcnt(3)
	v_cvt_f32_f16_e32 v17, v1.l
	v_cvt_f32_f16_e32 v1, v1.h
	v_cvt_f32_f16_e32 v18, v2.l
	v_cvt_f32_f16_e32 v2, v2.h
	v_cvt_f32_f16_e32 v20, v3.l
	v_cvt_f32_f16_e32 v3, v3.h
	v_max_f32_e64 v19, |v17|, |v1|
	v_cvt_f32_f16_e32 v21, v4.l
	v_cvt_f32_f16_e32 v4, v4.h
	s_waitcnt vmcnt(2)
	v_cvt_f32_f16_e32 v22, v5.l
	v_cvt_f32_f16_e32 v5, v5.h
	v_max3_f32 v19, v19, |v18|, |v2|
	v_cvt_f32_f16_e32 v23, v6.l
	v_cvt_f32_f16_e32 v6, v6.h
	v_cvt_f32_f16_e32 v24, v7.l
	v_cvt_f32_f16_e32 v7, v7.h
	v_max3_f32 v19, v19, |v20|, |v3|
	v_cvt_f32_f16_e32 v25, v8.l
	v_cvt_f32_f16_e32 v26, v8.h
	s_waitcnt vmcnt(1)
	v_cvt_f32_f16_e32 v27, v10.l
	v_cvt_f32_f16_e32 v10, v10.h
	v_max3_f32 v19, v19, |v21|, |v4|
	v_cvt_f32_f16_e32 v28, v11.l
	v_cvt_f32_f16_e32 v11, v11.h
	v_cvt_f32_f16_e32 v29, v12.l
	v_cvt_f32_f16_e32 v12, v12.h
	v_max3_f32 v19, v19, |v22|, |v5|
	s_waitcnt vmcnt(0)
	v_cvt_f32_f16_e32 v30, v13.l
	v_cvt_f32_f16_e32 v13, v13.h
	v_cvt_f32_f16_e32 v31, v14.l
	v_cvt_f32_f16_e32 v14, v14.h
	v_max3_f32 v19, v19, |v23|, |v6|
	v_cvt_f32_f16_e32 v32, v15.l
	v_cvt_f32_f16_e32 v15, v15.h
	v_cvt_f32_f16_e32 v33, v16.l
	v_cvt_f32_f16_e32 v16, v16.h
	v_max3_f32 v8, v19, |v24|, |v7|
	v_cvt_f32_f16_e32 v19, v9.l
	v_cvt_f32_f16_e32 v9, v9.h
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_f32 v8, v8, |v25|, |v26|
	v_max3_f32 v8, v8, |v19|, |v9|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_f32 v8, v8, |v27|, |v10|
	v_max3_f32 v8, v8, |v28|, |v11|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_f32 v8, v8, |v29|, |v12|
	v_max3_f32 v8, v8, |v30|, |v13|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_f32 v8, v8, |v31|, |v14|
	v_max3_f32 v8, v8, |v32|, |v15|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_f32 v8, v8, |v33|, |v16|
	v_div_scale_f32 v34, null, 0x42fe0000, 0x42fe0000, v8
	v_div_scale_f32 v37, vcc_lo, v8, 0x42fe0000, v8
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	v_rcp_f32_e32 v35, v34
	s_waitcnt_depctr depctr_va_vdst(0)
	v_fma_f32 v36, -v34, v35, 1.0
	v_fmac_f32_e32 v35, v36, v35
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v36, v37, v35
	v_fma_f32 v38, -v34, v36, v37
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v36, v38, v35
	v_fma_f32 v34, -v34, v36, v37
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_fmas_f32 v34, v34, v35, v36
	v_div_fixup_f32 v8, v34, 0x42fe0000, v8
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v34, null, v8, v8, 1.0
	v_div_scale_f32 v37, vcc_lo, 1.0, v8, 1.0
	v_rcp_f32_e32 v35, v34
	s_waitcnt_depctr depctr_va_vdst(0)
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
	v_cmp_lt_f32_e64 vcc_lo, 0x200000, |v8|
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_div_fixup_f32 v34, v34, v8, 1.0
	v_cvt_f16_f32_e32 v8.l, v8
	v_and_b16 v8.h, 0x8000, v8.h
	v_cndmask_b32_e32 v34, 0, v34, vcc_lo
	s_delay_alu instid0(VALU_DEP_1)
	v_mul_f32_e32 v16, v34, v16
	v_mul_f32_e32 v13, v34, v13
	v_mul_f32_e32 v31, v34, v31
	v_mul_f32_e32 v17, v34, v17
	v_mul_f32_e32 v29, v34, v29
	v_bfi_b32 v65, 0x7fffffff, s0, v16
	v_mul_f32_e32 v19, v34, v19
	v_bfi_b32 v59, 0x7fffffff, s0, v13
	v_mul_f32_e32 v12, v34, v12
	v_bfi_b32 v60, 0x7fffffff, s0, v31
	v_add_f32_e32 v16, v16, v65
	v_bfi_b32 v50, 0x7fffffff, s0, v19
	v_dual_mul_f32 v24, v34, v24 :: v_dual_add_f32 v13, v13, v59
	v_bfi_b32 v57, 0x7fffffff, s0, v12
	v_mul_f32_e32 v23, v34, v23
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_f32_e32 v19, v19, v50
	v_bfi_b32 v46, 0x7fffffff, s0, v24
	v_mul_f32_e32 v21, v34, v21
	v_add_f32_e32 v12, v12, v57
	v_bfi_b32 v44, 0x7fffffff, s0, v23
	v_mul_f32_e32 v22, v34, v22
	v_add_f32_e32 v24, v24, v46
	v_bfi_b32 v40, 0x7fffffff, s0, v21
	v_trunc_f32_e32 v19, v19
	v_add_f32_e32 v23, v23, v44
	v_bfi_b32 v42, 0x7fffffff, s0, v22
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v18, v34, v18 :: v_dual_add_f32 v21, v21, v40
	v_bfi_b32 v56, 0x7fffffff, s0, v29
	v_mul_f32_e32 v14, v34, v14
	v_trunc_f32_e32 v23, v23
	v_bfi_b32 v36, 0x7fffffff, s0, v18
	v_trunc_f32_e32 v21, v21
	v_add_f32_e32 v29, v29, v56
	v_bfi_b32 v61, 0x7fffffff, s0, v14
	v_trunc_f32_e32 v24, v24
	v_cmp_lt_f32_e64 s3, 0, v19
	v_cvt_i32_f32_e32 v46, v21
	v_mul_f32_e32 v11, v34, v11
	v_trunc_f32_e32 v29, v29
	v_cmp_lt_f32_e64 s2, 0, v24
	v_trunc_f32_e32 v12, v12
	v_and_b32_e32 v46, 0xff, v46
	v_bfi_b32 v55, 0x7fffffff, s0, v11
	v_mul_f32_e32 v28, v34, v28
	v_trunc_f32_e32 v13, v13
	v_trunc_f32_e32 v16, v16
	v_cvt_i32_f32_e32 v75, v29
	v_add_f32_e32 v11, v11, v55
	v_bfi_b32 v54, 0x7fffffff, s0, v28
	v_mul_f32_e32 v5, v34, v5
	v_cvt_i32_f32_e32 v77, v12
	v_cvt_i32_f32_e32 v81, v13
	v_trunc_f32_e32 v11, v11
	v_add_f32_e32 v28, v28, v54
	v_bfi_b32 v43, 0x7fffffff, s0, v5
	v_mul_f32_e32 v4, v34, v4
	v_cvt_i32_f32_e32 v56, v24
	v_cvt_i32_f32_e32 v73, v11
	v_trunc_f32_e32 v28, v28
	v_add_f32_e32 v5, v5, v43
	v_bfi_b32 v41, 0x7fffffff, s0, v4
	v_dual_mul_f32 v3, v34, v3 :: v_dual_and_b32 v56, 0xff, v56
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_cvt_i32_f32_e32 v71, v28
	v_trunc_f32_e32 v5, v5
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_f32_e32 v4, v4, v41
	v_bfi_b32 v39, 0x7fffffff, s0, v3
	v_mul_f32_e32 v20, v34, v20
	v_dual_add_f32 v14, v14, v61 :: v_dual_add_f32 v31, v31, v60
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_trunc_f32_e32 v4, v4
	v_add_f32_e32 v3, v3, v39
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_bfi_b32 v38, 0x7fffffff, s0, v20
	v_mul_f32_e32 v1, v34, v1
	v_trunc_f32_e32 v31, v31
	v_trunc_f32_e32 v3, v3
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_f32_e32 v20, v20, v38
	v_bfi_b32 v35, 0x7fffffff, s0, v1
	v_mul_f32_e32 v2, v34, v2
	v_cvt_i32_f32_e32 v83, v31
	v_cvt_i32_f32_e32 v44, v3
	v_mul_f32_e32 v9, v34, v9
	v_add_f32_e32 v1, v1, v35
	v_bfi_b32 v37, 0x7fffffff, s0, v2
	v_trunc_f32_e32 v20, v20
	v_and_b32_e32 v44, 0xff, v44
	v_bfi_b32 v51, 0x7fffffff, s0, v9
	v_mul_f32_e32 v10, v34, v10
	v_add_f32_e32 v2, v2, v37
	v_trunc_f32_e32 v1, v1
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_add_f32_e32 v9, v9, v51
	v_bfi_b32 v53, 0x7fffffff, s0, v10
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_trunc_f32_e32 v2, v2
	v_cvt_i32_f32_e32 v37, v1
	v_add_f32_e32 v18, v18, v36
	v_cvt_i32_f32_e32 v51, v5
	v_add_f32_e32 v10, v10, v53
	v_cvt_i32_f32_e32 v41, v2
	v_mul_f32_e32 v27, v34, v27
	v_dual_mul_f32 v30, v34, v30 :: v_dual_and_b32 v37, 0xff, v37
	s_delay_alu instid0(VALU_DEP_4)
	v_trunc_f32_e32 v10, v10
	v_trunc_f32_e32 v18, v18
	v_trunc_f32_e32 v9, v9
	v_cvt_i32_f32_e32 v53, v23
	v_and_b32_e32 v51, 0xff, v51
	v_cvt_i32_f32_e32 v69, v10
	v_mul_f32_e32 v15, v34, v15
	v_cvt_i32_f32_e32 v39, v18
	v_cvt_i32_f32_e32 v65, v9
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_bfi_b32 v63, 0x7fffffff, s0, v15
	v_dual_mul_f32 v32, v34, v32 :: v_dual_and_b32 v39, 0xff, v39
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_add_f32_e32 v15, v15, v63
	v_cvt_i32_f32_e32 v63, v19
	v_mul_f32_e32 v33, v34, v33
	v_bfi_b32 v62, 0x7fffffff, s0, v32
	v_mul_f32_e32 v7, v34, v7
	v_trunc_f32_e32 v15, v15
	s_delay_alu instid0(VALU_DEP_4)
	v_bfi_b32 v64, 0x7fffffff, s0, v33
	v_add_f32_e32 v22, v22, v42
	v_cvt_i32_f32_e32 v42, v20
	v_dual_mul_f32 v25, v34, v25 :: v_dual_add_f32 v32, v32, v62
	v_bfi_b32 v47, 0x7fffffff, s0, v7
	v_mul_f32_e32 v6, v34, v6
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_and_b32_e32 v42, 0xff, v42
	v_bfi_b32 v48, 0x7fffffff, s0, v25
	v_mul_f32_e32 v26, v34, v26
	v_bfi_b32 v34, 0x7fffffff, s0, v17
	v_add_f32_e32 v7, v7, v47
	v_bfi_b32 v45, 0x7fffffff, s0, v6
	v_add_f32_e32 v25, v25, v48
	v_bfi_b32 v49, 0x7fffffff, s0, v26
	v_add_f32_e32 v17, v17, v34
	v_trunc_f32_e32 v22, v22
	v_add_f32_e32 v6, v6, v45
	v_cvt_i32_f32_e32 v48, v4
	v_trunc_f32_e32 v7, v7
	v_trunc_f32_e32 v17, v17
	v_cmp_lt_f32_e64 s1, 0, v22
	v_trunc_f32_e32 v6, v6
	v_add_f32_e32 v26, v26, v49
	v_trunc_f32_e32 v25, v25
	v_cmp_lt_f32_e32 vcc_lo, 0, v17
	v_cvt_i32_f32_e32 v49, v22
	v_cvt_i32_f32_e32 v55, v6
	v_trunc_f32_e32 v26, v26
	v_cvt_i32_f32_e32 v35, v17
	v_cndmask_b32_e64 v34, 0, 0xff, vcc_lo
	v_cmp_lt_f32_e32 vcc_lo, 0, v1
	v_trunc_f32_e32 v32, v32
	v_cvt_i32_f32_e32 v62, v26
	v_and_b32_e32 v35, 0xff, v35
	v_cvt_i32_f32_e32 v89, v15
	v_cndmask_b32_e64 v36, 0, 0xff, vcc_lo
	v_cmp_lt_f32_e32 vcc_lo, 0, v18
	v_cvt_i32_f32_e32 v87, v32
	v_cvt_i32_f32_e32 v60, v25
	v_and_b32_e32 v49, 0xff, v49
	v_cndmask_b32_e64 v38, 0, 0xff, vcc_lo
	v_cmp_lt_f32_e32 vcc_lo, 0, v2
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_and_b32_e32 v60, 0xff, v60
	v_cndmask_b32_e64 v40, 0, 0xff, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v2|
	v_cndmask_b32_e32 v40, v40, v41, vcc_lo
	v_bfi_b32 v52, 0x7fffffff, s0, v27
	v_cmp_lt_f32_e32 vcc_lo, 0, v16
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_add_f32_e32 v27, v27, v52
	v_bfi_b32 v58, 0x7fffffff, s0, v30
	v_cmp_lt_f32_e64 s0, 0, v20
	v_trunc_f32_e32 v27, v27
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_f32_e32 v30, v30, v58
	v_cndmask_b32_e64 v2, 0, 0xff, s0
	v_cmp_lt_f32_e64 s0, 0, v3
	v_cvt_i32_f32_e32 v58, v7
	v_cvt_i32_f32_e32 v67, v27
	v_trunc_f32_e32 v30, v30
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_cndmask_b32_e64 v43, 0, 0xff, s0
	v_cmp_lt_f32_e64 s0, 0, v21
	v_and_b32_e32 v58, 0xff, v58
	v_cvt_i32_f32_e32 v79, v30
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v45, 0, 0xff, s0
	v_cmp_lt_f32_e64 s0, 0, v4
	v_cndmask_b32_e64 v47, 0, 0xff, s0
	v_cmp_gt_f32_e64 s0, 0x4f000000, |v4|
	v_cndmask_b32_e64 v4, 0, 0xff, s1
	v_cmp_lt_f32_e64 s1, 0, v5
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v47, v47, v48, s0
	v_cndmask_b32_e64 v48, 0, 0xff, vcc_lo
	v_cndmask_b32_e64 v50, 0, 0xff, s1
	v_cmp_lt_f32_e64 s1, 0, v23
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v10|
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v52, 0, 0xff, s1
	v_cmp_lt_f32_e64 s1, 0, v6
	v_cndmask_b32_e64 v54, 0, 0xff, s1
	v_cmp_gt_f32_e64 s1, 0x4f000000, |v6|
	v_cndmask_b32_e64 v6, 0, 0xff, s2
	v_cmp_lt_f32_e64 s2, 0, v7
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v54, v54, v55, s1
	v_cvt_i32_f32_e32 v55, v16
	v_cndmask_b32_e64 v57, 0, 0xff, s2
	v_cmp_lt_f32_e64 s2, 0, v25
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v59, 0, 0xff, s2
	v_cmp_lt_f32_e64 s2, 0, v26
	v_cndmask_b32_e64 v61, 0, 0xff, s2
	v_cmp_gt_f32_e64 s2, 0x4f000000, |v26|
	v_cndmask_b32_e64 v26, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v9
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_cndmask_b32_e64 v61, v61, v62, s2
	v_dual_add_f32 v33, v33, v64 :: v_dual_and_b32 v62, 0xff, v63
	v_cndmask_b32_e64 v64, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v27
	v_and_b32_e32 v63, 0xff, v65
	v_and_b32_e32 v65, 0xff, v67
	v_and_b32_e32 v67, 0xff, v71
	v_trunc_f32_e32 v14, v14
	v_cndmask_b32_e64 v66, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v10
	v_trunc_f32_e32 v33, v33
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cvt_i32_f32_e32 v85, v14
	v_cndmask_b32_e64 v68, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v28
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cvt_i32_f32_e32 v41, v33
	v_cndmask_b32_e32 v10, v68, v69, vcc_lo
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_cndmask_b32_e64 v70, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v11
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v12|
	v_lshlrev_b32_e32 v10, 24, v10
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v72, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v29
	v_cndmask_b32_e64 v74, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v12
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_cndmask_b32_e64 v76, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v30
	v_dual_cndmask_b32 v12, v76, v77 :: v_dual_and_b32 v69, 0xff, v75
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_2)
	v_cndmask_b32_e64 v78, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v13
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v14|
	v_cndmask_b32_e64 v80, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v31
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_cndmask_b32_e64 v82, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v14
	v_cndmask_b32_e64 v84, 0, 0xff, s3
	v_and_b32_e32 v71, 0xff, v79
	v_cmp_lt_f32_e64 s3, 0, v32
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_cndmask_b32_e32 v14, v84, v85, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v16|
	v_and_b32_e32 v53, 0xff, v53
	v_cndmask_b32_e64 v86, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v15
	v_cndmask_b32_e32 v16, v48, v55, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v17|
	v_and_b32_e32 v68, 0xff, v73
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_4) | instid1(VALU_DEP_4)
	v_cndmask_b32_e64 v88, 0, 0xff, s3
	v_cmp_lt_f32_e64 s3, 0, v33
	v_cndmask_b32_e32 v17, v34, v35, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v1|
	v_and_b32_e32 v76, 0xff, v87
	v_cndmask_b32_e64 v90, 0, 0xff, s3
	v_cndmask_b32_e32 v1, v36, v37, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v18|
	v_cndmask_b32_e32 v18, v38, v39, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v20|
	v_and_b32_e32 v73, 0xff, v81
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_lshlrev_b32_e32 v18, 16, v18
	v_cndmask_b32_e32 v2, v2, v42, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v3|
	v_lshl_or_b32 v1, v1, 8, v18
	v_cndmask_b32_e32 v3, v43, v44, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v21|
	v_dual_cndmask_b32 v20, v45, v46 :: v_dual_and_b32 v75, 0xff, v83
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v22|
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_lshlrev_b32_e32 v20, 16, v20
	v_cndmask_b32_e32 v4, v4, v49, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v5|
	v_lshl_or_b32 v3, v3, 8, v20
	v_cndmask_b32_e32 v5, v50, v51, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v23|
	v_cndmask_b32_e32 v21, v52, v53, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v24|
	v_dual_cndmask_b32 v6, v6, v56 :: v_dual_and_b32 v77, 0xff, v89
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v7|
	v_cndmask_b32_e32 v7, v57, v58, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v25|
	v_dual_cndmask_b32 v22, v59, v60 :: v_dual_and_b32 v41, 0xff, v41
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v19|
	s_delay_alu instid0(VALU_DEP_2)
	v_lshlrev_b32_e32 v20, 16, v22
	v_cndmask_b32_e32 v19, v26, v62, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v9|
	v_dual_cndmask_b32 v9, v64, v63 :: v_dual_lshlrev_b32 v22, 24, v61
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v27|
	v_cndmask_b32_e32 v23, v66, v65, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v28|
	v_lshlrev_b32_e32 v28, 24, v40
	s_delay_alu instid0(VALU_DEP_3)
	v_lshlrev_b32_e32 v23, 16, v23
	v_cndmask_b32_e32 v24, v70, v67, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v11|
	v_lshlrev_b32_e32 v21, 16, v21
	v_or3_b32 v1, v1, v17, v28
	v_lshlrev_b32_e32 v17, 24, v54
	v_lshl_or_b32 v9, v9, 8, v23
	v_cndmask_b32_e32 v11, v72, v68, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v29|
	v_lshlrev_b32_e32 v29, 24, v47
	v_lshl_or_b32 v5, v5, 8, v21
	v_dot4_i32_iu8 v21, v1, 0x1010101, 0 neg_lo:[1,1,0]
	v_cndmask_b32_e32 v25, v74, v69, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v30|
	v_or3_b32 v2, v3, v2, v29
	v_or3_b32 v3, v5, v4, v17
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_cndmask_b32 v26, v78, v71 :: v_dual_lshlrev_b32 v17, 16, v25
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v13|
	v_lshl_or_b32 v7, v7, 8, v20
	v_dot4_i32_iu8 v5, v2, 0x1010101, v21 neg_lo:[1,1,0]
	v_cndmask_b32_e32 v13, v80, v73, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v31|
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_or3_b32 v4, v7, v6, v22
	v_dot4_i32_iu8 v6, v3, 0x1010101, v5 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v7, 24, v12
	v_or3_b32 v5, v9, v19, v10
	v_cndmask_b32_e32 v27, v82, v75, vcc_lo
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v15|
	v_dot4_i32_iu8 v9, v4, 0x1010101, v6 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v10, 24, v14
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dual_cndmask_b32 v15, v88, v77 :: v_dual_lshlrev_b32 v12, 16, v27
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v33|
	v_dot4_i32_iu8 v9, v5, 0x1010101, v9 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_3) | instid1(VALU_DEP_3)
	v_lshl_or_b32 v12, v13, 8, v12
	v_dual_cndmask_b32 v18, v90, v41 :: v_dual_lshlrev_b32 v13, 24, v16
	v_lshl_or_b32 v11, v11, 8, v17
	v_cmp_gt_f32_e64 vcc_lo, 0x4f000000, |v32|
	v_lshlrev_b32_e32 v14, 16, v18
	s_delay_alu instid0(VALU_DEP_3)
	v_or3_b32 v6, v11, v24, v7
	v_cndmask_b32_e32 v11, v86, v76, vcc_lo
	v_or3_b32 v7, v12, v26, v10
	v_lshlrev_b32_e32 v10, 3, v0
	v_lshl_or_b32 v14, v15, 8, v14
	v_dot4_i32_iu8 v9, v6, 0x1010101, v9 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v15, 5, v0
	v_or_b16 v0.l, v8.h, v8.l
	v_add_co_u32 v12, s0, s6, v10
	v_or3_b32 v8, v14, v11, v13
	v_dot4_i32_iu8 v11, v7, 0x1010101, v9 neg_lo:[1,1,0]
	v_add_co_ci_u32_e64 v13, null, s7, 0, s0
	v_cvt_f32_f16_e32 v9, v0.l
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_dot4_i32_iu8 v10, v8, 0x1010101, v11 neg_lo:[1,1,0]
	v_add_co_u32 v11, vcc_lo, 0x1000, v12
	v_add_co_ci_u32_e64 v12, null, 0, v13, vcc_lo
	s_clause 0x2
	global_store_b128 v15, v[1:4], s[6:7]
	global_store_b128 v15, v[5:8], s[6:7] offset:16
	global_store_b64 v[11:12], v[9:10], off
.LBB0_2:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_0_q8_1_m1_quantize
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 24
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
		.amdhsa_next_free_vgpr 91
		.amdhsa_next_free_sgpr 16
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
		.amdhsa_inst_pref_size 27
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
	.set q4_0_q8_1_m1_quantize.num_vgpr, 91
	.set q4_0_q8_1_m1_quantize.num_agpr, 0
	.set q4_0_q8_1_m1_quantize.numbered_sgpr, 16
	.set q4_0_q8_1_m1_quantize.num_named_barrier, 0
	.set q4_0_q8_1_m1_quantize.private_seg_size, 0
	.set q4_0_q8_1_m1_quantize.uses_vcc, 1
	.set q4_0_q8_1_m1_quantize.uses_flat_scratch, 0
	.set q4_0_q8_1_m1_quantize.has_dyn_sized_stack, 0
	.set q4_0_q8_1_m1_quantize.has_recursion, 0
	.set q4_0_q8_1_m1_quantize.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 3392
; TotalNumSgprs: 18
; NumVgprs: 91
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 11
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 91
; Occupancy: 16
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
    .sgpr_count:     18
    .sgpr_spill_count: 0
    .symbol:         q4_0_q8_1_m1_quantize.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     91
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1100
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
