#include "report.hpp"

#include <algorithm>
#include <iomanip>
#include <optional>
#include <sstream>

namespace bench {
namespace {

struct column {
  std::string heading;
  std::vector<std::string> cells{};  // One a job; empty if it did not run.
};

std::string format_ratio(double ratio) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(ratio < 3 ? 2 : 1) << ratio << 'x';
  return text.str();
}

std::vector<column> measured_columns(const table& group, const sample_map& samples, double share) {
  const auto time_of = [&](const job& task, const std::string& who) -> std::optional<double> {
    const auto found = samples.find(benchmark_name(group, task, who));
    if (found == samples.end()) return std::nullopt;
    return quantile(found->second, share);
  };
  std::vector<column> columns;
  const auto keep_if_measured = [&](const column& made) {
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    if (std::any_of(made.cells.begin(), made.cells.end(), is_filled)) columns.push_back(made);
  };
  for (const contender& who : group.contenders) {
    column times{who.name};
    column ratios{"against " + who.compared_with};
    for (const job& task : group.jobs) {
      const std::optional<double> own = time_of(task, who.name);
      const std::optional<double> other = time_of(task, who.compared_with);
      times.cells.push_back(own ? format_seconds(*own) : "");
      ratios.cells.push_back(own && other ? format_ratio(*other / *own) : "");
    }
    keep_if_measured(times);
    keep_if_measured(ratios);
  }
  return columns;
}

}  // namespace

std::string benchmark_name(const table& group, const job& task, const std::string& contender_name) {
  return group.name + '/' + task.name + '/' + contender_name;
}

void print_markdown(std::ostream& out, const table& group, const sample_map& samples,
                    double share) {
  const std::vector<column> columns = measured_columns(group, samples, share);
  if (columns.empty()) return;
  std::string rule = "|---|";
  out << "\n| " << group.name << " |";
  for (const column& each : columns) {
    out << ' ' << each.heading << " |";
    rule += "---:|";
  }
  out << '\n' << rule << '\n';
  for (std::size_t row = 0; row < group.jobs.size(); ++row) {
    const auto is_blank = [&](const column& each) { return each.cells[row].empty(); };
    if (std::all_of(columns.begin(), columns.end(), is_blank)) continue;
    out << "| " << group.jobs[row].name << " |";
    for (const column& each : columns)
      out << ' ' << (is_blank(each) ? "-" : each.cells[row]) << " |";
    out << '\n';
  }
}

}  // namespace bench
