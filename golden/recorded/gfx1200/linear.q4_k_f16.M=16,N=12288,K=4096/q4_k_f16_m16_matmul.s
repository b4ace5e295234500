	.amdgcn_target "amdgcn-amd-amdhsa--gfx1200"
	.amdhsa_code_object_version 5
	.text
	.globl	q4_k_f16_m16_matmul             ; -- Begin function q4_k_f16_m16_matmul
	.p2align	8
	.type	q4_k_f16_m16_matmul,@function
q4_k_f16_m16_matmul:                    ; @q4_k_f16_m16_matmul
; %bb.0:
	s_clause 0x1
	s_load_b128 s[4:7], s[0:1], 0x18
	s_load_b128 s[12:15], s[0:1], 0x0
	v_and_b32_e32 v96, 15, v0
	v_readfirstlane_b32 s10, v0
	v_lshrrev_b32_e32 v95, 4, v0
	v_bfe_u32 v91, v0, 4, 1
	s_mul_hi_u32 s2, ttmp9, 0xaaaaaaab
	v_lshlrev_b32_e32 v1, 2, v96
	s_lshl_b32 s10, s10, 1
	v_or_b32_e32 v3, 8, v95
	s_lshr_b32 s2, s2, 5
	s_mov_b32 s3, 0
	v_and_or_b32 v90, 0xffffffc0, s10, v1
	s_mul_i32 s2, s2, 48
	v_and_b32_e32 v92, 1, v0
	s_sub_co_i32 s2, ttmp9, s2
	s_load_b64 s[8:9], s[0:1], 0x10
	s_lshl_b32 s2, s2, 8
	s_load_b64 s[0:1], s[0:1], 0x28
	v_mul_u32_u24_e32 v94, 0x110, v95
	s_wait_kmcnt 0x0
	v_mul_lo_u32 v89, v90, s6
	v_mad_co_u64_u32 v[97:98], null, s4, v95, s[12:13]
	v_mad_co_u64_u32 v[99:100], null, s4, v3, s[12:13]
	s_mul_u64 s[10:11], s[6:7], s[2:3]
	s_movk_i32 s7, 0x880
	s_wait_alu depctr_sa_sdst(0)
	s_add_nc_u64 s[10:11], s[14:15], s[10:11]
	v_lshl_add_u32 v5, v91, 5, v89
	v_mad_co_u64_u32 v[1:2], null, s6, 3, v[89:90]
	v_mad_co_u64_u32 v[101:102], null, s5, v95, v[98:99]
	s_delay_alu instid0(VALU_DEP_3)
	v_add_nc_u32_e32 v2, s6, v5
	v_lshl_add_u32 v4, s6, 1, v89
	s_clause 0x1
	global_load_b128 v[49:52], v89, s[10:11]
	global_load_b128 v[53:56], v4, s[10:11]
	v_mad_co_u64_u32 v[102:103], null, s5, v3, v[100:101]
	s_clause 0x3
	global_load_b128 v[33:36], v5, s[10:11] offset:16
	global_load_b128 v[37:40], v5, s[10:11] offset:32
	global_load_b128 v[41:44], v2, s[10:11] offset:16
	global_load_b128 v[45:48], v2, s[10:11] offset:32
	v_add_nc_u32_e32 v7, s6, v2
	v_lshlrev_b32_e32 v2, 3, v0
	v_lshlrev_b32_e32 v3, 7, v92
	v_add_nc_u32_e32 v6, s6, v89
	s_clause 0x1
	global_load_b128 v[65:68], v7, s[10:11] offset:16
	global_load_b128 v[61:64], v7, s[10:11] offset:32
	v_and_b32_e32 v100, 0x70, v2
	v_add_co_u32 v2, vcc_lo, v97, v3
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v4, null, 0, v101, vcc_lo
	v_add_co_u32 v5, vcc_lo, v99, v3
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v8, null, 0, v102, vcc_lo
	v_add_co_u32 v2, vcc_lo, v2, v100
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v3, null, 0, v4, vcc_lo
	v_add_co_u32 v4, vcc_lo, v5, v100
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v5, null, 0, v8, vcc_lo
	v_add_nc_u32_e32 v7, s6, v7
	s_clause 0x1
	global_load_b128 v[57:60], v6, s[10:11]
	global_load_b128 v[69:72], v1, s[10:11]
	s_clause 0x1
	global_load_b128 v[81:84], v[2:3], off
	global_load_b128 v[85:88], v[4:5], off
	s_clause 0x1
	global_load_b128 v[73:76], v7, s[10:11] offset:16
	global_load_b128 v[77:80], v7, s[10:11] offset:32
	v_dual_mov_b32 v1, 0 :: v_dual_lshlrev_b32 v0, 4, v0
	v_lshlrev_b32_e32 v93, 4, v91
	s_mov_b32 s4, 0x64646464
	s_mov_b32 s5, 0x7030602
	s_delay_alu instid0(VALU_DEP_2) | instskip(SKIP_2) | instid1(VALU_DEP_3)
	v_dual_mov_b32 v13, v1 :: v_dual_and_b32 v0, 0xf0, v0
	v_dual_mov_b32 v24, v1 :: v_dual_mov_b32 v11, v1
	v_add_co_u32 v97, vcc_lo, v97, v100
	v_mad_u32_u24 v31, 0x110, v95, v0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v98, null, 0, v101, vcc_lo
	v_add_co_u32 v99, vcc_lo, v99, v100
	v_dual_mov_b32 v2, v1 :: v_dual_mov_b32 v3, v1
	v_dual_mov_b32 v4, v1 :: v_dual_mov_b32 v5, v1
	v_dual_mov_b32 v6, v1 :: v_dual_mov_b32 v7, v1
	v_dual_mov_b32 v8, v1 :: v_dual_mov_b32 v15, v1
	v_dual_mov_b32 v9, v1 :: v_dual_mov_b32 v10, v1
	v_dual_mov_b32 v17, v1 :: v_dual_mov_b32 v12, v1
	v_dual_mov_b32 v19, v1 :: v_dual_mov_b32 v14, v1
	v_dual_mov_b32 v21, v1 :: v_dual_mov_b32 v16, v1
	v_dual_mov_b32 v23, v1 :: v_dual_mov_b32 v18, v1
	v_dual_mov_b32 v25, v1 :: v_dual_mov_b32 v20, v1
	v_dual_mov_b32 v27, v1 :: v_dual_mov_b32 v22, v1
	v_dual_mov_b32 v29, v1 :: v_dual_mov_b32 v26, v1
	v_mov_b32_e32 v28, v1
	v_mov_b32_e32 v30, v1
	v_mov_b32_e32 v32, v1
	v_mad_u32_u24 v95, 0x110, v95, s7
	v_mad_u32_u24 v96, 0x110, v96, v93
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v100, null, 0, v102, vcc_lo
	s_mov_b32 s7, 0x54545454
	s_mov_b32 s12, s3
	s_wait_loadcnt 0x3
	ds_store_b128 v31, v[81:84]
	s_wait_loadcnt 0x2
	ds_store_b128 v31, v[85:88] offset:2176
	v_mov_b32_e32 v31, v1
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	s_wait_alu depctr_sa_sdst(0)
	s_add_co_i32 s13, s3, 1
	s_and_b32 s15, s12, 2
	s_wait_alu depctr_sa_sdst(0)
	s_bitcmp1_b32 s13, 0
	v_dual_mov_b32 v137, v33 :: v_dual_mov_b32 v136, v34
	s_cselect_b32 s14, 0x1100, 0
	s_min_u32 s16, s13, 31
	v_dual_mov_b32 v124, v35 :: v_dual_mov_b32 v123, v36
	s_wait_alu depctr_sa_sdst(0)
	s_lshl_b32 s17, s16, 1
	s_lshl_b32 s18, s16, 8
	s_lshr_b32 s16, s16, 1
	s_wait_alu depctr_sa_sdst(0)
	s_and_b32 s17, s17, 2
	v_mad_co_u64_u32 v[33:34], null, 0x90, s16, v[89:90]
	s_wait_alu depctr_sa_sdst(0)
	v_or_b32_e32 v35, s17, v91
	v_or_b32_e32 v34, s17, v92
	v_dual_mov_b32 v116, v37 :: v_dual_mov_b32 v115, v38
	s_and_b32 s16, s18, 0x1e00
	s_wait_loadcnt 0x6
	v_dual_mov_b32 v133, v42 :: v_dual_mov_b32 v114, v45
	v_lshl_add_u32 v37, v35, 5, v33
	s_wait_alu depctr_sa_sdst(0)
	v_lshl_or_b32 v34, v34, 7, s16
	v_add_nc_u32_e32 v45, s6, v33
	s_wait_loadcnt 0x5
	v_dual_mov_b32 v113, v46 :: v_dual_mov_b32 v128, v53
	s_wait_loadcnt 0x0
	v_dual_mov_b32 v109, v78 :: v_dual_add_nc_u32 v46, s6, v37
	v_dual_mov_b32 v135, v41 :: v_dual_mov_b32 v122, v43
	v_dual_mov_b32 v112, v61 :: v_dual_mov_b32 v111, v62
	v_add_co_u32 v41, vcc_lo, v97, v34
	v_add_nc_u32_e32 v61, s6, v45
	v_dual_mov_b32 v101, v80 :: v_dual_add_nc_u32 v62, s6, v46
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v42, null, 0, v98, vcc_lo
	v_add_co_u32 v43, vcc_lo, v99, v34
	v_dual_mov_b32 v121, v44 :: v_dual_mov_b32 v106, v47
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v44, null, 0, v100, vcc_lo
	v_dual_mov_b32 v126, v69 :: v_dual_mov_b32 v155, v70
	v_add_nc_u32_e32 v69, s6, v61
	v_dual_mov_b32 v127, v74 :: v_dual_mov_b32 v110, v77
	v_dual_mov_b32 v134, v49 :: v_dual_add_nc_u32 v77, s6, v62
	v_dual_mov_b32 v125, v50 :: v_dual_mov_b32 v138, v51
	v_dual_mov_b32 v139, v52 :: v_dual_mov_b32 v108, v39
	v_mov_b32_e32 v107, v40
	v_dual_mov_b32 v131, v57 :: v_dual_mov_b32 v140, v58
	v_dual_mov_b32 v141, v59 :: v_dual_mov_b32 v142, v60
	v_dual_mov_b32 v105, v48 :: v_dual_mov_b32 v144, v55
	v_dual_mov_b32 v143, v54 :: v_dual_mov_b32 v132, v65
	v_dual_mov_b32 v145, v56 :: v_dual_mov_b32 v130, v66
	v_dual_mov_b32 v120, v67 :: v_dual_mov_b32 v119, v68
	v_dual_mov_b32 v104, v63 :: v_dual_mov_b32 v103, v64
	v_dual_mov_b32 v156, v71 :: v_dual_mov_b32 v157, v72
	v_dual_mov_b32 v129, v73 :: v_dual_mov_b32 v118, v75
	v_dual_mov_b32 v117, v76 :: v_dual_mov_b32 v102, v79
	s_clause 0x3
	global_load_b128 v[49:52], v33, s[10:11]
	global_load_b128 v[33:36], v37, s[10:11] offset:16
	global_load_b128 v[37:40], v37, s[10:11] offset:32
	global_load_b128 v[57:60], v45, s[10:11]
	s_clause 0x1
	global_load_b128 v[81:84], v[41:42], off
	global_load_b128 v[85:88], v[43:44], off
	s_clause 0x7
	global_load_b128 v[41:44], v46, s[10:11] offset:16
	global_load_b128 v[45:48], v46, s[10:11] offset:32
	global_load_b128 v[53:56], v61, s[10:11]
	global_load_b128 v[65:68], v62, s[10:11] offset:16
	global_load_b128 v[61:64], v62, s[10:11] offset:32
	global_load_b128 v[69:72], v69, s[10:11]
	global_load_b128 v[73:76], v77, s[10:11] offset:16
	global_load_b128 v[77:80], v77, s[10:11] offset:32
	v_or_b32_e32 v146, s15, v91
	; sched_barrier mask(0x00000000)
	s_delay_alu instid0(VALU_DEP_1)
	v_cmp_eq_u32_e32 vcc_lo, 3, v146
	s_bitcmp1_b32 s3, 0
	v_lshl_or_b32 v159, s15, 1, v93
	s_cselect_b32 s3, 0x1100, 0
	s_bfe_u32 s16, s12, 0x10001
	s_wait_alu depctr_va_vcc(0)
	v_cndmask_b32_e64 v158, 2, 18, vcc_lo
	s_cmp_eq_u32 s15, 0
	s_wait_alu depctr_sa_sdst(0)
	s_mul_i32 s15, s16, 0x3030
	s_cselect_b32 vcc_lo, -1, 0
	s_mulk_i32 s16, 0xcfd0
	s_wait_alu depctr_sa_sdst(0)
	v_cndmask_b32_e32 v146, v139, v125, vcc_lo
	v_lshrrev_b32_e32 v125, v158, v125
	v_lshrrev_b32_e32 v147, v158, v138
	v_cndmask_b32_e32 v138, v139, v138, vcc_lo
	s_addk_co_i32 s16, 0x3f3f
	v_lshrrev_b32_e32 v139, v93, v146
	v_and_b32_e32 v125, s15, v125
	v_and_b32_e32 v146, s15, v147
	v_lshrrev_b32_e32 v147, v159, v138
	v_and_b32_e32 v148, 0xf0f0f0f, v137
	v_lshrrev_b32_e32 v152, v158, v141
	s_wait_alu depctr_sa_sdst(0)
	v_and_or_b32 v138, v139, s16, v125
	v_cndmask_b32_e32 v141, v142, v141, vcc_lo
	v_and_or_b32 v139, v147, s16, v146
	v_perm_b32 v125, s4, v148, 0x5010400
	v_perm_b32 v146, 0x64646464, v148, s5
	v_and_b32_e32 v147, 0xf0f0f0f, v136
	v_cvt_f32_ubyte0_e32 v148, v138
	v_cvt_f32_ubyte0_e32 v149, v139
	v_pk_add_f16 v125, 0xe400, v125 op_sel_hi:[0,1]
	v_pk_add_f16 v150, 0xe400, v146 op_sel_hi:[0,1]
	v_perm_b32 v146, s4, v147, 0x5010400
	v_fma_mixlo_f16 v170, v134, v148, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v171, v134, -v149, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v148, v158, v140
	v_cndmask_b32_e32 v140, v142, v140, vcc_lo
	v_perm_b32 v147, 0x64646464, v147, s5
	v_pk_add_f16 v149, 0xe400, v146 op_sel_hi:[0,1]
	v_pk_fma_f16 v146, v125, v170, v171 op_sel_hi:[1,0,0]
	v_and_b32_e32 v125, s15, v148
	v_lshrrev_b32_e32 v140, v93, v140
	v_pk_add_f16 v151, 0xe400, v147 op_sel_hi:[0,1]
	v_pk_fma_f16 v147, v150, v170, v171 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v141, v159, v141
	v_and_b32_e32 v150, 0xf0f0f0f, v133
	v_and_or_b32 v140, v140, s16, v125
	v_and_b32_e32 v125, s15, v152
	v_pk_fma_f16 v148, v149, v170, v171 op_sel_hi:[1,0,0]
	v_and_b32_e32 v142, 0xf0f0f0f, v135
	v_pk_fma_f16 v149, v151, v170, v171 op_sel_hi:[1,0,0]
	v_cvt_f32_ubyte0_e32 v151, v140
	v_and_or_b32 v141, v141, s16, v125
	v_perm_b32 v152, s4, v150, 0x5010400
	v_perm_b32 v150, 0x64646464, v150, s5
	v_perm_b32 v125, s4, v142, 0x5010400
	v_perm_b32 v142, 0x64646464, v142, s5
	v_cvt_f32_ubyte0_e32 v153, v141
	v_fma_mixlo_f16 v172, v131, v151, 0 op_sel_hi:[1,0,0]
	v_pk_add_f16 v154, 0xe400, v150 op_sel_hi:[0,1]
	v_lshrrev_b32_e32 v150, v158, v143
	v_cndmask_b32_e32 v143, v145, v143, vcc_lo
	v_lshrrev_b32_e32 v151, v158, v144
	v_cndmask_b32_e32 v144, v145, v144, vcc_lo
	v_pk_add_f16 v142, 0xe400, v142 op_sel_hi:[0,1]
	v_fma_mixlo_f16 v173, v131, -v153, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_and_b32_e32 v145, s15, v150
	v_lshrrev_b32_e32 v143, v93, v143
	v_and_b32_e32 v153, s15, v151
	v_lshrrev_b32_e32 v144, v159, v144
	v_pk_add_f16 v125, 0xe400, v125 op_sel_hi:[0,1]
	v_and_b32_e32 v160, 0xf0f0f0f, v132
	v_pk_fma_f16 v151, v142, v172, v173 op_sel_hi:[1,0,0]
	v_and_or_b32 v142, v143, s16, v145
	v_and_or_b32 v143, v144, s16, v153
	v_pk_fma_f16 v150, v125, v172, v173 op_sel_hi:[1,0,0]
	v_perm_b32 v125, s4, v160, 0x5010400
	v_and_b32_e32 v144, 0xf0f0f0f, v130
	v_cvt_f32_ubyte0_e32 v145, v142
	v_cvt_f32_ubyte0_e32 v153, v143
	v_perm_b32 v160, 0x64646464, v160, s5
	v_pk_add_f16 v125, 0xe400, v125 op_sel_hi:[0,1]
	v_perm_b32 v161, s4, v144, 0x5010400
	v_perm_b32 v144, 0x64646464, v144, s5
	v_fma_mixlo_f16 v174, v128, v145, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v175, v128, -v153, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_fma_f16 v153, v154, v172, v173 op_sel_hi:[1,0,0]
	v_pk_add_f16 v145, 0xe400, v160 op_sel_hi:[0,1]
	v_pk_add_f16 v162, 0xe400, v144 op_sel_hi:[0,1]
	v_cndmask_b32_e32 v144, v157, v155, vcc_lo
	v_pk_fma_f16 v154, v125, v174, v175 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v125, v158, v155
	v_lshrrev_b32_e32 v158, v158, v156
	v_cndmask_b32_e32 v156, v157, v156, vcc_lo
	v_pk_add_f16 v160, 0xe400, v161 op_sel_hi:[0,1]
	v_pk_fma_f16 v155, v145, v174, v175 op_sel_hi:[1,0,0]
	v_and_b32_e32 v145, s15, v125
	v_lshrrev_b32_e32 v144, v93, v144
	v_and_b32_e32 v157, s15, v158
	v_lshrrev_b32_e32 v158, v159, v156
	v_add_nc_u32_e32 v125, s3, v96
	v_and_b32_e32 v163, 0xf0f0f0f, v129
	v_pk_fma_f16 v156, v160, v174, v175 op_sel_hi:[1,0,0]
	v_and_or_b32 v144, v144, s16, v145
	v_and_or_b32 v145, v158, s16, v157
	ds_load_b128 v[158:161], v125
	v_perm_b32 v157, s4, v163, 0x5010400
	v_and_b32_e32 v164, 0xf0f0f0f, v127
	v_cvt_f32_ubyte0_e32 v165, v144
	v_cvt_f32_ubyte0_e32 v166, v145
	v_pk_add_f16 v152, 0xe400, v152 op_sel_hi:[0,1]
	v_pk_add_f16 v167, 0xe400, v157 op_sel_hi:[0,1]
	v_perm_b32 v157, 0x64646464, v163, s5
	v_perm_b32 v163, s4, v164, 0x5010400
	v_perm_b32 v164, 0x64646464, v164, s5
	v_fma_mixlo_f16 v176, v126, v165, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v177, v126, -v166, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v165, 0xe400, v157 op_sel_hi:[0,1]
	v_pk_add_f16 v166, 0xe400, v163 op_sel_hi:[0,1]
	v_pk_add_f16 v168, 0xe400, v164 op_sel_hi:[0,1]
	v_pk_fma_f16 v152, v152, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v157, v162, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v162, v167, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v163, v165, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v164, v166, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v165, v168, v176, v177 op_sel_hi:[1,0,0]
	ds_load_b128 v[166:169], v125 offset:32
	v_and_b32_e32 v178, 0xf0f0f0f, v124
	s_wait_dscnt 0x1
	v_wmma_f32_16x16x16_f16 v[1:8], v[158:161], v[146:149], v[1:8]
	v_and_b32_e32 v146, 0xf0f0f0f, v123
	v_wmma_f32_16x16x16_f16 v[9:16], v[158:161], v[150:153], v[9:16]
	v_and_b32_e32 v151, 0xf0f0f0f, v122
	v_perm_b32 v147, s4, v178, 0x5010400
	v_perm_b32 v148, 0x64646464, v178, s5
	v_perm_b32 v149, s4, v146, 0x5010400
	v_perm_b32 v146, 0x64646464, v146, s5
	v_and_b32_e32 v152, 0xf0f0f0f, v121
	v_wmma_f32_16x16x16_f16 v[17:24], v[158:161], v[154:157], v[17:24]
	v_wmma_f32_16x16x16_f16 v[25:32], v[158:161], v[162:165], v[25:32]
	v_pk_add_f16 v147, 0xe400, v147 op_sel_hi:[0,1]
	v_pk_add_f16 v148, 0xe400, v148 op_sel_hi:[0,1]
	v_pk_add_f16 v149, 0xe400, v149 op_sel_hi:[0,1]
	v_pk_add_f16 v150, 0xe400, v146 op_sel_hi:[0,1]
	v_perm_b32 v153, s4, v151, 0x5010400
	v_perm_b32 v154, s4, v152, 0x5010400
	v_perm_b32 v152, 0x64646464, v152, s5
	v_and_b32_e32 v155, 0xf0f0f0f, v120
	v_and_b32_e32 v156, 0xf0f0f0f, v119
	v_and_b32_e32 v160, 0xf0f0f0f, v117
	v_pk_fma_f16 v146, v147, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v147, v148, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v148, v149, v170, v171 op_sel_hi:[1,0,0]
	v_perm_b32 v151, 0x64646464, v151, s5
	v_pk_fma_f16 v149, v150, v170, v171 op_sel_hi:[1,0,0]
	v_pk_add_f16 v150, 0xe400, v153 op_sel_hi:[0,1]
	v_pk_add_f16 v153, 0xe400, v154 op_sel_hi:[0,1]
	v_pk_add_f16 v154, 0xe400, v152 op_sel_hi:[0,1]
	v_perm_b32 v157, s4, v155, 0x5010400
	v_perm_b32 v158, s4, v156, 0x5010400
	v_perm_b32 v162, s4, v160, 0x5010400
	v_pk_add_f16 v151, 0xe400, v151 op_sel_hi:[0,1]
	v_pk_fma_f16 v152, v153, v172, v173 op_sel_hi:[1,0,0]
	v_perm_b32 v155, 0x64646464, v155, s5
	v_pk_fma_f16 v153, v154, v172, v173 op_sel_hi:[1,0,0]
	v_perm_b32 v154, 0x64646464, v156, s5
	v_pk_add_f16 v156, 0xe400, v157 op_sel_hi:[0,1]
	v_pk_add_f16 v157, 0xe400, v158 op_sel_hi:[0,1]
	v_and_b32_e32 v158, 0xf0f0f0f, v118
	v_perm_b32 v160, 0x64646464, v160, s5
	v_pk_add_f16 v162, 0xe400, v162 op_sel_hi:[0,1]
	v_pk_fma_f16 v150, v150, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v151, v151, v172, v173 op_sel_hi:[1,0,0]
	v_pk_add_f16 v155, 0xe400, v155 op_sel_hi:[0,1]
	v_pk_add_f16 v159, 0xe400, v154 op_sel_hi:[0,1]
	v_perm_b32 v161, s4, v158, 0x5010400
	v_perm_b32 v158, 0x64646464, v158, s5
	v_pk_add_f16 v164, 0xe400, v160 op_sel_hi:[0,1]
	v_pk_fma_f16 v160, v162, v176, v177 op_sel_hi:[1,0,0]
	v_and_b32_e32 v162, 0xf0f0f0f, v116
	s_wait_dscnt 0x0
	v_wmma_f32_16x16x16_f16 v[1:8], v[166:169], v[146:149], v[1:8]
	v_and_b32_e32 v146, 0xf0f0f0f, v115
	v_pk_fma_f16 v154, v156, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v155, v155, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v156, v157, v174, v175 op_sel_hi:[1,0,0]
	v_pk_add_f16 v161, 0xe400, v161 op_sel_hi:[0,1]
	v_pk_add_f16 v163, 0xe400, v158 op_sel_hi:[0,1]
	v_pk_fma_f16 v157, v159, v174, v175 op_sel_hi:[1,0,0]
	v_wmma_f32_16x16x16_f16 v[9:16], v[166:169], v[150:153], v[9:16]
	v_perm_b32 v147, s4, v162, 0x5010400
	v_perm_b32 v148, 0x64646464, v162, s5
	v_perm_b32 v149, s4, v146, 0x5010400
	v_perm_b32 v146, 0x64646464, v146, s5
	v_and_b32_e32 v151, 0xf0f0f0f, v114
	v_and_b32_e32 v152, 0xf0f0f0f, v113
	v_pk_fma_f16 v158, v161, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v159, v163, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v161, v164, v176, v177 op_sel_hi:[1,0,0]
	v_wmma_f32_16x16x16_f16 v[17:24], v[166:169], v[154:157], v[17:24]
	v_pk_add_f16 v147, 0xe400, v147 op_sel_hi:[0,1]
	v_pk_add_f16 v148, 0xe400, v148 op_sel_hi:[0,1]
	v_pk_add_f16 v149, 0xe400, v149 op_sel_hi:[0,1]
	v_pk_add_f16 v150, 0xe400, v146 op_sel_hi:[0,1]
	v_perm_b32 v153, s4, v151, 0x5010400
	v_perm_b32 v154, s4, v152, 0x5010400
	v_perm_b32 v152, 0x64646464, v152, s5
	v_and_b32_e32 v155, 0xf0f0f0f, v112
	v_and_b32_e32 v156, 0xf0f0f0f, v111
	v_wmma_f32_16x16x16_f16 v[25:32], v[166:169], v[158:161], v[25:32]
	v_pk_fma_f16 v146, v147, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v147, v148, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v148, v149, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v149, v150, v170, v171 op_sel_hi:[1,0,0]
	v_pk_add_f16 v150, 0xe400, v153 op_sel_hi:[0,1]
	v_pk_add_f16 v153, 0xe400, v154 op_sel_hi:[0,1]
	v_pk_add_f16 v154, 0xe400, v152 op_sel_hi:[0,1]
	v_perm_b32 v157, s4, v155, 0x5010400
	v_perm_b32 v155, 0x64646464, v155, s5
	v_perm_b32 v158, s4, v156, 0x5010400
	v_perm_b32 v156, 0x64646464, v156, s5
	v_pk_fma_f16 v152, v153, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v153, v154, v172, v173 op_sel_hi:[1,0,0]
	v_pk_add_f16 v159, 0xe400, v157 op_sel_hi:[0,1]
	v_pk_add_f16 v160, 0xe400, v155 op_sel_hi:[0,1]
	v_pk_add_f16 v162, 0xe400, v156 op_sel_hi:[0,1]
	ds_load_b128 v[154:157], v125 offset:64
	v_and_b32_e32 v163, 0xf0f0f0f, v110
	v_and_b32_e32 v164, 0xf0f0f0f, v109
	v_perm_b32 v151, 0x64646464, v151, s5
	v_pk_add_f16 v161, 0xe400, v158 op_sel_hi:[0,1]
	v_pk_fma_f16 v150, v150, v172, v173 op_sel_hi:[1,0,0]
	v_perm_b32 v165, s4, v163, 0x5010400
	v_perm_b32 v166, s4, v164, 0x5010400
	v_perm_b32 v164, 0x64646464, v164, s5
	v_pk_add_f16 v151, 0xe400, v151 op_sel_hi:[0,1]
	v_perm_b32 v163, 0x64646464, v163, s5
	v_pk_add_f16 v165, 0xe400, v165 op_sel_hi:[0,1]
	v_pk_add_f16 v166, 0xe400, v166 op_sel_hi:[0,1]
	v_pk_add_f16 v167, 0xe400, v164 op_sel_hi:[0,1]
	v_pk_fma_f16 v151, v151, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v158, v159, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v159, v160, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v160, v161, v174, v175 op_sel_hi:[1,0,0]
	v_pk_add_f16 v163, 0xe400, v163 op_sel_hi:[0,1]
	v_pk_fma_f16 v161, v162, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v162, v165, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v164, v166, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v165, v167, v176, v177 op_sel_hi:[1,0,0]
	v_and_b32_e32 v178, 0xf0f0f0f, v108
	ds_load_b128 v[166:169], v125 offset:96
	s_wait_dscnt 0x1
	v_wmma_f32_16x16x16_f16 v[1:8], v[154:157], v[146:149], v[1:8]
	v_and_b32_e32 v146, 0xf0f0f0f, v107
	v_pk_fma_f16 v163, v163, v176, v177 op_sel_hi:[1,0,0]
	v_wmma_f32_16x16x16_f16 v[9:16], v[154:157], v[150:153], v[9:16]
	v_perm_b32 v147, s4, v178, 0x5010400
	v_perm_b32 v148, 0x64646464, v178, s5
	v_perm_b32 v149, s4, v146, 0x5010400
	v_perm_b32 v146, 0x64646464, v146, s5
	v_and_b32_e32 v151, 0xf0f0f0f, v106
	v_and_b32_e32 v152, 0xf0f0f0f, v105
	v_wmma_f32_16x16x16_f16 v[17:24], v[154:157], v[158:161], v[17:24]
	v_wmma_f32_16x16x16_f16 v[25:32], v[154:157], v[162:165], v[25:32]
	v_pk_add_f16 v147, 0xe400, v147 op_sel_hi:[0,1]
	v_pk_add_f16 v148, 0xe400, v148 op_sel_hi:[0,1]
	v_pk_add_f16 v149, 0xe400, v149 op_sel_hi:[0,1]
	v_pk_add_f16 v150, 0xe400, v146 op_sel_hi:[0,1]
	v_perm_b32 v153, s4, v151, 0x5010400
	v_perm_b32 v154, s4, v152, 0x5010400
	v_perm_b32 v152, 0x64646464, v152, s5
	v_pk_fma_f16 v146, v147, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v147, v148, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v148, v149, v170, v171 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v149, v150, v170, v171 op_sel_hi:[1,0,0]
	v_pk_add_f16 v150, 0xe400, v153 op_sel_hi:[0,1]
	v_pk_add_f16 v153, 0xe400, v154 op_sel_hi:[0,1]
	v_pk_add_f16 v154, 0xe400, v152 op_sel_hi:[0,1]
	v_and_b32_e32 v155, 0xf0f0f0f, v104
	v_and_b32_e32 v156, 0xf0f0f0f, v103
	v_and_b32_e32 v137, 0xf0f0f0f0, v137
	v_pk_fma_f16 v152, v153, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v153, v154, v172, v173 op_sel_hi:[1,0,0]
	v_perm_b32 v157, s4, v155, 0x5010400
	v_perm_b32 v155, 0x64646464, v155, s5
	v_perm_b32 v158, s4, v156, 0x5010400
	v_perm_b32 v154, 0x64646464, v156, s5
	v_lshrrev_b32_e32 v138, 8, v138
	v_pk_add_f16 v156, 0xe400, v157 op_sel_hi:[0,1]
	v_pk_add_f16 v155, 0xe400, v155 op_sel_hi:[0,1]
	v_pk_add_f16 v157, 0xe400, v158 op_sel_hi:[0,1]
	v_pk_add_f16 v159, 0xe400, v154 op_sel_hi:[0,1]
	v_lshrrev_b32_e32 v139, 8, v139
	v_pk_fma_f16 v154, v156, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v155, v155, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v156, v157, v174, v175 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v157, v159, v174, v175 op_sel_hi:[1,0,0]
	s_wait_dscnt 0x0
	v_wmma_f32_16x16x16_f16 v[1:8], v[166:169], v[146:149], v[1:8]
	v_perm_b32 v146, s7, v137, 0x5010400
	v_and_b32_e32 v136, 0xf0f0f0f0, v136
	v_cvt_f32_u32_e32 v138, v138
	v_cvt_f32_u32_e32 v139, v139
	v_wmma_f32_16x16x16_f16 v[17:24], v[166:169], v[154:157], v[17:24]
	v_pk_add_f16 v146, 0xd400, v146 op_sel_hi:[0,1]
	v_perm_b32 v147, s7, v136, 0x5010400
	v_fma_mixlo_f16 v154, v134, v138, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v155, v134, -v139, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_perm_b32 v137, s7, v137, 0x7030602
	v_perm_b32 v136, s7, v136, 0x7030602
	v_pk_add_f16 v138, 0xd400, v147 op_sel_hi:[0,1]
	v_and_b32_e32 v158, 0xf0f0f0f, v102
	v_pk_fma_f16 v134, v146, v154, v155 op_sel_hi:[1,0,0]
	v_and_b32_e32 v146, 0xf0f0f0f0, v135
	v_pk_add_f16 v137, 0xd400, v137 op_sel_hi:[0,1]
	v_pk_add_f16 v139, 0xd400, v136 op_sel_hi:[0,1]
	v_pk_fma_f16 v136, v138, v154, v155 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v138, 8, v140
	v_lshrrev_b32_e32 v140, 8, v141
	v_perm_b32 v141, s7, v146, 0x5010400
	v_and_b32_e32 v160, 0xf0f0f0f, v101
	v_pk_fma_f16 v135, v137, v154, v155 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v137, v139, v154, v155 op_sel_hi:[1,0,0]
	v_and_b32_e32 v133, 0xf0f0f0f0, v133
	v_cvt_f32_u32_e32 v138, v138
	v_cvt_f32_u32_e32 v139, v140
	v_pk_add_f16 v140, 0xd400, v141 op_sel_hi:[0,1]
	v_perm_b32 v141, s7, v146, 0x7030602
	v_perm_b32 v161, s4, v158, 0x5010400
	v_perm_b32 v158, 0x64646464, v158, s5
	v_perm_b32 v162, s4, v160, 0x5010400
	v_perm_b32 v160, 0x64646464, v160, s5
	v_perm_b32 v146, s7, v133, 0x5010400
	v_fma_mixlo_f16 v156, v131, v138, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v157, v131, -v139, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v131, 0xd400, v141 op_sel_hi:[0,1]
	v_and_b32_e32 v132, 0xf0f0f0f0, v132
	v_pk_add_f16 v161, 0xe400, v161 op_sel_hi:[0,1]
	v_pk_add_f16 v163, 0xe400, v158 op_sel_hi:[0,1]
	v_pk_add_f16 v162, 0xe400, v162 op_sel_hi:[0,1]
	v_pk_add_f16 v164, 0xe400, v160 op_sel_hi:[0,1]
	v_pk_add_f16 v141, 0xd400, v146 op_sel_hi:[0,1]
	v_pk_fma_f16 v139, v131, v156, v157 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v131, 8, v142
	v_lshrrev_b32_e32 v142, 8, v143
	v_perm_b32 v143, s7, v132, 0x5010400
	v_and_b32_e32 v130, 0xf0f0f0f0, v130
	v_pk_fma_f16 v158, v161, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v159, v163, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v160, v162, v176, v177 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v161, v164, v176, v177 op_sel_hi:[1,0,0]
	v_perm_b32 v133, s7, v133, 0x7030602
	v_pk_fma_f16 v138, v140, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v140, v141, v156, v157 op_sel_hi:[1,0,0]
	v_cvt_f32_u32_e32 v131, v131
	v_cvt_f32_u32_e32 v141, v142
	v_pk_add_f16 v142, 0xd400, v143 op_sel_hi:[0,1]
	v_perm_b32 v132, s7, v132, 0x7030602
	v_perm_b32 v143, s7, v130, 0x5010400
	v_wmma_f32_16x16x16_f16 v[25:32], v[166:169], v[158:161], v[25:32]
	v_pk_add_f16 v133, 0xd400, v133 op_sel_hi:[0,1]
	v_perm_b32 v130, s7, v130, 0x7030602
	v_fma_mixlo_f16 v158, v128, v131, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v159, v128, -v141, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v131, 0xd400, v132 op_sel_hi:[0,1]
	v_pk_add_f16 v132, 0xd400, v143 op_sel_hi:[0,1]
	v_pk_fma_f16 v141, v133, v156, v157 op_sel_hi:[1,0,0]
	v_pk_add_f16 v133, 0xd400, v130 op_sel_hi:[0,1]
	v_and_b32_e32 v146, 0xf0f0f0f0, v129
	v_pk_fma_f16 v129, v131, v158, v159 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v130, v132, v158, v159 op_sel_hi:[1,0,0]
	v_lshrrev_b32_e32 v131, 8, v144
	v_lshrrev_b32_e32 v132, 8, v145
	v_pk_fma_f16 v128, v142, v158, v159 op_sel_hi:[1,0,0]
	v_perm_b32 v147, s7, v146, 0x5010400
	ds_load_b128 v[142:145], v125 offset:128
	v_and_b32_e32 v127, 0xf0f0f0f0, v127
	v_cvt_f32_u32_e32 v131, v131
	v_cvt_f32_u32_e32 v132, v132
	v_perm_b32 v146, s7, v146, 0x7030602
	v_perm_b32 v151, 0x64646464, v151, s5
	v_pk_add_f16 v147, 0xd400, v147 op_sel_hi:[0,1]
	v_perm_b32 v148, s7, v127, 0x5010400
	v_perm_b32 v127, s7, v127, 0x7030602
	v_fma_mixlo_f16 v160, v126, v131, 0 op_sel_hi:[1,0,0]
	v_fma_mixlo_f16 v161, v126, -v132, 0 op_sel:[1,0,0] op_sel_hi:[1,0,0]
	v_pk_add_f16 v126, 0xd400, v146 op_sel_hi:[0,1]
	v_and_b32_e32 v124, 0xf0f0f0f0, v124
	v_pk_add_f16 v151, 0xe400, v151 op_sel_hi:[0,1]
	v_pk_add_f16 v127, 0xd400, v127 op_sel_hi:[0,1]
	v_pk_fma_f16 v146, v147, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v147, v126, v160, v161 op_sel_hi:[1,0,0]
	v_and_b32_e32 v123, 0xf0f0f0f0, v123
	v_perm_b32 v126, s7, v124, 0x5010400
	v_perm_b32 v124, s7, v124, 0x7030602
	v_pk_fma_f16 v150, v150, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v151, v151, v172, v173 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v131, v133, v158, v159 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v149, v127, v160, v161 op_sel_hi:[1,0,0]
	v_perm_b32 v127, s7, v123, 0x5010400
	v_perm_b32 v123, s7, v123, 0x7030602
	v_pk_add_f16 v124, 0xd400, v124 op_sel_hi:[0,1]
	v_and_b32_e32 v122, 0xf0f0f0f0, v122
	v_and_b32_e32 v121, 0xf0f0f0f0, v121
	v_wmma_f32_16x16x16_f16 v[9:16], v[166:169], v[150:153], v[9:16]
	ds_load_b128 v[150:153], v125 offset:160
	s_wait_dscnt 0x1
	v_wmma_f32_16x16x16_f16 v[17:24], v[142:145], v[128:131], v[17:24]
	v_pk_add_f16 v128, 0xd400, v127 op_sel_hi:[0,1]
	v_pk_add_f16 v123, 0xd400, v123 op_sel_hi:[0,1]
	v_pk_fma_f16 v127, v124, v154, v155 op_sel_hi:[1,0,0]
	v_perm_b32 v124, s7, v122, 0x5010400
	v_perm_b32 v122, s7, v122, 0x7030602
	v_perm_b32 v130, s7, v121, 0x5010400
	v_perm_b32 v121, s7, v121, 0x7030602
	v_pk_fma_f16 v129, v123, v154, v155 op_sel_hi:[1,0,0]
	v_pk_add_f16 v123, 0xd400, v124 op_sel_hi:[0,1]
	v_pk_add_f16 v122, 0xd400, v122 op_sel_hi:[0,1]
	v_pk_add_f16 v124, 0xd400, v130 op_sel_hi:[0,1]
	v_and_b32_e32 v131, 0xf0f0f0f0, v120
	v_pk_add_f16 v130, 0xd400, v121 op_sel_hi:[0,1]
	v_and_b32_e32 v118, 0xf0f0f0f0, v118
	v_pk_fma_f16 v121, v122, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v122, v124, v156, v157 op_sel_hi:[1,0,0]
	v_perm_b32 v124, s7, v131, 0x5010400
	v_and_b32_e32 v117, 0xf0f0f0f0, v117
	v_pk_fma_f16 v120, v123, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v123, v130, v156, v157 op_sel_hi:[1,0,0]
	v_pk_add_f16 v132, 0xd400, v148 op_sel_hi:[0,1]
	v_pk_add_f16 v124, 0xd400, v124 op_sel_hi:[0,1]
	v_perm_b32 v133, s7, v117, 0x5010400
	v_perm_b32 v117, s7, v117, 0x7030602
	v_and_b32_e32 v119, 0xf0f0f0f0, v119
	v_and_b32_e32 v116, 0xf0f0f0f0, v116
	v_pk_fma_f16 v130, v124, v158, v159 op_sel_hi:[1,0,0]
	v_perm_b32 v124, s7, v118, 0x5010400
	v_perm_b32 v118, s7, v118, 0x7030602
	v_pk_add_f16 v117, 0xd400, v117 op_sel_hi:[0,1]
	v_and_b32_e32 v115, 0xf0f0f0f0, v115
	v_pk_fma_f16 v148, v132, v160, v161 op_sel_hi:[1,0,0]
	v_wmma_f32_16x16x16_f16 v[1:8], v[142:145], v[134:137], v[1:8]
	v_pk_add_f16 v118, 0xd400, v118 op_sel_hi:[0,1]
	v_wmma_f32_16x16x16_f16 v[9:16], v[142:145], v[138:141], v[9:16]
	v_perm_b32 v132, s7, v119, 0x5010400
	v_perm_b32 v119, s7, v119, 0x7030602
	v_pk_fma_f16 v137, v117, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v135, v118, v160, v161 op_sel_hi:[1,0,0]
	v_perm_b32 v117, s7, v116, 0x5010400
	v_perm_b32 v116, s7, v116, 0x7030602
	v_perm_b32 v118, s7, v115, 0x5010400
	v_and_b32_e32 v113, 0xf0f0f0f0, v113
	v_pk_add_f16 v126, 0xd400, v126 op_sel_hi:[0,1]
	v_pk_add_f16 v119, 0xd400, v119 op_sel_hi:[0,1]
	s_wait_dscnt 0x0
	v_wmma_f32_16x16x16_f16 v[9:16], v[150:153], v[120:123], v[9:16]
	v_perm_b32 v115, s7, v115, 0x7030602
	v_pk_add_f16 v116, 0xd400, v116 op_sel_hi:[0,1]
	v_pk_add_f16 v118, 0xd400, v118 op_sel_hi:[0,1]
	v_and_b32_e32 v120, 0xf0f0f0f0, v114
	v_perm_b32 v121, s7, v113, 0x5010400
	v_perm_b32 v113, s7, v113, 0x7030602
	v_and_b32_e32 v112, 0xf0f0f0f0, v112
	v_and_b32_e32 v111, 0xf0f0f0f0, v111
	v_pk_fma_f16 v126, v126, v154, v155 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v128, v128, v154, v155 op_sel_hi:[1,0,0]
	v_perm_b32 v131, s7, v131, 0x7030602
	v_pk_add_f16 v124, 0xd400, v124 op_sel_hi:[0,1]
	v_pk_add_f16 v136, 0xd400, v133 op_sel_hi:[0,1]
	v_pk_fma_f16 v133, v119, v158, v159 op_sel_hi:[1,0,0]
	v_pk_add_f16 v117, 0xd400, v117 op_sel_hi:[0,1]
	v_pk_add_f16 v119, 0xd400, v115 op_sel_hi:[0,1]
	v_pk_fma_f16 v115, v116, v154, v155 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v116, v118, v154, v155 op_sel_hi:[1,0,0]
	v_perm_b32 v118, s7, v120, 0x5010400
	v_perm_b32 v120, s7, v120, 0x7030602
	v_pk_add_f16 v113, 0xd400, v113 op_sel_hi:[0,1]
	v_perm_b32 v122, s7, v112, 0x5010400
	v_perm_b32 v112, s7, v112, 0x7030602
	v_perm_b32 v123, s7, v111, 0x5010400
	v_perm_b32 v111, s7, v111, 0x7030602
	v_pk_add_f16 v131, 0xd400, v131 op_sel_hi:[0,1]
	v_pk_add_f16 v132, 0xd400, v132 op_sel_hi:[0,1]
	v_pk_fma_f16 v134, v124, v160, v161 op_sel_hi:[1,0,0]
	v_wmma_f32_16x16x16_f16 v[1:8], v[150:153], v[126:129], v[1:8]
	v_pk_fma_f16 v114, v117, v154, v155 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v117, v119, v154, v155 op_sel_hi:[1,0,0]
	v_pk_add_f16 v119, 0xd400, v120 op_sel_hi:[0,1]
	v_pk_add_f16 v120, 0xd400, v121 op_sel_hi:[0,1]
	v_pk_fma_f16 v121, v113, v156, v157 op_sel_hi:[1,0,0]
	v_pk_add_f16 v124, 0xd400, v112 op_sel_hi:[0,1]
	v_pk_add_f16 v129, 0xd400, v111 op_sel_hi:[0,1]
	v_and_b32_e32 v128, 0xf0f0f0f0, v110
	ds_load_b128 v[110:113], v125 offset:192
	v_pk_fma_f16 v131, v131, v158, v159 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v132, v132, v158, v159 op_sel_hi:[1,0,0]
	v_pk_add_f16 v122, 0xd400, v122 op_sel_hi:[0,1]
	v_and_b32_e32 v109, 0xf0f0f0f0, v109
	v_pk_add_f16 v123, 0xd400, v123 op_sel_hi:[0,1]
	v_pk_fma_f16 v127, v124, v158, v159 op_sel_hi:[1,0,0]
	v_wmma_f32_16x16x16_f16 v[17:24], v[150:153], v[130:133], v[17:24]
	v_pk_fma_f16 v126, v122, v158, v159 op_sel_hi:[1,0,0]
	v_perm_b32 v122, s7, v128, 0x5010400
	v_perm_b32 v124, s7, v128, 0x7030602
	v_perm_b32 v130, s7, v109, 0x5010400
	v_perm_b32 v109, s7, v109, 0x7030602
	v_wmma_f32_16x16x16_f16 v[25:32], v[142:145], v[146:149], v[25:32]
	v_pk_fma_f16 v136, v136, v160, v161 op_sel_hi:[1,0,0]
	v_pk_add_f16 v118, 0xd400, v118 op_sel_hi:[0,1]
	v_pk_fma_f16 v128, v123, v158, v159 op_sel_hi:[1,0,0]
	v_pk_add_f16 v122, 0xd400, v122 op_sel_hi:[0,1]
	v_pk_add_f16 v123, 0xd400, v124 op_sel_hi:[0,1]
	v_pk_add_f16 v124, 0xd400, v130 op_sel_hi:[0,1]
	v_pk_add_f16 v109, 0xd400, v109 op_sel_hi:[0,1]
	v_and_b32_e32 v108, 0xf0f0f0f0, v108
	v_and_b32_e32 v107, 0xf0f0f0f0, v107
	v_wmma_f32_16x16x16_f16 v[25:32], v[150:153], v[134:137], v[25:32]
	v_pk_fma_f16 v118, v118, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v119, v119, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v120, v120, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v129, v129, v158, v159 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v130, v122, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v131, v123, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v132, v124, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v133, v109, v160, v161 op_sel_hi:[1,0,0]
	s_wait_dscnt 0x0
	v_wmma_f32_16x16x16_f16 v[1:8], v[110:113], v[114:117], v[1:8]
	v_perm_b32 v109, s7, v108, 0x5010400
	v_perm_b32 v108, s7, v108, 0x7030602
	v_perm_b32 v114, s7, v107, 0x5010400
	v_and_b32_e32 v105, 0xf0f0f0f0, v105
	v_wmma_f32_16x16x16_f16 v[9:16], v[110:113], v[118:121], v[9:16]
	v_wmma_f32_16x16x16_f16 v[17:24], v[110:113], v[126:129], v[17:24]
	v_perm_b32 v107, s7, v107, 0x7030602
	v_wmma_f32_16x16x16_f16 v[25:32], v[110:113], v[130:133], v[25:32]
	v_pk_add_f16 v108, 0xd400, v108 op_sel_hi:[0,1]
	v_pk_add_f16 v110, 0xd400, v114 op_sel_hi:[0,1]
	v_and_b32_e32 v112, 0xf0f0f0f0, v106
	v_perm_b32 v113, s7, v105, 0x5010400
	v_perm_b32 v105, s7, v105, 0x7030602
	v_and_b32_e32 v104, 0xf0f0f0f0, v104
	v_and_b32_e32 v103, 0xf0f0f0f0, v103
	v_pk_add_f16 v109, 0xd400, v109 op_sel_hi:[0,1]
	v_pk_add_f16 v111, 0xd400, v107 op_sel_hi:[0,1]
	v_pk_fma_f16 v107, v108, v154, v155 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v108, v110, v154, v155 op_sel_hi:[1,0,0]
	v_perm_b32 v110, s7, v112, 0x5010400
	v_perm_b32 v112, s7, v112, 0x7030602
	v_pk_add_f16 v105, 0xd400, v105 op_sel_hi:[0,1]
	v_perm_b32 v114, s7, v104, 0x5010400
	v_perm_b32 v104, s7, v104, 0x7030602
	v_perm_b32 v115, s7, v103, 0x5010400
	v_perm_b32 v103, s7, v103, 0x7030602
	ds_load_b128 v[122:125], v125 offset:224
	v_pk_fma_f16 v106, v109, v154, v155 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v109, v111, v154, v155 op_sel_hi:[1,0,0]
	v_pk_add_f16 v111, 0xd400, v112 op_sel_hi:[0,1]
	v_pk_add_f16 v112, 0xd400, v113 op_sel_hi:[0,1]
	v_pk_fma_f16 v113, v105, v156, v157 op_sel_hi:[1,0,0]
	v_pk_add_f16 v105, 0xd400, v114 op_sel_hi:[0,1]
	v_pk_add_f16 v104, 0xd400, v104 op_sel_hi:[0,1]
	v_pk_add_f16 v114, 0xd400, v115 op_sel_hi:[0,1]
	v_and_b32_e32 v115, 0xf0f0f0f0, v102
	v_pk_add_f16 v116, 0xd400, v103 op_sel_hi:[0,1]
	v_and_b32_e32 v103, 0xf0f0f0f0, v101
	v_pk_fma_f16 v101, v105, v158, v159 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v102, v104, v158, v159 op_sel_hi:[1,0,0]
	v_perm_b32 v104, s7, v115, 0x5010400
	v_perm_b32 v105, s7, v115, 0x7030602
	v_perm_b32 v115, s7, v103, 0x5010400
	v_perm_b32 v117, s7, v103, 0x7030602
	v_pk_add_f16 v110, 0xd400, v110 op_sel_hi:[0,1]
	v_pk_fma_f16 v103, v114, v158, v159 op_sel_hi:[1,0,0]
	v_pk_add_f16 v114, 0xd400, v104 op_sel_hi:[0,1]
	v_pk_add_f16 v105, 0xd400, v105 op_sel_hi:[0,1]
	v_pk_add_f16 v118, 0xd400, v115 op_sel_hi:[0,1]
	v_pk_add_f16 v117, 0xd400, v117 op_sel_hi:[0,1]
	v_pk_fma_f16 v110, v110, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v111, v111, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v112, v112, v156, v157 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v104, v116, v158, v159 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v114, v114, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v115, v105, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v116, v118, v160, v161 op_sel_hi:[1,0,0]
	v_pk_fma_f16 v117, v117, v160, v161 op_sel_hi:[1,0,0]
	s_wait_dscnt 0x0
	v_wmma_f32_16x16x16_f16 v[1:8], v[122:125], v[106:109], v[1:8]
	v_wmma_f32_16x16x16_f16 v[9:16], v[122:125], v[110:113], v[9:16]
	v_wmma_f32_16x16x16_f16 v[17:24], v[122:125], v[101:104], v[17:24]
	v_wmma_f32_16x16x16_f16 v[25:32], v[122:125], v[114:117], v[25:32]
	; sched_barrier mask(0x00000000)
	v_add3_u32 v101, s14, v94, v0
	v_add3_u32 v102, s14, v95, v0
	s_add_co_i32 s12, s12, 2
	s_mov_b32 s3, s13
	s_cmp_lg_u32 s13, 32
	s_wait_loadcnt 0x9
	ds_store_b128 v101, v[81:84]
	s_wait_loadcnt 0x8
	ds_store_b128 v102, v[85:88]
	s_wait_dscnt 0x0
	s_barrier_signal -1
	s_barrier_wait -1
	s_cbranch_scc1 .LBB0_1
; %bb.2:
	v_lshlrev_b32_e32 v33, 3, v91
	v_cvt_f16_f32_e32 v34, v1
	v_cvt_f16_f32_e32 v37, v2
	v_add_lshl_u32 v35, v90, s2, 1
	v_cvt_f16_f32_e32 v25, v25
	v_mad_co_u64_u32 v[0:1], null, s0, v33, s[8:9]
	v_cvt_f16_f32_e32 v17, v17
	v_cvt_f16_f32_e32 v26, v26
	v_cvt_f16_f32_e32 v18, v18
	v_cvt_f16_f32_e32 v9, v9
	v_cvt_f16_f32_e32 v36, v10
	v_pack_b32_f16 v10, v17, v25
	v_mad_co_u64_u32 v[1:2], null, s1, v33, v[1:2]
	v_add_co_u32 v0, vcc_lo, v0, v35
	v_cvt_f16_f32_e32 v11, v11
	v_cvt_f16_f32_e32 v25, v3
	v_pack_b32_f16 v18, v18, v26
	v_cvt_f16_f32_e32 v26, v27
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v1, null, 0, v1, vcc_lo
	v_add_co_u32 v2, vcc_lo, v0, s0
	v_cvt_f16_f32_e32 v19, v19
	s_wait_alu depctr_va_vcc(0)
	s_delay_alu instid0(VALU_DEP_3)
	v_add_co_ci_u32_e64 v3, null, s1, v1, vcc_lo
	v_pack_b32_f16 v9, v34, v9
	v_pack_b32_f16 v25, v25, v11
	v_add_co_u32 v33, vcc_lo, v2, s0
	v_cvt_f16_f32_e32 v11, v12
	v_cvt_f16_f32_e32 v4, v4
	v_pack_b32_f16 v17, v37, v36
	v_pack_b32_f16 v26, v19, v26
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v34, null, s1, v3, vcc_lo
	v_cvt_f16_f32_e32 v12, v28
	v_cvt_f16_f32_e32 v19, v20
	s_clause 0x2
	global_store_b64 v[0:1], v[9:10], off
	global_store_b64 v[2:3], v[17:18], off
	global_store_b64 v[33:34], v[25:26], off
	v_pack_b32_f16 v0, v4, v11
	v_cvt_f16_f32_e32 v4, v13
	v_cvt_f16_f32_e32 v5, v5
	v_cvt_f16_f32_e32 v9, v29
	v_cvt_f16_f32_e32 v10, v21
	v_add_co_u32 v2, vcc_lo, v33, s0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v3, null, s1, v34, vcc_lo
	v_pack_b32_f16 v1, v19, v12
	v_pack_b32_f16 v4, v5, v4
	v_pack_b32_f16 v5, v10, v9
	v_cvt_f16_f32_e32 v11, v14
	v_cvt_f16_f32_e32 v6, v6
	v_cvt_f16_f32_e32 v12, v30
	v_cvt_f16_f32_e32 v13, v22
	v_add_co_u32 v9, vcc_lo, v2, s0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v10, null, s1, v3, vcc_lo
	v_pack_b32_f16 v11, v6, v11
	v_pack_b32_f16 v12, v13, v12
	v_cvt_f16_f32_e32 v13, v15
	v_cvt_f16_f32_e32 v14, v7
	v_cvt_f16_f32_e32 v15, v31
	v_cvt_f16_f32_e32 v17, v23
	v_add_co_u32 v6, vcc_lo, v9, s0
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v7, null, s1, v10, vcc_lo
	v_pack_b32_f16 v13, v14, v13
	v_pack_b32_f16 v14, v17, v15
	v_cvt_f16_f32_e32 v18, v32
	v_cvt_f16_f32_e32 v19, v24
	v_add_co_u32 v15, vcc_lo, v6, s0
	v_cvt_f16_f32_e32 v17, v16
	v_cvt_f16_f32_e32 v8, v8
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v16, null, s1, v7, vcc_lo
	v_pack_b32_f16 v18, v19, v18
	v_add_co_u32 v19, vcc_lo, v15, s0
	v_pack_b32_f16 v17, v8, v17
	s_wait_alu depctr_va_vcc(0)
	v_add_co_ci_u32_e64 v20, null, s1, v16, vcc_lo
	s_clause 0x4
	global_store_b64 v[2:3], v[0:1], off
	global_store_b64 v[9:10], v[4:5], off
	global_store_b64 v[6:7], v[11:12], off
	global_store_b64 v[15:16], v[13:14], off
	global_store_b64 v[19:20], v[17:18], off
	s_nop 0
	s_sendmsg sendmsg(MSG_DEALLOC_VGPRS)
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel q4_k_f16_m16_matmul
		.amdhsa_group_segment_fixed_size 8704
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
		.amdhsa_next_free_vgpr 179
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
		.amdhsa_inst_pref_size 59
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
	.size	q4_k_f16_m16_matmul, .Lfunc_end0-q4_k_f16_m16_matmul
                                        ; -- End function
	.set q4_k_f16_m16_matmul.num_vgpr, 179
	.set q4_k_f16_m16_matmul.num_agpr, 0
	.set q4_k_f16_m16_matmul.numbered_sgpr, 19
	.set q4_k_f16_m16_matmul.num_named_barrier, 0
	.set q4_k_f16_m16_matmul.private_seg_size, 0
	.set q4_k_f16_m16_matmul.uses_vcc, 1
	.set q4_k_f16_m16_matmul.uses_flat_scratch, 0
	.set q4_k_f16_m16_matmul.has_dyn_sized_stack, 0
	.set q4_k_f16_m16_matmul.has_recursion, 0
	.set q4_k_f16_m16_matmul.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 7456
; TotalNumSgprs: 21
; NumVgprs: 179
; ScratchSize: 0
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 8704 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 22
; NumSGPRsForWavesPerEU: 21
; NumVGPRsForWavesPerEU: 179
; Occupancy: 8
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
    .group_segment_fixed_size: 8704
    .kernarg_segment_align: 8
    .kernarg_segment_size: 48
    .max_flat_workgroup_size: 128
    .name:           q4_k_f16_m16_matmul
    .private_segment_fixed_size: 0
    .reqd_workgroup_size:
      - 128
      - 1
      - 1
    .sgpr_count:     21
    .sgpr_spill_count: 0
    .symbol:         q4_k_f16_m16_matmul.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     179
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1200
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
