// Measured times as Markdown.
#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

#include "suite.hpp"

namespace bench {

/// The seconds of each call, by benchmark name.
using sample_map = std::map<std::string, std::vector<double>>;

std::string benchmark_name(const table& group, const job& task, const std::string& contender_name);

/// Leaves out the rows and columns that did not run.
void print_markdown(std::ostream& out, const table& group, const sample_map& samples, double share);

}  // namespace bench
