// A ragged batch on the host, solved into the caller's own buffers.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <vector>

#include <kuhn/kuhn.hpp>

int main() {
  // Three queries against the targets of two images, side by side: two targets, then one.
  const std::vector<float> joined = {5, 1, 9,  //
                                     2, 8, 9,  //
                                     7, 7, 0};
  const std::vector<int> target_counts = {2, 1};
  const auto batch = kuhn::column_blocks(kuhn::matrix_view(joined.data(), 3, 3), 2, target_counts);

  kuhn::options options;
  options.offset_pair_cols = true;
  std::vector<std::int64_t> query(batch.slots());
  std::vector<std::int64_t> target(batch.slots());
  std::vector<kuhn::status> status(batch.count());
  std::vector<std::byte> scratch(kuhn::workspace_bytes(batch, options));

  kuhn::outputs out;  // Whatever is left unset is skipped.
  out.pair_row = query.data();
  out.pair_col = target.data();
  out.status = status.data();
  kuhn::assign(batch, out, kuhn::workspace(scratch.data(), scratch.size()), options);

  for (std::size_t slot = 0; slot < query.size(); ++slot) {
    std::printf("query %d has target %d\n", static_cast<int>(query[slot]),
                static_cast<int>(target[slot]));
  }
  const bool is_right = status == std::vector(2, kuhn::status::optimal) &&
                        query == std::vector<std::int64_t>{0, 1, 2} &&
                        target == std::vector<std::int64_t>{1, 0, 2};
  return is_right ? 0 : 1;
}
