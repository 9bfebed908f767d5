// Decides whether two clouds need the frame that frame.hpp describes, and fills it in.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

#include <kuhn/detail/core/matching_stats.hpp>
#include <kuhn/detail/sources/distance/costs.hpp>

namespace kuhn::detail {

/// For a group that cannot be cancelled.
struct no_polling {
  KUHN_HOST_DEVICE void operator()(std::int32_t /*coordinates_read*/) const {}
};

/// The whole group calls `build`, and needs a barrier before it reads the frame. `Poll` is told of
/// the coordinates that are read.
template <class Group, class T, class Poll>
class frame_builder {
  using Line = line_t<T>;

 public:
  KUHN_HOST_DEVICE frame_builder(Group& group, frame<T>& made, const distance_costs<T>& costs,
                                 Poll poll)
      : group_(group), made_(made), costs_(costs), poll_(poll) {}

  /// Null if the points are best used as they are.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE const frame<T>* build(const extent& place, const rules& given) {
    if (place.rows == 0 || place.cols == 0) return nullptr;
    const distance_matrix<T> plain = costs_.matrix(place);
    const bool has_integers =
        plain.row_points.holds_integers() || plain.col_points.holds_integers();
    if (!has_integers && seems_near(plain, place)) return nullptr;
    if (group_.rank() == 0) {
      pick_origin(made_.sides[0], plain.row_points, place.rows);
      pick_origin(made_.sides[1], plain.col_points, place.cols);
    }
    group_.sync();
    if (build_far(given)) return &made_;
    if (!has_integers) return nullptr;
    share_origin();
    return &made_;
  }

 private:
  static constexpr std::int32_t centre_samples = 256;
  static constexpr double least_reach = std::numeric_limits<Line>::min() * 0x1p24;

  /// Of a cloud's finite points.
  struct cloud_stats {
    double squared_radius = 0;
    double lowest = infinity;  ///< Of the offsets.
    double highest = -infinity;
    std::int32_t count = 0;

    KUHN_HOST_DEVICE void merge(const cloud_stats& other) {
      squared_radius = greater(squared_radius, other.squared_radius);
      lowest = lesser(lowest, other.lowest);
      highest = greater(highest, other.highest);
      count += other.count;
    }
  };

  /// Three distances clear most ordinary clouds. They never clear two that lie further apart than
  /// four times the sum of their radii.
  KUHN_HOST_DEVICE KUHN_INLINE static bool seems_near(const distance_matrix<T>& plain,
                                                      const extent& place) {
    const cloud<T>& x = plain.row_points;
    const cloud<T>& y = plain.col_points;
    const Line within =
        ieee::add(squared_distance<Line>(x, 0, x, place.rows - 1, plain.dimensions),
                  squared_distance<Line>(y, 0, y, place.cols - 1, plain.dimensions));
    const Line between = squared_distance<Line>(x, 0, y, 0, plain.dimensions);
    return ieee::is_less(between, ieee::add(within, within)) &&
           ieee::is_less(within, largest_finite<Line>);
  }

  /// The first finite point, if there is one.
  KUHN_HOST_DEVICE KUHN_INLINE void pick_origin(centred_cloud<T>& side, const cloud<T>& given,
                                                std::int32_t count) const {
    std::int32_t point = 0;
    while (point + 1 < count &&
           squared_distance<double>(given, point, given, point, costs_.dimensions) != 0) {
      ++point;
    }
    side.given = given;
    side.count = count;
    side.origin = given.from(point);
  }

  /// Integers must lose their common part before they become doubles.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE void share_origin() {
    centred_cloud<T>& x = made_.sides[0];
    centred_cloud<T>& y = made_.sides[1];
    KUHN_ROLLED
    for (std::int32_t axis = group_.rank(); axis < costs_.dimensions; axis += group_.size()) {
      x.centre[axis] = y.centre[axis] = 0;
    }
    if (group_.rank() != 0) return;
    x.origin = y.origin = x.given.holds_integers() ? x.given : y.given;
    made_.is_far = false;
  }

  /// Returns false if the clouds are near after all.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE bool build_far(const rules& given) {
    KUHN_ROLLED
    for (centred_cloud<T>& side : made_.sides) find_centre(side);
    group_.sync();
    double squared = 0;
    KUHN_ROLLED
    for (std::int32_t axis = 0; axis < costs_.dimensions; ++axis) {
      const double step = between_centres(axis);
      squared = ieee::fma(step, step, squared);
    }
    const double separation = ::sqrt(squared);
    const double weight = costs_.is_squared ? 2 : 1 / separation;
    const cloud_stats x = find_offsets(made_.sides[0], weight, given);
    const cloud_stats y = find_offsets(made_.sides[1], -weight, given);
    const double radii = ::sqrt(x.squared_radius) + ::sqrt(y.squared_radius);
    // Distances that overflow stay as they are, and so forbid their pairs.
    const bool is_finite = 4 * squared < largest_finite<Line> && x.count > 0 && y.count > 0;
    if (!(is_finite && radii > 0 && separation > 2 * radii)) return false;

    // An interaction is at most a quarter of this, so it never makes up for an offset this large.
    const double reach =
        greater(4 * radii * radii / (costs_.is_squared ? 1 : separation), double{least_reach});
    const double base = given.wide_sign() * (costs_.is_squared ? squared : separation);
    // The side with points to spare has a finite threshold. In a tie it is the solver's columns.
    const bool x_has_more =
        x.count == y.count ? made_.sides[0].count > made_.sides[1].count : x.count > y.count;
    centred_cloud<T>& more = made_.sides[x_has_more ? 0 : 1];
    centred_cloud<T>& fewer = made_.sides[x_has_more ? 1 : 0];
    const double threshold =
        find_threshold(more, x_has_more ? x : y, fewer, given.limit - base, reach);
    clamp_offsets(more, threshold, reach, given);
    clamp_offsets(fewer, given.limit - base - threshold, reach, given);
    if (group_.rank() == 0) {
      made_.is_far = true;
      made_.separation = ieee::from_double<Line>(separation);
      made_.base = base;
      made_.solver_rules = given;
      if (given.has_limit()) made_.solver_rules.limit = 2 * reach;
    }
    return true;
  }

  /// The mean of a sample. Any point inside the cloud would do, but this keeps the costs smallest.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE void find_centre(centred_cloud<T>& side) {
    const std::int32_t step = divide_up(side.count, std::int32_t{centre_samples});
    KUHN_ROLLED
    for (std::int32_t axis = group_.rank(); axis < costs_.dimensions; axis += group_.size()) {
      double sum = 0;
      std::int32_t count = 0;
      KUHN_ROLLED
      for (std::int32_t point = 0; point < side.count; point += step, ++count) {
        const auto value = difference<double>(side.given, point, side.origin, 0, axis);
        if (::fabs(value) < infinity) sum += value;
      }
      side.centre[axis] = ieee::from_double<Line>(sum / count);
      poll_(count);
    }
  }

  KUHN_HOST_DEVICE KUHN_INLINE double between_centres(std::int32_t axis) const {
    const centred_cloud<T>& x = made_.sides[0];
    const centred_cloud<T>& y = made_.sides[1];
    return difference<double>(x.origin, 0, y.origin, 0, axis) +
           (ieee::to_double(x.centre[axis]) - ieee::to_double(y.centre[axis]));
  }

  /// An offset is `weight` times the point's dot product with the step between the centres.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE cloud_stats find_offsets(centred_cloud<T>& side, double weight,
                                                        const rules& given) {
    cloud_stats own;
    KUHN_ROLLED
    for (std::int32_t point = group_.rank(); point < side.count; point += group_.size()) {
      double squared_radius = 0;
      double product = 0;
      bool is_finite = true;
      KUHN_ROLLED
      for (std::int32_t axis = 0; axis < costs_.dimensions; ++axis) {
        const auto value = side.template coordinate<double>(point, axis);
        is_finite = is_finite && ::fabs(value) < infinity;
        squared_radius += value * value;
        product += value * between_centres(axis);
      }
      const double offset = given.wide_sign() * weight * product;
      side.offsets[point] = is_finite ? offset : infinity;
      side.depths[point] = ieee::from_double<Line>(is_finite ? weight * product : 0);
      if (is_finite) own.merge({squared_radius, offset, offset, 1});
      poll_(costs_.dimensions);
    }
    return group_.reduce(own);
  }

  /// Were there no interactions, the points of `more` below some threshold would be matched to as
  /// many points of `fewer` below `limit - threshold`. Finds the highest such threshold, by
  /// bisection.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE double find_threshold(const centred_cloud<T>& more,
                                                     const cloud_stats& range,
                                                     const centred_cloud<T>& fewer, double limit,
                                                     double reach) {
    double low = range.lowest;
    double high = range.highest + 2 * reach;
    for (;;) {
      const double middle = (low + high) / 2;
      if (!(high - low > reach / 8 && low < middle && middle < high)) return low;
      const sum_of<std::int32_t> surplus{count_below(more, middle) -
                                         count_below(fewer, limit - middle)};
      (group_.reduce(surplus).value > 0 ? high : low) = middle;
    }
  }

  /// Among this thread's points.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE std::int32_t count_below(const centred_cloud<T>& side,
                                                        double threshold) const {
    std::int32_t count = 0;
    KUHN_ROLLED
    for (std::int32_t point = group_.rank(); point < side.count; point += group_.size()) {
      count += side.offsets[point] < threshold ? 1 : 0;
    }
    poll_(side.count);
    return count;
  }

  /// The points that are sure to be matched get 0, which adds no rounding to their costs.
  KUHN_EITHER_SIDE
  KUHN_HOST_DEVICE KUHN_INLINE void clamp_offsets(centred_cloud<T>& side, double threshold,
                                                  double reach, const rules& given) {
    const double cutoff = threshold - reach;
    KUHN_ROLLED
    for (std::int32_t point = group_.rank(); point < side.count; point += group_.size()) {
      const double clamped = lesser(greater(side.offsets[point] - cutoff, 0.0), 2 * reach);
      side.clamped_offsets[point] = ieee::from_double<Line>(given.wide_sign() * clamped);
    }
    if (group_.rank() == 0) side.cutoff = cutoff;
  }

  Group& group_;
  frame<T>& made_;
  const distance_costs<T>& costs_;
  Poll poll_;
};

}  // namespace kuhn::detail
