// Where a host value waits between Scope::set() and the copy that the GPU makes later.
#pragma once

#include <cuconst/error.hpp>

#include <cstddef>
#include <cstring>
#include <deque>
#include <memory>
#include <span>
#include <vector>

namespace cuconst::detail {

using Bytes = std::span<const std::byte>;

// While any thread captures a graph, CUDA forbids allocating and waiting, unless told that the
// call has nothing to do with the graph.
class OutsideCapture {
 public:
  OutsideCapture() { (void)cudaThreadExchangeStreamCaptureMode(&mode_); }
  ~OutsideCapture() { (void)cudaThreadExchangeStreamCaptureMode(&mode_); }
  OutsideCapture(const OutsideCapture&) = delete;
  OutsideCapture& operator=(const OutsideCapture&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

// A captured copy reads its source at every launch, so the graph gets a copy of its own. CUDA
// frees it once the graph, its clones and its instances are gone.
inline Bytes give_to_graph(Bytes value, cudaGraph_t graph, CallSite where) {
  using Copy = std::vector<std::byte>;
  auto copy = std::make_unique<Copy>(value.begin(), value.end());
  const auto destroy = [](void* owned) { delete static_cast<Copy*>(owned); };
  cudaUserObject_t object{};
  check(cudaUserObjectCreate(&object, copy.get(), destroy, 1, cudaUserObjectNoDestructorSync),
        where);
  const Bytes kept = *copy.release();
  const cudaError_t retained = cudaGraphRetainUserObject(graph, object);
  check(cudaUserObjectRelease(object), where);
  check(retained, where);
  return kept;
}

// A ring of pinned blocks. It grows rather than wait for the GPU, and CUDA's launch queue bounds
// how far the host can run ahead. The blocks belong to the CUDA context, and go with it.
class Staging {
 public:
  // Each `stream` must be ordered after those of all earlier calls, as Scope ensures.
  Bytes hold(Bytes value, cudaStream_t stream, CallSite where) {
    if (blocks_.empty() || used_ + value.size() > block_size) next_block(stream, where);
    std::byte* slot = blocks_.back().memory + used_;
    std::memcpy(slot, value.data(), value.size());
    used_ += (value.size() + alignment - 1) / alignment * alignment;
    return {slot, value.size()};
  }

 private:
  static constexpr std::size_t block_size = 1 << 20;
  static constexpr std::size_t alignment = 64;
  struct Block {
    std::byte* memory = nullptr;
    cudaEvent_t copied = nullptr;
  };

  void next_block(cudaStream_t stream, CallSite where) {
    const OutsideCapture allowed;
    if (!blocks_.empty()) check(cudaEventRecord(blocks_.back().copied, stream), where);
    Block block;
    if (!blocks_.empty() && cudaEventQuery(blocks_.front().copied) == cudaSuccess) {
      block = blocks_.front();
      blocks_.pop_front();
    } else {
      check(cudaEventCreateWithFlags(&block.copied, cudaEventDisableTiming), where);
      check(cudaMallocHost(&block.memory, block_size), where);
    }
    blocks_.push_back(block);
    used_ = 0;
  }

  std::deque<Block> blocks_;  // oldest first; the last is being filled
  std::size_t used_ = 0;
};

}  // namespace cuconst::detail
