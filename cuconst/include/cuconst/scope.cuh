// Stream-ordered uploads, which do not wait for the GPU.
//
//   cuconst::Scope scope(stream);
//   scope.set(material, value);
//   kernel<<<blocks, threads, 0, stream>>>();
#pragma once

#include <cuconst/constant.cuh>
#include <cuconst/detail/device.hpp>
#include <cuconst/detail/staging.hpp>
#include <cuconst/detail/turns.hpp>

#include <concepts>
#include <cstddef>
#include <mutex>

namespace cuconst {

/// One turn at the current device's constants. Hold it from the uploads through the launches that
/// read them, graph launches too. All streams share one copy of a constant, so scopes take turns:
/// a lock orders the host threads, and an event orders their streams on the GPU.
class Scope {
  using Fill = detail::Fill;

 public:
  /// Waits for any other thread's scope to end. Waits for the GPU only during graph capture.
  [[nodiscard]] explicit Scope(cudaStream_t stream, CallSite where = CallSite::current())
      : stream_(stream),
        device_(detail::current_device(where)),
        lock_(detail::lock_device(device_)),
        state_(detail::state_of<State>(device_)) {
    if (state_.open) {
      throw Error(cudaErrorIllegalState,
                  "this thread already holds a cuconst::Scope; end it before opening the next",
                  where);
    }
    // cudaDeviceReset() destroys our events and pinned memory along with the context.
    if (const auto context = detail::context_id(where); state_.context != context) {
      state_ = {};
      state_.context = context;
    }
    state_.turns.begin(stream_, where);
    state_.open = true;
  }

  ~Scope() {
    state_.turns.end(stream_);
    state_.open = false;
  }

  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  /// As Constant::set(), in stream order. A host source is free on return; an on_device() one is
  /// read when the stream gets there. Not on a temporary, which would end before the launch.
  template <class T, class Source = typename detail::Shape<T>::Braced>
  void set(Constant<T>& constant, const Source& value, CallSite where = CallSite::current()) & {
    write(detail::describe<T, Fill::whole>(&constant, 0, detail::widen<T>(value), where));
  }
  template <class T, class Source = typename detail::Shape<T>::Element>
  void set(Constant<T>& constant, std::integral auto first, const Source& run,
           CallSite where = CallSite::current()) & {
    write(detail::describe<T, Fill::run>(&constant, first, detail::widen<T>(run), where));
  }
  template <std::size_t First, class T, class Source = typename detail::Shape<T>::Element>
  void set(Constant<T>& constant, const Source& run, CallSite where = CallSite::current()) & {
    write(detail::describe<T, Fill::run, First>(&constant, First, detail::widen<T>(run), where));
  }
  template <class... Arguments>
  void set(Arguments&&...) && = delete;

 private:
  struct State {
    unsigned long long context = 0;
    bool open = false;
    detail::Turns turns;
    detail::Staging staging;
  };

  void write(detail::Upload upload) {
    if (detail::current_device(upload.where) != device_) {
      throw Error(cudaErrorInvalidDevice, "the current device changed inside a cuconst::Scope",
                  upload.where);
    }
    if (upload.source.empty()) return;
    if (upload.kind == cudaMemcpyHostToDevice) {
      cudaGraph_t graph = detail::capture_on(stream_, upload.where).graph;
      upload.source = graph != nullptr ? detail::give_to_graph(upload.source, graph, upload.where)
                                       : state_.staging.hold(upload.source, stream_, upload.where);
    }
    detail::enqueue(upload, stream_);
  }

  cudaStream_t stream_;
  int device_;
  std::unique_lock<std::recursive_mutex> lock_;
  State& state_;
};

}  // namespace cuconst
