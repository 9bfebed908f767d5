// How the judge reports a broken rule.
#pragma once

#include <iomanip>
#include <sstream>
#include <stdexcept>

namespace kuhn::test {

template <class... Parts>
[[noreturn]] void complain(const Parts&... parts) {
  std::ostringstream message;
  ((message << std::setprecision(20)) << ... << parts);
  throw std::runtime_error(message.str());
}

template <class... Parts>
void expect(bool holds, const Parts&... complaint) {
  if (!holds) complain(complaint...);
}

}  // namespace kuhn::test
