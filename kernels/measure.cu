#include "kernels/echo.cuh"
#include "kernels/kernels.hpp"
#include "kernels/pitched.cuh"
#include "params/params.cuh"

#include <cub/block/block_reduce.cuh>

namespace cloth {
namespace {

constexpr int measure_threads = 256;

__global__ void measure_kernel(Sheet sheet, Measurement* parts) {
  const auto at = [&](int i, int j) { return particle_at(sheet.particles, i, j); };
  Measurement mine;
  for (int n = static_cast<int>(blockIdx.x * measure_threads + threadIdx.x);
       n < grid->cols * grid->rows; n += measure_parts * measure_threads) {
    mine = mine + measure_particle(*grid, *material, *world, n % grid->cols, n / grid->cols, at);
  }
  using Reduce = cub::BlockReduce<Measurement, measure_threads>;
  __shared__ Reduce::TempStorage scratch;
  const Measurement sum = Reduce(scratch).Sum(mine);
  if (threadIdx.x == 0) parts[blockIdx.x] = sum;
}

}  // namespace

void measure(const Sheet& sheet, Measurement* parts, cudaStream_t stream) {
  measure_kernel<<<measure_parts, measure_threads, 0, stream>>>(sheet, parts);
  cuconst::check(cudaGetLastError());
}

template Params seen_by<Module::measure>(cudaStream_t);

}  // namespace cloth
