// Works out the bytes, offset and direction of an upload from its types, or refuses it.
#pragma once

#include <cuconst/error.hpp>

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <type_traits>

namespace cuconst {

template <class Element, std::size_t Count>
struct OnDevice {
  std::span<const Element, Count> elements;
};

/// Marks an upload's source as one value, or `count` elements, in device memory.
template <class Element>
OnDevice<Element, 1> on_device(const Element* value) {
  return {std::span<const Element, 1>(value, 1)};
}
template <class Element>
OnDevice<Element, std::dynamic_extent> on_device(const Element* first, std::size_t count) {
  return {{first, count}};
}

namespace detail {

// A value that is no array counts as an array of one.
template <class T>
struct Shape {
  using Element = T;
  using Stored = T;  // on the device
  using Value = T;   // on the host
  using Braced = T;  // what `set({...})` means
  static constexpr std::size_t size = 1;
};
template <class E, std::size_t N>
struct Shape<E[N]> {
  using Element = E;
  using Stored = E[N];
  using Value = std::array<E, N>;
  using Braced = void;  // A short list would be filled up with zeros.
  static constexpr std::size_t size = N;
};
template <class E, std::size_t N>
struct Shape<std::array<E, N>> : Shape<E[N]> {};

template <class>
inline constexpr bool is_on_device = false;
template <class E, std::size_t N>
inline constexpr bool is_on_device<OnDevice<E, N>> = true;

template <class From, class To>
concept Widens = std::is_arithmetic_v<From> && std::is_arithmetic_v<To> &&
                 requires(From from) { std::type_identity_t<To[]>{from}; };

// A number that T's elements can hold exactly is converted; any other source passes through.
template <class T, class Source>
decltype(auto) widen(const Source& source) {
  using Element = typename Shape<T>::Element;
  if constexpr (Widens<Source, Element>) {
    return static_cast<Element>(source);
  } else {
    return source;
  }
}

template <class T, class Source>
auto elements_of(const Source& source) {
  if constexpr (is_on_device<Source>) {
    return source.elements;
  } else if constexpr (!std::is_same_v<Source, typename Shape<T>::Element> &&
                       requires { std::span(source); }) {
    return std::span(source);
  } else {
    static_assert(!std::is_pointer_v<Source> || std::is_pointer_v<typename Shape<T>::Element>,
                  "A pointer does not say how much to copy. Pass the value, an array, a std::span "
                  "or cuconst::on_device(pointer).");
    return std::span<const Source, 1>(&source, 1);
  }
}

struct Upload {
  const void* symbol;
  std::size_t offset;
  std::span<const std::byte> source;
  cudaMemcpyKind kind;
  CallSite where;
};

enum class Fill { whole, run };

// `Least` is as much of `first` as is known at compile time.
template <class T, Fill How, std::size_t Least = 0, class Source>
Upload describe(const void* symbol, std::size_t first, const Source& source, CallSite where) {
  using Element = typename Shape<T>::Element;
  constexpr std::size_t size = Shape<T>::size;
  const auto elements = elements_of<T>(source);
  using Given = decltype(elements);
  constexpr bool sized_later = Given::extent == std::dynamic_extent;
  static_assert(std::is_same_v<typename Given::value_type, Element>,
                "The source is not of the constant's type, and converting it could lose "
                "information. Write 1.0f for a float, or convert it yourself.");
  static_assert(How == Fill::run || sized_later || Given::extent == size,
                "The source does not have as many elements as the constant. To set some of them, "
                "give the index of the first.");
  static_assert(
      How == Fill::whole || (Least < size && (sized_later || Given::extent <= size - Least)),
      "These elements run past the end of the constant.");

  const std::size_t count = elements.size();
  if (How == Fill::whole ? count != size : first > size || count > size - first) {
    throw Error(cudaErrorInvalidValue,
                std::to_string(count) + " elements from index " + std::to_string(first) +
                    (How == Fill::whole ? " do not match" : " do not fit") + " a constant of " +
                    std::to_string(size),
                where);
  }
  if (is_on_device<Source> && count > 0) {
    cudaPointerAttributes memory{};
    check(cudaPointerGetAttributes(&memory, elements.data()), where);
    if (memory.type != cudaMemoryTypeDevice && memory.type != cudaMemoryTypeManaged) {
      throw Error(cudaErrorInvalidValue, "on_device() was given no device memory", where);
    }
  }
  return {symbol, first * sizeof(Element), std::as_bytes(elements),
          is_on_device<Source> ? cudaMemcpyDeviceToDevice : cudaMemcpyHostToDevice, where};
}

inline void enqueue(const Upload& upload, cudaStream_t stream) {
  check(cudaMemcpyToSymbolAsync(upload.symbol, upload.source.data(), upload.source.size(),
                                upload.offset, upload.kind, stream),
        upload.where);
}

}  // namespace detail
}  // namespace cuconst
