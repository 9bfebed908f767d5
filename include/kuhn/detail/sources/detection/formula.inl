// The detection cost, for whatever `floats` and `float_bits` are where this is included: one lane
// on the host or the device, or an instruction set's vectors. No product is written with `*`, so
// there is nothing for a compiler to fuse, and every form gives the same bits.

template <class To, class From>
KUHN_ISA KUHN_INLINE To recast(From from) {
  To to;
  ::memcpy(&to, &from, sizeof to);
  return to;
}

KUHN_ISA KUHN_INLINE floats product(floats a, floats b) { return multiply_add(a, b, splat(0.0F)); }

KUHN_ISA KUHN_INLINE floats magnitude(floats value) {
  return recast<floats>(recast<float_bits>(value) & 0x7fffffffU);
}

/// Unlike `max`, it keeps NaN on every processor.
KUHN_ISA KUHN_INLINE floats at_least(floats value, float floor) {
  return value < splat(floor) ? splat(floor) : value;
}

/// For powers up to 0. It stops falling at e^-80, well above the subnormals.
KUHN_ISA KUHN_INLINE floats exponential(floats power) {
  const floats x = at_least(power, -80.0F);
  // Adding this rounds to a whole number, and leaves that as a biased exponent in the low bits.
  const floats rounder = splat(0x1.8p23F + 127);
  const floats planted = multiply_add(x, splat(1.44269504F), rounder);
  const floats doublings = planted - rounder;
  floats rest = multiply_add(doublings, splat(-0x1.62e4p-1F), x);
  rest = multiply_add(doublings, splat(-1.42860682e-6F), rest);
  floats series = multiply_add(splat(1.0F / 5040), rest, splat(1.0F / 720));
  series = multiply_add(series, rest, splat(1.0F / 120));
  series = multiply_add(series, rest, splat(1.0F / 24));
  series = multiply_add(series, rest, splat(1.0F / 6));
  series = multiply_add(series, rest, splat(0.5F));
  series = multiply_add(series, rest, splat(1.0F));
  series = multiply_add(series, rest, splat(1.0F));
  return product(series, recast<floats>(recast<float_bits>(planted) << 23));
}

/// For positive normal numbers: 2 artanh((m - 1) / (m + 1)), with m from 0.71 to 1.41.
KUHN_ISA KUHN_INLINE floats logarithm(floats value) {
  constexpr std::uint32_t root_of_half = 0x3f3504f3;
  const float_bits shifted = recast<float_bits>(value) + (0x3f800000U - root_of_half);
  const floats doublings = recast<floats>(shifted >> 23 | 0x4b000000U) - splat(0x1p23F + 127);
  const floats mantissa = recast<floats>((shifted & 0x7fffffU) + root_of_half);
  const floats ratio = (mantissa - splat(1.0F)) / (mantissa + splat(1.0F));
  const floats square = product(ratio, ratio);
  floats series = multiply_add(splat(2.0F / 9), square, splat(2.0F / 7));
  series = multiply_add(series, square, splat(2.0F / 5));
  series = multiply_add(series, square, splat(2.0F / 3));
  series = multiply_add(series, square, splat(2.0F));
  return multiply_add(doublings, splat(0.693147181F), product(series, ratio));
}

/// (1 - p)^gamma log(p + 1e-8), given p and 1 - p. The 1e-8 is Deformable DETR's.
KUHN_ISA KUHN_INLINE floats focal_part(floats chance, floats complement, float gamma) {
  const floats damping = gamma == 2 ? product(complement, complement)
                                    : exponential(product(splat(gamma), logarithm(complement)));
  return product(damping, logarithm(chance + splat(1e-8F)));
}

KUHN_ISA KUHN_INLINE floats focal_term(const detection_cost& rule, floats logit) {
  const floats odds = exponential(splat(0.0F) - magnitude(logit));
  const floats likelier = splat(1.0F) / (splat(1.0F) + odds);
  const floats rarer = product(odds, likelier);
  const floats present = logit < splat(0.0F) ? rarer : likelier;
  const floats absent = logit < splat(0.0F) ? likelier : rarer;
  const floats alpha = splat(rule.focal_alpha);
  return product(splat(1.0F) - alpha, focal_part(absent, present, rule.focal_gamma)) -
         product(alpha, focal_part(present, absent, rule.focal_gamma));
}

/// A query's largest logit, and the sum of `exponential(logit - peak)`. The sum is NaN if a logit
/// is NaN or plus infinity, or if all are minus infinity.
struct softmax {
  floats peak;
  floats sum;
};

KUHN_ISA KUHN_INLINE softmax empty_softmax() {
  return {splat(static_cast<float>(-infinity)), splat(0.0F)};
}

/// So that as many GPU lanes can share it, the sum has 8 parts. Part k adds the classes k, k + 8
/// and so on, in order.
inline constexpr int softmax_parts = 8;

KUHN_ISA KUHN_INLINE floats sum_of_parts(const floats (&part)[softmax_parts]) {
  return ((part[0] + part[1]) + (part[2] + part[3])) + ((part[4] + part[5]) + (part[6] + part[7]));
}

/// Weighted. The focal term does not use `all`.
KUHN_ISA KUHN_INLINE floats class_cost(const detection_cost& rule, floats logit, softmax all) {
  const floats term = rule.class_term == class_term::focal
                          ? focal_term(rule, logit)
                          : splat(0.0F) - exponential(logit - all.peak) / all.sum;
  return product(splat(rule.class_weight), term);
}

/// A canary starts at 0, and becomes NaN once it has met a value that is NaN or plus infinity.
KUHN_ISA KUHN_INLINE floats expose(floats canary, floats value) {
  return multiply_add(at_least(value, 0.0F), splat(0.0F), canary);
}

/// `x` is NaN if the box is not to be used.
struct box {
  floats x, y, width, height;
  floats left, top, right, bottom;
  floats area;
};

KUHN_ISA KUHN_INLINE box make_box(floats x, floats y, floats width, floats height, floats canary) {
  // This overflows from 2^32 on. Below that no area can, and costs stay far from a bad query's.
  const floats reach = (magnitude(x) + magnitude(y)) + (magnitude(width) + magnitude(height));
  canary = expose(canary, product(reach, splat(0x1p96F)));
  const floats across = max(width, splat(0.0F));
  const floats down = max(height, splat(0.0F));
  const floats left = multiply_add(across, splat(-0.5F), x);
  const floats top = multiply_add(down, splat(-0.5F), y);
  const floats right = multiply_add(across, splat(0.5F), x);
  const floats bottom = multiply_add(down, splat(0.5F), y);
  const floats area = product(right - left, bottom - top);
  return {x + canary, y, width, height, left, top, right, bottom, area};
}

/// Boxes lie field by field, `stride` apart.
KUHN_ISA KUHN_INLINE void store_box(float* to, std::int64_t stride, const box& value) {
  store(to, value.x);
  store(to + stride, value.y);
  store(to + 2 * stride, value.width);
  store(to + 3 * stride, value.height);
  store(to + 4 * stride, value.left);
  store(to + 5 * stride, value.top);
  store(to + 6 * stride, value.right);
  store(to + 7 * stride, value.bottom);
  store(to + 8 * stride, value.area);
}

KUHN_ISA KUHN_INLINE box load_box(const float* from, std::int64_t stride) {
  return {load(from),
          load(from + stride),
          load(from + 2 * stride),
          load(from + 3 * stride),
          load(from + 4 * stride),
          load(from + 5 * stride),
          load(from + 6 * stride),
          load(from + 7 * stride),
          load(from + 8 * stride)};
}

/// Generalised IoU (Rezatofighi et al., 2019). A ratio of two areas of zero counts as 0.
KUHN_ISA KUHN_INLINE floats generalized_iou(const box& a, const box& b) {
  const floats none = splat(0.0F);
  const floats least_area = splat(0x1p-126F);
  const floats shared = product(max(min(a.right, b.right) - max(a.left, b.left), none),
                                max(min(a.bottom, b.bottom) - max(a.top, b.top), none));
  const floats covered = (a.area + b.area) - shared;
  const floats hull = product(max(a.right, b.right) - min(a.left, b.left),
                              max(a.bottom, b.bottom) - min(a.top, b.top));
  return shared / max(covered, least_area) - (hull - covered) / max(hull, least_area);
}

/// The boxes may come in either order. If one is not to be used, the cost is `ceiling`.
KUHN_ISA KUHN_INLINE floats pair_cost(const detection_cost& rule, const box& a, const box& b,
                                      floats of_class, float ceiling) {
  const floats l1 = (magnitude(a.x - b.x) + magnitude(a.y - b.y)) +
                    (magnitude(a.width - b.width) + magnitude(a.height - b.height));
  const floats with_l1 = multiply_add(splat(rule.l1_weight), l1, of_class);
  return min(with_l1 - product(splat(rule.giou_weight), generalized_iou(a, b)), splat(ceiling));
}
