// Orders the GPU work of each Scope on a device after that of the one before.
#pragma once

#include <cuconst/detail/staging.hpp>

#include <array>

namespace cuconst::detail {

struct Capture {
  unsigned long long id = 0;
  cudaGraph_t graph = nullptr;  // null if the stream is not being captured
};

inline Capture capture_on(cudaStream_t stream, CallSite where) {
  cudaStreamCaptureStatus status{};
  Capture capture;
  check(cudaStreamGetCaptureInfo(stream, &status, &capture.id, &capture.graph), where);
  return status == cudaStreamCaptureStatusActive ? capture : Capture{};
}

// Its events belong to the CUDA context, and go with it.
class Turns {
 public:
  void begin(cudaStream_t stream, CallSite where) {
    began_in_ = capture_on(stream, where);
    if (began_in_.graph != nullptr) {
      begin_captured(stream, where);
      return;
    }
    unsigned long long id = 0;  // Stream handles get reused; IDs do not.
    check(cudaStreamGetId(stream, &id), where);
    if (end_unknown_) {
      check(cudaDeviceSynchronize(), where);
      end_unknown_ = false;
    } else if (real_.event != nullptr && real_.id != id) {
      check(cudaStreamWaitEvent(stream, real_.event), where);
    }
    real_.id = id;
  }

  void end(cudaStream_t stream) noexcept {
    try {
      const Capture capture = capture_on(stream, CallSite::current());
      End& end = capture.graph != nullptr ? end_in(capture) : real_;
      if (end.event == nullptr) check(cudaEventCreateWithFlags(&end.event, cudaEventDisableTiming));
      check(cudaEventRecord(end.event, stream));
      if (capture.graph == nullptr) return;
      end.id = capture.id;
      // A capture that began inside the scope hides the end of any real work before it.
      if (began_in_.graph == nullptr || began_in_.id != capture.id) end_unknown_ = true;
    } catch (...) {
      end_unknown_ = true;
    }
  }

 private:
  struct End {
    unsigned long long id = 0;  // of the stream, or of the capture
    cudaEvent_t event = nullptr;
  };

  End& end_in(const Capture& capture) { return captured_[capture.id % captured_.size()]; }

  void begin_captured(cudaStream_t stream, CallSite where) {
    const End& last = end_in(began_in_);
    if (last.event != nullptr && last.id == began_in_.id) {
      check(cudaStreamWaitEvent(stream, last.event), where);  // It may be another branch.
    } else if (end_unknown_) {
      throw Error(cudaErrorIllegalState,
                  "the last cuconst::Scope ended during a capture that began inside it, or on a "
                  "failed stream; open and end a scope outside any capture first",
                  where);
    }
    // A graph cannot wait for real work, yet the caller may go on to launch it in this scope.
    const OutsideCapture allowed;
    if (real_.event != nullptr) check(cudaEventSynchronize(real_.event), where);
    real_.id = 0;
  }

  End real_;
  std::array<End, 64> captured_;  // for the latest captures, which may be open side by side
  Capture began_in_;
  bool end_unknown_ = false;
};

}  // namespace cuconst::detail
