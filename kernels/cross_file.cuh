// For the declaration of a device function that other files call. See docs/separate-files.md.
#pragma once

// Under rdc such a function is compiled without its callers, and by default takes about twice the
// registers that it would inlined. Here it preserves only 6 for them, and may use 40.
#if defined(__CUDACC_RDC__) && __CUDACC_VER_MAJOR__ >= 13 && __CUDA_ARCH__ >= 800
#define CROSS_FILE _Pragma("nv_abi preserve_n_data(6)") __local_maxnreg__(40)
#else
#define CROSS_FILE
#endif
