#include "timing.hpp"

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <sstream>

namespace bench {

double quantile(std::vector<double> samples, double share) {
  const auto rank = static_cast<std::ptrdiff_t>(share * static_cast<double>(samples.size() - 1));
  std::nth_element(samples.begin(), samples.begin() + rank, samples.end());
  return samples[rank];
}

std::string format_seconds(double seconds) {
  std::ostringstream text;
  text << std::setprecision(3);
  if (seconds < 0.9995e-3) {
    text << seconds * 1e6 << " us";
  } else if (seconds < 0.9995) {
    text << seconds * 1e3 << " ms";
  } else {
    text << seconds << " s";
  }
  return text.str();
}

}  // namespace bench
