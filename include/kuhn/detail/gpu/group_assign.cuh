// What `warp_assign` and `block_assign` share: the whole pipeline, inside a user's kernel.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <kuhn/detail/core/pipeline.hpp>
#include <kuhn/detail/gpu/driver.cuh>
#include <kuhn/detail/gpu/rows/lines.cuh>
#include <kuhn/detail/gpu/whole_row_stages.cuh>
#include <kuhn/kernel_options.cuh>

namespace kuhn::detail::gpu {

/// An arena for static storage, which it can size at compile time.
template <bool IsSizing>
struct static_arena {
  unsigned char* block = nullptr;
  std::size_t used = 0;

  template <class T>
  KUHN_HOST_DEVICE constexpr T* take(std::size_t count) {
    const std::size_t start = used;
    used = round_up<std::size_t>(start + count * sizeof(T), device_alignment);
    if constexpr (IsSizing) {
      return nullptr;
    } else {
      return reinterpret_cast<T*>(block + start);
    }
  }
};

template <class T, class Function>
struct called_matrix {
  using value_type = T;
  const Function& function;

  KUHN_DEVICE T operator()(std::int32_t row, std::int32_t col) const {
    return static_cast<T>(function(row, col));
  }
};

/// Numbers a block's threads as CUDA deals them into warps.
KUHN_DEVICE std::int32_t linear_thread_number() {
  return static_cast<std::int32_t>((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x +
                                   threadIdx.x);
}

template <class T, class Group, std::int32_t MostRows, std::int32_t MostCols>
class group_assign {
  static_assert(require_cost<T>());
  static_assert(MostRows > 0 && MostCols > 0, "kuhn: the most rows and columns must be positive");

  struct parts {
    unsigned char* group_scratch;
    solver_state<line_t<T>> state;
    double* saved_duals;

    KUHN_EITHER_SIDE
    template <class Arena>
    KUHN_HOST_DEVICE constexpr explicit parts(Arena& memory)
        : group_scratch(memory.template take<unsigned char>(Group::shared_bytes)),
          state(memory, memory, lesser(MostRows, MostCols), greater(MostRows, MostCols),
                Group::most_warps),
          saved_duals(memory.template take<double>(saved_dual_count<T>(MostRows, MostCols))) {}

    KUHN_HOST_DEVICE static constexpr std::size_t bytes() {
      static_arena<true> sizer;
      [[maybe_unused]] const parts sized(sizer);
      return sizer.used;
    }
  };

 public:
  /// For one group. It needs no initialising, and is free again when `solve` returns.
  struct temp_storage {
    alignas(device_alignment) unsigned char bytes[parts::bytes()];
  };

  KUHN_DEVICE explicit group_assign(temp_storage& storage) : storage_(storage) {}

  /// Matches `rows` rows to `cols` columns at the costs `cost(row, col)`, and writes `rows` entries
  /// of `col_of_row`, with -1 for an unmatched row.
  ///
  /// The whole group calls this with the same arguments, and gets the same status. `cost` may be
  /// called for any pair, several times and by any thread, and must give the same value each time.
  /// It sees what the group wrote before the call, and the group sees the outputs after it.
  template <class Function>
  KUHN_DEVICE status solve(const Function& cost, std::int32_t rows, std::int32_t cols,
                           index_pointer col_of_row, const kernel_options& given = {}) {
    outputs out;
    out.col_of_row = col_of_row;
    return solve(cost, rows, cols, out, given);
  }

  /// The same, with any of the outputs of a batch of one problem of this size.
  template <class Function>
  KUHN_DEVICE status solve(const Function& cost, std::int32_t rows, std::int32_t cols,
                           const outputs& out, const kernel_options& given = {}) {
    static_assert(std::is_invocable_v<const Function&, std::int32_t, std::int32_t>,
                  "kuhn: a cost function takes (row, col), and must be const, not mutable");
    static_arena<false> memory{storage_.bytes};
    parts own(memory);
    Group group(linear_thread_number(), own.group_scratch);
    group.sync();
    const rules asked = rules_of(given);

    // A problem that is too large still has its outputs filled in.
    const bool fits = rows >= 0 && rows <= MostRows && cols >= 0 && cols <= MostCols;
    const std::int32_t slots = greater(lesser(rows, cols), 0);
    const extent place{0, fits ? rows : 0, fits ? cols : 0, 0, 0, slots, fits};
    const auto costs = short_side_first(called_matrix<T, Function>{cost}, place);
    const destination to{out, place, greater(rows, 0), greater(cols, 0)};

    const auto solver = [&](const cost_transform& read) -> attempt {
      if (given.cost_limit && std::isnan(asked.limit)) return {status::invalid_cost, 0};
      own.state.rows = costs.rows;
      own.state.cols = costs.cols;
      const general_lines<std::decay_t<decltype(costs)>> lines{costs, read};
      const work_budgets allowed;
      whole_row_stages<T, Group, decltype(lines)> stages{group, own.state, lines, allowed};
      return driver(stages, read, asked.method).solve({});
    };
    const status outcome =
        solve_problem(group, costs, asked, solver, own.state, own.saved_duals, to);
    group.sync();
    return outcome;
  }

 private:
  temp_storage& storage_;
};

}  // namespace kuhn::detail::gpu
