	.amdgcn_target "amdgcn-amd-amdhsa--gfx90a"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_0_q8_1_m1_quantize           ; -- Begin function q4_0_q8_1_m1_quantize
	.p2align	8
	.type	q4_0_q8_1_m1_quantize,@function
q4_0_q8_1_m1_quantize:                  ; @q4_0_q8_1_m1_quantize
; %bb.0:
	s_lshl_b32 s0, s6, 6
	s_cmpk_gt_u32 s0, 0x7f
	s_cbranch_scc1 .LBB0_2
; %bb.1:
	s_load_dwordx4 s[40:43], s[4:5], 0x0
	v_or_b32_e32 v0, s0, v0
	v_lshlrev_b32_e32 v1, 6, v0
	s_mov_b32 s2, 0x42fe0000
	s_mov_b32 s3, 0x200000
	s_waitcnt lgkmcnt(0)
	global_load_dwordx4 v[6:9], v1, s[40:41]
	global_load_dwordx4 v[10:13], v1, s[40:41] offset:16
	global_load_dwordx4 v[14:17], v1, s[40:41] offset:32
	global_load_dwordx4 v[18:21], v1, s[40:41] offset:48
	s_brev_b32 s44, -2
	v_mov_b32_e32 v4, 0x3effffff
	v_mov_b32_e32 v3, 0xff
	s_mov_b32 s33, 0x4f000000
	s_waitcnt vmcnt(3)
	v_cvt_f32_f16_e32 v22, v6
	v_cvt_f32_f16_sdwa v23, v6 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v24, v7
	v_cvt_f32_f16_sdwa v25, v7 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v26, v8
	v_cvt_f32_f16_sdwa v8, v8 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_cvt_f32_f16_e32 v27, v9
	v_cvt_f32_f16_sdwa v9, v9 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	s_waitcnt vmcnt(2)
	v_cvt_f32_f16_e32 v28, v10
	v_cvt_f32_f16_sdwa v10, v10 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max_f32_e64 v1, |v22|, |v23|
	v_cvt_f32_f16_e32 v29, v11
	v_cvt_f32_f16_sdwa v11, v11 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v24|, |v25|
	v_cvt_f32_f16_e32 v30, v12
	v_cvt_f32_f16_sdwa v12, v12 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v26|, |v8|
	v_cvt_f32_f16_e32 v31, v13
	v_cvt_f32_f16_sdwa v13, v13 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v27|, |v9|
	s_waitcnt vmcnt(1)
	v_cvt_f32_f16_e32 v32, v14
	v_cvt_f32_f16_sdwa v14, v14 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v28|, |v10|
	v_cvt_f32_f16_e32 v33, v15
	v_cvt_f32_f16_sdwa v15, v15 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v29|, |v11|
	v_cvt_f32_f16_e32 v34, v16
	v_cvt_f32_f16_sdwa v16, v16 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v30|, |v12|
	v_cvt_f32_f16_e32 v35, v17
	v_cvt_f32_f16_sdwa v17, v17 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v31|, |v13|
	s_waitcnt vmcnt(0)
	v_cvt_f32_f16_e32 v36, v18
	v_cvt_f32_f16_sdwa v18, v18 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v32|, |v14|
	v_cvt_f32_f16_e32 v37, v19
	v_cvt_f32_f16_sdwa v19, v19 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v33|, |v15|
	v_cvt_f32_f16_e32 v38, v20
	v_cvt_f32_f16_sdwa v7, v20 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v34|, |v16|
	v_cvt_f32_f16_e32 v6, v21
	v_cvt_f32_f16_sdwa v5, v21 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1
	v_max3_f32 v1, v1, |v35|, |v17|
	v_max3_f32 v1, v1, |v36|, |v18|
	v_max3_f32 v1, v1, |v37|, |v19|
	v_max3_f32 v1, v1, |v38|, |v7|
	v_max3_f32 v1, v1, |v6|, |v5|
	v_div_scale_f32 v2, s[0:1], s2, s2, v1
	v_rcp_f32_e32 v20, v2
	v_div_scale_f32 v21, vcc, v1, s2, v1
	v_fma_f32 v39, -v2, v20, 1.0
	v_fmac_f32_e32 v20, v39, v20
	v_mul_f32_e32 v39, v21, v20
	v_fma_f32 v40, -v2, v39, v21
	v_fmac_f32_e32 v39, v40, v20
	v_fma_f32 v2, -v2, v39, v21
	v_div_fmas_f32 v2, v2, v20, v39
	v_div_fixup_f32 v1, v2, s2, v1
	v_div_scale_f32 v20, s[0:1], v1, v1, 1.0
	v_rcp_f32_e32 v21, v20
	v_div_scale_f32 v39, vcc, 1.0, v1, 1.0
	v_cvt_f16_f32_e32 v2, v1
	v_fma_f32 v40, -v20, v21, 1.0
	v_fmac_f32_e32 v21, v40, v21
	v_mul_f32_e32 v40, v39, v21
	v_fma_f32 v41, -v20, v40, v39
	v_fmac_f32_e32 v40, v41, v21
	v_fma_f32 v20, -v20, v40, v39
	v_div_fmas_f32 v20, v20, v21, v40
	v_div_fixup_f32 v20, v20, v1, 1.0
	v_cmp_gt_f32_e64 vcc, |v1|, s3
	v_cndmask_b32_e32 v20, 0, v20, vcc
	v_mul_f32_e32 v21, v20, v22
	v_mul_f32_e32 v22, v20, v23
	v_mul_f32_e32 v23, v20, v24
	v_bfi_b32 v40, s44, v4, v23
	v_mul_f32_e32 v8, v20, v8
	v_add_f32_e32 v23, v23, v40
	v_bfi_b32 v43, s44, v4, v8
	v_trunc_f32_e32 v23, v23
	v_mul_f32_e32 v24, v20, v25
	v_mul_f32_e32 v25, v20, v26
	v_bfi_b32 v26, s44, v4, v21
	v_add_f32_e32 v8, v8, v43
	v_cvt_i32_f32_e32 v43, v23
	v_bfi_b32 v39, s44, v4, v22
	v_add_f32_e32 v21, v21, v26
	v_add_f32_e32 v22, v22, v39
	v_trunc_f32_e32 v21, v21
	v_bfi_b32 v41, s44, v4, v24
	v_trunc_f32_e32 v22, v22
	v_cmp_lt_f32_e32 vcc, 0, v21
	v_mul_f32_e32 v27, v20, v27
	v_bfi_b32 v42, s44, v4, v25
	v_add_f32_e32 v24, v24, v41
	v_cndmask_b32_e32 v26, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v22
	v_cvt_i32_f32_e32 v41, v22
	v_cmp_lt_f32_e64 s[4:5], |v22|, s33
	v_and_b32_e32 v22, 0xff, v43
	v_bfi_b32 v43, s44, v4, v27
	v_add_f32_e32 v25, v25, v42
	v_add_f32_e32 v27, v27, v43
	v_trunc_f32_e32 v24, v24
	v_trunc_f32_e32 v25, v25
	v_trunc_f32_e32 v8, v8
	v_cndmask_b32_e32 v40, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v23
	v_trunc_f32_e32 v27, v27
	v_cndmask_b32_e32 v42, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v24
	v_cmp_lt_f32_e64 s[0:1], 0, v25
	v_cmp_lt_f32_e64 s[8:9], 0, v8
	v_cmp_lt_f32_e64 s[10:11], 0, v27
	v_mul_f32_e32 v9, v20, v9
	v_mul_f32_e32 v28, v20, v28
	v_cvt_i32_f32_e32 v39, v21
	v_cndmask_b32_e32 v44, 0, v3, vcc
	v_cvt_i32_f32_e32 v45, v24
	v_cmp_lt_f32_e64 vcc, |v24|, s33
	v_cndmask_b32_e64 v24, 0, v3, s[0:1]
	v_cvt_i32_f32_e32 v46, v25
	v_cmp_lt_f32_e64 s[2:3], |v21|, s33
	v_and_b32_e32 v21, 0xff, v41
	v_cmp_lt_f32_e64 s[0:1], |v25|, s33
	v_cndmask_b32_e64 v25, 0, v3, s[8:9]
	v_cvt_i32_f32_e32 v41, v8
	v_cvt_i32_f32_e32 v43, v27
	v_cmp_lt_f32_e64 s[8:9], |v8|, s33
	v_cndmask_b32_e64 v8, 0, v3, s[10:11]
	v_cmp_lt_f32_e64 s[10:11], |v27|, s33
	v_bfi_b32 v27, s44, v4, v9
	v_bfi_b32 v47, s44, v4, v28
	v_add_f32_e32 v9, v9, v27
	v_add_f32_e32 v28, v28, v47
	v_trunc_f32_e32 v9, v9
	v_trunc_f32_e32 v28, v28
	v_cmp_lt_f32_e64 s[12:13], 0, v9
	v_cmp_lt_f32_e64 s[14:15], 0, v28
	v_mul_f32_e32 v10, v20, v10
	v_mul_f32_e32 v29, v20, v29
	v_cmp_lt_f32_e64 s[6:7], |v23|, s33
	v_and_b32_e32 v23, 0xff, v46
	v_cndmask_b32_e64 v27, 0, v3, s[12:13]
	v_cvt_i32_f32_e32 v46, v9
	v_cvt_i32_f32_e32 v47, v28
	v_cmp_lt_f32_e64 s[12:13], |v9|, s33
	v_cndmask_b32_e64 v9, 0, v3, s[14:15]
	v_cmp_lt_f32_e64 s[14:15], |v28|, s33
	v_bfi_b32 v28, s44, v4, v10
	v_bfi_b32 v49, s44, v4, v29
	v_add_f32_e32 v10, v10, v28
	v_add_f32_e32 v29, v29, v49
	v_trunc_f32_e32 v10, v10
	v_trunc_f32_e32 v29, v29
	v_cmp_lt_f32_e64 s[16:17], 0, v10
	v_cmp_lt_f32_e64 s[18:19], 0, v29
	v_mul_f32_e32 v11, v20, v11
	v_mul_f32_e32 v30, v20, v30
	v_cndmask_b32_e64 v28, 0, v3, s[16:17]
	v_cvt_i32_f32_e32 v48, v10
	v_cvt_i32_f32_e32 v49, v29
	v_cmp_lt_f32_e64 s[16:17], |v10|, s33
	v_cndmask_b32_e64 v10, 0, v3, s[18:19]
	v_cmp_lt_f32_e64 s[18:19], |v29|, s33
	v_bfi_b32 v29, s44, v4, v11
	v_bfi_b32 v51, s44, v4, v30
	v_add_f32_e32 v11, v11, v29
	v_add_f32_e32 v30, v30, v51
	v_trunc_f32_e32 v11, v11
	v_trunc_f32_e32 v30, v30
	v_cmp_lt_f32_e64 s[20:21], 0, v11
	v_cmp_lt_f32_e64 s[22:23], 0, v30
	v_mul_f32_e32 v12, v20, v12
	v_mul_f32_e32 v31, v20, v31
	v_cndmask_b32_e64 v29, 0, v3, s[20:21]
	v_cvt_i32_f32_e32 v50, v11
	v_cvt_i32_f32_e32 v51, v30
	v_cmp_lt_f32_e64 s[20:21], |v11|, s33
	v_cndmask_b32_e64 v11, 0, v3, s[22:23]
	v_cmp_lt_f32_e64 s[22:23], |v30|, s33
	v_bfi_b32 v30, s44, v4, v12
	v_bfi_b32 v53, s44, v4, v31
	v_add_f32_e32 v12, v12, v30
	v_add_f32_e32 v31, v31, v53
	v_trunc_f32_e32 v12, v12
	v_trunc_f32_e32 v31, v31
	v_cmp_lt_f32_e64 s[24:25], 0, v12
	v_cmp_lt_f32_e64 s[26:27], 0, v31
	v_mul_f32_e32 v13, v20, v13
	v_mul_f32_e32 v32, v20, v32
	v_cndmask_b32_e64 v30, 0, v3, s[24:25]
	v_cvt_i32_f32_e32 v52, v12
	v_cvt_i32_f32_e32 v53, v31
	v_cmp_lt_f32_e64 s[24:25], |v12|, s33
	v_cndmask_b32_e64 v12, 0, v3, s[26:27]
	v_cmp_lt_f32_e64 s[26:27], |v31|, s33
	v_bfi_b32 v31, s44, v4, v13
	v_bfi_b32 v55, s44, v4, v32
	v_add_f32_e32 v13, v13, v31
	v_add_f32_e32 v32, v32, v55
	v_trunc_f32_e32 v13, v13
	v_trunc_f32_e32 v32, v32
	v_cmp_lt_f32_e64 s[28:29], 0, v13
	v_cmp_lt_f32_e64 s[30:31], 0, v32
	v_mul_f32_e32 v14, v20, v14
	v_mul_f32_e32 v33, v20, v33
	v_cndmask_b32_e64 v31, 0, v3, s[28:29]
	v_cvt_i32_f32_e32 v54, v13
	v_cvt_i32_f32_e32 v55, v32
	v_cmp_lt_f32_e64 s[28:29], |v13|, s33
	v_cndmask_b32_e64 v13, 0, v3, s[30:31]
	v_cmp_lt_f32_e64 s[30:31], |v32|, s33
	v_bfi_b32 v32, s44, v4, v14
	v_bfi_b32 v57, s44, v4, v33
	v_add_f32_e32 v14, v14, v32
	v_add_f32_e32 v33, v33, v57
	v_mul_f32_e32 v16, v20, v16
	v_trunc_f32_e32 v14, v14
	v_trunc_f32_e32 v33, v33
	v_bfi_b32 v59, s44, v4, v16
	v_mul_f32_e32 v35, v20, v35
	v_cmp_lt_f32_e64 s[34:35], 0, v14
	v_cmp_lt_f32_e64 s[36:37], 0, v33
	v_mul_f32_e32 v15, v20, v15
	v_add_f32_e32 v16, v16, v59
	v_bfi_b32 v59, s44, v4, v35
	v_mul_f32_e32 v17, v20, v17
	v_cndmask_b32_e64 v32, 0, v3, s[34:35]
	v_cvt_i32_f32_e32 v56, v14
	v_cvt_i32_f32_e32 v57, v33
	v_cmp_lt_f32_e64 s[34:35], |v14|, s33
	v_cndmask_b32_e64 v14, 0, v3, s[36:37]
	v_cmp_lt_f32_e64 s[36:37], |v33|, s33
	v_bfi_b32 v33, s44, v4, v15
	v_add_f32_e32 v35, v35, v59
	v_bfi_b32 v59, s44, v4, v17
	v_mul_f32_e32 v36, v20, v36
	v_add_f32_e32 v15, v15, v33
	v_add_f32_e32 v17, v17, v59
	v_bfi_b32 v59, s44, v4, v36
	v_mul_f32_e32 v18, v20, v18
	v_trunc_f32_e32 v15, v15
	v_add_f32_e32 v36, v36, v59
	v_bfi_b32 v59, s44, v4, v18
	v_mul_f32_e32 v37, v20, v37
	v_cmp_lt_f32_e64 s[38:39], 0, v15
	v_add_f32_e32 v18, v18, v59
	v_bfi_b32 v59, s44, v4, v37
	v_mul_f32_e32 v19, v20, v19
	v_trunc_f32_e32 v36, v36
	v_cndmask_b32_e64 v33, 0, v3, s[38:39]
	v_cvt_i32_f32_e32 v58, v15
	v_cmp_lt_f32_e64 s[38:39], |v15|, s33
	v_mul_f32_e32 v15, v20, v34
	v_add_f32_e32 v37, v37, v59
	v_bfi_b32 v59, s44, v4, v19
	v_mul_f32_e32 v38, v20, v38
	v_cndmask_b32_e32 v44, v44, v45, vcc
	v_cmp_lt_f32_e32 vcc, 0, v36
	v_trunc_f32_e32 v18, v18
	v_and_b32_e32 v43, 0xff, v43
	v_bfi_b32 v34, s44, v4, v15
	v_add_f32_e32 v19, v19, v59
	v_bfi_b32 v59, s44, v4, v38
	v_mul_f32_e32 v7, v20, v7
	v_cndmask_b32_e64 v23, v24, v23, s[0:1]
	v_cndmask_b32_e32 v24, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v18
	v_trunc_f32_e32 v37, v37
	v_and_b32_e32 v47, 0xff, v47
	v_add_f32_e32 v15, v15, v34
	v_add_f32_e32 v38, v38, v59
	v_bfi_b32 v59, s44, v4, v7
	v_mul_f32_e32 v6, v20, v6
	v_cndmask_b32_e64 v8, v8, v43, s[10:11]
	v_cndmask_b32_e32 v43, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v37
	v_trunc_f32_e32 v19, v19
	v_and_b32_e32 v49, 0xff, v49
	v_trunc_f32_e32 v15, v15
	v_add_f32_e32 v7, v7, v59
	v_bfi_b32 v59, s44, v4, v6
	v_mul_f32_e32 v5, v20, v5
	v_cndmask_b32_e64 v9, v9, v47, s[14:15]
	v_cndmask_b32_e32 v47, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v19
	v_trunc_f32_e32 v38, v38
	v_and_b32_e32 v51, 0xff, v51
	v_add_f32_e32 v6, v6, v59
	v_cvt_i32_f32_e32 v59, v15
	v_trunc_f32_e32 v16, v16
	v_bfi_b32 v4, s44, v4, v5
	v_cndmask_b32_e64 v10, v10, v49, s[18:19]
	v_cndmask_b32_e32 v49, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v38
	v_trunc_f32_e32 v7, v7
	v_and_b32_e32 v39, 0xff, v39
	v_and_b32_e32 v53, 0xff, v53
	v_add_f32_e32 v4, v5, v4
	v_cvt_i32_f32_e32 v5, v16
	v_trunc_f32_e32 v35, v35
	v_cndmask_b32_e64 v11, v11, v51, s[22:23]
	v_cndmask_b32_e32 v51, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v7
	v_trunc_f32_e32 v6, v6
	v_and_b32_e32 v55, 0xff, v55
	v_cmp_lt_f32_e64 s[40:41], 0, v15
	v_cndmask_b32_e64 v26, v26, v39, s[2:3]
	v_cmp_lt_f32_e64 s[2:3], 0, v35
	v_cndmask_b32_e64 v21, v40, v21, s[4:5]
	v_cvt_i32_f32_e32 v40, v35
	v_trunc_f32_e32 v17, v17
	v_cndmask_b32_e64 v12, v12, v53, s[26:27]
	v_cndmask_b32_e32 v53, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v6
	v_trunc_f32_e32 v4, v4
	v_and_b32_e32 v41, 0xff, v41
	v_cndmask_b32_e64 v34, 0, v3, s[40:41]
	v_cmp_lt_f32_e64 s[40:41], 0, v16
	v_cndmask_b32_e64 v39, 0, v3, s[2:3]
	v_cmp_lt_f32_e64 s[2:3], 0, v17
	v_cndmask_b32_e64 v13, v13, v55, s[30:31]
	v_cndmask_b32_e32 v55, 0, v3, vcc
	v_cmp_lt_f32_e32 vcc, 0, v4
	v_cndmask_b32_e64 v20, 0, v3, s[40:41]
	v_cndmask_b32_e64 v22, v42, v22, s[6:7]
	v_cndmask_b32_e64 v42, 0, v3, s[2:3]
	v_cvt_i32_f32_e32 v45, v17
	v_cndmask_b32_e64 v25, v25, v41, s[8:9]
	v_cvt_i32_f32_e32 v41, v36
	v_cndmask_b32_e32 v3, 0, v3, vcc
	v_cndmask_b32_e64 v33, v33, v58, s[38:39]
	v_and_b32_e32 v58, 0xff, v59
	v_cmp_lt_f32_e64 vcc, |v15|, s33
	v_and_b32_e32 v48, 0xff, v48
	v_cndmask_b32_e64 v27, v27, v46, s[12:13]
	v_cvt_i32_f32_e32 v46, v18
	v_cndmask_b32_e32 v15, v34, v58, vcc
	v_and_b32_e32 v5, 0xff, v5
	v_cmp_lt_f32_e64 vcc, |v16|, s33
	v_cndmask_b32_e64 v28, v28, v48, s[16:17]
	v_cvt_i32_f32_e32 v48, v37
	v_cndmask_b32_e32 v16, v20, v5, vcc
	v_and_b32_e32 v5, 0xff, v40
	v_cmp_lt_f32_e64 vcc, |v35|, s33
	v_and_b32_e32 v52, 0xff, v52
	v_cndmask_b32_e32 v20, v39, v5, vcc
	v_cmp_lt_f32_e64 vcc, |v17|, s33
	v_cndmask_b32_e64 v29, v29, v50, s[20:21]
	v_cvt_i32_f32_e32 v50, v19
	v_cndmask_b32_e64 v30, v30, v52, s[24:25]
	v_cvt_i32_f32_e32 v52, v38
	v_cndmask_b32_e32 v5, v42, v45, vcc
	v_and_b32_e32 v17, 0xff, v41
	v_cmp_lt_f32_e64 vcc, |v36|, s33
	v_and_b32_e32 v56, 0xff, v56
	v_cndmask_b32_e64 v31, v31, v54, s[28:29]
	v_cvt_i32_f32_e32 v54, v7
	v_cndmask_b32_e32 v17, v24, v17, vcc
	v_and_b32_e32 v24, 0xff, v46
	v_cmp_lt_f32_e64 vcc, |v18|, s33
	v_cndmask_b32_e64 v32, v32, v56, s[34:35]
	v_cvt_i32_f32_e32 v56, v6
	v_cndmask_b32_e32 v18, v43, v24, vcc
	v_and_b32_e32 v24, 0xff, v48
	v_cmp_lt_f32_e64 vcc, |v37|, s33
	v_cndmask_b32_e32 v24, v47, v24, vcc
	v_cmp_lt_f32_e64 vcc, |v19|, s33
	v_cndmask_b32_e32 v19, v49, v50, vcc
	v_and_b32_e32 v34, 0xff, v52
	v_cmp_lt_f32_e64 vcc, |v38|, s33
	v_cndmask_b32_e32 v34, v51, v34, vcc
	v_and_b32_e32 v35, 0xff, v54
	v_cmp_lt_f32_e64 vcc, |v7|, s33
	v_and_b32_e32 v57, 0xff, v57
	v_cndmask_b32_e32 v35, v53, v35, vcc
	v_and_b32_e32 v7, 0xff, v56
	v_cmp_lt_f32_e64 vcc, |v6|, s33
	v_lshlrev_b32_e32 v6, 24, v27
	v_lshlrev_b32_e32 v27, 24, v31
	v_lshlrev_b32_e32 v31, 24, v5
	v_lshlrev_b32_e32 v5, 16, v22
	v_cndmask_b32_e64 v14, v14, v57, s[36:37]
	v_cvt_i32_f32_e32 v57, v4
	v_cndmask_b32_e32 v36, v55, v7, vcc
	v_cmp_lt_f32_e64 vcc, |v4|, s33
	v_lshlrev_b32_e32 v4, 24, v44
	v_lshl_or_b32 v5, v21, 8, v5
	v_or3_b32 v4, v5, v26, v4
	v_lshlrev_b32_e32 v5, 16, v8
	v_lshl_or_b32 v5, v25, 8, v5
	v_or3_b32 v5, v5, v23, v6
	v_lshlrev_b32_e32 v6, 16, v10
	v_lshlrev_b32_e32 v7, 24, v29
	v_lshl_or_b32 v6, v28, 8, v6
	v_or3_b32 v6, v6, v9, v7
	v_lshlrev_b32_e32 v7, 16, v12
	v_lshl_or_b32 v7, v30, 8, v7
	v_cndmask_b32_e32 v3, v3, v57, vcc
	v_or3_b32 v7, v7, v11, v27
	v_lshlrev_b32_e32 v11, 16, v36
	v_lshlrev_b32_e32 v3, 24, v3
	v_lshl_or_b32 v11, v35, 8, v11
	v_or3_b32 v11, v11, v34, v3
	v_mov_b32_e32 v3, 0
	v_dot4c_i32_i8_e32 v3, 0x1010101, v4
	s_movk_i32 s0, 0x8000
	v_lshlrev_b32_e32 v8, 16, v14
	v_dot4c_i32_i8_e32 v3, 0x1010101, v5
	v_and_b32_sdwa v1, v1, s0 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:WORD_1 src1_sel:DWORD
	v_lshlrev_b32_e32 v29, 24, v33
	v_lshl_or_b32 v8, v32, 8, v8
	v_lshlrev_b32_e32 v9, 16, v20
	v_lshlrev_b32_e32 v10, 16, v24
	v_dot4c_i32_i8_e32 v3, 0x1010101, v6
	v_or_b32_e32 v1, v1, v2
	v_lshlrev_b32_e32 v19, 24, v19
	v_or3_b32 v8, v8, v13, v29
	v_lshl_or_b32 v9, v16, 8, v9
	v_lshl_or_b32 v10, v18, 8, v10
	v_dot4c_i32_i8_e32 v3, 0x1010101, v7
	v_cvt_f32_f16_e32 v2, v1
	v_lshlrev_b32_e32 v1, 5, v0
	v_lshlrev_b32_e32 v0, 3, v0
	v_or3_b32 v9, v9, v15, v31
	v_or3_b32 v10, v10, v17, v19
	v_dot4c_i32_i8_e32 v3, 0x1010101, v8
	global_store_dwordx4 v1, v[4:7], s[42:43]
	global_store_dwordx4 v1, v[8:11], s[42:43] offset:16
	v_mov_b32_e32 v1, s43
	v_add_co_u32_e32 v0, vcc, s42, v0
	v_dot4c_i32_i8_e32 v3, 0x1010101, v9
	v_addc_co_u32_e32 v1, vcc, 0, v1, vcc
	v_dot4c_i32_i8_e32 v3, 0x1010101, v10
	v_add_co_u32_e32 v0, vcc, 0x1000, v0
	v_dot4c_i32_i8_e32 v3, 0x1010101, v11
	v_addc_co_u32_e32 v1, vcc, 0, v1, vcc
	s_nop 1
	global_store_dwordx2 v[0:1], v[2:3], off
.LBB0_2:
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_0_q8_1_m1_quantize
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 24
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
		.amdhsa_next_free_vgpr 60
		.amdhsa_next_free_sgpr 45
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
	.size	q4_0_q8_1_m1_quantize, .Lfunc_end0-q4_0_q8_1_m1_quantize
                                        ; -- End function
	.set q4_0_q8_1_m1_quantize.num_vgpr, 60
	.set q4_0_q8_1_m1_quantize.num_agpr, 0
	.set q4_0_q8_1_m1_quantize.numbered_sgpr, 45
	.set q4_0_q8_1_m1_quantize.num_named_barrier, 0
	.set q4_0_q8_1_m1_quantize.private_seg_size, 0
	.set q4_0_q8_1_m1_quantize.uses_vcc, 1
	.set q4_0_q8_1_m1_quantize.uses_flat_scratch, 0
	.set q4_0_q8_1_m1_quantize.has_dyn_sized_stack, 0
	.set q4_0_q8_1_m1_quantize.has_recursion, 0
	.set q4_0_q8_1_m1_quantize.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 2784
; TotalNumSgprs: 49
; NumVgprs: 60
; NumAgprs: 0
; TotalNumVgprs: 60
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 6
; VGPRBlocks: 7
; NumSGPRsForWavesPerEU: 49
; NumVGPRsForWavesPerEU: 60
; AccumOffset: 60
; Occupancy: 8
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
    .max_flat_workgroup_size: 64
    .name:           q4_0_q8_1_m1_quantize
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 64
      - 1
      - 1
    .sgpr_count:     49
    .sgpr_spill_count: 0
    .symbol:         q4_0_q8_1_m1_quantize.kd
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
