#include "stored_source.hpp"

#include "numpy.hpp"

namespace kuhn::python {
namespace {

/// As opposed to nested lists that spell one matrix.
bool is_list_of_matrices(nb::handle cost) {
  return is_sequence(cost) && (nb::len(cost) == 0 || outline(cost).rank == 3);
}

}  // namespace

stored_source::stored_source(nb::handle cost, nb::handle row_counts, nb::handle col_counts,
                             nb::handle layout, nb::handle max_cols, double forbidden)
    : layout_(static_cast<arrangement>(
          read_choice("layout", layout, {"padded", "diagonal_blocks", "column_blocks"}))) {
  if (layout_ == arrangement::padded && !max_cols.is_none()) {
    fail(PyExc_ValueError, "max_cols needs layout=%s", "'diagonal_blocks' or 'column_blocks'");
  }
  if (is_list_of_matrices(cost)) {
    if (layout_ != arrangement::padded || !row_counts.is_none() || !col_counts.is_none()) {
      fail(PyExc_ValueError, "a list of matrices takes no %s", "row_counts, col_counts or layout");
    }
    read_list(cost, forbidden);
    return;
  }
  costs_ = read_matrices("cost", cost, forbidden);
  if (layout_ != arrangement::padded) prepare_blocks(col_counts, max_cols);
  row_counts_ = {"row_counts", row_counts, costs_.batch, costs_.count, costs_.rows};
  col_counts_ = {"col_counts", col_counts, costs_.batch, costs_.count,
                 max_cols_.value_or(costs_.cols)};
  if (layout_ != arrangement::padded && col_counts_.sum() > costs_.cols) {
    fail(PyExc_ValueError, "col_counts sum to %zd, but cost has %zd columns",
         col_counts_.sum().value_or(0), costs_.cols);
  }
}

void stored_source::read_list(nb::handle cost, double forbidden) {
  layout_ = arrangement::list;
  list_.reserve(nb::len(cost));
  for (const nb::handle entry : cost) {
    list_.push_back(read_matrices("each matrix in cost", entry, forbidden));
    if (list_.back().rank != 2) {
      fail(PyExc_ValueError, "cost[%zu] must have 2 dimensions, but has %d", list_.size() - 1,
           list_.back().rank);
    }
  }
  costs_.batch = nb::make_tuple(list_.size());
  if (list_.empty()) return;

  // An empty matrix is often made with the default type, which must not widen the others.
  std::optional<dtype> common;
  for (const array& matrix : list_) {
    if (matrix.is_empty() || matrix.type == common) continue;
    common = common ? numpy::promote(*common, matrix.type) : matrix.type;
  }
  costs_.type = common.value_or(list_.front().type);
  for (array& matrix : list_) {
    if (matrix.type != costs_.type && !matrix.is_empty()) {
      matrix = convert_exactly("a list of matrices of mixed types", matrix, costs_.type);
    }
  }
}

void stored_source::prepare_blocks(nb::handle col_counts, nb::handle max_cols) {
  const bool is_diagonal = layout_ == arrangement::diagonal_blocks;
  const char* const name = is_diagonal ? "diagonal_blocks" : "column_blocks";
  if (col_counts.is_none()) fail(PyExc_ValueError, "layout='%s' needs col_counts", name);
  const int rank = is_diagonal ? 3 : 2;
  if (costs_.rank != rank) {
    fail(PyExc_ValueError, "layout='%s' needs a cost of %d dimensions, but it has %d", name, rank,
         costs_.rank);
  }
  if (!max_cols.is_none()) max_cols_ = read_integer("max_cols", max_cols, 0, detail::max_long_side);
  if (is_diagonal) return;
  // Column blocks are the diagonal blocks of one matrix, repeated.
  costs_.count = count_argument::length_of("col_counts", col_counts);
  costs_.batch = nb::make_tuple(costs_.count);
}

}  // namespace kuhn::python
