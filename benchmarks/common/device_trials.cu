// The stand-in runtime has to come before any of kuhn's headers.
#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

#include <kuhn/kuhn.cuh>

#include "baseline.hpp"
#include "device_trials.hpp"

namespace bench {
namespace {

void check(cudaError_t error) {
  if (error != cudaSuccess) throw kuhn::cuda_error(error, "a benchmark's own call");
}

template <class Handle>
std::shared_ptr<Handle> make_handle(cudaError_t (*create)(Handle**),
                                    cudaError_t (*destroy)(Handle*)) {
  Handle* handle = nullptr;
  check(create(&handle));
  return {handle, destroy};
}

/// Copies share the memory, so that a trial's closures can hold it.
template <class T>
class device_array {
 public:
  explicit device_array(std::size_t length) : length_(length) {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes()));
    memory_.reset(static_cast<T*>(memory), cudaFree);
  }
  explicit device_array(const std::vector<T>& values) : device_array(values.size()) {
    upload(values);
  }

  auto data() const { return kuhn::on_device(memory_.get()); }
  std::size_t bytes() const { return length_ * sizeof(T); }

  void upload(const std::vector<T>& values) const {
    check(cudaMemcpy(memory_.get(), values.data(), bytes(), cudaMemcpyHostToDevice));
    // From pageable memory, cudaMemcpy may return before the data has arrived.
    check(cudaDeviceSynchronize());
  }

 private:
  std::size_t length_;
  std::shared_ptr<T> memory_;
};

template <class T>
void download(const device_array<T>& array, std::vector<T>& values) {
  check(cudaMemcpy(values.data(), array.data().get(), array.bytes(), cudaMemcpyDeviceToHost));
}

struct device_answer_buffers {
  answer blank;
  device_array<std::int64_t> pair_row;
  device_array<std::int64_t> pair_col;
  device_array<kuhn::status> status;

  explicit device_answer_buffers(const workload& work)
      : blank(work), pair_row(blank.pair_row), pair_col(blank.pair_col), status(blank.status) {}

  answer fetch() const {
    answer fetched = blank;
    download(pair_row, fetched.pair_row);
    download(pair_col, fetched.pair_col);
    download(status, fetched.status);
    return fetched;
  }
};

struct durations {
  double device;
  double host;
};

/// Times what a function enqueues on `stream()`.
class stopwatch {
 public:
  cudaStream_t stream() const { return stream_.get(); }

  /// Short calls run several in a row, so that the device does not wait for each launch.
  std::function<double()> timer(const std::function<void()>& enqueue,
                                double durations::* clock) const {
    time(enqueue, 1);  // The first call loads the kernels.
    const int calls = time(enqueue, 1).device < 1e-3 ? 20 : 1;
    return [*this, enqueue, clock, calls] { return time(enqueue, calls).*clock; };
  }

 private:
  durations time(const std::function<void()>& enqueue, int calls) const {
    check(cudaEventRecord(start_.get(), stream()));
    const double host = wall_seconds([&] {
      for (int call = 0; call < calls; ++call) enqueue();
    });
    check(cudaEventRecord(stop_.get(), stream()));
    check(cudaEventSynchronize(stop_.get()));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return {1e-3 * milliseconds / calls, host / calls};
  }

  std::shared_ptr<CUstream_st> stream_ = make_handle(cudaStreamCreate, cudaStreamDestroy);
  std::shared_ptr<CUevent_st> start_ = make_handle(cudaEventCreate, cudaEventDestroy);
  std::shared_ptr<CUevent_st> stop_ = make_handle(cudaEventCreate, cudaEventDestroy);
};

template <class Use>
trial with_device_costs(const workload& work, Use use) {
  return std::visit([&](const auto& costs) -> trial { return use(device_array(costs)); },
                    work.costs);
}

trial caller_owned_trial(const workload& work, kuhn::method method, double durations::* clock) {
  return with_device_costs(work, [&](const auto& costs) {
    kuhn::options given;
    given.method = method;
    const auto view = work.view(costs.data());
    const device_answer_buffers found(work);
    const device_array<std::byte> scratch(kuhn::workspace_bytes(view, given));
    const stopwatch watch;
    const auto enqueue = [=, kept_alive = costs] {
      kuhn::assign(
          view, pairs_and_status(found.pair_row.data(), found.pair_col.data(), found.status.data()),
          {scratch.data(), scratch.bytes()}, given, watch.stream());
    };
    return trial{watch.timer(enqueue, clock), [=] { return found.fetch(); }};
  });
}

/// Where one problem of a padded batch has its costs and its pairs.
struct placed_problem {
  std::size_t first_cost;
  std::size_t first_slot;
  int cols;
};

struct own_kernel_job {
  const float* costs;
  const placed_problem* problems;
  int count;
  int rows;
  int padded_cols;
  std::int64_t* pair_row;
  std::int64_t* pair_col;
  kuhn::status* status;
};

/// A user's kernel, in which `Groups` groups share a block of `Threads`.
template <class Solver, int Threads, int Groups>
__global__ void __launch_bounds__(Threads) solve_inside(const own_kernel_job job) {
  __shared__ typename Solver::temp_storage storage[Groups];
  const unsigned group = threadIdx.x / (Threads / Groups);
  const auto index = static_cast<int>(blockIdx.x * Groups + group);
  if (index >= job.count) return;
  const placed_problem own = job.problems[index];
  const float* const costs = job.costs + own.first_cost;
  kuhn::outputs out;
  out.pair_row = job.pair_row + own.first_slot;
  out.pair_col = job.pair_col + own.first_slot;
  out.status = job.status + index;
  const auto cost = [&](int row, int col) { return costs[row * job.padded_cols + col]; };
  Solver(storage[group]).solve(cost, job.rows, own.cols, out);
}

template <class Solver, int Threads, int Groups>
void launch_inside(const own_kernel_job& job, cudaStream_t stream) {
  cudaLaunchConfig_t config{};
  config.gridDim = (job.count + Groups - 1) / Groups;
  config.blockDim = Threads;
  config.stream = stream;
  check(cudaLaunchKernelEx(&config, solve_inside<Solver, Threads, Groups>, job));
}

}  // namespace

trial own_kernel_trial(const workload& work) {
  std::vector<placed_problem> places;
  for (std::size_t first_slot = 0; static_cast<int>(places.size()) < work.count;) {
    const auto index = static_cast<int>(places.size());
    places.push_back({work.offset_of(index), first_slot, work.cols_of(index)});
    first_slot += std::min(work.rows, work.cols_of(index));
  }
  const device_array costs(std::get<std::vector<float>>(work.costs));
  const device_array problems(places);
  const device_answer_buffers found(work);
  const stopwatch watch;
  const auto enqueue = [=, count = work.count, rows = work.rows, cols = work.cols] {
    const own_kernel_job job{costs.data().get(),
                             problems.data().get(),
                             count,
                             rows,
                             cols,
                             found.pair_row.data().get(),
                             found.pair_col.data().get(),
                             found.status.data().get()};
    if (rows <= 8 && cols <= 8) {
      launch_inside<kuhn::warp_assign<float, 8, 8, 8>, 64, 8>(job, watch.stream());
    } else {
      launch_inside<kuhn::block_assign<float, 256, 300, 100>, 256, 1>(job, watch.stream());
    }
  };
  return {watch.timer(enqueue, &durations::device), [=] { return found.fetch(); }};
}

std::optional<std::string> find_gpu() {
  namespace gpu = kuhn::detail::gpu;
  if (gpu::device_count() == 0) return std::nullopt;
  cudaDeviceProp properties{};
  gpu::check(cudaGetDeviceProperties(&properties, gpu::current_device()), "naming the device");
  return properties.name;
}

answer device_answer(const workload& work) {
  return std::visit(
      [&](const auto& costs) {
        const device_array device_costs(costs);
        return answer(kuhn::assign(work.view(device_costs.data())).to_host());
      },
      work.costs);
}

trial round_trip_trial(const workload& work) {
  return std::visit(
      [&](const auto& costs) {
        const device_array device_costs(costs);
        const device_array<std::int64_t> device_pairs(2 * work.slots());
        const auto on_host = std::make_shared<workload>(work);
        const auto out = std::make_shared<answer>(work);
        auto* host_costs = &std::get<std::decay_t<decltype(costs)>>(on_host->costs);
        const auto round_trip = [=] {
          download(device_costs, *host_costs);
          solve_baseline(*on_host, *out);
          std::vector<std::int64_t> pairs = out->pair_row;
          pairs.insert(pairs.end(), out->pair_col.begin(), out->pair_col.end());
          device_pairs.upload(pairs);
        };
        return trial{[=] { return wall_seconds(round_trip); }, [=] { return *out; }};
      },
      work.costs);
}

trial device_trial(const workload& work, kuhn::method method) {
  return caller_owned_trial(work, method, &durations::device);
}

trial enqueue_trial(const workload& work) {
  return caller_owned_trial(work, kuhn::method::automatic, &durations::host);
}

trial device_simple_trial(const workload& work) {
  return with_device_costs(work, [&](const auto& costs) {
    const stopwatch watch;
    const auto solve = [&work, costs, watch] {
      return kuhn::assign(work.view(costs.data()), watch.stream());
    };
    return trial{watch.timer(solve, &durations::device), [=] { return answer(solve().to_host()); }};
  });
}

}  // namespace bench
