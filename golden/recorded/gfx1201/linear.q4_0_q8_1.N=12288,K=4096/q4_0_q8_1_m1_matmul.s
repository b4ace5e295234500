	.amdgcn_target "amdgcn-amd-amdhsa--gfx1201"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_0_q8_1_m1_matmul             ; -- Begin function q4_0_q8_1_m1_matmul
	.p2align	8
	.type	q4_0_q8_1_m1_matmul,@function
q4_0_q8_1_m1_matmul:                    ; @q4_0_q8_1_m1_matmul
; %bb.0:
	s_clause 0x1
	s_load_b128 s[4:7], s[0:1], 0x0
	s_load_b64 s[8:9], s[0:1], 0x20
	v_lshlrev_b32_e32 v132, 4, v0
	v_lshrrev_b32_e32 v136, 1, v0
	s_mul_hi_u32 s2, ttmp9, 0xaaaaaaab
	s_mov_b32 s3, 0
	s_lshr_b32 s2, s2, 7
	v_and_b32_e32 v137, 7, v0
	v_and_b32_e32 v5, 60, v136
	v_or_b32_e32 v6, 3, v136
	s_mulk_i32 s2, 0xc0
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
	s_sub_co_i32 s2, ttmp9, s2
	s_lshl_b32 s2, s2, 6
	s_wait_kmcnt 0x0
	global_load_b128 v[1:4], v132, s[4:5]
	v_mul_lo_u32 v5, v5, s8
	v_mul_lo_u32 v6, v6, s8
	s_mul_u64 s[10:11], s[8:9], s[2:3]
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(NEXT) | instid1(VALU_DEP_2)
	s_add_nc_u64 s[6:7], s[6:7], s[10:11]
	; sched_barrier mask(0x00000000)
	v_mad_u32_u24 v133, v137, 18, v5
	s_wait_loadcnt 0x0
	v_lshrrev_b32_e32 v5, 16, v1
	s_delay_alu instid0(VALU_DEP_3)
	v_mad_u32_u24 v134, v137, 18, v6
	v_cvt_f32_f16_e32 v6, v1
	v_lshrrev_b32_e32 v7, 16, v2
	v_cvt_f32_f16_e32 v16, v2
	v_cvt_f32_f16_e32 v5, v5
	v_lshrrev_b32_e32 v17, 16, v3
	v_cvt_f32_f16_e32 v19, v3
	v_cvt_f32_f16_e32 v7, v7
	v_lshrrev_b32_e32 v20, 16, v4
	v_max_num_f32_e64 v18, |v6|, |v5|
	v_cvt_f32_f16_e32 v17, v17
	v_cvt_f32_f16_e32 v21, v4
	s_clause 0x4
	global_load_u16 v145, v133, s[6:7]
	global_load_b128 v[128:131], v133, s[6:7] offset:2
	global_load_u16 v127, v133, s[6:7] offset:144
	global_load_b128 v[138:141], v134, s[6:7] offset:2
	global_load_u16 v124, v134, s[6:7] offset:144
	v_cvt_f32_f16_e32 v20, v20
	v_max3_num_f32 v18, v18, |v16|, |v7|
	s_mov_b32 s3, 0x3effffff
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v18, v18, |v19|, |v17|
	v_max3_num_f32 v18, v18, |v21|, |v20|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mov_b32_dpp v22, v18 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_dual_max_num_f32 v22, v22, v22 :: v_dual_add_nc_u32 v135, s8, v133
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_max_num_f32 v18, v18, v22 :: v_dual_add_nc_u32 v147, s8, v135
	s_clause 0x1a
	global_load_b128 v[112:115], v133, s[6:7] offset:146
	global_load_u16 v123, v133, s[6:7] offset:288
	global_load_b128 v[172:175], v135, s[6:7] offset:2
	global_load_u16 v126, v135, s[6:7] offset:144
	global_load_b128 v[180:183], v147, s[6:7] offset:2
	global_load_u16 v125, v147, s[6:7] offset:144
	global_load_b128 v[108:111], v135, s[6:7] offset:146
	global_load_u16 v122, v135, s[6:7] offset:288
	global_load_b128 v[104:107], v147, s[6:7] offset:146
	global_load_u16 v121, v147, s[6:7] offset:288
	global_load_b128 v[100:103], v134, s[6:7] offset:146
	global_load_u16 v120, v134, s[6:7] offset:288
	global_load_b128 v[96:99], v133, s[6:7] offset:290
	global_load_u16 v119, v133, s[6:7] offset:432
	global_load_u16 v150, v135, s[6:7]
	global_load_b128 v[36:39], v133, s[6:7] offset:434
	global_load_b128 v[72:75], v135, s[6:7] offset:290
	global_load_u16 v116, v135, s[6:7] offset:432
	global_load_u16 v151, v147, s[6:7]
	global_load_b128 v[28:31], v135, s[6:7] offset:434
	global_load_b128 v[64:67], v147, s[6:7] offset:290
	global_load_u16 v117, v147, s[6:7] offset:432
	global_load_b128 v[60:63], v134, s[6:7] offset:290
	global_load_u16 v118, v134, s[6:7] offset:432
	global_load_b128 v[8:11], v134, s[6:7] offset:434
	global_load_u16 v152, v134, s[6:7]
	global_load_b128 v[12:15], v147, s[6:7] offset:434
	v_mov_b32_dpp v22, v18 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v22, v22, v22
	v_max_num_f32_e32 v18, v18, v22
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v22, null, 0x42fe0000, 0x42fe0000, v18
	v_div_scale_f32 v25, vcc_lo, v18, 0x42fe0000, v18
	v_rcp_f32_e32 v23, v22
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v24, -v22, v23, 1.0
	v_fmac_f32_e32 v23, v24, v23
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v24, v25, v23
	v_fma_f32 v26, -v22, v24, v25
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v24, v26, v23
	v_fma_f32 v22, -v22, v24, v25
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_fmas_f32 v22, v22, v23, v24
	v_div_fixup_f32 v18, v22, 0x42fe0000, v18
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v22, null, v18, v18, 1.0
	v_div_scale_f32 v25, vcc_lo, 1.0, v18, 1.0
	v_rcp_f32_e32 v23, v22
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v24, -v22, v23, 1.0
	v_fmac_f32_e32 v23, v24, v23
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v24, v25, v23
	v_fma_f32 v26, -v22, v24, v25
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v24, v26, v23
	v_fma_f32 v22, -v22, v24, v25
	v_fma_mix_f32 v25, v1, 0, 0 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v1, v1, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_3)
	v_div_fmas_f32 v22, v22, v23, v24
	v_fma_mix_f32 v23, v2, 0, 0 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v24, v3, 0, v25 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v1, v3, 0, v1 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_cmp_lt_f32_e64 vcc_lo, 0x200000, |v18|
	v_div_fixup_f32 v3, v22, v18, 1.0
	v_fma_mix_f32 v2, v2, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v22, v4, 0, v23 op_sel_hi:[1,0,0]
	v_lshlrev_b32_e32 v23, 3, v0
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v3, 0, v3, vcc_lo
	v_add_f32_e32 v1, v24, v1
	v_fma_mix_f32 v2, v4, 0, v2 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_2)
	v_dual_add_f32 v4, v22, v1 :: v_dual_mul_f32 v1, v3, v6
	v_mul_f32_e32 v6, v3, v16
	v_mul_f32_e32 v5, v3, v5
	v_mul_f32_e32 v16, v3, v19
	v_mul_f32_e32 v17, v3, v17
	v_mul_f32_e32 v19, v3, v21
	v_bfi_b32 v24, 0x7fffffff, s3, v6
	v_mul_f32_e32 v7, v3, v7
	v_bfi_b32 v21, 0x7fffffff, s3, v5
	v_bfi_b32 v27, 0x7fffffff, s3, v17
	v_lshrrev_b32_e32 v22, 16, v18
	v_add_f32_e32 v6, v6, v24
	;;#ASMSTART
	v_cvt_i32_f32 v6, v6
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v3, v3, v20 :: v_dual_lshlrev_b32 v6, 16, v6
	v_bfi_b32 v20, 0x7fffffff, s3, v1
	v_bfi_b32 v25, 0x7fffffff, s3, v7
	v_add_f32_e32 v5, v5, v21
	v_bfi_b32 v33, 0x7fffffff, s3, v3
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_4) | instid1(VALU_DEP_3)
	v_dual_add_f32 v1, v1, v20 :: v_dual_and_b32 v6, 0xff0000, v6
	v_bfi_b32 v26, 0x7fffffff, s3, v16
	;;#ASMSTART
	v_cvt_i32_f32 v5, v5
	;;#ASMEND
	v_lshlrev_b32_e32 v5, 8, v5
	v_dual_add_f32 v7, v7, v25 :: v_dual_add_f32 v4, v2, v4
	v_add_f32_e32 v16, v16, v26
	v_bfi_b32 v32, 0x7fffffff, s3, v19
	v_add_f32_e32 v17, v17, v27
	;;#ASMSTART
	v_cvt_i32_f32 v1, v1
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v7, v7
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v17, v17
	;;#ASMEND
	v_add_f32_e32 v19, v19, v32
	;;#ASMSTART
	v_cvt_i32_f32 v19, v19
	;;#ASMEND
	v_lshlrev_b32_e32 v7, 24, v7
	v_lshlrev_b32_e32 v17, 8, v17
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_1)
	v_lshlrev_b32_e32 v19, 16, v19
	v_perm_b32 v1, v5, v1, 0xc0c0500
	v_add_f32_e32 v3, v3, v33
	;;#ASMSTART
	v_cvt_i32_f32 v16, v16
	;;#ASMEND
	;;#ASMSTART
	v_cvt_i32_f32 v3, v3
	;;#ASMEND
	v_lshlrev_b32_e32 v3, 24, v3
	v_and_b32_e32 v5, 0xff0000, v19
	v_perm_b32 v16, v17, v16, 0xc0c0500
	v_or3_b32 v1, v1, v6, v7
	v_cvt_f16_f32_e32 v6, v18
	v_and_b32_e32 v7, 0xffff8000, v22
	v_add_f32_dpp v4, v4, v4 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_or3_b32 v2, v16, v5, v3
	v_dot4_i32_iu8 v3, v1, 0x1010101, 0 neg_lo:[1,1,0]
	v_bfe_i32 v5, v0, 1, 1
	v_and_b32_e32 v16, 8, v23
	v_or_b32_e32 v6, v7, v6
	v_add_f32_dpp v4, v4, v4 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_dot4_i32_iu8 v3, v2, 0x1010101, v3 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v0, 2, v0
	v_and_or_b32 v5, 0x210, v5, v16
	v_cvt_f32_f16_e32 v6, v6
	v_cmp_o_f32_e32 vcc_lo, v4, v4
	v_add_nc_u32_dpp v7, v3, v3 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_lshlrev_b32_e32 v143, 3, v0
	v_lshl_add_u32 v144, v0, 4, v5
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e32 v3, 0x7fc00000, v6, vcc_lo
	v_add_nc_u32_dpp v4, v7, v7 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	ds_store_b64 v144, v[1:2]
	ds_store_b64 v143, v[3:4] offset:1056
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_load_b128 v[56:59], v132, s[4:5] offset:2048
	; sched_barrier mask(0x00000000)
	v_add_nc_u32_e32 v0, 0x240, v133
	v_add_nc_u32_e32 v1, 0x240, v135
	v_add_nc_u32_e32 v2, 0x240, v147
	v_add_nc_u32_e32 v4, 0x240, v134
	s_clause 0x1f
	global_load_u16 v171, v0, s[6:7]
	global_load_b128 v[92:95], v0, s[6:7] offset:2
	global_load_u16 v168, v0, s[6:7] offset:144
	global_load_b128 v[88:91], v1, s[6:7] offset:2
	global_load_u16 v166, v1, s[6:7] offset:144
	global_load_b128 v[84:87], v2, s[6:7] offset:2
	global_load_u16 v164, v2, s[6:7] offset:144
	global_load_b128 v[80:83], v4, s[6:7] offset:2
	global_load_u16 v161, v4, s[6:7] offset:144
	global_load_b128 v[76:79], v0, s[6:7] offset:146
	global_load_u16 v159, v0, s[6:7] offset:288
	global_load_b128 v[68:71], v1, s[6:7] offset:146
	global_load_u16 v158, v1, s[6:7] offset:288
	global_load_b128 v[52:55], v2, s[6:7] offset:146
	global_load_u16 v157, v2, s[6:7] offset:288
	global_load_b128 v[48:51], v4, s[6:7] offset:146
	global_load_u16 v155, v4, s[6:7] offset:288
	global_load_b128 v[44:47], v0, s[6:7] offset:290
	global_load_u16 v154, v0, s[6:7] offset:432
	global_load_u16 v179, v1, s[6:7]
	global_load_b128 v[20:23], v0, s[6:7] offset:434
	global_load_b128 v[40:43], v1, s[6:7] offset:290
	global_load_u16 v148, v1, s[6:7] offset:432
	global_load_u16 v170, v2, s[6:7]
	global_load_b128 v[16:19], v1, s[6:7] offset:434
	global_load_b128 v[32:35], v2, s[6:7] offset:290
	global_load_u16 v149, v2, s[6:7] offset:432
	global_load_u16 v169, v4, s[6:7]
	global_load_b128 v[0:3], v2, s[6:7] offset:434
	global_load_b128 v[24:27], v4, s[6:7] offset:290
	global_load_u16 v153, v4, s[6:7] offset:432
	global_load_b128 v[4:7], v4, s[6:7] offset:434
	; sched_barrier mask(0x00000000)
	v_lshlrev_b32_e32 v146, 3, v137
	v_lshlrev_b32_e32 v142, 4, v137
	s_wait_loadcnt 0x3e
	v_and_b32_e32 v160, 0xf0f0f0f, v129
	v_lshrrev_b32_e32 v165, 4, v128
	v_lshrrev_b32_e32 v167, 4, v129
	ds_load_2addr_b64 v[184:187], v146 offset0:132 offset1:140
	v_and_b32_e32 v162, 0xf0f0f0f, v130
	v_lshrrev_b32_e32 v176, 4, v130
	v_lshrrev_b32_e32 v177, 4, v131
	v_cvt_f32_f16_e64 v145, v145
	v_and_b32_e32 v156, 0xf0f0f0f, v128
	s_wait_loadcnt 0x2d
	v_cvt_f32_f16_e64 v150, v150
	v_and_b32_e32 v163, 0xf0f0f0f, v131
	ds_load_b128 v[128:131], v142
	v_and_b32_e32 v178, 0xf0f0f0f, v172
	v_lshrrev_b32_e32 v190, 4, v172
	v_and_b32_e32 v188, 0xf0f0f0f, v173
	v_and_b32_e32 v189, 0xf0f0f0f, v174
	v_and_b32_e32 v192, 0xf0f0f0f, v175
	v_lshrrev_b32_e32 v191, 4, v173
	v_lshrrev_b32_e32 v193, 4, v174
	v_lshrrev_b32_e32 v194, 4, v175
	v_and_b32_e32 v195, 0xf0f0f0f, v180
	v_and_b32_e32 v196, 0xf0f0f0f, v181
	v_and_b32_e32 v197, 0xf0f0f0f, v182
	s_wait_dscnt 0x1
	v_lshlrev_b32_e32 v172, 3, v185
	v_mul_f32_e32 v145, v184, v145
	v_and_b32_e32 v185, 0xf0f0f0f, v183
	v_lshrrev_b32_e32 v198, 4, v180
	v_lshrrev_b32_e32 v199, 4, v181
	v_sub_nc_u32_e32 v201, 0, v172
	v_lshrrev_b32_e32 v200, 4, v182
	v_lshrrev_b32_e32 v202, 4, v183
	ds_load_b128 v[172:175], v142 offset:528
	ds_load_b128 v[180:183], v142 offset:128
	v_and_b32_e32 v203, 0xf0f0f0f, v138
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v156, v156, v128, v201 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v178, v178, v128, v201 neg_lo:[1,1,0]
	v_mul_f32_e32 v150, v184, v150
	v_and_b32_e32 v204, 0xf0f0f0f, v139
	v_and_b32_e32 v205, 0xf0f0f0f, v140
	v_dot4_i32_iu8 v156, v160, v129, v156 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v160, 4, v138
	v_and_b32_e32 v138, 0xf0f0f0f, v165
	v_and_b32_e32 v165, 0xf0f0f0f, v167
	v_dot4_i32_iu8 v167, v188, v129, v178 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v156, v162, v130, v156 neg_lo:[1,1,0]
	v_and_b32_e32 v162, 0xf0f0f0f, v176
	v_and_b32_e32 v176, 0xf0f0f0f, v177
	v_and_b32_e32 v177, 0xf0f0f0f, v190
	v_dot4_i32_iu8 v167, v189, v130, v167 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v156, v163, v131, v156 neg_lo:[1,1,0]
	v_and_b32_e32 v163, 0xf0f0f0f, v191
	v_dot4_i32_iu8 v178, v195, v128, v201 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v128, v203, v128, v201 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v167, v192, v131, v167 neg_lo:[1,1,0]
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v138, v138, v172, v156 neg_lo:[1,1,0]
	v_and_b32_e32 v156, 0xf0f0f0f, v193
	v_and_b32_e32 v192, 0xf0f0f0f, v194
	v_dot4_i32_iu8 v128, v204, v129, v128 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v167, v177, v172, v167 neg_lo:[1,1,0]
	v_and_b32_e32 v206, 0xf0f0f0f, v141
	v_dot4_i32_iu8 v178, v196, v129, v178 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v138, v165, v173, v138 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v128, v205, v130, v128 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v163, v163, v173, v167 neg_lo:[1,1,0]
	v_and_b32_e32 v165, 0xf0f0f0f, v198
	v_dot4_i32_iu8 v178, v197, v130, v178 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v138, v162, v174, v138 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v128, v206, v131, v128 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v156, v156, v174, v163 neg_lo:[1,1,0]
	v_and_b32_e32 v177, 0xf0f0f0f, v199
	v_dot4_i32_iu8 v167, v185, v131, v178 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v138, v176, v175, v138 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v141, 4, v141
	v_dot4_i32_iu8 v156, v192, v175, v156 neg_lo:[1,1,0]
	v_and_b32_e32 v162, 0xf0f0f0f, v200
	v_dot4_i32_iu8 v129, v165, v172, v167 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v138, v138
	v_and_b32_e32 v141, 0xf0f0f0f, v141
	v_cvt_f32_i32_e32 v130, v156
	v_and_b32_e32 v156, 0xf0f0f0f, v160
	v_lshrrev_b32_e32 v160, 4, v139
	v_dot4_i32_iu8 v129, v177, v173, v129 neg_lo:[1,1,0]
	ds_load_b128 v[188:191], v142 offset:656
	v_fma_f32 v139, v130, v150, 0
	v_lshrrev_b32_e32 v130, 4, v140
	v_and_b32_e32 v131, 0xf0f0f0f, v160
	v_dot4_i32_iu8 v128, v156, v172, v128 neg_lo:[1,1,0]
	v_fma_f32 v138, v138, v145, 0
	v_and_b32_e32 v145, 0xf0f0f0f, v202
	v_and_b32_e32 v130, 0xf0f0f0f, v130
	v_dot4_i32_iu8 v129, v162, v174, v129 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v128, v131, v173, v128 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v131, 3, v187
	s_wait_loadcnt 0x29
	v_cvt_f32_f16_e64 v140, v151
	v_and_b32_e32 v151, 0xf0f0f0f, v108
	v_dot4_i32_iu8 v129, v145, v175, v129 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v128, v130, v174, v128 neg_lo:[1,1,0]
	v_and_b32_e32 v130, 0xf0f0f0f, v112
	v_sub_nc_u32_e32 v131, 0, v131
	v_and_b32_e32 v145, 0xf0f0f0f, v114
	v_lshrrev_b32_e32 v112, 4, v112
	v_dot4_i32_iu8 v128, v141, v175, v128 neg_lo:[1,1,0]
	v_and_b32_e32 v141, 0xf0f0f0f, v113
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v130, v130, v180, v131 neg_lo:[1,1,0]
	v_and_b32_e32 v150, 0xf0f0f0f, v115
	v_dot4_i32_iu8 v151, v151, v180, v131 neg_lo:[1,1,0]
	v_and_b32_e32 v112, 0xf0f0f0f, v112
	v_lshrrev_b32_e32 v113, 4, v113
	v_dot4_i32_iu8 v130, v141, v181, v130 neg_lo:[1,1,0]
	v_and_b32_e32 v141, 0xf0f0f0f, v109
	v_lshrrev_b32_e32 v114, 4, v114
	v_lshrrev_b32_e32 v108, 4, v108
	v_and_b32_e32 v113, 0xf0f0f0f, v113
	v_dot4_i32_iu8 v130, v145, v182, v130 neg_lo:[1,1,0]
	v_and_b32_e32 v145, 0xf0f0f0f, v110
	v_dot4_i32_iu8 v141, v141, v181, v151 neg_lo:[1,1,0]
	v_and_b32_e32 v114, 0xf0f0f0f, v114
	v_lshrrev_b32_e32 v115, 4, v115
	v_dot4_i32_iu8 v130, v150, v183, v130 neg_lo:[1,1,0]
	v_and_b32_e32 v150, 0xf0f0f0f, v111
	v_dot4_i32_iu8 v141, v145, v182, v141 neg_lo:[1,1,0]
	v_and_b32_e32 v108, 0xf0f0f0f, v108
	v_lshrrev_b32_e32 v109, 4, v109
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v112, v112, v188, v130 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v110, 4, v110
	v_dot4_i32_iu8 v130, v150, v183, v141 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v111, 4, v111
	v_and_b32_e32 v109, 0xf0f0f0f, v109
	v_dot4_i32_iu8 v112, v113, v189, v112 neg_lo:[1,1,0]
	v_and_b32_e32 v113, 0xf0f0f0f, v115
	v_dot4_i32_iu8 v108, v108, v188, v130 neg_lo:[1,1,0]
	v_and_b32_e32 v110, 0xf0f0f0f, v110
	v_cvt_f32_i32_e32 v129, v129
	v_dot4_i32_iu8 v112, v114, v190, v112 neg_lo:[1,1,0]
	v_mul_f32_e32 v140, v184, v140
	v_dot4_i32_iu8 v108, v109, v189, v108 neg_lo:[1,1,0]
	v_and_b32_e32 v111, 0xf0f0f0f, v111
	v_cvt_f32_i32_e32 v114, v128
	v_dot4_i32_iu8 v109, v113, v191, v112 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v112, v127
	v_dot4_i32_iu8 v108, v110, v190, v108 neg_lo:[1,1,0]
	v_fma_f32 v140, v129, v140, 0
	s_wait_loadcnt 0x22
	v_cvt_f32_f16_e64 v129, v152
	v_cvt_f32_i32_e32 v109, v109
	v_mul_f32_e32 v110, v186, v112
	v_and_b32_e32 v112, 0xf0f0f0f, v104
	v_dot4_i32_iu8 v108, v111, v191, v108 neg_lo:[1,1,0]
	v_mul_f32_e32 v113, v184, v129
	v_cvt_f32_f16_e32 v111, v126
	v_dual_fmac_f32 v138, v109, v110 :: v_dual_and_b32 v109, 0xf0f0f0f, v105
	v_dot4_i32_iu8 v110, v112, v180, v131 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v112, v108
	v_and_b32_e32 v108, 0xf0f0f0f, v106
	v_fma_f32 v141, v114, v113, 0
	v_mul_f32_e32 v113, v186, v111
	v_dot4_i32_iu8 v109, v109, v181, v110 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v104, 4, v104
	v_and_b32_e32 v110, 0xf0f0f0f, v107
	v_lshrrev_b32_e32 v105, 4, v105
	v_and_b32_e32 v111, 0xf0f0f0f, v100
	v_dot4_i32_iu8 v108, v108, v182, v109 neg_lo:[1,1,0]
	v_and_b32_e32 v104, 0xf0f0f0f, v104
	v_lshrrev_b32_e32 v106, 4, v106
	v_and_b32_e32 v109, 0xf0f0f0f, v105
	v_and_b32_e32 v105, 0xf0f0f0f, v101
	v_dot4_i32_iu8 v111, v111, v180, v131 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v108, v110, v183, v108 neg_lo:[1,1,0]
	v_and_b32_e32 v110, 0xf0f0f0f, v106
	v_lshrrev_b32_e32 v114, 4, v107
	v_and_b32_e32 v115, 0xf0f0f0f, v102
	v_dot4_i32_iu8 v111, v105, v181, v111 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v108, v104, v188, v108 neg_lo:[1,1,0]
	ds_load_2addr_b64 v[104:107], v146 offset0:148 offset1:156
	v_and_b32_e32 v126, 0xf0f0f0f, v103
	v_lshrrev_b32_e32 v100, 4, v100
	v_dot4_i32_iu8 v111, v115, v182, v111 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v108, v109, v189, v108 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v101, 4, v101
	v_and_b32_e32 v114, 0xf0f0f0f, v114
	v_and_b32_e32 v100, 0xf0f0f0f, v100
	v_dot4_i32_iu8 v115, v126, v183, v111 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v126, v110, v190, v108 neg_lo:[1,1,0]
	ds_load_b128 v[108:111], v142 offset:256
	v_and_b32_e32 v101, 0xf0f0f0f, v101
	v_lshrrev_b32_e32 v102, 4, v102
	v_dot4_i32_iu8 v100, v100, v188, v115 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v114, v114, v191, v126 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v115, v125
	v_lshrrev_b32_e32 v103, 4, v103
	v_and_b32_e32 v102, 0xf0f0f0f, v102
	v_dot4_i32_iu8 v100, v101, v189, v100 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v101, v114
	s_wait_dscnt 0x1
	v_dual_mul_f32 v114, v186, v115 :: v_dual_lshlrev_b32 v105, 3, v105
	v_and_b32_e32 v103, 0xf0f0f0f, v103
	v_dot4_i32_iu8 v100, v102, v190, v100 neg_lo:[1,1,0]
	v_and_b32_e32 v125, 0xf0f0f0f, v96
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_sub_nc_u32_e32 v105, 0, v105
	v_dual_fmac_f32 v139, v112, v113 :: v_dual_fmac_f32 v140, v101, v114
	v_dot4_i32_iu8 v126, v103, v191, v100 neg_lo:[1,1,0]
	ds_load_b128 v[100:103], v142 offset:784
	v_and_b32_e32 v127, 0xf0f0f0f, v97
	ds_load_b128 v[112:115], v142 offset:384
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v125, v125, v108, v105 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v128, v124
	v_and_b32_e32 v124, 0xf0f0f0f, v98
	v_lshrrev_b32_e32 v96, 4, v96
	v_cvt_f32_i32_e32 v129, v126
	v_dot4_i32_iu8 v125, v127, v109, v125 neg_lo:[1,1,0]
	v_and_b32_e32 v126, 0xf0f0f0f, v99
	v_and_b32_e32 v127, 0xf0f0f0f, v72
	v_and_b32_e32 v96, 0xf0f0f0f, v96
	v_lshrrev_b32_e32 v97, 4, v97
	v_dot4_i32_iu8 v124, v124, v110, v125 neg_lo:[1,1,0]
	v_and_b32_e32 v125, 0xf0f0f0f, v73
	v_dot4_i32_iu8 v127, v127, v108, v105 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v98, 4, v98
	v_and_b32_e32 v97, 0xf0f0f0f, v97
	v_dot4_i32_iu8 v130, v126, v111, v124 neg_lo:[1,1,0]
	v_and_b32_e32 v131, 0xf0f0f0f, v74
	v_dot4_i32_iu8 v145, v125, v109, v127 neg_lo:[1,1,0]
	ds_load_b128 v[124:127], v142 offset:912
	v_and_b32_e32 v98, 0xf0f0f0f, v98
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v96, v96, v100, v130 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v99, 4, v99
	v_and_b32_e32 v130, 0xf0f0f0f, v75
	v_lshrrev_b32_e32 v72, 4, v72
	v_dot4_i32_iu8 v131, v131, v110, v145 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v96, v97, v101, v96 neg_lo:[1,1,0]
	v_and_b32_e32 v97, 0xf0f0f0f, v99
	v_lshrrev_b32_e32 v73, 4, v73
	v_and_b32_e32 v72, 0xf0f0f0f, v72
	v_dot4_i32_iu8 v99, v130, v111, v131 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v96, v98, v102, v96 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v74, 4, v74
	v_and_b32_e32 v73, 0xf0f0f0f, v73
	v_lshrrev_b32_e32 v75, 4, v75
	v_dot4_i32_iu8 v72, v72, v100, v99 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v96, v97, v103, v96 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v97, v123
	v_and_b32_e32 v74, 0xf0f0f0f, v74
	v_and_b32_e32 v75, 0xf0f0f0f, v75
	v_dot4_i32_iu8 v72, v73, v101, v72 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v73, v96
	v_dual_mul_f32 v96, v104, v97 :: v_dual_and_b32 v97, 0xf0f0f0f, v64
	v_lshrrev_b32_e32 v64, 4, v64
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v72, v74, v102, v72 neg_lo:[1,1,0]
	v_mul_f32_e32 v98, v186, v128
	v_dual_fmac_f32 v138, v73, v96 :: v_dual_and_b32 v73, 0xf0f0f0f, v65
	v_dot4_i32_iu8 v74, v97, v108, v105 neg_lo:[1,1,0]
	v_and_b32_e32 v96, 0xf0f0f0f, v66
	v_and_b32_e32 v97, 0xf0f0f0f, v60
	v_and_b32_e32 v64, 0xf0f0f0f, v64
	v_lshrrev_b32_e32 v65, 4, v65
	v_dot4_i32_iu8 v73, v73, v109, v74 neg_lo:[1,1,0]
	v_and_b32_e32 v74, 0xf0f0f0f, v67
	v_dot4_i32_iu8 v97, v97, v108, v105 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v66, 4, v66
	v_and_b32_e32 v65, 0xf0f0f0f, v65
	v_dot4_i32_iu8 v73, v96, v110, v73 neg_lo:[1,1,0]
	v_and_b32_e32 v96, 0xf0f0f0f, v61
	v_lshrrev_b32_e32 v60, 4, v60
	v_and_b32_e32 v66, 0xf0f0f0f, v66
	v_lshrrev_b32_e32 v67, 4, v67
	v_dot4_i32_iu8 v73, v74, v111, v73 neg_lo:[1,1,0]
	v_and_b32_e32 v74, 0xf0f0f0f, v62
	v_dot4_i32_iu8 v96, v96, v109, v97 neg_lo:[1,1,0]
	v_and_b32_e32 v60, 0xf0f0f0f, v60
	v_lshrrev_b32_e32 v61, 4, v61
	v_dot4_i32_iu8 v64, v64, v100, v73 neg_lo:[1,1,0]
	v_and_b32_e32 v73, 0xf0f0f0f, v63
	v_dot4_i32_iu8 v74, v74, v110, v96 neg_lo:[1,1,0]
	v_and_b32_e32 v67, 0xf0f0f0f, v67
	v_lshrrev_b32_e32 v62, 4, v62
	v_dot4_i32_iu8 v64, v65, v101, v64 neg_lo:[1,1,0]
	v_and_b32_e32 v61, 0xf0f0f0f, v61
	v_dot4_i32_iu8 v65, v73, v111, v74 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v72, v75, v103, v72 neg_lo:[1,1,0]
	v_and_b32_e32 v62, 0xf0f0f0f, v62
	v_dot4_i32_iu8 v64, v66, v102, v64 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v66, 3, v107
	v_dot4_i32_iu8 v60, v60, v100, v65 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v75, v122
	v_lshrrev_b32_e32 v63, 4, v63
	v_dot4_i32_iu8 v64, v67, v103, v64 neg_lo:[1,1,0]
	v_sub_nc_u32_e32 v66, 0, v66
	v_dot4_i32_iu8 v60, v61, v101, v60 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v61, v121
	v_cvt_f32_i32_e32 v72, v72
	v_cvt_f32_i32_e32 v64, v64
	v_mul_f32_e32 v65, v104, v75
	v_dot4_i32_iu8 v60, v62, v102, v60 neg_lo:[1,1,0]
	v_dual_mul_f32 v61, v104, v61 :: v_dual_and_b32 v62, 0xf0f0f0f, v36
	v_and_b32_e32 v63, 0xf0f0f0f, v63
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_fmac_f32_e32 v139, v72, v65
	v_dual_fmac_f32 v140, v64, v61 :: v_dual_and_b32 v65, 0xf0f0f0f, v28
	v_and_b32_e32 v61, 0xf0f0f0f, v37
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v62, v62, v112, v66 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v60, v63, v103, v60 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v63, v120
	v_and_b32_e32 v64, 0xf0f0f0f, v38
	v_lshrrev_b32_e32 v36, 4, v36
	v_dot4_i32_iu8 v61, v61, v113, v62 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v65, v65, v112, v66 neg_lo:[1,1,0]
	v_mul_f32_e32 v62, v104, v63
	v_and_b32_e32 v63, 0xf0f0f0f, v39
	v_and_b32_e32 v36, 0xf0f0f0f, v36
	v_dot4_i32_iu8 v61, v64, v114, v61 neg_lo:[1,1,0]
	v_and_b32_e32 v64, 0xf0f0f0f, v29
	v_lshrrev_b32_e32 v37, 4, v37
	v_lshrrev_b32_e32 v28, 4, v28
	v_lshrrev_b32_e32 v38, 4, v38
	v_dot4_i32_iu8 v61, v63, v115, v61 neg_lo:[1,1,0]
	v_and_b32_e32 v63, 0xf0f0f0f, v30
	v_dot4_i32_iu8 v64, v64, v113, v65 neg_lo:[1,1,0]
	v_and_b32_e32 v37, 0xf0f0f0f, v37
	v_and_b32_e32 v28, 0xf0f0f0f, v28
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v36, v36, v124, v61 neg_lo:[1,1,0]
	v_and_b32_e32 v61, 0xf0f0f0f, v31
	v_dot4_i32_iu8 v63, v63, v114, v64 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v29, 4, v29
	v_and_b32_e32 v38, 0xf0f0f0f, v38
	v_dot4_i32_iu8 v36, v37, v125, v36 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v39, 4, v39
	v_dot4_i32_iu8 v37, v61, v115, v63 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v30, 4, v30
	v_and_b32_e32 v29, 0xf0f0f0f, v29
	v_dot4_i32_iu8 v36, v38, v126, v36 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v39
	v_dot4_i32_iu8 v28, v28, v124, v37 neg_lo:[1,1,0]
	v_and_b32_e32 v30, 0xf0f0f0f, v30
	v_cvt_f32_f16_e32 v37, v119
	v_and_b32_e32 v61, 0xf0f0f0f, v9
	v_dot4_i32_iu8 v36, v39, v127, v36 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v28, v29, v125, v28 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v8
	v_fmac_f32_e32 v141, v129, v98
	v_cvt_f32_i32_e32 v60, v60
	v_cvt_f32_i32_e32 v29, v36
	v_dot4_i32_iu8 v28, v30, v126, v28 neg_lo:[1,1,0]
	s_wait_loadcnt 0x21
	v_and_b32_e32 v30, 0xf0f0f0f, v12
	v_mul_f32_e32 v36, v106, v37
	v_and_b32_e32 v37, 0xf0f0f0f, v13
	v_dot4_i32_iu8 v39, v39, v112, v66 neg_lo:[1,1,0]
	v_and_b32_e32 v38, 0xf0f0f0f, v14
	v_dot4_i32_iu8 v30, v30, v112, v66 neg_lo:[1,1,0]
	v_dual_fmac_f32 v141, v60, v62 :: v_dual_and_b32 v60, 0xf0f0f0f, v15
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v39, v61, v113, v39 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v12, 4, v12
	v_dot4_i32_iu8 v30, v37, v113, v30 neg_lo:[1,1,0]
	v_and_b32_e32 v37, 0xf0f0f0f, v10
	v_lshrrev_b32_e32 v8, 4, v8
	v_lshrrev_b32_e32 v13, 4, v13
	v_and_b32_e32 v12, 0xf0f0f0f, v12
	v_dot4_i32_iu8 v30, v38, v114, v30 neg_lo:[1,1,0]
	v_and_b32_e32 v38, 0xf0f0f0f, v11
	v_dot4_i32_iu8 v37, v37, v114, v39 neg_lo:[1,1,0]
	v_and_b32_e32 v8, 0xf0f0f0f, v8
	v_lshrrev_b32_e32 v9, 4, v9
	v_dot4_i32_iu8 v30, v60, v115, v30 neg_lo:[1,1,0]
	v_and_b32_e32 v13, 0xf0f0f0f, v13
	v_dot4_i32_iu8 v37, v38, v115, v37 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v14, 4, v14
	v_lshrrev_b32_e32 v10, 4, v10
	v_dot4_i32_iu8 v12, v12, v124, v30 neg_lo:[1,1,0]
	v_and_b32_e32 v9, 0xf0f0f0f, v9
	v_dot4_i32_iu8 v8, v8, v124, v37 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v31, 4, v31
	v_and_b32_e32 v14, 0xf0f0f0f, v14
	v_lshrrev_b32_e32 v15, 4, v15
	v_dot4_i32_iu8 v12, v13, v125, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v10, 0xf0f0f0f, v10
	v_lshrrev_b32_e32 v11, 4, v11
	v_dot4_i32_iu8 v8, v9, v125, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v31, 0xf0f0f0f, v31
	v_and_b32_e32 v13, 0xf0f0f0f, v15
	v_dot4_i32_iu8 v12, v14, v126, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v11, 0xf0f0f0f, v11
	v_dot4_i32_iu8 v8, v10, v126, v8 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v9, v31, v127, v28 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v10, v116
	v_dot4_i32_iu8 v12, v13, v127, v12 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v13, v117
	v_dot4_i32_iu8 v8, v11, v127, v8 neg_lo:[1,1,0]
	v_cvt_f32_f16_e32 v11, v118
	v_cvt_f32_i32_e32 v9, v9
	v_mul_f32_e32 v10, v106, v10
	v_cvt_f32_i32_e32 v12, v12
	v_mul_f32_e32 v13, v106, v13
	v_cvt_f32_i32_e32 v8, v8
	v_dual_mul_f32 v11, v106, v11 :: v_dual_fmac_f32 v138, v29, v36
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dual_fmac_f32 v139, v9, v10 :: v_dual_fmac_f32 v140, v12, v13
	;;#ASMSTART
	;;#ASMEND
	v_fmac_f32_e32 v141, v8, v11
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	; sched_barrier mask(0x00000000)
	s_wait_loadcnt 0x20
	v_lshrrev_b32_e32 v8, 16, v56
	v_cvt_f32_f16_e32 v9, v56
	v_lshrrev_b32_e32 v10, 16, v57
	v_cvt_f32_f16_e32 v11, v57
	v_lshrrev_b32_e32 v12, 16, v58
	v_cvt_f32_f16_e32 v8, v8
	v_cvt_f32_f16_e32 v14, v58
	v_cvt_f32_f16_e32 v10, v10
	v_lshrrev_b32_e32 v15, 16, v59
	v_cvt_f32_f16_e32 v12, v12
	v_max_num_f32_e64 v13, |v9|, |v8|
	v_cvt_f32_f16_e32 v28, v59
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cvt_f32_f16_e32 v15, v15
	v_max3_num_f32 v13, v13, |v11|, |v10|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v13, v13, |v14|, |v12|
	v_max3_num_f32 v13, v13, |v28|, |v15|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mov_b32_dpp v29, v13 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_num_f32_e32 v29, v29, v29
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v13, v13, v29
	v_mov_b32_dpp v29, v13 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v29, v29, v29
	v_max_num_f32_e32 v13, v13, v29
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v29, null, 0x42fe0000, 0x42fe0000, v13
	v_div_scale_f32 v36, vcc_lo, v13, 0x42fe0000, v13
	v_rcp_f32_e32 v30, v29
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v31, -v29, v30, 1.0
	v_fmac_f32_e32 v30, v31, v30
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v31, v36, v30
	v_fma_f32 v37, -v29, v31, v36
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v31, v37, v30
	v_fma_f32 v29, -v29, v31, v36
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_fmas_f32 v29, v29, v30, v31
	v_div_fixup_f32 v13, v29, 0x42fe0000, v13
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v29, null, v13, v13, 1.0
	v_div_scale_f32 v36, vcc_lo, 1.0, v13, 1.0
	v_rcp_f32_e32 v30, v29
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v31, -v29, v30, 1.0
	v_fmac_f32_e32 v30, v31, v30
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v31, v36, v30
	v_fma_f32 v37, -v29, v31, v36
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_fmac_f32_e32 v31, v37, v30
	v_fma_mix_f32 v37, v56, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_f32 v29, -v29, v31, v36
	v_fma_mix_f32 v36, v56, 0, 0 op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_div_fmas_f32 v29, v29, v30, v31
	v_cmp_lt_f32_e64 vcc_lo, 0x200000, |v13|
	v_fma_mix_f32 v31, v58, 0, v36 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v36, v58, 0, v37 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v37, v57, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_div_fixup_f32 v29, v29, v13, 1.0
	v_fma_mix_f32 v30, v57, 0, 0 op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_cndmask_b32_e32 v29, 0, v29, vcc_lo
	v_fma_mix_f32 v30, v59, 0, v30 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v28, v29, v28
	v_bfi_b32 v58, 0x7fffffff, s3, v28
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_add_f32 v28, v28, v58 :: v_dual_add_f32 v31, v31, v36
	v_mul_f32_e32 v10, v29, v10
	v_mul_f32_e32 v8, v29, v8
	v_mul_f32_e32 v12, v29, v12
	v_fma_mix_f32 v36, v59, 0, v37 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_add_f32_e32 v30, v30, v31
	v_bfi_b32 v39, 0x7fffffff, s3, v10
	v_bfi_b32 v37, 0x7fffffff, s3, v8
	v_bfi_b32 v57, 0x7fffffff, s3, v12
	v_mul_f32_e32 v11, v29, v11
	v_lshrrev_b32_e32 v31, 16, v13
	v_add_f32_e32 v10, v10, v39
	v_add_f32_e32 v8, v8, v37
	v_add_f32_e32 v12, v12, v57
	v_bfi_b32 v38, 0x7fffffff, s3, v11
	;;#ASMSTART
	v_cvt_i32_f32 v8, v8
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_1)
	v_dual_mul_f32 v9, v29, v9 :: v_dual_lshlrev_b32 v8, 8, v8
	;;#ASMSTART
	v_cvt_i32_f32 v10, v10
	;;#ASMEND
	v_dual_mul_f32 v15, v29, v15 :: v_dual_lshlrev_b32 v10, 24, v10
	v_add_f32_e32 v11, v11, v38
	;;#ASMSTART
	v_cvt_i32_f32 v11, v11
	;;#ASMEND
	v_lshlrev_b32_e32 v11, 16, v11
	s_delay_alu instid0(VALU_DEP_3)
	v_bfi_b32 v59, 0x7fffffff, s3, v15
	v_mul_f32_e32 v14, v29, v14
	v_bfi_b32 v29, 0x7fffffff, s3, v9
	;;#ASMSTART
	v_cvt_i32_f32 v12, v12
	;;#ASMEND
	v_lshlrev_b32_e32 v12, 8, v12
	v_and_b32_e32 v11, 0xff0000, v11
	v_add_f32_e32 v15, v15, v59
	v_add_f32_e32 v9, v9, v29
	;;#ASMSTART
	v_cvt_i32_f32 v9, v9
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_1)
	v_perm_b32 v8, v8, v9, 0xc0c0500
	v_bfi_b32 v56, 0x7fffffff, s3, v14
	;;#ASMSTART
	v_cvt_i32_f32 v28, v28
	;;#ASMEND
	v_lshlrev_b32_e32 v28, 16, v28
	;;#ASMSTART
	v_cvt_i32_f32 v9, v15
	;;#ASMEND
	v_or3_b32 v8, v8, v11, v10
	v_add_f32_e32 v10, v36, v30
	v_cvt_f16_f32_e32 v11, v13
	v_dual_add_f32 v14, v14, v56 :: v_dual_and_b32 v13, 0xffff8000, v31
	;;#ASMSTART
	v_cvt_i32_f32 v14, v14
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_add_f32_dpp v10, v10, v10 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_and_b32_e32 v15, 0xff0000, v28
	v_or_b32_e32 v11, v13, v11
	v_perm_b32 v12, v12, v14, 0xc0c0500
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_f32_dpp v10, v10, v10 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_cvt_f32_f16_e32 v11, v11
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_cmp_o_f32_e32 vcc_lo, v10, v10
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v10, 0x7fc00000, v11 :: v_dual_lshlrev_b32 v9, 24, v9
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_or3_b32 v9, v12, v15, v9
	v_dot4_i32_iu8 v12, v8, 0x1010101, 0 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v12, v9, 0x1010101, v12 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_dpp v12, v12, v12 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_nc_u32_dpp v11, v12, v12 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	ds_store_b64 v144, v[8:9] offset:1312
	ds_store_b64 v143, v[10:11] offset:2368
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_load_b128 v[104:107], v132, s[4:5] offset:4096
	; sched_barrier mask(0x00000000)
	v_add_nc_u32_e32 v8, 0x480, v133
	v_add_nc_u32_e32 v9, 0x480, v135
	v_add_nc_u32_e32 v10, 0x480, v147
	v_add_nc_u32_e32 v12, 0x480, v134
	s_clause 0x1f
	global_load_u16 v178, v8, s[6:7]
	global_load_b128 v[128:131], v8, s[6:7] offset:2
	global_load_u16 v174, v8, s[6:7] offset:144
	global_load_b128 v[124:127], v9, s[6:7] offset:2
	global_load_u16 v173, v9, s[6:7] offset:144
	global_load_b128 v[120:123], v10, s[6:7] offset:2
	global_load_u16 v172, v10, s[6:7] offset:144
	global_load_b128 v[116:119], v12, s[6:7] offset:2
	global_load_u16 v167, v12, s[6:7] offset:144
	global_load_b128 v[112:115], v8, s[6:7] offset:146
	global_load_u16 v165, v8, s[6:7] offset:288
	global_load_b128 v[108:111], v9, s[6:7] offset:146
	global_load_u16 v163, v9, s[6:7] offset:288
	global_load_b128 v[100:103], v10, s[6:7] offset:146
	global_load_u16 v162, v10, s[6:7] offset:288
	global_load_b128 v[96:99], v12, s[6:7] offset:146
	global_load_u16 v160, v12, s[6:7] offset:288
	global_load_b128 v[72:75], v8, s[6:7] offset:290
	global_load_u16 v156, v8, s[6:7] offset:432
	global_load_u16 v177, v9, s[6:7]
	global_load_b128 v[36:39], v8, s[6:7] offset:434
	global_load_b128 v[64:67], v9, s[6:7] offset:290
	global_load_u16 v151, v9, s[6:7] offset:432
	global_load_u16 v176, v10, s[6:7]
	global_load_b128 v[28:31], v9, s[6:7] offset:434
	global_load_b128 v[60:63], v10, s[6:7] offset:290
	global_load_u16 v152, v10, s[6:7] offset:432
	global_load_u16 v175, v12, s[6:7]
	global_load_b128 v[8:11], v10, s[6:7] offset:434
	global_load_b128 v[56:59], v12, s[6:7] offset:290
	global_load_u16 v150, v12, s[6:7] offset:432
	global_load_b128 v[12:15], v12, s[6:7] offset:434
	; sched_barrier mask(0x00000000)
	v_add_nc_u32_e32 v145, 0x800, v146
	ds_load_b128 v[180:183], v142 offset:1312
	ds_load_b128 v[184:187], v142 offset:1840
	s_wait_loadcnt 0x2d
	v_cvt_f32_f16_e64 v179, v179
	v_lshrrev_b32_e32 v200, 4, v88
	v_cvt_f32_f16_e64 v171, v171
	ds_load_2addr_b64 v[188:191], v145 offset0:40 offset1:48
	v_and_b32_e32 v194, 0xf0f0f0f, v94
	v_and_b32_e32 v192, 0xf0f0f0f, v92
	v_and_b32_e32 v193, 0xf0f0f0f, v93
	v_and_b32_e32 v195, 0xf0f0f0f, v95
	v_lshrrev_b32_e32 v92, 4, v92
	v_lshrrev_b32_e32 v93, 4, v93
	v_lshrrev_b32_e32 v94, 4, v94
	v_lshrrev_b32_e32 v95, 4, v95
	v_and_b32_e32 v198, 0xf0f0f0f, v90
	v_and_b32_e32 v92, 0xf0f0f0f, v92
	v_and_b32_e32 v93, 0xf0f0f0f, v93
	v_and_b32_e32 v94, 0xf0f0f0f, v94
	v_and_b32_e32 v95, 0xf0f0f0f, v95
	v_and_b32_e32 v204, 0xf0f0f0f, v84
	v_and_b32_e32 v205, 0xf0f0f0f, v85
	v_and_b32_e32 v206, 0xf0f0f0f, v86
	v_and_b32_e32 v199, 0xf0f0f0f, v91
	v_lshrrev_b32_e32 v207, 4, v84
	s_wait_dscnt 0x0
	v_dual_mul_f32 v179, v188, v179 :: v_dual_and_b32 v212, 0xf0f0f0f, v80
	v_and_b32_e32 v196, 0xf0f0f0f, v88
	v_lshlrev_b32_e32 v88, 3, v189
	v_and_b32_e32 v189, 0xf0f0f0f, v87
	v_lshrrev_b32_e32 v208, 4, v85
	v_and_b32_e32 v213, 0xf0f0f0f, v81
	v_lshrrev_b32_e32 v209, 4, v86
	v_sub_nc_u32_e32 v210, 0, v88
	v_lshrrev_b32_e32 v211, 4, v87
	v_and_b32_e32 v214, 0xf0f0f0f, v83
	v_lshrrev_b32_e32 v80, 4, v80
	ds_load_b128 v[84:87], v142 offset:1440
	v_dot4_i32_iu8 v88, v192, v180, v210 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v196, v196, v180, v210 neg_lo:[1,1,0]
	v_and_b32_e32 v192, 0xf0f0f0f, v82
	v_and_b32_e32 v80, 0xf0f0f0f, v80
	v_lshrrev_b32_e32 v81, 4, v81
	v_dot4_i32_iu8 v193, v193, v181, v88 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v82, 4, v82
	v_lshrrev_b32_e32 v83, 4, v83
	v_lshrrev_b32_e32 v201, 4, v89
	v_and_b32_e32 v81, 0xf0f0f0f, v81
	v_dot4_i32_iu8 v193, v194, v182, v193 neg_lo:[1,1,0]
	v_and_b32_e32 v194, 0xf0f0f0f, v200
	v_and_b32_e32 v82, 0xf0f0f0f, v82
	v_and_b32_e32 v83, 0xf0f0f0f, v83
	v_lshrrev_b32_e32 v202, 4, v90
	v_dot4_i32_iu8 v193, v195, v183, v193 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v203, 4, v91
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_dot4_i32_iu8 v92, v92, v184, v193 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v92, v93, v185, v92 neg_lo:[1,1,0]
	v_and_b32_e32 v93, 0xf0f0f0f, v208
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v92, v94, v186, v92 neg_lo:[1,1,0]
	v_and_b32_e32 v94, 0xf0f0f0f, v211
	v_dot4_i32_iu8 v92, v95, v187, v92 neg_lo:[1,1,0]
	v_mul_f32_e32 v95, v188, v171
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_cvt_f32_i32_e32 v92, v92
	v_dual_fmac_f32 v138, v92, v95 :: v_dual_and_b32 v197, 0xf0f0f0f, v89
	ds_load_b128 v[88:91], v142 offset:1968
	v_and_b32_e32 v95, 0xf0f0f0f, v68
	v_lshrrev_b32_e32 v68, 4, v68
	v_dot4_i32_iu8 v196, v197, v181, v196 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_and_b32_e32 v68, 0xf0f0f0f, v68
	v_dot4_i32_iu8 v196, v198, v182, v196 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v198, v204, v180, v210 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v180, v212, v180, v210 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v196, v199, v183, v196 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v198, v205, v181, v198 neg_lo:[1,1,0]
	v_and_b32_e32 v199, 0xf0f0f0f, v207
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v171, v213, v181, v180 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v194, v194, v184, v196 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v198, v206, v182, v198 neg_lo:[1,1,0]
	v_and_b32_e32 v196, 0xf0f0f0f, v209
	v_dot4_i32_iu8 v171, v192, v182, v171 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v189, v189, v183, v198 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v92, v214, v183, v171 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v180, v199, v184, v189 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v80, v80, v184, v92 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v93, v93, v185, v180 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v80, v81, v185, v80 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v93, v196, v186, v93 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v80, v82, v186, v80 neg_lo:[1,1,0]
	v_and_b32_e32 v82, 0xf0f0f0f, v76
	v_lshrrev_b32_e32 v76, 4, v76
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v92, v94, v187, v93 neg_lo:[1,1,0]
	s_wait_loadcnt 0x29
	v_cvt_f32_f16_e64 v93, v170
	v_dot4_i32_iu8 v80, v83, v187, v80 neg_lo:[1,1,0]
	v_and_b32_e32 v83, 0xf0f0f0f, v77
	v_and_b32_e32 v94, 0xf0f0f0f, v79
	v_cvt_f32_i32_e32 v81, v92
	v_dual_mul_f32 v93, v188, v93 :: v_dual_lshlrev_b32 v92, 3, v191
	v_and_b32_e32 v76, 0xf0f0f0f, v76
	v_lshrrev_b32_e32 v77, 4, v77
	v_lshrrev_b32_e32 v79, 4, v79
	s_delay_alu instid0(VALU_DEP_4)
	v_sub_nc_u32_e32 v92, 0, v92
	v_dual_fmac_f32 v140, v81, v93 :: v_dual_and_b32 v93, 0xf0f0f0f, v78
	v_lshrrev_b32_e32 v78, 4, v78
	v_and_b32_e32 v77, 0xf0f0f0f, v77
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v82, v82, v84, v92 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v95, v95, v84, v92 neg_lo:[1,1,0]
	s_wait_loadcnt 0x25
	v_cvt_f32_f16_e64 v81, v169
	v_and_b32_e32 v78, 0xf0f0f0f, v78
	v_dot4_i32_iu8 v82, v83, v85, v82 neg_lo:[1,1,0]
	v_and_b32_e32 v83, 0xf0f0f0f, v69
	v_lshrrev_b32_e32 v69, 4, v69
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v82, v93, v86, v82 neg_lo:[1,1,0]
	v_and_b32_e32 v93, 0xf0f0f0f, v70
	v_dot4_i32_iu8 v83, v83, v85, v95 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v70, 4, v70
	v_and_b32_e32 v69, 0xf0f0f0f, v69
	v_dot4_i32_iu8 v82, v94, v87, v82 neg_lo:[1,1,0]
	v_and_b32_e32 v94, 0xf0f0f0f, v71
	v_dot4_i32_iu8 v83, v93, v86, v83 neg_lo:[1,1,0]
	v_and_b32_e32 v70, 0xf0f0f0f, v70
	v_lshrrev_b32_e32 v71, 4, v71
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v76, v76, v88, v82 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v82, v94, v87, v83 neg_lo:[1,1,0]
	v_and_b32_e32 v83, 0xf0f0f0f, v40
	v_and_b32_e32 v71, 0xf0f0f0f, v71
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v76, v77, v89, v76 neg_lo:[1,1,0]
	v_and_b32_e32 v77, 0xf0f0f0f, v79
	v_dot4_i32_iu8 v68, v68, v88, v82 neg_lo:[1,1,0]
	v_and_b32_e32 v79, 0xf0f0f0f, v50
	v_lshrrev_b32_e32 v50, 4, v50
	v_dot4_i32_iu8 v76, v78, v90, v76 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v78, v80
	v_dot4_i32_iu8 v68, v69, v89, v68 neg_lo:[1,1,0]
	v_and_b32_e32 v80, 0xf0f0f0f, v51
	v_lshrrev_b32_e32 v51, 4, v51
	v_dot4_i32_iu8 v69, v77, v91, v76 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v76, v168
	v_dot4_i32_iu8 v68, v70, v90, v68 neg_lo:[1,1,0]
	v_dual_mul_f32 v77, v188, v81 :: v_dual_and_b32 v50, 0xf0f0f0f, v50
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_cvt_f32_i32_e32 v69, v69
	v_mul_f32_e32 v70, v190, v76
	v_and_b32_e32 v76, 0xf0f0f0f, v52
	v_dot4_i32_iu8 v68, v71, v91, v68 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v71, v166
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_fmac_f32 v141, v78, v77 :: v_dual_fmac_f32 v138, v69, v70
	v_and_b32_e32 v69, 0xf0f0f0f, v53
	v_dot4_i32_iu8 v70, v76, v84, v92 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v76, v68
	v_dual_mul_f32 v77, v190, v71 :: v_dual_and_b32 v68, 0xf0f0f0f, v54
	v_lshrrev_b32_e32 v52, 4, v52
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v69, v69, v85, v70 neg_lo:[1,1,0]
	v_and_b32_e32 v70, 0xf0f0f0f, v55
	v_lshrrev_b32_e32 v53, 4, v53
	v_and_b32_e32 v71, 0xf0f0f0f, v48
	v_and_b32_e32 v52, 0xf0f0f0f, v52
	v_dot4_i32_iu8 v68, v68, v86, v69 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v54, 4, v54
	v_and_b32_e32 v69, 0xf0f0f0f, v53
	v_and_b32_e32 v53, 0xf0f0f0f, v49
	v_dot4_i32_iu8 v71, v71, v84, v92 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v68, v70, v87, v68 neg_lo:[1,1,0]
	v_and_b32_e32 v70, 0xf0f0f0f, v54
	v_lshrrev_b32_e32 v78, 4, v55
	v_lshrrev_b32_e32 v48, 4, v48
	v_dot4_i32_iu8 v71, v53, v85, v71 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v68, v52, v88, v68 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v49, 4, v49
	v_and_b32_e32 v78, 0xf0f0f0f, v78
	v_and_b32_e32 v48, 0xf0f0f0f, v48
	v_dot4_i32_iu8 v71, v79, v86, v71 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v68, v69, v89, v68 neg_lo:[1,1,0]
	v_and_b32_e32 v49, 0xf0f0f0f, v49
	ds_load_2addr_b64 v[52:55], v145 offset0:56 offset1:64
	v_and_b32_e32 v195, 0xf0f0f0f, v201
	v_dot4_i32_iu8 v79, v80, v87, v71 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v80, v70, v90, v68 neg_lo:[1,1,0]
	v_and_b32_e32 v193, 0xf0f0f0f, v203
	ds_load_b128 v[68:71], v142 offset:1568
	v_dot4_i32_iu8 v194, v195, v185, v194 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v48, v48, v88, v79 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v78, v78, v91, v80 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v79, v164
	v_and_b32_e32 v51, 0xf0f0f0f, v51
	v_and_b32_e32 v80, 0xf0f0f0f, v44
	v_dot4_i32_iu8 v48, v49, v89, v48 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v49, v78
	v_mul_f32_e32 v78, v190, v79
	v_and_b32_e32 v82, 0xf0f0f0f, v45
	v_lshrrev_b32_e32 v44, 4, v44
	v_dot4_i32_iu8 v48, v50, v90, v48 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v45, 4, v45
	v_fmac_f32_e32 v140, v49, v78
	v_and_b32_e32 v197, 0xf0f0f0f, v202
	s_wait_dscnt 0x1
	v_lshlrev_b32_e32 v53, 3, v53
	v_dot4_i32_iu8 v81, v51, v91, v48 neg_lo:[1,1,0]
	ds_load_b128 v[48:51], v142 offset:2096
	v_and_b32_e32 v44, 0xf0f0f0f, v44
	v_dot4_i32_iu8 v194, v197, v186, v194 neg_lo:[1,1,0]
	v_sub_nc_u32_e32 v53, 0, v53
	v_cvt_f32_i32_e32 v85, v81
	v_and_b32_e32 v81, 0xf0f0f0f, v46
	v_lshrrev_b32_e32 v46, 4, v46
	v_dot4_i32_iu8 v181, v193, v187, v194 neg_lo:[1,1,0]
	v_and_b32_e32 v45, 0xf0f0f0f, v45
	v_and_b32_e32 v87, 0xf0f0f0f, v42
	v_lshrrev_b32_e32 v40, 4, v40
	v_and_b32_e32 v46, 0xf0f0f0f, v46
	v_cvt_f32_i32_e32 v180, v181
	v_lshrrev_b32_e32 v42, 4, v42
	v_cvt_f32_f16_e64 v84, v161
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_dual_fmac_f32 v139, v180, v179 :: v_dual_and_b32 v40, 0xf0f0f0f, v40
	v_dual_fmac_f32 v139, v76, v77 :: v_dual_and_b32 v42, 0xf0f0f0f, v42
	ds_load_b128 v[76:79], v142 offset:1696
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v80, v80, v68, v53 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v83, v83, v68, v53 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v80, v82, v69, v80 neg_lo:[1,1,0]
	v_and_b32_e32 v82, 0xf0f0f0f, v47
	v_lshrrev_b32_e32 v47, 4, v47
	v_dot4_i32_iu8 v80, v81, v70, v80 neg_lo:[1,1,0]
	v_and_b32_e32 v81, 0xf0f0f0f, v41
	v_lshrrev_b32_e32 v41, 4, v41
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v86, v82, v71, v80 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v88, v81, v69, v83 neg_lo:[1,1,0]
	ds_load_b128 v[80:83], v142 offset:2224
	v_and_b32_e32 v41, 0xf0f0f0f, v41
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v44, v44, v48, v86 neg_lo:[1,1,0]
	v_and_b32_e32 v86, 0xf0f0f0f, v43
	v_dot4_i32_iu8 v87, v87, v70, v88 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v43, 4, v43
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v44, v45, v49, v44 neg_lo:[1,1,0]
	v_and_b32_e32 v45, 0xf0f0f0f, v47
	v_dot4_i32_iu8 v47, v86, v71, v87 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_and_b32_e32 v43, 0xf0f0f0f, v43
	v_dot4_i32_iu8 v44, v46, v50, v44 neg_lo:[1,1,0]
	v_mul_f32_e32 v46, v190, v84
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v40, v40, v48, v47 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v44, v45, v51, v44 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v45, v159
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v40, v41, v49, v40 neg_lo:[1,1,0]
	v_fmac_f32_e32 v141, v85, v46
	v_cvt_f32_i32_e32 v41, v44
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v44, v52, v45 :: v_dual_and_b32 v45, 0xf0f0f0f, v32
	v_dot4_i32_iu8 v40, v42, v50, v40 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v32, 4, v32
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dual_fmac_f32 v138, v41, v44 :: v_dual_and_b32 v41, 0xf0f0f0f, v33
	v_dot4_i32_iu8 v42, v45, v68, v53 neg_lo:[1,1,0]
	v_and_b32_e32 v44, 0xf0f0f0f, v34
	s_wait_loadcnt 0x23
	v_and_b32_e32 v45, 0xf0f0f0f, v24
	v_and_b32_e32 v32, 0xf0f0f0f, v32
	v_lshrrev_b32_e32 v33, 4, v33
	v_dot4_i32_iu8 v41, v41, v69, v42 neg_lo:[1,1,0]
	v_and_b32_e32 v42, 0xf0f0f0f, v35
	v_dot4_i32_iu8 v45, v45, v68, v53 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v34, 4, v34
	v_and_b32_e32 v33, 0xf0f0f0f, v33
	v_dot4_i32_iu8 v41, v44, v70, v41 neg_lo:[1,1,0]
	v_and_b32_e32 v44, 0xf0f0f0f, v25
	v_lshrrev_b32_e32 v24, 4, v24
	v_and_b32_e32 v34, 0xf0f0f0f, v34
	v_lshrrev_b32_e32 v35, 4, v35
	v_dot4_i32_iu8 v41, v42, v71, v41 neg_lo:[1,1,0]
	v_and_b32_e32 v42, 0xf0f0f0f, v26
	v_dot4_i32_iu8 v44, v44, v69, v45 neg_lo:[1,1,0]
	v_and_b32_e32 v24, 0xf0f0f0f, v24
	v_lshrrev_b32_e32 v25, 4, v25
	v_dot4_i32_iu8 v32, v32, v48, v41 neg_lo:[1,1,0]
	v_and_b32_e32 v41, 0xf0f0f0f, v27
	v_dot4_i32_iu8 v42, v42, v70, v44 neg_lo:[1,1,0]
	v_and_b32_e32 v35, 0xf0f0f0f, v35
	v_lshrrev_b32_e32 v26, 4, v26
	v_dot4_i32_iu8 v32, v33, v49, v32 neg_lo:[1,1,0]
	v_and_b32_e32 v25, 0xf0f0f0f, v25
	v_dot4_i32_iu8 v33, v41, v71, v42 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v40, v43, v51, v40 neg_lo:[1,1,0]
	v_and_b32_e32 v26, 0xf0f0f0f, v26
	v_dot4_i32_iu8 v32, v34, v50, v32 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v34, 3, v55
	v_dot4_i32_iu8 v24, v24, v48, v33 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v43, v158
	v_lshrrev_b32_e32 v27, 4, v27
	v_dot4_i32_iu8 v32, v35, v51, v32 neg_lo:[1,1,0]
	v_sub_nc_u32_e32 v34, 0, v34
	v_dot4_i32_iu8 v24, v25, v49, v24 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v25, v157
	v_cvt_f32_i32_e32 v40, v40
	v_cvt_f32_i32_e32 v32, v32
	v_mul_f32_e32 v33, v52, v43
	v_dot4_i32_iu8 v24, v26, v50, v24 neg_lo:[1,1,0]
	v_dual_mul_f32 v25, v52, v25 :: v_dual_and_b32 v26, 0xf0f0f0f, v20
	v_and_b32_e32 v27, 0xf0f0f0f, v27
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_fmac_f32_e32 v139, v40, v33
	v_dual_fmac_f32 v140, v32, v25 :: v_dual_and_b32 v33, 0xf0f0f0f, v16
	v_and_b32_e32 v25, 0xf0f0f0f, v21
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v26, v26, v76, v34 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v24, v27, v51, v24 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v27, v155
	v_and_b32_e32 v32, 0xf0f0f0f, v22
	v_lshrrev_b32_e32 v20, 4, v20
	v_dot4_i32_iu8 v25, v25, v77, v26 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v33, v33, v76, v34 neg_lo:[1,1,0]
	v_mul_f32_e32 v26, v52, v27
	v_and_b32_e32 v27, 0xf0f0f0f, v23
	v_and_b32_e32 v20, 0xf0f0f0f, v20
	v_dot4_i32_iu8 v25, v32, v78, v25 neg_lo:[1,1,0]
	v_and_b32_e32 v32, 0xf0f0f0f, v17
	v_lshrrev_b32_e32 v21, 4, v21
	v_lshrrev_b32_e32 v16, 4, v16
	v_lshrrev_b32_e32 v22, 4, v22
	v_dot4_i32_iu8 v25, v27, v79, v25 neg_lo:[1,1,0]
	v_and_b32_e32 v27, 0xf0f0f0f, v18
	v_dot4_i32_iu8 v32, v32, v77, v33 neg_lo:[1,1,0]
	v_and_b32_e32 v21, 0xf0f0f0f, v21
	v_and_b32_e32 v16, 0xf0f0f0f, v16
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v20, v20, v80, v25 neg_lo:[1,1,0]
	v_and_b32_e32 v25, 0xf0f0f0f, v19
	v_dot4_i32_iu8 v27, v27, v78, v32 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v17, 4, v17
	v_and_b32_e32 v22, 0xf0f0f0f, v22
	v_dot4_i32_iu8 v20, v21, v81, v20 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v23, 4, v23
	v_dot4_i32_iu8 v21, v25, v79, v27 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v18, 4, v18
	v_and_b32_e32 v17, 0xf0f0f0f, v17
	v_dot4_i32_iu8 v20, v22, v82, v20 neg_lo:[1,1,0]
	v_and_b32_e32 v23, 0xf0f0f0f, v23
	v_dot4_i32_iu8 v16, v16, v80, v21 neg_lo:[1,1,0]
	v_and_b32_e32 v18, 0xf0f0f0f, v18
	v_cvt_f32_f16_e64 v21, v154
	s_wait_loadcnt 0x21
	v_and_b32_e32 v25, 0xf0f0f0f, v5
	v_dot4_i32_iu8 v20, v23, v83, v20 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v16, v17, v81, v16 neg_lo:[1,1,0]
	v_and_b32_e32 v23, 0xf0f0f0f, v4
	v_cvt_f32_i32_e32 v24, v24
	v_and_b32_e32 v22, 0xf0f0f0f, v2
	v_cvt_f32_i32_e32 v17, v20
	v_dot4_i32_iu8 v16, v18, v82, v16 neg_lo:[1,1,0]
	v_and_b32_e32 v18, 0xf0f0f0f, v0
	v_mul_f32_e32 v20, v54, v21
	v_and_b32_e32 v21, 0xf0f0f0f, v1
	v_dot4_i32_iu8 v23, v23, v76, v34 neg_lo:[1,1,0]
	v_fmac_f32_e32 v141, v24, v26
	v_dot4_i32_iu8 v18, v18, v76, v34 neg_lo:[1,1,0]
	v_and_b32_e32 v24, 0xf0f0f0f, v3
	v_lshrrev_b32_e32 v0, 4, v0
	v_dot4_i32_iu8 v23, v25, v77, v23 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v4, 4, v4
	v_dot4_i32_iu8 v18, v21, v77, v18 neg_lo:[1,1,0]
	v_and_b32_e32 v21, 0xf0f0f0f, v6
	v_lshrrev_b32_e32 v1, 4, v1
	v_and_b32_e32 v0, 0xf0f0f0f, v0
	v_and_b32_e32 v4, 0xf0f0f0f, v4
	v_dot4_i32_iu8 v18, v22, v78, v18 neg_lo:[1,1,0]
	v_and_b32_e32 v22, 0xf0f0f0f, v7
	v_dot4_i32_iu8 v21, v21, v78, v23 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v5, 4, v5
	v_and_b32_e32 v1, 0xf0f0f0f, v1
	v_dot4_i32_iu8 v18, v24, v79, v18 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v2, 4, v2
	v_dot4_i32_iu8 v21, v22, v79, v21 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v6, 4, v6
	v_and_b32_e32 v5, 0xf0f0f0f, v5
	v_dot4_i32_iu8 v0, v0, v80, v18 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v19, 4, v19
	v_dot4_i32_iu8 v4, v4, v80, v21 neg_lo:[1,1,0]
	v_and_b32_e32 v2, 0xf0f0f0f, v2
	v_lshrrev_b32_e32 v3, 4, v3
	v_dot4_i32_iu8 v0, v1, v81, v0 neg_lo:[1,1,0]
	v_and_b32_e32 v1, 0xf0f0f0f, v6
	v_lshrrev_b32_e32 v6, 4, v7
	v_dot4_i32_iu8 v4, v5, v81, v4 neg_lo:[1,1,0]
	v_and_b32_e32 v19, 0xf0f0f0f, v19
	v_and_b32_e32 v3, 0xf0f0f0f, v3
	v_dot4_i32_iu8 v0, v2, v82, v0 neg_lo:[1,1,0]
	v_and_b32_e32 v2, 0xf0f0f0f, v6
	v_dot4_i32_iu8 v1, v1, v82, v4 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v5, v19, v83, v16 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v4, v148
	v_dot4_i32_iu8 v0, v3, v83, v0 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v3, v149
	v_dot4_i32_iu8 v1, v2, v83, v1 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v2, v153
	v_cvt_f32_i32_e32 v5, v5
	v_mul_f32_e32 v4, v54, v4
	v_cvt_f32_i32_e32 v0, v0
	v_mul_f32_e32 v3, v54, v3
	v_cvt_f32_i32_e32 v1, v1
	v_mul_f32_e32 v2, v54, v2
	v_fmac_f32_e32 v138, v17, v20
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_dual_fmac_f32 v139, v5, v4 :: v_dual_fmac_f32 v140, v0, v3
	;;#ASMSTART
	;;#ASMEND
	v_fmac_f32_e32 v141, v1, v2
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	; sched_barrier mask(0x00000000)
	s_wait_loadcnt 0x20
	v_lshrrev_b32_e32 v0, 16, v104
	v_cvt_f32_f16_e32 v1, v104
	v_lshrrev_b32_e32 v2, 16, v105
	v_cvt_f32_f16_e32 v3, v105
	v_lshrrev_b32_e32 v4, 16, v106
	v_cvt_f32_f16_e32 v0, v0
	v_cvt_f32_f16_e32 v6, v106
	v_cvt_f32_f16_e32 v2, v2
	v_lshrrev_b32_e32 v7, 16, v107
	v_cvt_f32_f16_e32 v4, v4
	v_max_num_f32_e64 v5, |v1|, |v0|
	v_cvt_f32_f16_e32 v16, v107
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cvt_f32_f16_e32 v7, v7
	v_max3_num_f32 v5, v5, |v3|, |v2|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v5, v5, |v6|, |v4|
	v_max3_num_f32 v5, v5, |v16|, |v7|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mov_b32_dpp v17, v5 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_num_f32_e32 v17, v17, v17
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v5, v5, v17
	v_mov_b32_dpp v17, v5 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v17, v17, v17
	v_max_num_f32_e32 v5, v5, v17
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v17, null, 0x42fe0000, 0x42fe0000, v5
	v_div_scale_f32 v20, vcc_lo, v5, 0x42fe0000, v5
	v_rcp_f32_e32 v18, v17
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v19, -v17, v18, 1.0
	v_fmac_f32_e32 v18, v19, v18
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v19, v20, v18
	v_fma_f32 v21, -v17, v19, v20
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v19, v21, v18
	v_fma_f32 v17, -v17, v19, v20
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_fmas_f32 v17, v17, v18, v19
	v_div_fixup_f32 v5, v17, 0x42fe0000, v5
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v17, null, v5, v5, 1.0
	v_div_scale_f32 v20, vcc_lo, 1.0, v5, 1.0
	v_rcp_f32_e32 v18, v17
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v19, -v17, v18, 1.0
	v_fmac_f32_e32 v18, v19, v18
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v19, v20, v18
	v_fma_f32 v21, -v17, v19, v20
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_fmac_f32_e32 v19, v21, v18
	v_fma_mix_f32 v21, v104, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_f32 v17, -v17, v19, v20
	v_fma_mix_f32 v20, v104, 0, 0 op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_div_fmas_f32 v17, v17, v18, v19
	v_cmp_lt_f32_e64 vcc_lo, 0x200000, |v5|
	v_fma_mix_f32 v19, v106, 0, v20 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v20, v106, 0, v21 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v21, v105, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_div_fixup_f32 v17, v17, v5, 1.0
	v_fma_mix_f32 v18, v105, 0, 0 op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_cndmask_b32_e32 v17, 0, v17, vcc_lo
	v_fma_mix_f32 v18, v107, 0, v18 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v16, v17, v16
	v_bfi_b32 v26, 0x7fffffff, s3, v16
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_add_f32 v16, v16, v26 :: v_dual_add_f32 v19, v19, v20
	v_mul_f32_e32 v2, v17, v2
	v_mul_f32_e32 v0, v17, v0
	v_mul_f32_e32 v4, v17, v4
	v_fma_mix_f32 v20, v107, 0, v21 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_add_f32_e32 v18, v18, v19
	v_bfi_b32 v23, 0x7fffffff, s3, v2
	v_bfi_b32 v21, 0x7fffffff, s3, v0
	v_bfi_b32 v25, 0x7fffffff, s3, v4
	v_mul_f32_e32 v3, v17, v3
	v_lshrrev_b32_e32 v19, 16, v5
	v_add_f32_e32 v2, v2, v23
	v_add_f32_e32 v0, v0, v21
	v_add_f32_e32 v4, v4, v25
	v_bfi_b32 v22, 0x7fffffff, s3, v3
	;;#ASMSTART
	v_cvt_i32_f32 v0, v0
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_1)
	v_dual_mul_f32 v1, v17, v1 :: v_dual_lshlrev_b32 v0, 8, v0
	;;#ASMSTART
	v_cvt_i32_f32 v2, v2
	;;#ASMEND
	v_dual_mul_f32 v7, v17, v7 :: v_dual_lshlrev_b32 v2, 24, v2
	v_add_f32_e32 v3, v3, v22
	;;#ASMSTART
	v_cvt_i32_f32 v3, v3
	;;#ASMEND
	v_lshlrev_b32_e32 v3, 16, v3
	s_delay_alu instid0(VALU_DEP_3)
	v_bfi_b32 v27, 0x7fffffff, s3, v7
	v_mul_f32_e32 v6, v17, v6
	v_bfi_b32 v17, 0x7fffffff, s3, v1
	;;#ASMSTART
	v_cvt_i32_f32 v4, v4
	;;#ASMEND
	v_lshlrev_b32_e32 v4, 8, v4
	v_and_b32_e32 v3, 0xff0000, v3
	v_add_f32_e32 v7, v7, v27
	v_add_f32_e32 v1, v1, v17
	;;#ASMSTART
	v_cvt_i32_f32 v1, v1
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_1)
	v_perm_b32 v0, v0, v1, 0xc0c0500
	v_bfi_b32 v24, 0x7fffffff, s3, v6
	;;#ASMSTART
	v_cvt_i32_f32 v16, v16
	;;#ASMEND
	v_lshlrev_b32_e32 v16, 16, v16
	;;#ASMSTART
	v_cvt_i32_f32 v1, v7
	;;#ASMEND
	v_or3_b32 v0, v0, v3, v2
	v_add_f32_e32 v2, v20, v18
	v_cvt_f16_f32_e32 v3, v5
	v_dual_add_f32 v6, v6, v24 :: v_dual_and_b32 v5, 0xffff8000, v19
	;;#ASMSTART
	v_cvt_i32_f32 v6, v6
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_add_f32_dpp v2, v2, v2 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_and_b32_e32 v7, 0xff0000, v16
	v_or_b32_e32 v3, v5, v3
	v_perm_b32 v4, v4, v6, 0xc0c0500
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_f32_dpp v2, v2, v2 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_cvt_f32_f16_e32 v3, v3
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_cmp_o_f32_e32 vcc_lo, v2, v2
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v2, 0x7fc00000, v3 :: v_dual_lshlrev_b32 v1, 24, v1
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_or3_b32 v1, v4, v7, v1
	v_dot4_i32_iu8 v4, v0, 0x1010101, 0 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v4, v1, 0x1010101, v4 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_dpp v4, v4, v4 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_nc_u32_dpp v3, v4, v4 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	ds_store_b64 v144, v[0:1]
	ds_store_b64 v143, v[2:3] offset:1056
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	global_load_b128 v[104:107], v132, s[4:5] offset:6144
	; sched_barrier mask(0x00000000)
	v_add_nc_u32_e32 v0, 0x6c0, v133
	v_add_nc_u32_e32 v1, 0x6c0, v135
	v_add_nc_u32_e32 v2, 0x6c0, v147
	v_add_nc_u32_e32 v4, 0x6c0, v134
	s_clause 0x1f
	global_load_u16 v171, v0, s[6:7]
	global_load_b128 v[92:95], v0, s[6:7] offset:2
	global_load_u16 v166, v0, s[6:7] offset:144
	global_load_b128 v[88:91], v1, s[6:7] offset:2
	global_load_u16 v164, v1, s[6:7] offset:144
	global_load_b128 v[84:87], v2, s[6:7] offset:2
	global_load_u16 v161, v2, s[6:7] offset:144
	global_load_b128 v[80:83], v4, s[6:7] offset:2
	global_load_u16 v159, v4, s[6:7] offset:144
	global_load_b128 v[76:79], v0, s[6:7] offset:146
	global_load_u16 v158, v0, s[6:7] offset:288
	global_load_b128 v[68:71], v1, s[6:7] offset:146
	global_load_u16 v157, v1, s[6:7] offset:288
	global_load_b128 v[52:55], v2, s[6:7] offset:146
	global_load_u16 v155, v2, s[6:7] offset:288
	global_load_b128 v[48:51], v4, s[6:7] offset:146
	global_load_u16 v154, v4, s[6:7] offset:288
	global_load_b128 v[44:47], v0, s[6:7] offset:290
	global_load_u16 v153, v0, s[6:7] offset:432
	global_load_u16 v170, v1, s[6:7]
	global_load_b128 v[20:23], v0, s[6:7] offset:434
	global_load_b128 v[40:43], v1, s[6:7] offset:290
	global_load_u16 v147, v1, s[6:7] offset:432
	global_load_u16 v169, v2, s[6:7]
	global_load_b128 v[16:19], v1, s[6:7] offset:434
	global_load_b128 v[32:35], v2, s[6:7] offset:290
	global_load_u16 v148, v2, s[6:7] offset:432
	global_load_u16 v168, v4, s[6:7]
	global_load_b128 v[0:3], v2, s[6:7] offset:434
	global_load_b128 v[24:27], v4, s[6:7] offset:290
	global_load_u16 v149, v4, s[6:7] offset:432
	global_load_b128 v[4:7], v4, s[6:7] offset:434
	; sched_barrier mask(0x00000000)
	ds_load_2addr_b64 v[132:135], v146 offset0:132 offset1:140
	ds_load_b128 v[179:182], v142
	ds_load_b128 v[183:186], v142 offset:528
	s_wait_loadcnt 0x3d
	v_and_b32_e32 v191, 0xf0f0f0f, v124
	v_lshrrev_b32_e32 v195, 4, v124
	v_and_b32_e32 v187, 0xf0f0f0f, v128
	v_cvt_f32_f16_e64 v178, v178
	v_and_b32_e32 v188, 0xf0f0f0f, v129
	v_and_b32_e32 v192, 0xf0f0f0f, v125
	s_wait_loadcnt 0x3b
	v_and_b32_e32 v199, 0xf0f0f0f, v121
	v_lshrrev_b32_e32 v203, 4, v120
	v_lshrrev_b32_e32 v204, 4, v121
	v_and_b32_e32 v189, 0xf0f0f0f, v130
	v_and_b32_e32 v193, 0xf0f0f0f, v126
	v_lshrrev_b32_e32 v128, 4, v128
	v_lshrrev_b32_e32 v196, 4, v125
	v_lshrrev_b32_e32 v129, 4, v129
	v_lshrrev_b32_e32 v197, 4, v126
	v_lshrrev_b32_e32 v198, 4, v127
	v_and_b32_e32 v128, 0xf0f0f0f, v128
	s_wait_dscnt 0x2
	v_lshlrev_b32_e32 v124, 3, v133
	s_wait_loadcnt 0x2d
	v_cvt_f32_f16_e64 v133, v177
	v_and_b32_e32 v177, 0xf0f0f0f, v120
	v_and_b32_e32 v190, 0xf0f0f0f, v131
	v_and_b32_e32 v129, 0xf0f0f0f, v129
	v_sub_nc_u32_e32 v201, 0, v124
	v_dual_mul_f32 v133, v132, v133 :: v_dual_and_b32 v194, 0xf0f0f0f, v127
	v_lshrrev_b32_e32 v130, 4, v130
	v_lshrrev_b32_e32 v131, 4, v131
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v120, v187, v179, v201 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v121, v191, v179, v201 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v177, v177, v179, v201 neg_lo:[1,1,0]
	v_and_b32_e32 v130, 0xf0f0f0f, v130
	v_and_b32_e32 v202, 0xf0f0f0f, v123
	v_dot4_i32_iu8 v120, v188, v180, v120 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v192, v192, v180, v121 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v177, v199, v180, v177 neg_lo:[1,1,0]
	v_and_b32_e32 v206, 0xf0f0f0f, v116
	v_and_b32_e32 v131, 0xf0f0f0f, v131
	v_dot4_i32_iu8 v189, v189, v181, v120 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v192, v193, v181, v192 neg_lo:[1,1,0]
	v_and_b32_e32 v193, 0xf0f0f0f, v197
	v_and_b32_e32 v188, 0xf0f0f0f, v117
	v_lshrrev_b32_e32 v187, 4, v122
	v_dot4_i32_iu8 v189, v190, v182, v189 neg_lo:[1,1,0]
	v_and_b32_e32 v190, 0xf0f0f0f, v195
	v_dot4_i32_iu8 v192, v194, v182, v192 neg_lo:[1,1,0]
	v_and_b32_e32 v191, 0xf0f0f0f, v118
	v_lshrrev_b32_e32 v205, 4, v123
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v128, v128, v183, v189 neg_lo:[1,1,0]
	v_and_b32_e32 v189, 0xf0f0f0f, v196
	v_dot4_i32_iu8 v190, v190, v183, v192 neg_lo:[1,1,0]
	v_and_b32_e32 v192, 0xf0f0f0f, v203
	v_lshrrev_b32_e32 v116, 4, v116
	v_dot4_i32_iu8 v128, v129, v184, v128 neg_lo:[1,1,0]
	v_and_b32_e32 v129, 0xf0f0f0f, v198
	v_dot4_i32_iu8 v189, v189, v184, v190 neg_lo:[1,1,0]
	v_and_b32_e32 v187, 0xf0f0f0f, v187
	ds_load_b128 v[124:127], v142 offset:128
	v_dot4_i32_iu8 v128, v130, v185, v128 neg_lo:[1,1,0]
	v_and_b32_e32 v130, 0xf0f0f0f, v204
	v_dot4_i32_iu8 v189, v193, v185, v189 neg_lo:[1,1,0]
	v_and_b32_e32 v116, 0xf0f0f0f, v116
	v_lshrrev_b32_e32 v117, 4, v117
	v_dot4_i32_iu8 v128, v131, v186, v128 neg_lo:[1,1,0]
	v_mul_f32_e32 v131, v132, v178
	v_dot4_i32_iu8 v129, v129, v186, v189 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v178, v206, v179, v201 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v118, 4, v118
	v_cvt_f32_i32_e32 v128, v128
	v_and_b32_e32 v117, 0xf0f0f0f, v117
	v_cvt_f32_i32_e32 v129, v129
	v_dot4_i32_iu8 v178, v188, v180, v178 neg_lo:[1,1,0]
	v_and_b32_e32 v118, 0xf0f0f0f, v118
	v_fmac_f32_e32 v138, v128, v131
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_fmac_f32 v139, v129, v133 :: v_dual_and_b32 v128, 0xf0f0f0f, v119
	s_wait_loadcnt 0x29
	v_cvt_f32_f16_e64 v129, v176
	v_and_b32_e32 v200, 0xf0f0f0f, v122
	v_dot4_i32_iu8 v131, v191, v181, v178 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v119, 4, v119
	ds_load_b128 v[120:123], v142 offset:656
	v_mul_f32_e32 v129, v132, v129
	v_dot4_i32_iu8 v177, v200, v181, v177 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v128, v128, v182, v131 neg_lo:[1,1,0]
	v_and_b32_e32 v119, 0xf0f0f0f, v119
	v_and_b32_e32 v131, 0xf0f0f0f, v108
	v_lshrrev_b32_e32 v108, 4, v108
	v_dot4_i32_iu8 v177, v202, v182, v177 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v116, v116, v183, v128 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_and_b32_e32 v108, 0xf0f0f0f, v108
	v_dot4_i32_iu8 v177, v192, v183, v177 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_dot4_i32_iu8 v116, v117, v184, v116 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v130, v130, v184, v177 neg_lo:[1,1,0]
	v_and_b32_e32 v177, 0xf0f0f0f, v205
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_3) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v116, v118, v185, v116 neg_lo:[1,1,0]
	v_and_b32_e32 v118, 0xf0f0f0f, v112
	v_lshrrev_b32_e32 v112, 4, v112
	v_dot4_i32_iu8 v130, v187, v185, v130 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v116, v119, v186, v116 neg_lo:[1,1,0]
	v_and_b32_e32 v119, 0xf0f0f0f, v113
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_and_b32_e32 v112, 0xf0f0f0f, v112
	v_dot4_i32_iu8 v128, v177, v186, v130 neg_lo:[1,1,0]
	v_and_b32_e32 v130, 0xf0f0f0f, v115
	v_lshrrev_b32_e32 v113, 4, v113
	v_lshrrev_b32_e32 v115, 4, v115
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_4)
	v_cvt_f32_i32_e32 v117, v128
	v_lshlrev_b32_e32 v128, 3, v135
	v_and_b32_e32 v113, 0xf0f0f0f, v113
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_fmac_f32_e32 v140, v117, v129
	v_sub_nc_u32_e32 v128, 0, v128
	v_and_b32_e32 v129, 0xf0f0f0f, v114
	v_lshrrev_b32_e32 v114, 4, v114
	s_wait_loadcnt 0x25
	v_cvt_f32_f16_e64 v117, v175
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v118, v118, v124, v128 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v131, v131, v124, v128 neg_lo:[1,1,0]
	v_and_b32_e32 v114, 0xf0f0f0f, v114
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v118, v119, v125, v118 neg_lo:[1,1,0]
	v_and_b32_e32 v119, 0xf0f0f0f, v109
	v_lshrrev_b32_e32 v109, 4, v109
	v_dot4_i32_iu8 v118, v129, v126, v118 neg_lo:[1,1,0]
	v_and_b32_e32 v129, 0xf0f0f0f, v110
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v119, v119, v125, v131 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v110, 4, v110
	v_and_b32_e32 v109, 0xf0f0f0f, v109
	v_dot4_i32_iu8 v118, v130, v127, v118 neg_lo:[1,1,0]
	v_and_b32_e32 v130, 0xf0f0f0f, v111
	v_dot4_i32_iu8 v119, v129, v126, v119 neg_lo:[1,1,0]
	v_and_b32_e32 v110, 0xf0f0f0f, v110
	v_lshrrev_b32_e32 v111, 4, v111
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v112, v112, v120, v118 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v118, v130, v127, v119 neg_lo:[1,1,0]
	v_and_b32_e32 v119, 0xf0f0f0f, v64
	v_and_b32_e32 v111, 0xf0f0f0f, v111
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v112, v113, v121, v112 neg_lo:[1,1,0]
	v_and_b32_e32 v113, 0xf0f0f0f, v115
	v_dot4_i32_iu8 v108, v108, v120, v118 neg_lo:[1,1,0]
	v_and_b32_e32 v115, 0xf0f0f0f, v98
	v_lshrrev_b32_e32 v98, 4, v98
	v_dot4_i32_iu8 v112, v114, v122, v112 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v114, v116
	v_dot4_i32_iu8 v108, v109, v121, v108 neg_lo:[1,1,0]
	v_and_b32_e32 v116, 0xf0f0f0f, v99
	v_lshrrev_b32_e32 v99, 4, v99
	v_dot4_i32_iu8 v109, v113, v123, v112 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v112, v174
	v_dot4_i32_iu8 v108, v110, v122, v108 neg_lo:[1,1,0]
	v_dual_mul_f32 v113, v132, v117 :: v_dual_and_b32 v98, 0xf0f0f0f, v98
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_cvt_f32_i32_e32 v109, v109
	v_mul_f32_e32 v110, v134, v112
	v_and_b32_e32 v112, 0xf0f0f0f, v100
	v_dot4_i32_iu8 v108, v111, v123, v108 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v111, v173
	s_delay_alu instid0(VALU_DEP_4)
	v_dual_fmac_f32 v141, v114, v113 :: v_dual_fmac_f32 v138, v109, v110
	v_and_b32_e32 v109, 0xf0f0f0f, v101
	v_dot4_i32_iu8 v110, v112, v124, v128 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v112, v108
	v_dual_mul_f32 v113, v134, v111 :: v_dual_and_b32 v108, 0xf0f0f0f, v102
	v_lshrrev_b32_e32 v100, 4, v100
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v109, v109, v125, v110 neg_lo:[1,1,0]
	v_and_b32_e32 v110, 0xf0f0f0f, v103
	v_lshrrev_b32_e32 v101, 4, v101
	v_and_b32_e32 v111, 0xf0f0f0f, v96
	v_and_b32_e32 v100, 0xf0f0f0f, v100
	v_dot4_i32_iu8 v108, v108, v126, v109 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v102, 4, v102
	v_and_b32_e32 v109, 0xf0f0f0f, v101
	v_and_b32_e32 v101, 0xf0f0f0f, v97
	v_dot4_i32_iu8 v111, v111, v124, v128 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v108, v110, v127, v108 neg_lo:[1,1,0]
	v_and_b32_e32 v110, 0xf0f0f0f, v102
	v_lshrrev_b32_e32 v114, 4, v103
	v_lshrrev_b32_e32 v96, 4, v96
	v_dot4_i32_iu8 v111, v101, v125, v111 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v108, v100, v120, v108 neg_lo:[1,1,0]
	ds_load_2addr_b64 v[100:103], v146 offset0:148 offset1:156
	v_lshrrev_b32_e32 v97, 4, v97
	v_and_b32_e32 v96, 0xf0f0f0f, v96
	v_dot4_i32_iu8 v111, v115, v126, v111 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v108, v109, v121, v108 neg_lo:[1,1,0]
	v_and_b32_e32 v114, 0xf0f0f0f, v114
	v_and_b32_e32 v97, 0xf0f0f0f, v97
	v_and_b32_e32 v99, 0xf0f0f0f, v99
	v_dot4_i32_iu8 v115, v116, v127, v111 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v116, v110, v122, v108 neg_lo:[1,1,0]
	ds_load_b128 v[108:111], v142 offset:256
	v_fmac_f32_e32 v139, v112, v113
	v_and_b32_e32 v118, 0xf0f0f0f, v73
	v_dot4_i32_iu8 v96, v96, v120, v115 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v114, v114, v123, v116 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v115, v172
	v_and_b32_e32 v116, 0xf0f0f0f, v72
	v_lshrrev_b32_e32 v72, 4, v72
	v_dot4_i32_iu8 v96, v97, v121, v96 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v97, v114
	s_wait_dscnt 0x1
	v_dual_mul_f32 v114, v134, v115 :: v_dual_lshlrev_b32 v101, 3, v101
	v_and_b32_e32 v72, 0xf0f0f0f, v72
	v_dot4_i32_iu8 v96, v98, v122, v96 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v73, 4, v73
	s_delay_alu instid0(VALU_DEP_4)
	v_sub_nc_u32_e32 v101, 0, v101
	v_fmac_f32_e32 v140, v97, v114
	ds_load_b128 v[112:115], v142 offset:384
	v_dot4_i32_iu8 v117, v99, v123, v96 neg_lo:[1,1,0]
	ds_load_b128 v[96:99], v142 offset:784
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v116, v116, v108, v101 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v119, v119, v108, v101 neg_lo:[1,1,0]
	v_and_b32_e32 v73, 0xf0f0f0f, v73
	v_cvt_f32_i32_e32 v121, v117
	v_and_b32_e32 v117, 0xf0f0f0f, v74
	v_dot4_i32_iu8 v116, v118, v109, v116 neg_lo:[1,1,0]
	v_and_b32_e32 v118, 0xf0f0f0f, v75
	v_lshrrev_b32_e32 v74, 4, v74
	v_and_b32_e32 v123, 0xf0f0f0f, v66
	v_lshrrev_b32_e32 v75, 4, v75
	v_dot4_i32_iu8 v116, v117, v110, v116 neg_lo:[1,1,0]
	v_and_b32_e32 v117, 0xf0f0f0f, v65
	v_and_b32_e32 v74, 0xf0f0f0f, v74
	v_lshrrev_b32_e32 v64, 4, v64
	v_lshrrev_b32_e32 v65, 4, v65
	v_dot4_i32_iu8 v122, v118, v111, v116 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v124, v117, v109, v119 neg_lo:[1,1,0]
	ds_load_b128 v[116:119], v142 offset:912
	v_and_b32_e32 v64, 0xf0f0f0f, v64
	v_and_b32_e32 v65, 0xf0f0f0f, v65
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v72, v72, v96, v122 neg_lo:[1,1,0]
	v_and_b32_e32 v122, 0xf0f0f0f, v67
	v_dot4_i32_iu8 v123, v123, v110, v124 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v66, 4, v66
	v_lshrrev_b32_e32 v67, 4, v67
	v_dot4_i32_iu8 v72, v73, v97, v72 neg_lo:[1,1,0]
	v_and_b32_e32 v73, 0xf0f0f0f, v75
	v_dot4_i32_iu8 v75, v122, v111, v123 neg_lo:[1,1,0]
	v_and_b32_e32 v66, 0xf0f0f0f, v66
	v_and_b32_e32 v67, 0xf0f0f0f, v67
	v_dot4_i32_iu8 v72, v74, v98, v72 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v120, v167
	v_dot4_i32_iu8 v64, v64, v96, v75 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_dot4_i32_iu8 v72, v73, v99, v72 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v73, v165
	v_dot4_i32_iu8 v64, v65, v97, v64 neg_lo:[1,1,0]
	v_mul_f32_e32 v74, v134, v120
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_cvt_f32_i32_e32 v65, v72
	v_dual_mul_f32 v72, v100, v73 :: v_dual_and_b32 v73, 0xf0f0f0f, v60
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v64, v66, v98, v64 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v60, 4, v60
	v_fmac_f32_e32 v141, v121, v74
	v_dual_fmac_f32 v138, v65, v72 :: v_dual_and_b32 v65, 0xf0f0f0f, v61
	v_dot4_i32_iu8 v66, v73, v108, v101 neg_lo:[1,1,0]
	v_and_b32_e32 v72, 0xf0f0f0f, v62
	s_wait_loadcnt 0x23
	v_and_b32_e32 v73, 0xf0f0f0f, v56
	v_and_b32_e32 v60, 0xf0f0f0f, v60
	v_lshrrev_b32_e32 v61, 4, v61
	v_dot4_i32_iu8 v65, v65, v109, v66 neg_lo:[1,1,0]
	v_and_b32_e32 v66, 0xf0f0f0f, v63
	v_dot4_i32_iu8 v73, v73, v108, v101 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v62, 4, v62
	v_and_b32_e32 v61, 0xf0f0f0f, v61
	v_dot4_i32_iu8 v65, v72, v110, v65 neg_lo:[1,1,0]
	v_and_b32_e32 v72, 0xf0f0f0f, v57
	v_lshrrev_b32_e32 v56, 4, v56
	v_and_b32_e32 v62, 0xf0f0f0f, v62
	v_lshrrev_b32_e32 v63, 4, v63
	v_dot4_i32_iu8 v65, v66, v111, v65 neg_lo:[1,1,0]
	v_and_b32_e32 v66, 0xf0f0f0f, v58
	v_dot4_i32_iu8 v72, v72, v109, v73 neg_lo:[1,1,0]
	v_and_b32_e32 v56, 0xf0f0f0f, v56
	v_lshrrev_b32_e32 v57, 4, v57
	v_dot4_i32_iu8 v60, v60, v96, v65 neg_lo:[1,1,0]
	v_and_b32_e32 v65, 0xf0f0f0f, v59
	v_dot4_i32_iu8 v66, v66, v110, v72 neg_lo:[1,1,0]
	v_and_b32_e32 v63, 0xf0f0f0f, v63
	v_lshrrev_b32_e32 v58, 4, v58
	v_dot4_i32_iu8 v60, v61, v97, v60 neg_lo:[1,1,0]
	v_and_b32_e32 v57, 0xf0f0f0f, v57
	v_dot4_i32_iu8 v61, v65, v111, v66 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v64, v67, v99, v64 neg_lo:[1,1,0]
	v_and_b32_e32 v58, 0xf0f0f0f, v58
	v_dot4_i32_iu8 v60, v62, v98, v60 neg_lo:[1,1,0]
	v_lshlrev_b32_e32 v62, 3, v103
	v_dot4_i32_iu8 v56, v56, v96, v61 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v67, v163
	v_lshrrev_b32_e32 v59, 4, v59
	v_dot4_i32_iu8 v60, v63, v99, v60 neg_lo:[1,1,0]
	v_sub_nc_u32_e32 v62, 0, v62
	v_dot4_i32_iu8 v56, v57, v97, v56 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v57, v162
	v_cvt_f32_i32_e32 v64, v64
	v_cvt_f32_i32_e32 v60, v60
	v_mul_f32_e32 v61, v100, v67
	v_dot4_i32_iu8 v56, v58, v98, v56 neg_lo:[1,1,0]
	v_dual_mul_f32 v57, v100, v57 :: v_dual_and_b32 v58, 0xf0f0f0f, v36
	v_and_b32_e32 v59, 0xf0f0f0f, v59
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_fmac_f32_e32 v139, v64, v61
	v_dual_fmac_f32 v140, v60, v57 :: v_dual_and_b32 v61, 0xf0f0f0f, v28
	v_and_b32_e32 v57, 0xf0f0f0f, v37
	v_dot4_i32_iu8 v58, v58, v112, v62 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v56, v59, v99, v56 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v59, v160
	v_and_b32_e32 v60, 0xf0f0f0f, v38
	v_lshrrev_b32_e32 v36, 4, v36
	v_dot4_i32_iu8 v57, v57, v113, v58 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v61, v61, v112, v62 neg_lo:[1,1,0]
	v_mul_f32_e32 v58, v100, v59
	v_and_b32_e32 v59, 0xf0f0f0f, v39
	v_and_b32_e32 v36, 0xf0f0f0f, v36
	v_dot4_i32_iu8 v57, v60, v114, v57 neg_lo:[1,1,0]
	v_and_b32_e32 v60, 0xf0f0f0f, v29
	v_lshrrev_b32_e32 v37, 4, v37
	v_lshrrev_b32_e32 v28, 4, v28
	v_lshrrev_b32_e32 v38, 4, v38
	v_dot4_i32_iu8 v57, v59, v115, v57 neg_lo:[1,1,0]
	v_and_b32_e32 v59, 0xf0f0f0f, v30
	v_dot4_i32_iu8 v60, v60, v113, v61 neg_lo:[1,1,0]
	v_and_b32_e32 v37, 0xf0f0f0f, v37
	v_and_b32_e32 v28, 0xf0f0f0f, v28
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v36, v36, v116, v57 neg_lo:[1,1,0]
	v_and_b32_e32 v57, 0xf0f0f0f, v31
	v_dot4_i32_iu8 v59, v59, v114, v60 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v29, 4, v29
	v_and_b32_e32 v38, 0xf0f0f0f, v38
	v_dot4_i32_iu8 v36, v37, v117, v36 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v39, 4, v39
	v_dot4_i32_iu8 v37, v57, v115, v59 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v30, 4, v30
	v_and_b32_e32 v29, 0xf0f0f0f, v29
	v_dot4_i32_iu8 v36, v38, v118, v36 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v39
	v_dot4_i32_iu8 v28, v28, v116, v37 neg_lo:[1,1,0]
	v_and_b32_e32 v30, 0xf0f0f0f, v30
	v_cvt_f32_f16_e64 v37, v156
	s_wait_loadcnt 0x21
	v_and_b32_e32 v57, 0xf0f0f0f, v13
	v_dot4_i32_iu8 v36, v39, v119, v36 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v28, v29, v117, v28 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v12
	v_cvt_f32_i32_e32 v56, v56
	v_and_b32_e32 v38, 0xf0f0f0f, v10
	v_cvt_f32_i32_e32 v29, v36
	v_dot4_i32_iu8 v28, v30, v118, v28 neg_lo:[1,1,0]
	v_and_b32_e32 v30, 0xf0f0f0f, v8
	v_mul_f32_e32 v36, v102, v37
	v_and_b32_e32 v37, 0xf0f0f0f, v9
	v_dot4_i32_iu8 v39, v39, v112, v62 neg_lo:[1,1,0]
	v_fmac_f32_e32 v141, v56, v58
	v_dot4_i32_iu8 v30, v30, v112, v62 neg_lo:[1,1,0]
	v_and_b32_e32 v56, 0xf0f0f0f, v11
	v_lshrrev_b32_e32 v8, 4, v8
	v_dot4_i32_iu8 v39, v57, v113, v39 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v12, 4, v12
	v_dot4_i32_iu8 v30, v37, v113, v30 neg_lo:[1,1,0]
	v_and_b32_e32 v37, 0xf0f0f0f, v14
	v_lshrrev_b32_e32 v9, 4, v9
	v_and_b32_e32 v8, 0xf0f0f0f, v8
	v_and_b32_e32 v12, 0xf0f0f0f, v12
	v_dot4_i32_iu8 v30, v38, v114, v30 neg_lo:[1,1,0]
	v_and_b32_e32 v38, 0xf0f0f0f, v15
	v_dot4_i32_iu8 v37, v37, v114, v39 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v13, 4, v13
	v_and_b32_e32 v9, 0xf0f0f0f, v9
	v_dot4_i32_iu8 v30, v56, v115, v30 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v10, 4, v10
	v_dot4_i32_iu8 v37, v38, v115, v37 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v14, 4, v14
	v_and_b32_e32 v13, 0xf0f0f0f, v13
	v_dot4_i32_iu8 v8, v8, v116, v30 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v31, 4, v31
	v_dot4_i32_iu8 v12, v12, v116, v37 neg_lo:[1,1,0]
	v_and_b32_e32 v10, 0xf0f0f0f, v10
	v_lshrrev_b32_e32 v11, 4, v11
	v_dot4_i32_iu8 v8, v9, v117, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v9, 0xf0f0f0f, v14
	v_lshrrev_b32_e32 v14, 4, v15
	v_dot4_i32_iu8 v12, v13, v117, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v31, 0xf0f0f0f, v31
	v_and_b32_e32 v11, 0xf0f0f0f, v11
	v_dot4_i32_iu8 v8, v10, v118, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v10, 0xf0f0f0f, v14
	v_dot4_i32_iu8 v9, v9, v118, v12 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v13, v31, v119, v28 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v12, v151
	v_dot4_i32_iu8 v8, v11, v119, v8 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v11, v152
	v_dot4_i32_iu8 v9, v10, v119, v9 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v10, v150
	v_cvt_f32_i32_e32 v13, v13
	v_mul_f32_e32 v12, v102, v12
	v_cvt_f32_i32_e32 v8, v8
	v_mul_f32_e32 v11, v102, v11
	v_cvt_f32_i32_e32 v9, v9
	v_mul_f32_e32 v10, v102, v10
	v_fmac_f32_e32 v138, v29, v36
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_dual_fmac_f32 v139, v13, v12 :: v_dual_fmac_f32 v140, v8, v11
	;;#ASMSTART
	;;#ASMEND
	v_fmac_f32_e32 v141, v9, v10
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	; sched_barrier mask(0x00000000)
	s_wait_loadcnt 0x20
	v_lshrrev_b32_e32 v8, 16, v104
	v_cvt_f32_f16_e32 v9, v104
	v_lshrrev_b32_e32 v10, 16, v105
	v_cvt_f32_f16_e32 v11, v105
	v_lshrrev_b32_e32 v12, 16, v106
	v_cvt_f32_f16_e32 v8, v8
	v_cvt_f32_f16_e32 v14, v106
	v_cvt_f32_f16_e32 v10, v10
	v_lshrrev_b32_e32 v15, 16, v107
	v_cvt_f32_f16_e32 v12, v12
	v_max_num_f32_e64 v13, |v9|, |v8|
	v_cvt_f32_f16_e32 v28, v107
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_cvt_f32_f16_e32 v15, v15
	v_max3_num_f32 v13, v13, |v11|, |v10|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max3_num_f32 v13, v13, |v14|, |v12|
	v_max3_num_f32 v13, v13, |v28|, |v15|
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mov_b32_dpp v29, v13 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_max_num_f32_e32 v29, v29, v29
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v13, v13, v29
	v_mov_b32_dpp v29, v13 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_max_num_f32_e32 v29, v29, v29
	v_max_num_f32_e32 v13, v13, v29
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v29, null, 0x42fe0000, 0x42fe0000, v13
	v_div_scale_f32 v36, vcc_lo, v13, 0x42fe0000, v13
	v_rcp_f32_e32 v30, v29
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v31, -v29, v30, 1.0
	v_fmac_f32_e32 v30, v31, v30
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v31, v36, v30
	v_fma_f32 v37, -v29, v31, v36
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fmac_f32_e32 v31, v37, v30
	v_fma_f32 v29, -v29, v31, v36
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_div_fmas_f32 v29, v29, v30, v31
	v_div_fixup_f32 v13, v29, 0x42fe0000, v13
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_div_scale_f32 v29, null, v13, v13, 1.0
	v_div_scale_f32 v36, vcc_lo, 1.0, v13, 1.0
	v_rcp_f32_e32 v30, v29
	s_delay_alu instid0(TRANS32_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_fma_f32 v31, -v29, v30, 1.0
	v_fmac_f32_e32 v30, v31, v30
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v31, v36, v30
	v_fma_f32 v37, -v29, v31, v36
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_fmac_f32_e32 v31, v37, v30
	v_fma_mix_f32 v37, v104, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_f32 v29, -v29, v31, v36
	v_fma_mix_f32 v36, v104, 0, 0 op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_div_fmas_f32 v29, v29, v30, v31
	v_cmp_lt_f32_e64 vcc_lo, 0x200000, |v13|
	v_fma_mix_f32 v31, v106, 0, v36 op_sel_hi:[1,0,0]
	v_fma_mix_f32 v36, v106, 0, v37 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_fma_mix_f32 v37, v105, 0, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_div_fixup_f32 v29, v29, v13, 1.0
	v_fma_mix_f32 v30, v105, 0, 0 op_sel_hi:[1,0,0]
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_2)
	v_cndmask_b32_e32 v29, 0, v29, vcc_lo
	v_fma_mix_f32 v30, v107, 0, v30 op_sel_hi:[1,0,0]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_mul_f32_e32 v28, v29, v28
	v_bfi_b32 v58, 0x7fffffff, s3, v28
	s_delay_alu instid0(VALU_DEP_1)
	v_dual_add_f32 v28, v28, v58 :: v_dual_add_f32 v31, v31, v36
	v_mul_f32_e32 v10, v29, v10
	v_mul_f32_e32 v8, v29, v8
	v_mul_f32_e32 v12, v29, v12
	v_fma_mix_f32 v36, v107, 0, v37 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_add_f32_e32 v30, v30, v31
	v_bfi_b32 v39, 0x7fffffff, s3, v10
	v_bfi_b32 v37, 0x7fffffff, s3, v8
	v_bfi_b32 v57, 0x7fffffff, s3, v12
	v_mul_f32_e32 v11, v29, v11
	v_lshrrev_b32_e32 v31, 16, v13
	v_add_f32_e32 v10, v10, v39
	v_add_f32_e32 v8, v8, v37
	v_add_f32_e32 v12, v12, v57
	v_bfi_b32 v38, 0x7fffffff, s3, v11
	;;#ASMSTART
	v_cvt_i32_f32 v8, v8
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_4) | instid1(VALU_DEP_1)
	v_dual_mul_f32 v9, v29, v9 :: v_dual_lshlrev_b32 v8, 8, v8
	;;#ASMSTART
	v_cvt_i32_f32 v10, v10
	;;#ASMEND
	v_dual_mul_f32 v15, v29, v15 :: v_dual_lshlrev_b32 v10, 24, v10
	v_add_f32_e32 v11, v11, v38
	;;#ASMSTART
	v_cvt_i32_f32 v11, v11
	;;#ASMEND
	v_lshlrev_b32_e32 v11, 16, v11
	s_delay_alu instid0(VALU_DEP_3)
	v_bfi_b32 v59, 0x7fffffff, s3, v15
	v_mul_f32_e32 v14, v29, v14
	v_bfi_b32 v29, 0x7fffffff, s3, v9
	;;#ASMSTART
	v_cvt_i32_f32 v12, v12
	;;#ASMEND
	v_lshlrev_b32_e32 v12, 8, v12
	v_and_b32_e32 v11, 0xff0000, v11
	v_add_f32_e32 v15, v15, v59
	v_add_f32_e32 v9, v9, v29
	;;#ASMSTART
	v_cvt_i32_f32 v9, v9
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_1)
	v_perm_b32 v8, v8, v9, 0xc0c0500
	v_bfi_b32 v56, 0x7fffffff, s3, v14
	;;#ASMSTART
	v_cvt_i32_f32 v28, v28
	;;#ASMEND
	v_lshlrev_b32_e32 v28, 16, v28
	;;#ASMSTART
	v_cvt_i32_f32 v9, v15
	;;#ASMEND
	v_or3_b32 v8, v8, v11, v10
	v_add_f32_e32 v10, v36, v30
	v_cvt_f16_f32_e32 v11, v13
	v_dual_add_f32 v14, v14, v56 :: v_dual_and_b32 v13, 0xffff8000, v31
	;;#ASMSTART
	v_cvt_i32_f32 v14, v14
	;;#ASMEND
	s_delay_alu instid0(VALU_DEP_3) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_add_f32_dpp v10, v10, v10 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_and_b32_e32 v15, 0xff0000, v28
	v_or_b32_e32 v11, v13, v11
	v_perm_b32 v12, v12, v14, 0xc0c0500
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_f32_dpp v10, v10, v10 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_cvt_f32_f16_e32 v11, v11
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_1) | instid1(VALU_DEP_2)
	v_cmp_o_f32_e32 vcc_lo, v10, v10
	s_wait_alu depctr_va_vcc(0)
	v_dual_cndmask_b32 v10, 0x7fc00000, v11 :: v_dual_lshlrev_b32 v9, 24, v9
	s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_1) | instid1(VALU_DEP_1)
	v_or3_b32 v9, v12, v15, v9
	v_dot4_i32_iu8 v12, v8, 0x1010101, 0 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v12, v9, 0x1010101, v12 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_add_nc_u32_dpp v12, v12, v12 quad_perm:[1,0,3,2] row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_nc_u32_dpp v11, v12, v12 quad_perm:[2,3,0,1] row_mask:0xf bank_mask:0xf bound_ctrl:1
	ds_store_b64 v144, v[8:9] offset:1312
	ds_store_b64 v143, v[10:11] offset:2368
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	; sched_barrier mask(0x00000000)
	ds_load_2addr_b64 v[8:11], v145 offset0:40 offset1:48
	ds_load_b128 v[12:15], v142 offset:1312
	ds_load_b128 v[28:31], v142 offset:1440
	s_wait_loadcnt 0x1f
	v_cvt_f32_f16_e64 v99, v171
	s_wait_loadcnt 0x1e
	v_and_b32_e32 v56, 0xf0f0f0f, v92
	s_wait_loadcnt 0x1c
	v_and_b32_e32 v57, 0xf0f0f0f, v88
	v_and_b32_e32 v58, 0xf0f0f0f, v93
	ds_load_b128 v[36:39], v142 offset:1840
	v_and_b32_e32 v62, 0xf0f0f0f, v89
	v_and_b32_e32 v65, 0xf0f0f0f, v94
	s_wait_loadcnt 0x1a
	v_and_b32_e32 v60, 0xf0f0f0f, v84
	v_and_b32_e32 v66, 0xf0f0f0f, v90
	v_and_b32_e32 v73, 0xf0f0f0f, v95
	v_lshrrev_b32_e32 v92, 4, v92
	s_wait_loadcnt 0x18
	v_and_b32_e32 v61, 0xf0f0f0f, v80
	v_and_b32_e32 v63, 0xf0f0f0f, v85
	v_and_b32_e32 v74, 0xf0f0f0f, v91
	v_lshrrev_b32_e32 v93, 4, v93
	v_lshrrev_b32_e32 v88, 4, v88
	v_and_b32_e32 v92, 0xf0f0f0f, v92
	v_and_b32_e32 v64, 0xf0f0f0f, v81
	s_wait_dscnt 0x3
	v_lshlrev_b32_e32 v9, 3, v9
	v_and_b32_e32 v67, 0xf0f0f0f, v86
	v_lshrrev_b32_e32 v94, 4, v94
	v_lshrrev_b32_e32 v89, 4, v89
	v_and_b32_e32 v93, 0xf0f0f0f, v93
	v_sub_nc_u32_e32 v9, 0, v9
	v_and_b32_e32 v72, 0xf0f0f0f, v82
	v_and_b32_e32 v75, 0xf0f0f0f, v87
	v_lshrrev_b32_e32 v95, 4, v95
	v_lshrrev_b32_e32 v90, 4, v90
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v56, v56, v12, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v98, v57, v12, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v60, v60, v12, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v9, v61, v12, v9 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v84, 4, v84
	v_dot4_i32_iu8 v97, v58, v13, v56 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v62, v62, v13, v98 neg_lo:[1,1,0]
	ds_load_b128 v[56:59], v142 offset:1968
	v_dot4_i32_iu8 v60, v63, v13, v60 neg_lo:[1,1,0]
	v_and_b32_e32 v94, 0xf0f0f0f, v94
	v_dot4_i32_iu8 v65, v65, v14, v97 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v62, v66, v14, v62 neg_lo:[1,1,0]
	v_and_b32_e32 v66, 0xf0f0f0f, v88
	v_dot4_i32_iu8 v9, v64, v13, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v60, v67, v14, v60 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v65, v73, v15, v65 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v61, v74, v15, v62 neg_lo:[1,1,0]
	v_and_b32_e32 v62, 0xf0f0f0f, v89
	v_and_b32_e32 v96, 0xf0f0f0f, v83
	v_lshrrev_b32_e32 v91, 4, v91
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v12, v92, v36, v65 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v13, v66, v36, v61 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v85, 4, v85
	v_and_b32_e32 v95, 0xf0f0f0f, v95
	v_and_b32_e32 v61, 0xf0f0f0f, v90
	v_dot4_i32_iu8 v12, v93, v37, v12 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v9, v72, v14, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v13, v62, v37, v13 neg_lo:[1,1,0]
	v_and_b32_e32 v14, 0xf0f0f0f, v84
	v_dot4_i32_iu8 v60, v75, v15, v60 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v12, v94, v38, v12 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v86, 4, v86
	v_dot4_i32_iu8 v9, v96, v15, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v13, v61, v38, v13 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v91
	v_dot4_i32_iu8 v12, v95, v39, v12 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v14, v14, v36, v60 neg_lo:[1,1,0]
	v_dual_mul_f32 v61, v8, v99 :: v_dual_and_b32 v60, 0xf0f0f0f, v85
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_dot4_i32_iu8 v13, v15, v39, v13 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v12, v12
	s_wait_loadcnt 0xc
	v_cvt_f32_f16_e64 v15, v170
	v_dot4_i32_iu8 v14, v60, v37, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v60, 0xf0f0f0f, v86
	v_lshrrev_b32_e32 v62, 4, v80
	v_lshrrev_b32_e32 v87, 4, v87
	v_fmac_f32_e32 v138, v12, v61
	v_mul_f32_e32 v12, v8, v15
	v_cvt_f32_i32_e32 v13, v13
	v_dot4_i32_iu8 v14, v60, v38, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v62
	v_lshrrev_b32_e32 v60, 4, v81
	v_and_b32_e32 v61, 0xf0f0f0f, v87
	v_fmac_f32_e32 v139, v13, v12
	v_lshrrev_b32_e32 v12, 4, v82
	v_dot4_i32_iu8 v9, v15, v36, v9 neg_lo:[1,1,0]
	v_and_b32_e32 v13, 0xf0f0f0f, v60
	v_dot4_i32_iu8 v14, v61, v39, v14 neg_lo:[1,1,0]
	s_wait_loadcnt 0x8
	v_cvt_f32_f16_e64 v15, v169
	v_and_b32_e32 v12, 0xf0f0f0f, v12
	v_lshlrev_b32_e32 v11, 3, v11
	v_dot4_i32_iu8 v9, v13, v37, v9 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v13, v14
	v_mul_f32_e32 v14, v8, v15
	v_lshrrev_b32_e32 v36, 4, v83
	v_sub_nc_u32_e32 v11, 0, v11
	v_dot4_i32_iu8 v9, v12, v38, v9 neg_lo:[1,1,0]
	v_and_b32_e32 v12, 0xf0f0f0f, v76
	v_fmac_f32_e32 v140, v13, v14
	v_and_b32_e32 v14, 0xf0f0f0f, v77
	v_and_b32_e32 v15, 0xf0f0f0f, v36
	v_and_b32_e32 v36, 0xf0f0f0f, v78
	v_dot4_i32_iu8 v12, v12, v28, v11 neg_lo:[1,1,0]
	v_and_b32_e32 v37, 0xf0f0f0f, v79
	v_and_b32_e32 v38, 0xf0f0f0f, v68
	v_dot4_i32_iu8 v9, v15, v39, v9 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v15, 4, v76
	v_dot4_i32_iu8 v12, v14, v29, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v69
	v_dot4_i32_iu8 v38, v38, v28, v11 neg_lo:[1,1,0]
	v_and_b32_e32 v60, 0xf0f0f0f, v70
	v_and_b32_e32 v14, 0xf0f0f0f, v15
	v_dot4_i32_iu8 v12, v36, v30, v12 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v15, 4, v77
	v_lshrrev_b32_e32 v36, 4, v78
	v_dot4_i32_iu8 v38, v39, v29, v38 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v71
	v_dot4_i32_iu8 v12, v37, v31, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v15
	v_and_b32_e32 v36, 0xf0f0f0f, v36
	v_lshrrev_b32_e32 v37, 4, v68
	v_dot4_i32_iu8 v38, v60, v30, v38 neg_lo:[1,1,0]
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v12, v14, v56, v12 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v14, 4, v79
	s_wait_loadcnt 0x4
	v_cvt_f32_f16_e64 v13, v168
	v_and_b32_e32 v37, 0xf0f0f0f, v37
	v_lshrrev_b32_e32 v60, 4, v69
	v_dot4_i32_iu8 v12, v15, v57, v12 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v38, v39, v31, v38 neg_lo:[1,1,0]
	v_and_b32_e32 v14, 0xf0f0f0f, v14
	v_lshrrev_b32_e32 v15, 4, v70
	v_and_b32_e32 v39, 0xf0f0f0f, v60
	v_dot4_i32_iu8 v12, v36, v58, v12 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v37, v37, v56, v38 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v9, v9
	v_dual_mul_f32 v8, v8, v13 :: v_dual_and_b32 v15, 0xf0f0f0f, v15
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v12, v14, v59, v12 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v14, v166
	v_lshrrev_b32_e32 v36, 4, v71
	v_dot4_i32_iu8 v37, v39, v57, v37 neg_lo:[1,1,0]
	v_fmac_f32_e32 v141, v9, v8
	v_cvt_f32_i32_e32 v12, v12
	v_mul_f32_e32 v14, v10, v14
	v_and_b32_e32 v8, 0xf0f0f0f, v52
	v_and_b32_e32 v13, 0xf0f0f0f, v36
	v_dot4_i32_iu8 v15, v15, v58, v37 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_dual_fmac_f32 v138, v12, v14 :: v_dual_and_b32 v37, 0xf0f0f0f, v48
	v_and_b32_e32 v12, 0xf0f0f0f, v53
	v_dot4_i32_iu8 v8, v8, v28, v11 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v9, v13, v59, v15 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v13, v164
	v_and_b32_e32 v14, 0xf0f0f0f, v54
	v_lshrrev_b32_e32 v36, 4, v53
	v_dot4_i32_iu8 v8, v12, v29, v8 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_2) | instid1(VALU_DEP_4)
	v_dual_mul_f32 v15, v10, v13 :: v_dual_and_b32 v12, 0xf0f0f0f, v55
	v_lshrrev_b32_e32 v13, 4, v52
	v_and_b32_e32 v38, 0xf0f0f0f, v49
	v_dot4_i32_iu8 v8, v14, v30, v8 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v14, 4, v54
	v_dot4_i32_iu8 v11, v37, v28, v11 neg_lo:[1,1,0]
	v_and_b32_e32 v13, 0xf0f0f0f, v13
	v_and_b32_e32 v36, 0xf0f0f0f, v36
	v_dot4_i32_iu8 v8, v12, v31, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v28, 0xf0f0f0f, v14
	v_and_b32_e32 v39, 0xf0f0f0f, v50
	v_dot4_i32_iu8 v29, v38, v29, v11 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v37, 4, v55
	v_dot4_i32_iu8 v8, v13, v56, v8 neg_lo:[1,1,0]
	ds_load_2addr_b64 v[11:14], v145 offset0:56 offset1:64
	v_and_b32_e32 v38, 0xf0f0f0f, v51
	v_lshrrev_b32_e32 v48, 4, v48
	v_dot4_i32_iu8 v29, v39, v30, v29 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v8, v36, v57, v8 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v30, 4, v49
	v_and_b32_e32 v36, 0xf0f0f0f, v37
	v_and_b32_e32 v37, 0xf0f0f0f, v48
	v_dot4_i32_iu8 v38, v38, v31, v29 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v8, v28, v58, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v39, 0xf0f0f0f, v30
	ds_load_b128 v[28:31], v142 offset:1568
	v_lshrrev_b32_e32 v48, 4, v50
	v_dot4_i32_iu8 v37, v37, v56, v38 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v8, v36, v59, v8 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v36, v161
	v_cvt_f32_i32_e32 v9, v9
	v_lshrrev_b32_e32 v38, 4, v51
	v_and_b32_e32 v48, 0xf0f0f0f, v48
	v_dot4_i32_iu8 v37, v39, v57, v37 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v8, v8
	v_mul_f32_e32 v36, v10, v36
	s_wait_dscnt 0x1
	v_lshlrev_b32_e32 v12, 3, v12
	v_and_b32_e32 v38, 0xf0f0f0f, v38
	v_dot4_i32_iu8 v37, v48, v58, v37 neg_lo:[1,1,0]
	v_dual_fmac_f32 v139, v9, v15 :: v_dual_fmac_f32 v140, v8, v36
	v_and_b32_e32 v8, 0xf0f0f0f, v44
	v_sub_nc_u32_e32 v9, 0, v12
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v12, v38, v59, v37 neg_lo:[1,1,0]
	ds_load_b128 v[36:39], v142 offset:2096
	v_and_b32_e32 v15, 0xf0f0f0f, v45
	ds_load_b128 v[48:51], v142 offset:1696
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v8, v8, v28, v9 neg_lo:[1,1,0]
	v_and_b32_e32 v52, 0xf0f0f0f, v46
	v_lshrrev_b32_e32 v44, 4, v44
	v_and_b32_e32 v53, 0xf0f0f0f, v40
	v_lshrrev_b32_e32 v45, 4, v45
	v_dot4_i32_iu8 v8, v15, v29, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v47
	v_and_b32_e32 v44, 0xf0f0f0f, v44
	v_lshrrev_b32_e32 v46, 4, v46
	v_dot4_i32_iu8 v53, v53, v28, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v8, v52, v30, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v52, 0xf0f0f0f, v41
	v_and_b32_e32 v45, 0xf0f0f0f, v45
	v_lshrrev_b32_e32 v40, 4, v40
	v_lshrrev_b32_e32 v41, 4, v41
	v_dot4_i32_iu8 v8, v15, v31, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v46
	v_and_b32_e32 v46, 0xf0f0f0f, v42
	v_dot4_i32_iu8 v57, v52, v29, v53 neg_lo:[1,1,0]
	ds_load_b128 v[52:55], v142 offset:2224
	s_wait_dscnt 0x2
	v_dot4_i32_iu8 v8, v44, v36, v8 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v44, 4, v47
	v_and_b32_e32 v47, 0xf0f0f0f, v43
	v_dot4_i32_iu8 v46, v46, v30, v57 neg_lo:[1,1,0]
	v_and_b32_e32 v40, 0xf0f0f0f, v40
	v_dot4_i32_iu8 v8, v45, v37, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v44, 0xf0f0f0f, v44
	v_cvt_f32_f16_e64 v56, v159
	v_dot4_i32_iu8 v45, v47, v31, v46 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v43, 4, v43
	v_dot4_i32_iu8 v8, v15, v38, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v41
	v_lshrrev_b32_e32 v41, 4, v42
	v_dot4_i32_iu8 v40, v40, v36, v45 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v42, v158
	v_dot4_i32_iu8 v8, v44, v39, v8 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v12, v12
	v_dual_mul_f32 v10, v10, v56 :: v_dual_and_b32 v41, 0xf0f0f0f, v41
	v_dot4_i32_iu8 v15, v15, v37, v40 neg_lo:[1,1,0]
	s_delay_alu instid0(VALU_DEP_4)
	v_cvt_f32_i32_e32 v8, v8
	v_mul_f32_e32 v40, v11, v42
	v_and_b32_e32 v42, 0xf0f0f0f, v43
	v_and_b32_e32 v43, 0xf0f0f0f, v32
	v_dot4_i32_iu8 v15, v41, v38, v15 neg_lo:[1,1,0]
	v_fmac_f32_e32 v141, v12, v10
	v_fmac_f32_e32 v138, v8, v40
	v_and_b32_e32 v8, 0xf0f0f0f, v33
	v_dot4_i32_iu8 v10, v43, v28, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v12, v42, v39, v15 neg_lo:[1,1,0]
	v_and_b32_e32 v40, 0xf0f0f0f, v34
	s_wait_loadcnt 0x2
	v_and_b32_e32 v41, 0xf0f0f0f, v24
	v_lshrrev_b32_e32 v32, 4, v32
	v_dot4_i32_iu8 v8, v8, v29, v10 neg_lo:[1,1,0]
	v_cvt_f32_i32_e32 v10, v12
	v_and_b32_e32 v12, 0xf0f0f0f, v35
	v_lshrrev_b32_e32 v33, 4, v33
	v_dot4_i32_iu8 v9, v41, v28, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v8, v40, v30, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v40, 0xf0f0f0f, v25
	v_and_b32_e32 v32, 0xf0f0f0f, v32
	v_lshrrev_b32_e32 v28, 4, v34
	v_lshrrev_b32_e32 v24, 4, v24
	v_dot4_i32_iu8 v8, v12, v31, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v12, 0xf0f0f0f, v33
	v_and_b32_e32 v33, 0xf0f0f0f, v26
	v_dot4_i32_iu8 v9, v40, v29, v9 neg_lo:[1,1,0]
	v_and_b32_e32 v29, 0xf0f0f0f, v27
	v_dot4_i32_iu8 v8, v32, v36, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v28, 0xf0f0f0f, v28
	v_cvt_f32_f16_e64 v15, v157
	v_dot4_i32_iu8 v9, v33, v30, v9 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v30, 4, v35
	v_dot4_i32_iu8 v8, v12, v37, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v12, 0xf0f0f0f, v24
	v_lshrrev_b32_e32 v24, 4, v25
	v_dot4_i32_iu8 v9, v29, v31, v9 neg_lo:[1,1,0]
	v_and_b32_e32 v25, 0xf0f0f0f, v30
	v_dot4_i32_iu8 v8, v28, v38, v8 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v26, 4, v26
	v_and_b32_e32 v24, 0xf0f0f0f, v24
	v_dot4_i32_iu8 v9, v12, v36, v9 neg_lo:[1,1,0]
	v_mul_f32_e32 v12, v11, v15
	v_dot4_i32_iu8 v8, v25, v39, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v26
	v_lshlrev_b32_e32 v14, 3, v14
	v_dot4_i32_iu8 v9, v24, v37, v9 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v24, v155
	v_cvt_f32_i32_e32 v8, v8
	v_fmac_f32_e32 v139, v10, v12
	v_sub_nc_u32_e32 v14, 0, v14
	v_dot4_i32_iu8 v9, v15, v38, v9 neg_lo:[1,1,0]
	v_mul_f32_e32 v15, v11, v24
	v_and_b32_e32 v24, 0xf0f0f0f, v20
	v_cvt_f32_f16_e64 v12, v154
	v_lshrrev_b32_e32 v20, 4, v20
	v_lshrrev_b32_e32 v25, 4, v27
	v_fmac_f32_e32 v140, v8, v15
	v_and_b32_e32 v8, 0xf0f0f0f, v21
	s_wait_dscnt 0x1
	v_dot4_i32_iu8 v10, v24, v48, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v22
	v_and_b32_e32 v20, 0xf0f0f0f, v20
	v_lshrrev_b32_e32 v22, 4, v22
	v_and_b32_e32 v25, 0xf0f0f0f, v25
	v_dot4_i32_iu8 v8, v8, v49, v10 neg_lo:[1,1,0]
	v_dual_mul_f32 v10, v11, v12 :: v_dual_and_b32 v11, 0xf0f0f0f, v23
	v_and_b32_e32 v12, 0xf0f0f0f, v16
	v_lshrrev_b32_e32 v16, 4, v16
	s_delay_alu instid0(VALU_DEP_4)
	v_dot4_i32_iu8 v8, v15, v50, v8 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v15, 4, v21
	v_and_b32_e32 v21, 0xf0f0f0f, v17
	v_dot4_i32_iu8 v12, v12, v48, v14 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v9, v25, v39, v9 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v8, v11, v51, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v11, 0xf0f0f0f, v15
	v_and_b32_e32 v15, 0xf0f0f0f, v18
	v_dot4_i32_iu8 v12, v21, v49, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v21, 0xf0f0f0f, v22
	s_wait_dscnt 0x0
	v_dot4_i32_iu8 v8, v20, v52, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v20, 0xf0f0f0f, v19
	v_cvt_f32_i32_e32 v9, v9
	v_dot4_i32_iu8 v12, v15, v50, v12 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v15, 4, v23
	v_dot4_i32_iu8 v8, v11, v53, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v11, 0xf0f0f0f, v16
	v_lshrrev_b32_e32 v16, 4, v17
	v_dot4_i32_iu8 v12, v20, v51, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v15
	v_dot4_i32_iu8 v8, v21, v54, v8 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v17, 4, v18
	v_and_b32_e32 v16, 0xf0f0f0f, v16
	v_dot4_i32_iu8 v11, v11, v52, v12 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v12, v153
	v_dot4_i32_iu8 v8, v15, v55, v8 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v17
	v_lshrrev_b32_e32 v17, 4, v19
	v_dot4_i32_iu8 v11, v16, v53, v11 neg_lo:[1,1,0]
	v_fmac_f32_e32 v141, v9, v10
	v_mul_f32_e32 v9, v13, v12
	v_and_b32_e32 v12, 0xf0f0f0f, v0
	v_and_b32_e32 v10, 0xf0f0f0f, v17
	s_wait_loadcnt 0x0
	v_and_b32_e32 v17, 0xf0f0f0f, v4
	v_dot4_i32_iu8 v11, v15, v54, v11 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v1
	v_dot4_i32_iu8 v12, v12, v48, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v19, 0xf0f0f0f, v5
	v_dot4_i32_iu8 v14, v17, v48, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v16, 0xf0f0f0f, v2
	v_and_b32_e32 v18, 0xf0f0f0f, v3
	v_dot4_i32_iu8 v12, v15, v49, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v15, 0xf0f0f0f, v6
	v_dot4_i32_iu8 v14, v19, v49, v14 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v0, 4, v0
	v_lshrrev_b32_e32 v4, 4, v4
	v_dot4_i32_iu8 v12, v16, v50, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v16, 0xf0f0f0f, v7
	v_dot4_i32_iu8 v14, v15, v50, v14 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v1, 4, v1
	v_and_b32_e32 v0, 0xf0f0f0f, v0
	v_dot4_i32_iu8 v12, v18, v51, v12 neg_lo:[1,1,0]
	v_and_b32_e32 v4, 0xf0f0f0f, v4
	v_lshrrev_b32_e32 v5, 4, v5
	v_dot4_i32_iu8 v14, v16, v51, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v1, 0xf0f0f0f, v1
	v_lshrrev_b32_e32 v2, 4, v2
	v_dot4_i32_iu8 v0, v0, v52, v12 neg_lo:[1,1,0]
	v_lshrrev_b32_e32 v6, 4, v6
	v_and_b32_e32 v5, 0xf0f0f0f, v5
	v_dot4_i32_iu8 v4, v4, v52, v14 neg_lo:[1,1,0]
	v_and_b32_e32 v2, 0xf0f0f0f, v2
	v_lshrrev_b32_e32 v3, 4, v3
	v_dot4_i32_iu8 v0, v1, v53, v0 neg_lo:[1,1,0]
	v_and_b32_e32 v1, 0xf0f0f0f, v6
	v_lshrrev_b32_e32 v6, 4, v7
	v_dot4_i32_iu8 v4, v5, v53, v4 neg_lo:[1,1,0]
	v_and_b32_e32 v3, 0xf0f0f0f, v3
	v_dot4_i32_iu8 v0, v2, v54, v0 neg_lo:[1,1,0]
	v_dot4_i32_iu8 v5, v10, v55, v11 neg_lo:[1,1,0]
	v_and_b32_e32 v2, 0xf0f0f0f, v6
	v_dot4_i32_iu8 v1, v1, v54, v4 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v4, v147
	v_dot4_i32_iu8 v0, v3, v55, v0 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v3, v148
	v_cvt_f32_i32_e32 v8, v8
	v_dot4_i32_iu8 v1, v2, v55, v1 neg_lo:[1,1,0]
	v_cvt_f32_f16_e64 v2, v149
	v_cvt_f32_i32_e32 v5, v5
	v_mul_f32_e32 v4, v13, v4
	v_cvt_f32_i32_e32 v0, v0
	v_mul_f32_e32 v3, v13, v3
	v_cvt_f32_i32_e32 v1, v1
	v_mul_f32_e32 v2, v13, v2
	v_dual_fmac_f32 v138, v8, v9 :: v_dual_fmac_f32 v139, v5, v4
	s_delay_alu instid0(VALU_DEP_4) | instskip(SKIP_1) | instid1(VALU_DEP_3)
	v_fmac_f32_e32 v140, v0, v3
	;;#ASMSTART
	;;#ASMEND
	v_fmac_f32_e32 v141, v1, v2
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	;;#ASMSTART
	;;#ASMEND
	; sched_barrier mask(0x00000000)
	s_barrier_signal -1
	v_add_f32_dpp v0, v138, v138 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_f32_dpp v1, v139, v139 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_f32_dpp v2, v140, v140 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_f32_dpp v4, v141, v141 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_mov_b32 s3, exec_lo
	v_add_f32_dpp v0, v0, v0 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_f32_dpp v1, v1, v1 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_f32_dpp v3, v2, v2 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_add_f32_dpp v5, v4, v4 row_shr:2 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_mov_b32_dpp v2, v0 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_mov_b32_dpp v4, v1 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_delay_alu instid0(VALU_DEP_4) | instskip(NEXT) | instid1(VALU_DEP_4)
	v_mov_b32_dpp v6, v3 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	v_mov_b32_dpp v7, v5 row_shr:4 row_mask:0xf bank_mask:0xf bound_ctrl:1
	s_barrier_wait -1
	v_cmpx_eq_u32_e32 7, v137
	s_cbranch_execz .LBB0_2
; %bb.1:
	s_load_b64 s[0:1], s[0:1], 0x10
	v_or_b32_e32 v8, s2, v136
	v_dual_add_f32 v6, v3, v6 :: v_dual_add_f32 v7, v5, v7
	v_dual_add_f32 v5, v1, v4 :: v_dual_add_f32 v4, v0, v2
	s_delay_alu instid0(VALU_DEP_3) | instskip(NEXT) | instid1(VALU_DEP_1)
	v_lshlrev_b32_e32 v8, 2, v8
	v_and_b32_e32 v0, 0xfff0, v8
	s_wait_kmcnt 0x0
	global_store_b128 v0, v[4:7], s[0:1]
.LBB0_2:
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_0_q8_1_m1_matmul
		.amdhsa_group_segment_fixed_size 2624
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 48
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
		.amdhsa_next_free_vgpr 215
		.amdhsa_next_free_sgpr 12
		.amdhsa_reserve_vcc 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_inst_pref_size 132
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
	.size	q4_0_q8_1_m1_matmul, .Lfunc_end0-q4_0_q8_1_m1_matmul
                                        ; -- End function
	.set q4_0_q8_1_m1_matmul.num_vgpr, 215
	.set q4_0_q8_1_m1_matmul.num_agpr, 0
	.set q4_0_q8_1_m1_matmul.numbered_sgpr, 12
	.set q4_0_q8_1_m1_matmul.num_named_barrier, 0
	.set q4_0_q8_1_m1_matmul.private_seg_size, 0
	.set q4_0_q8_1_m1_matmul.uses_vcc, 1
	.set q4_0_q8_1_m1_matmul.uses_flat_scratch, 0
	.set q4_0_q8_1_m1_matmul.has_dyn_sized_stack, 0
	.set q4_0_q8_1_m1_matmul.has_recursion, 0
	.set q4_0_q8_1_m1_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 16848
; TotalNumSgprs: 14
; NumVgprs: 215
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 2624 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 26
; NumSGPRsForWavesPerEU: 14
; NumVGPRsForWavesPerEU: 215
; Occupancy: 7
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
    .group_segment_fixed_size: 2624
    .kernarg_segment_align: 8
    .kernarg_segment_size: 48
    .max_flat_workgroup_size: 128
    .name:           q4_0_q8_1_m1_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 128
      - 1
      - 1
    .sgpr_count:     14
    .sgpr_spill_count: 0
    .symbol:         q4_0_q8_1_m1_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     215
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1201
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
