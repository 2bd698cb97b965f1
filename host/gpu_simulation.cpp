// Owns the memory and the stream, fills the constants, and launches.
#include "host/cuda_handles.hpp"
#include "host/memory.hpp"
#include "host/simulation.hpp"
#include "host/upload.hpp"

#include <fmt/format.h>
#include <cuconst/scope.cuh>

#include <numeric>
#include <vector>

namespace cloth {
namespace {

using cuconst::check;

class GpuSimulation final : public Simulation {
 public:
  GpuSimulation(const Scene& scene, std::optional<int> tiling) : params_(scene.params) {
    Grid& grid = params_.grid;
    particles_ = make_pitched<Particle>(grid.cols, grid.rows, grid.particle_pitch, stream());
    spare_ = make_pitched<Particle>(grid.cols, grid.rows, grid.particle_pitch, stream());
    inverse_mass_ = make_pitched<float>(grid.cols, grid.rows, grid.inverse_mass_pitch, stream());
    tiling_ = tiling.value_or(tilings_for(grid.cols, grid.rows).front());
    counters_ = make_array<Counter>(counters_for(grid.cols, grid.rows, tiling_), stream());
    sheet_ = {particles_.get(), spare_.get(), inverse_mass_.get(),
              grid.cols,        grid.rows,    counters_.get()};

    const int pin_count = static_cast<int>(scene.pins.size());
    const auto pins = make_array<int2>(pin_count + 1, stream());
    check(cudaMemcpyAsync(pins.get(), scene.pins.data(), pin_count * sizeof(int2),
                          cudaMemcpyHostToDevice, stream()));
    run([&] { lay_out(sheet_, pins.get(), pin_count, stream()); });
  }

  void advance(std::int64_t steps) override {
    run([&] { step_tiles(sheet_, steps, tiling_, stream()); });
  }

  Measurement measure() override {
    run([&] { cloth::measure(sheet_, parts_.get(), stream()); });
    std::vector<Measurement> parts(measure_parts);
    check(cudaMemcpyAsync(parts.data(), parts_.get(), std::span(parts).size_bytes(),
                          cudaMemcpyDeviceToHost, stream()));
    check(cudaStreamSynchronize(stream()));
    return std::accumulate(parts.begin(), parts.end(), Measurement{});
  }

  void read(int first_row, std::span<Particle> rows) override {
    copy_rows(rows.data(), row_bytes(), row(first_row), params_.grid.particle_pitch, rows.size());
  }

  void write(int first_row, std::span<const Particle> rows) override {
    copy_rows(row(first_row), params_.grid.particle_pitch, rows.data(), row_bytes(), rows.size());
  }

  [[nodiscard]] std::string device() const override {
    int index = 0;
    cudaDeviceProp properties{};
    check(cudaGetDevice(&index));
    check(cudaGetDeviceProperties(&properties, index));
    return properties.name;
  }

 private:
  // The constants are shared with every other simulation, so each turn fills them anew.
  template <class Launch>
  void run(Launch launch) {
    {
      cuconst::Scope scope(stream());
      upload(scope, params_);
      launch();
    }
    check(cudaStreamSynchronize(stream()));
  }

  void copy_rows(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                 std::size_t particles) {
    check(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, row_bytes(), particles / sheet_.cols,
                            cudaMemcpyDefault, stream()));
    check(cudaStreamSynchronize(stream()));
  }

  [[nodiscard]] void* row(int j) const {
    return reinterpret_cast<char*>(sheet_.particles) + j * params_.grid.particle_pitch;
  }
  [[nodiscard]] std::size_t row_bytes() const { return sheet_.cols * sizeof(Particle); }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

  Params params_;
  Stream stream_ = make_stream();
  DeviceArray<Particle> particles_, spare_;
  DeviceArray<float> inverse_mass_;
  DeviceArray<Counter> counters_;
  DeviceArray<Measurement> parts_ = make_array<Measurement>(measure_parts, stream());
  Sheet sheet_{};
  int tiling_ = 0;
};

}  // namespace

std::unique_ptr<Simulation> on_gpu(const Scene& scene, std::optional<int> tiling) {
  try {
    return std::make_unique<GpuSimulation>(scene, tiling);
  } catch (const cuconst::Error& error) {
    if (error.code() != cudaErrorMemoryAllocation) throw;
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    throw too_big(scene.params.grid, "GPU", static_cast<double>(free));
  }
}

std::optional<std::string> why_no_gpu() {
  try {
    seen_by<Module::step>(cudaStreamPerThread);  // the smallest kernel we have
    return {};
  } catch (const cuconst::Error& error) {
    return cuconst::explain(error.code());
  }
}

}  // namespace cloth
