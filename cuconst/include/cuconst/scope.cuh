// Stream-ordered uploads, which do not wait for the GPU.
//
//   cuconst::Scope scope(stream);
//   scope.set(material, value);
//   kernel<<<blocks, threads, 0, stream>>>();
#pragma once

#include <cuconst/constant.cuh>
#include <cuconst/detail/device.hpp>
#include <cuconst/detail/staging.hpp>

#include <cstddef>
#include <mutex>

namespace cuconst {

/// One turn at the current device's constants. Hold it from the uploads through the launches that
/// read them, graph launches too. All streams share one copy of a constant, so scopes take turns:
/// a lock orders the host threads, and an event orders their streams on the GPU.
class Scope {
  using Where = std::source_location;
  using Fill = detail::Fill;

 public:
  /// Waits for any other thread's scope to end. Waits for the GPU only during graph capture.
  [[nodiscard]] explicit Scope(cudaStream_t stream, Where where = Where::current())
      : stream_(stream),
        device_(detail::current_device(where)),
        lock_(detail::lock_device(device_)),
        turns_(detail::state_of<Turns>(device_)),
        opened_in_(capturing(where)) {
    if (turns_.open) {
      throw Error(cudaErrorIllegalState,
                  "this thread already holds a cuconst::Scope; end it before opening the next",
                  where);
    }
    wait_for_turn(where);
    turns_.open = true;
  }

  ~Scope() {
    turns_.open = false;
    cudaStreamCaptureStatus status{};
    cudaGraph_t graph = nullptr;
    const bool known = cudaStreamGetCaptureInfo(stream_, &status, nullptr, &graph) == cudaSuccess;
    if (status == cudaStreamCaptureStatusNone) {
      turns_.end_unknown = !known || cudaEventRecord(turns_.end, stream_) != cudaSuccess;
    } else if (graph != opened_in_) {
      turns_.end_unknown = true;  // A capture began after real work, and takes no event of ours.
    }
  }

  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// As Constant::set(), in stream order. A host source is free on return; an on_device() one is
  /// read when the stream gets there. Not on a temporary, which would end before the launch.
  template <class T, class Source = typename detail::Shape<T>::Braced>
  void set(Constant<T>& constant, const Source& value, Where where = Where::current()) & {
    write(detail::describe<T, Fill::whole>(&constant, 0, detail::widen<T>(value), where));
  }
  template <class T, class Source = typename detail::Shape<T>::Element>
  void set(Constant<T>& constant, std::size_t first, const Source& run,
           Where where = Where::current()) & {
    write(detail::describe<T, Fill::run>(&constant, first, detail::widen<T>(run), where));
  }
  template <std::size_t First, class T, class Source = typename detail::Shape<T>::Element>
  void set(Constant<T>& constant, const Source& run, Where where = Where::current()) & {
    write(detail::describe<T, Fill::run, First>(&constant, First, detail::widen<T>(run), where));
  }
  template <class... Arguments>
  void set(Arguments&&...) && = delete;

 private:
  struct Turns {
    unsigned long long context = 0;
    cudaEvent_t end = nullptr;  // of the last scope's work
    bool end_unknown = false;
    unsigned long long stream = 0;  // the ID of its stream; handles get reused, IDs do not
    bool open = false;
    detail::Staging staging;
  };

  // The graph being captured on our stream, if any.
  [[nodiscard]] cudaGraph_t capturing(Where where) const {
    cudaStreamCaptureStatus status{};
    cudaGraph_t graph = nullptr;
    check(cudaStreamGetCaptureInfo(stream_, &status, nullptr, &graph), where);
    return status == cudaStreamCaptureStatusActive ? graph : nullptr;
  }

  void wait_for_turn(Where where) {
    // cudaDeviceReset() destroys our event and pinned memory along with the context.
    const unsigned long long context = detail::context_id(where);
    if (turns_.end == nullptr || context != turns_.context) {
      turns_ = {};
      turns_.context = context;
      check(cudaEventCreateWithFlags(&turns_.end, cudaEventDisableTiming), where);
    }

    if (opened_in_ != nullptr) {
      // A graph cannot wait on our event, yet the caller may go on to launch it in this scope.
      const detail::OutsideCapture allowed;
      check(cudaEventSynchronize(turns_.end), where);
      turns_.stream = 0;
      return;
    }
    unsigned long long stream = 0;
    check(cudaStreamGetId(stream_, &stream), where);
    if (turns_.end_unknown) {
      check(cudaDeviceSynchronize(), where);
    } else if (stream != turns_.stream) {
      check(cudaStreamWaitEvent(stream_, turns_.end), where);
    }
    turns_.stream = stream;
  }

  void write(detail::Upload upload) {
    if (detail::current_device(upload.where) != device_) {
      throw Error(cudaErrorInvalidDevice, "the current device changed inside a cuconst::Scope",
                  upload.where);
    }
    if (upload.source.empty()) return;
    if (upload.kind == cudaMemcpyHostToDevice) {
      cudaGraph_t graph = capturing(upload.where);
      upload.source = graph != nullptr ? detail::give_to_graph(upload.source, graph, upload.where)
                                       : turns_.staging.hold(upload.source, stream_, upload.where);
    }
    detail::enqueue(upload, stream_);
  }

  cudaStream_t stream_;
  int device_;
  std::unique_lock<std::recursive_mutex> lock_;
  Turns& turns_;
  cudaGraph_t opened_in_;
};

}  // namespace cuconst
