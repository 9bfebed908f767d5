#include "device/own_kernel.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <stdexcept>
#include <type_traits>

#include <kuhn/block_assign.cuh>
#include <kuhn/detail/gpu/dispatch/runtime.cuh>
#include <kuhn/warp_assign.cuh>

#include "device/runtime.cuh"
#include "support/caller_buffers.hpp"
#include "support/complaint.hpp"

namespace kuhn::test {
namespace {

/// What a thread knows as soon as `solve` returns.
struct sighting {
  kuhn::status status;
  std::int32_t last_col;
};

struct request {
  const void* costs;
  std::int32_t cost_count;
  std::int32_t rows;
  std::int32_t cols;
  outputs out;
  kernel_options given;
  sighting* seen;
  bool wobbles;
};

template <class T>
__device__ T with_last_bit_flipped(T cost) {
  if constexpr (std::is_floating_point_v<T>) {
    return detail::bit_cast<T>(detail::bit_cast<detail::gpu::ordered_key_t<T>>(cost) ^ 1);
  } else {
    return cost;
  }
}

template <class T, bool IsBlock, int Threads, int Groups, int MostRows, int MostCols>
__global__ void __launch_bounds__(Threads* Groups)
    solve_requests(const request* requests, int count) {
  using solver =
      std::conditional_t<IsBlock, block_assign<T, IsBlock ? Threads : 32, MostRows, MostCols>,
                         warp_assign<T, MostRows, MostCols, IsBlock ? 32 : Threads>>;
  __shared__ typename solver::temp_storage storage[Groups];
  __shared__ T staged[Groups][MostRows * MostCols];
  const int thread = detail::gpu::linear_thread_number();
  const int group = thread / Threads;
  const int rank = thread % Threads;
  T* const costs = staged[group];

  // No barrier is needed between staging and solving, or from one problem to the next.
  for (int index = group; index < count; index += Groups) {
    const request& own = requests[index];
    for (int at = Threads - 1 - rank; at < own.cost_count; at += Threads) {
      costs[at] = static_cast<const T*>(own.costs)[at];
    }
    // As if the storage were in a union with an earlier phase's data.
    for (std::size_t at = Threads - 1 - rank; at < sizeof storage[group].bytes;
         at += std::size_t{5} * Threads) {
      storage[group].bytes[at] = 0xa5;
    }
    const auto cost = [&](int row, int col) {
      const T stored = costs[row * own.cols + col];
      return own.wobbles && rank % 2 == 1 ? with_last_bit_flipped(stored) : stored;
    };
    own.seen[rank].status =
        solver(storage[group]).solve(cost, own.rows, own.cols, own.out, own.given);
    const index_pointer map = own.out.col_of_row;
    if (map && !map.is_wide && own.rows > 0) {
      own.seen[rank].last_col = static_cast<const std::int32_t*>(map.data)[own.rows - 1];
    }
  }
}

template <class T, std::size_t Index>
void launch(const request* requests, int count) {
  constexpr own_kernel form = own_kernels[Index];
  constexpr unsigned threads = form.threads * form.groups;
  cudaLaunchConfig_t config{};
  config.gridDim = 1;
  config.blockDim = threads == 96 ? dim3(12, 8) : threads == 64 ? dim3(4, 2, 8) : dim3(threads);
  config.stream = data_stream();
  const detail::gpu::device_scope scope(data_device());
  detail::gpu::check(cudaLaunchKernelEx(&config,
                                        solve_requests<T, form.is_block, form.threads, form.groups,
                                                       form.most_rows, form.most_cols>,
                                        requests, count),
                     "launching a test's kernel");
}

void launch_for(cost_type type, const request* requests, int count) {
  constexpr std::array launches = {launch<float, 0>,        launch<std::int64_t, 1>,
                                   launch<std::int16_t, 2>, launch<double, 3>,
                                   launch<half, 4>,         launch<std::int32_t, 5>};
  for (std::size_t at = 0; at < launches.size(); ++at) {
    if (own_kernels[at].type == type) launches[at](requests, count);
  }
}

bytes encoded(cost_type type, const matrix& costs) {
  const std::size_t size = facts(type).bytes;
  bytes image(costs.values.size() * size);
  for (std::size_t at = 0; at < costs.values.size(); ++at)
    encode(type, costs.values[at], &image[at * size]);
  return image;
}

/// The device memory of one job.
class lent_problem {
 public:
  lent_problem(const own_kernel& kernel, const job& call)
      : kernel_(kernel),
        call_(call),
        one_(call.problems.at(0)),
        costs_(encoded(kernel.type, one_.costs)),
        seen_(kernel.threads * sizeof(sighting)),
        outputs_(call, detail::make_shape(1, one_.costs.rows, one_.costs.cols),
                 std::min(one_.costs.rows, one_.costs.cols), 0) {}

  request as_request(bool wobbles) const {
    const options& wanted = call_.options;
    kernel_options given{
        wanted.maximize, {}, wanted.partial, wanted.nan_is_forbidden, wanted.method};
    if (wanted.cost_limit) given.cost_limit = *wanted.cost_limit;
    return {costs_.data(),
            kernel_.fits(one_.costs) ? one_.costs.rows * one_.costs.cols : 0,
            static_cast<std::int32_t>(one_.bad_rows.value_or(one_.costs.rows)),
            static_cast<std::int32_t>(one_.bad_cols.value_or(one_.costs.cols)),
            outputs_.outputs(),
            given,
            reinterpret_cast<sighting*>(seen_.data()),
            wobbles};
  }

  result read() const {
    result found = outputs_.read();
    std::vector<sighting> seen(kernel_.threads);
    std::memcpy(seen.data(), seen_.read().data(), seen_.size());
    for (const sighting& own : seen) {
      expect(found.status.empty() || own.status == found.status[0], "a thread got another status");
      expect(found.col_of_row.empty() || call_.has_wide_indices ||
                 own.last_col == found.col_of_row.back(),
             "a thread did not see the matching");
    }
    return found;
  }

 private:
  const own_kernel& kernel_;
  const job& call_;
  const problem& one_;
  guarded_buffer costs_;
  guarded_buffer seen_;
  caller_buffers outputs_;
};

}  // namespace

std::vector<result> solve_in(const own_kernel& kernel, const std::vector<job>& calls,
                             bool wobbles) {
  std::deque<lent_problem> lent;
  bytes image(calls.size() * sizeof(request));
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const request own = lent.emplace_back(kernel, calls[at]).as_request(wobbles);
    std::memcpy(&image[at * sizeof own], &own, sizeof own);
  }
  const guarded_buffer requests(image);
  launch_for(kernel.type, reinterpret_cast<const request*>(requests.data()),
             static_cast<int>(calls.size()));
  std::vector<result> found;
  found.reserve(lent.size());
  for (const lent_problem& own : lent) found.push_back(own.read());
  return found;
}

}  // namespace kuhn::test
