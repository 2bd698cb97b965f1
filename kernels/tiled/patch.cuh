// A thread's share of the sheet is a patch of 2 x 2 particles, whose springs reach only into the
// patches around it. Each spring is evaluated once, and its reaction is passed to the other end.
#pragma once

#include "kernels/pitched.cuh"

namespace cloth {

inline constexpr unsigned all_lanes = 0xFFFFFFFF;
__device__ inline int thread() { return static_cast<int>(threadIdx.x); }

template <class T>
struct alignas(16) Patch {
  T at[2][2];  // [y][x]
};

template <class Visit>
__device__ __forceinline__ void for_each_in_patch(Visit visit) {
#pragma unroll
  for (int n = 0; n < 4; ++n) visit(n % 2, n / 2);
}

/// One row of a patch, aligned for the widest loads and stores.
template <class T>
struct alignas(2 * alignof(T)) Pair {
  T left, right;
};

template <class T>
__device__ Patch<T> load(const T& first, int pitch) {
  const Pair<T> upper = reinterpret_cast<const Pair<T>&>(first);
  const Pair<T> lower = *row(reinterpret_cast<const Pair<T>*>(&first), pitch, 1);
  return {{{upper.left, upper.right}, {lower.left, lower.right}}};
}

__device__ inline void store(Particle& first, int pitch, const Patch<Particle>& patch) {
  for (int y = 0; y < 2; ++y)
    *row(reinterpret_cast<Pair<Particle>*>(&first), pitch, y) = {patch.at[y][0], patch.at[y][1]};
}

/// Applies a function, such as a warp shuffle, to each float of a struct.
template <class T, class Function>
__device__ T each_float(T value, Function function) {
  for (float& x : reinterpret_cast<float (&)[sizeof(T) / sizeof(float)]>(value)) x = function(x);
  return value;
}

__device__ inline Patch<Vec3> operator+(Patch<Vec3> a, const Patch<Vec3>& b) {
  for_each_in_patch([&](int x, int y) { a.at[y][x] = a.at[y][x] + b.at[y][x]; });
  return a;
}

template <class T>
using Square = Patch<Patch<T>>;  // 2 x 2 patches

/// Of the springs whose bounding box starts in the first patch, which starts at particle (i, j).
__device__ __forceinline__ Square<Vec3> spring_forces(const Square<Particle>& now, int i, int j) {
  Square<Vec3> forces{};
  auto at = [](auto& all, int x, int y) -> auto& { return all.at[y / 2][x / 2].at[y % 2][x % 2]; };
  for_each_in_patch([&](int x, int top) {
    for_each_spring(*material, grid->spacing, [&](Spring spring) {
      const int y = top - min(spring.dj, 0);
      const int x2 = x + spring.di;
      const int y2 = y + spring.dj;
      // A spring with both ends off the sheet does no harm, and needs no test.
      const bool across = x2 == x || x2 < grid->cols - i;
      const bool down = y2 == y || max(y, y2) < grid->rows - j;
      const Vec3 force = spring_force(spring, at(now, x, y), at(now, x2, y2), across && down);
      at(forces, x, y) = at(forces, x, y) + force;
      at(forces, x2, y2) = at(forces, x2, y2) - force;
    });
  });
  return forces;
}

}  // namespace cloth
