// Every way to lay out a batch, and to ask for its outputs.
#include <cmath>
#include <utility>

#include "support/testing.hpp"

namespace kuhn::test {
namespace {

constexpr std::array stored_batch_layouts = {layout::padded, layout::diagonal_blocks,
                                             layout::column_blocks, layout::separate};

/// Tall, wide, square and empty problems.
job ragged_job(cost_type type, layout kind = layout::padded) {
  dice random(11);
  job call = make_job(type, {});
  call.layout = kind;
  for (const auto& [rows, cols] : {std::pair{37, 9}, {5, 0}, {10, 35}, {0, 4}, {18, 18}, {1, 1}}) {
    call.problems.push_back({ordinary_costs(random, type, rows, cols, family::points)});
  }
  return call;
}

TEST_CASE("Every type is read in every batch layout") {
  for (const cost_type type : all_cost_types) {
    for (const layout kind : stored_batch_layouts) check_contract(ragged_job(type, kind));
  }
}

TEST_CASE("Strides may be transposed, sliced, interleaved or negative") {
  const axes sliced = {{{2, 5}, {1, 3}, {0, 1}}};
  const axes interleaved = {{{0}, {2}, {1}}};
  const axes reversed = {{{2, 0, true}, {1, 0, true}, {0, 0, true}}};
  const axes transposed_and_flipped = {{{2}, {0, 0, true}, {1, 2}}};
  for (const axes& order : {column_major, sliced, interleaved, reversed, transposed_and_flipped}) {
    for (const cost_type type : {cost_type::f32, cost_type::f64, cost_type::i16}) {
      for (const layout kind : stored_batch_layouts) {
        job call = ragged_job(type, kind);
        call.axes = order;
        call.misalignment = 3;
        check_contract(call);
      }
    }
  }
}

TEST_CASE("Any axis may be broadcast") {
  const matrix same_rows{{4, 1, 3, 2}, {4, 1, 3, 2}};
  const matrix same_cols{{4, 4}, {1, 1}, {3, 3}};
  const matrix any{{4, 1, 3}, {2, 0, 5}};
  int along = 0;
  for (const matrix& costs : {any, same_rows, same_cols}) {
    job call = make_job(cost_type::f32, {costs, costs});
    call.axes[along++].is_broadcast = true;
    check_contract(call);
  }
}

TEST_CASE("Counts may be 32 or 64 bits wide, on either side, with NaN in the padding") {
  for (const layout kind : {layout::padded, layout::diagonal_blocks, layout::column_blocks}) {
    for (int switches = 0; switches < 16; ++switches) {
      job call = ragged_job(cost_type::f32, kind);
      call.has_wide_counts = (switches & 1) != 0;
      call.row_counts_on_device = (switches & 2) != 0;
      call.col_counts_on_device = (switches & 4) != 0;
      call.spare_rows = call.spare_cols = switches & 8;
      call.options.offset_pair_cols = true;
      check_contract(call);
    }
  }
}

TEST_CASE("A bad count throws on the host, and fails only its problem on the device") {
  for (const layout kind : {layout::padded, layout::diagonal_blocks, layout::column_blocks}) {
    for (const std::int64_t bad : {std::int64_t{-1}, std::int64_t{99}, std::int64_t{1} << 32}) {
      job call = ragged_job(cost_type::f32, kind);
      call.has_wide_counts = true;
      call.options.offset_pair_cols = true;
      const auto attempt = [&] { solve(call); };
      const std::string cause = " count is " + std::to_string(bad) + ", but must be from 0 to ";

      call.problems[1].bad_cols = bad;
      CHECK(refusal_of(attempt).find("a column" + cause) != std::string::npos);
      call.problems[2].bad_rows = bad;
      CHECK(refusal_of(attempt) == "kuhn: a row" + cause + "37");

      call.row_counts_on_device = call.col_counts_on_device = true;
      if (backend::is_device()) check_contract(call);
    }
  }
}

TEST_CASE("No rows, no columns or no problems is a success") {
  for (const layout kind : {layout::single, layout::padded, layout::diagonal_blocks,
                            layout::column_blocks, layout::separate, layout::function}) {
    for (const auto& costs : {std::vector{matrix(0, 3)}, {matrix(3, 0)}, {matrix(0, 0)}, {}}) {
      if (kind == layout::single && costs.empty()) continue;
      for (const bool is_simple : {false, true}) {
        job call = make_job(cost_type::f32, costs);
        call.layout = kind;
        call.is_simple_call = is_simple;
        check_contract(call);
      }
    }
  }
}

TEST_CASE("A long ragged batch keeps each problem in its place") {
  dice random(12);
  job call = make_job(cost_type::f32, {}, with(&options::offset_pair_cols));
  for (int index = 0; index < 1100; ++index) {
    call.problems.push_back({ordinary_costs(random, call.type, 3, random.between(0, 4))});
  }
  for (const layout kind : {layout::column_blocks, layout::separate}) {
    call.layout = kind;
    check_contract(call);
  }
  call.layout = layout::column_blocks;
  call.col_counts_on_device = true;
  check_contract(call);
}

TEST_CASE("The outputs of a batch with failures are laid out as documented") {
  const job call =
      make_job(cost_type::f32, {{{6, 1}, {8, 8}, {2, 6}}, {{nan}}, {{inf, 3}, {inf, 4}}, {{7, 5}}},
               with(&options::offset_pair_cols));
  const result found = solve(call);
  CHECK(found.status ==
        std::vector{status::optimal, status::invalid_cost, status::infeasible, status::optimal});
  CHECK(found.col_of_row == indices{1, -1, 0, -1, -1, -1, -1, -1, -1, 1, -1, -1});
  CHECK(found.row_of_col == indices{2, 0, -1, -1, -1, -1, -1, 0});
  CHECK(found.pair_count == indices{2, 0, 0, 1});
  CHECK(found.pair_problem == indices{0, 0, 1, 2, 2, 3});
  CHECK(found.pair_row == indices{0, 2, 0, 0, 0, 0});
  CHECK(found.pair_col == indices{1, 0, 0, 0, 0, 6});
  CHECK(found.pair_valid == std::vector<std::uint8_t>{1, 1, 0, 0, 0, 1});
  CHECK(found.total[0] == 3);
  CHECK(std::isnan(found.total[1]));
  CHECK(std::isnan(found.total[2]));
  CHECK(found.total[3] == 5);
}

TEST_CASE("Each output can be asked for alone, with narrow or wide indices") {
  job call = ragged_job(cost_type::f32);
  for (const bool is_wide : {false, true}) {
    for (int output = 0; output <= output_count; ++output) {
      call.has_wide_indices = is_wide;
      call.wanted_outputs = (1U << output) & all_outputs;
      check_contract(call);
    }
  }
}

TEST_CASE("The simple call returns what the caller's buffers would hold") {
  for (const cost_type type : {cost_type::f32, cost_type::i64}) {
    for (const layout kind : {layout::single, layout::padded, layout::separate, layout::function}) {
      job call = ragged_job(type, kind);
      if (kind == layout::single) call.problems.resize(1);
      call.options.cost_limit = -200;
      const result lent = solve(call);
      call.is_simple_call = true;
      check_contract(call);
      CHECK(agrees_with(lent, solve(call)));
    }
  }
}

TEST_CASE("An integer total saturates") {
  const result found =
      solve(make_job(cost_type::i64, {matrix(2, 2, INT64_MAX),
                                      matrix(2, 2, INT64_MIN),
                                      {{INT64_MAX, INT64_MAX}, {INT64_MIN, INT64_MIN}}}));
  CHECK(found.total == std::vector<number>{INT64_MAX, INT64_MIN, -1});
}

TEST_CASE("A function gives the costs on demand") {
  for (const cost_type type : {cost_type::f32, cost_type::i64}) {
    job call = ragged_job(type, layout::function);
    check_contract(call);
    call.options = with_limit(0, with(&options::maximize));
    call.col_counts_on_device = true;
    check_contract(call);
  }
}

TEST_CASE("Distances are computed on demand, to the same bits on every path") {
  dice random(13);
  for (const cost_type type : {cost_type::f32, cost_type::f64}) {
    for (const int dimensions : {1, 3, 19}) {
      for (const bool is_squared : {false, true}) {
        job call = make_job(type, {});
        call.layout = layout::distances;
        call.squares_distances = is_squared;
        for (const auto& [rows, cols] : {std::pair{1, 1}, {41, 13}, {0, 2}, {33, 35}}) {
          const matrix x = ordinary_costs(random, type, rows, dimensions);
          const matrix y = ordinary_costs(random, type, cols, dimensions);
          call.problems.push_back(cloud_problem(type, x, y, is_squared));
        }
        const result found = solve(call);
        CHECK(fault_in(call, found) == "");
        CHECK(found.total[0] == call.problems[0].costs(0, 0));
      }
    }
  }
}

TEST_CASE("A NaN limit is refused") {
  const job call = make_job(cost_type::f32, {{{1}}}, with_limit(NAN));
  CHECK(refusal_of([&] { solve(call); }) == "kuhn: cost_limit is NaN");
}

TEST_CASE("A workspace that is one byte short is refused") {
  job call = make_job(cost_type::f64, {matrix(9000, 4)});
  call.missing_workspace_bytes = 1;
  CHECK(refusal_of([&] { solve(call); }).find("kuhn: the workspace has ") == 0);
}

}  // namespace
}  // namespace kuhn::test
