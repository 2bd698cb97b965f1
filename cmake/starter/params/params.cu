#include "params/params.cuh"

#if CUCONST_DEFINITIONS
__constant__ cuconst::Constant<Params> params;
#endif
