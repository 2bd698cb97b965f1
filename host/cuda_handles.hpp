// Owners for CUDA's handles.
#pragma once

#include <cuconst/error.hpp>

#include <cstddef>
#include <memory>

namespace cloth {

template <auto Destroy>
struct Release {
  void operator()(auto* handle) const { (void)Destroy(handle); }
};

template <class T>
using DeviceArray = std::unique_ptr<T, Release<cudaFree>>;
using Stream = std::unique_ptr<CUstream_st, Release<cudaStreamDestroy>>;
using Graph = std::unique_ptr<CUgraphExec_st, Release<cudaGraphExecDestroy>>;

inline Stream make_stream() {
  cudaStream_t stream = nullptr;
  cuconst::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return Stream(stream);
}

/// Zeroed in stream order, padding included.
template <class T>
DeviceArray<T> make_pitched(int cols, int rows, std::size_t& pitch, cudaStream_t stream) {
  T* memory = nullptr;
  cuconst::check(cudaMallocPitch(&memory, &pitch, cols * sizeof(T), rows));
  DeviceArray<T> array(memory);
  cuconst::check(cudaMemsetAsync(memory, 0, pitch * rows, stream));
  return array;
}

template <class T>
DeviceArray<T> make_array(int size, cudaStream_t stream) {
  std::size_t pitch = 0;
  return make_pitched<T>(size, 1, pitch, stream);
}

/// A graph of what `enqueue()` puts on the stream.
template <class Enqueue>
Graph capture(cudaStream_t stream, Enqueue enqueue) {
  cuconst::check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal));
  enqueue();
  cudaGraph_t captured = nullptr;
  cuconst::check(cudaStreamEndCapture(stream, &captured));
  const std::unique_ptr<CUgraph_st, Release<cudaGraphDestroy>> owner(captured);
  cudaGraphExec_t graph = nullptr;
  cuconst::check(cudaGraphInstantiate(&graph, captured));
  return Graph(graph);
}

}  // namespace cloth
