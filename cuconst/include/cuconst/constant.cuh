// A typed __constant__ variable.
//
//   extern __constant__ cuconst::Constant<Material> material;   // in a header
//   __constant__ cuconst::Constant<Material> material;          // in one .cu file
//   material.set(value);                                        // on the host
//   material->stretch                                           // in any kernel
#pragma once

#include <cuconst/detail/device.hpp>
#include <cuconst/detail/upload.hpp>
#include <cuconst/linkage.cuh>

#include <cassert>
#include <concepts>
#include <cstddef>
#include <type_traits>

// nvcc lets a __host__ __device__ template call a __device__ function from the host, and turns the
// call into exit(1). This makes it an error.
#if defined(__NVCC__) && defined(__GNUC__) && !defined(__CUDA_ARCH__)
#define CUCONST_DEVICE_ONLY \
  __device__ __attribute__((noinline, error("host code must read a Constant with get()")))
#else
#define CUCONST_DEVICE_ONLY __device__
#endif

namespace cuconst {

/// T is a scalar, a struct, or an array of either. A kernel pays nothing for the wrapper: it has
/// the size of T and is read straight from the constant bank.
template <class T>
class Constant {
  using Shape = detail::Shape<T>;
  using Element = typename Shape::Element;
  using Stored = typename Shape::Stored;

  static_assert(std::is_trivially_copyable_v<T>,
                "A constant is copied to the GPU as bytes, so it cannot hold a std::vector, a "
                "std::string or anything else that is not trivially copyable.");
  static_assert(
      requires { typename std::bool_constant<(void(std::array<Element, 1>{}), true)>; },
      "No constructor runs on the GPU, so the type needs a constexpr default constructor. "
      "Default member values are fine.");

 public:
  /// Starts as all-ones bytes (NaN, -1), so that a constant nobody has set is no plausible zero.
  constexpr Constant() : unset_{} {
    for (auto& byte : unset_) byte = 0xFF;
  }
  Constant(const Constant&) = delete;
  Constant& operator=(const Constant&) = delete;

#ifdef __CUDACC__  // The host's copy never holds the value, so only device code may read.
  CUCONST_DEVICE_ONLY const Stored& operator*() const { return value_; }
  CUCONST_DEVICE_ONLY const Stored* operator->() const { return &value_; }
  template <class Index>
    requires std::is_array_v<Stored>
  CUCONST_DEVICE_ONLY const Element& operator[](Index index) const {
    assert(static_cast<std::size_t>(index) < Shape::size && "index past the end of a Constant");
    return value_[index];
  }
#endif

  static constexpr std::size_t size = Shape::size;

  /// Changes the value on the current device, and waits for the GPU to do so: kernels already
  /// launched keep the old value, and later ones, on any stream, see the new.
  /// For a hot loop, or for threads that want different values, use cuconst::Scope.
  template <class Source = typename Shape::Braced>
  void set(const Source& value, CallSite where = CallSite::current()) {
    write(detail::describe<T, detail::Fill::whole>(this, 0, detail::widen<T>(value), where));
  }

  /// The same for one element or a run of them, from the index `first`.
  template <class Source = Element>
  void set(std::integral auto first, const Source& run, CallSite where = CallSite::current()) {
    write(detail::describe<T, detail::Fill::run>(this, first, detail::widen<T>(run), where));
  }
  template <std::size_t First, class Source = Element>
  void set(const Source& run, CallSite where = CallSite::current()) {
    write(detail::describe<T, detail::Fill::run, First>(this, First, detail::widen<T>(run), where));
  }

  /// Waits for the GPU and reads the value back. An array comes back as a std::array.
  [[nodiscard]] typename Shape::Value get(CallSite where = CallSite::current()) const {
    typename Shape::Value value{};
    const auto lock = detail::lock_device(detail::current_device(where));
    check(cudaDeviceSynchronize(), where);
    check(cudaMemcpyFromSymbol(&value, static_cast<const void*>(this), sizeof(T)), where);
    return value;
  }

 private:
  static void write(const detail::Upload& upload) {
    const auto lock = detail::lock_device(detail::current_device(upload.where));
    check(cudaDeviceSynchronize(), upload.where);  // Running kernels may be reading it.
    detail::enqueue(upload, cudaStreamPerThread);
    check(cudaStreamSynchronize(cudaStreamPerThread), upload.where);
  }

  union {
    unsigned char unset_[sizeof(T)];
    Stored value_;
  };
};

}  // namespace cuconst
