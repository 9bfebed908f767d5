// How sizes, offsets and separate matrices reach the kernel.
#include "gpu/tuned.cuh"

#include <kuhn/detail/gpu/kernels/batch_descriptor.cuh>

namespace kuhn::test {
namespace {

constexpr int inline_counts = detail::gpu::inline_params::capacity / sizeof(std::int32_t);
/// Each takes a pointer, two strides and two counts.
constexpr int inline_matrices = detail::gpu::inline_params::capacity / 32;

job ragged_job(layout kind, int count, bool has_ragged_rows = true) {
  dice random(count);
  std::vector<matrix> costs(count);
  for (matrix& one : costs) {
    const int rows = has_ragged_rows ? random.between(0, 3) : 2;
    one = ordinary_costs(random, cost_type::f32, rows, random.between(0, 3));
  }
  job call = make_job(cost_type::f32, costs, with(&options::offset_pair_cols));
  call.layout = kind;
  return call;
}

void check_with_launches(const job& call, [[maybe_unused]] std::uint64_t launches) {
#if defined(KUHN_STANDIN)
  standin::reset_counters();
  check_contract(call);
  CHECK(standin::read_counters().launches == launches);
#else
  check_contract(call);
#endif
}

TEST_CASE("Host counts go with the solving launch until they no longer fit") {
  check_with_launches(ragged_job(layout::padded, inline_counts / 2), 1);
  check_with_launches(ragged_job(layout::padded, inline_counts / 2 + 1), 2);
  check_with_launches(ragged_job(layout::column_blocks, inline_counts, false), 1);
  // Two deliveries, the offsets, and the solve.
  check_with_launches(ragged_job(layout::column_blocks, inline_counts + 1, false), 4);
}

TEST_CASE("Separate matrices go with the solving launch until they no longer fit") {
  check_with_launches(ragged_job(layout::separate, inline_matrices), 1);
  check_with_launches(ragged_job(layout::separate, inline_matrices + 1), 2);
  check_contract(ragged_job(layout::separate, 3 * inline_matrices));
}

TEST_CASE("Device counts take a launch for their offsets only in a long batch that uses them") {
  job call = ragged_job(layout::padded, inline_counts);
  call.row_counts_on_device = true;
  call.col_counts_on_device = true;
  check_with_launches(call, 1);
  call.problems.push_back(call.problems.front());
  check_with_launches(call, 2);
  call.options.offset_pair_cols = false;
  check_with_launches(call, 1);
}

TEST_CASE("Device counts out of range do not move the other problems of a batch") {
  // The longer batch has more problems than the summing launch has threads.
  for (const int size : {50, inline_counts + 1}) {
    job call = ragged_job(layout::column_blocks, size);
    call.row_counts_on_device = true;
    call.col_counts_on_device = true;
    call.has_wide_counts = true;
    std::size_t at = 0;
    for (const std::int64_t bad : {INT64_MIN, std::int64_t{-1}, std::int64_t{1} << 32, INT64_MAX}) {
      call.problems[at] = {matrix(2, 0), std::nullopt, bad};
      call.problems[at + 5].bad_rows = bad;
      at += size / 4;
    }
    check_with_launches(call, size > inline_counts ? 2 : 1);
  }
}

}  // namespace
}  // namespace kuhn::test
