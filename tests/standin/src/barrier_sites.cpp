#include "barrier_sites.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string_view>
#include <vector>

#include "failures.hpp"
#include "host_state.hpp"
#include "sanitizers.hpp"

namespace standin {
namespace detail {
namespace {

struct dropped_site {
  std::string file;
  int line = 0;
};

struct executed_sites {
  std::vector<call_site> all;
};

// Lets a script gather the sites of many test processes.
void append_to_log(call_site site) {
  const char* path = std::getenv("KUHN_STANDIN_BARRIER_LOG");
  if (path == nullptr || *path == '\0') return;
  std::FILE* log = std::fopen(path, "a");
  if (log == nullptr) abort_with(std::string("cannot append to ") + path);
  std::fprintf(log, "%s\n", to_string(site).c_str());
  std::fclose(log);
}

}  // namespace

std::string to_string(call_site site) { return site.file + (":" + std::to_string(site.line)); }

bool same_file(const char* a, const char* b) { return std::strcmp(a, b) == 0; }

void drop_barrier(const std::string& site) {
  dropped_site& dropped = immortal<dropped_site>() = {};
  if (site.empty()) return;
  const std::size_t colon = site.rfind(':');
  if (colon != std::string::npos) {
    dropped = {site.substr(0, colon), static_cast<int>(std::strtol(&site[colon + 1], nullptr, 10))};
  }
  if (dropped.file.empty() || dropped.line <= 0) abort_with("'" + site + "' is not file:line");
}

bool is_dropped(call_site site) {
  const dropped_site& dropped = immortal<dropped_site>();
  if (site.line != dropped.line) return false;
  const std::string_view path = site.file;
  if (path.size() < dropped.file.size()) return false;
  const std::size_t tail = path.size() - dropped.file.size();
  return path.substr(tail) == dropped.file && (tail == 0 || path[tail - 1] == '/');
}

void note_executed(call_site site) {
  const hidden_from_race_detector hidden;
  std::vector<call_site>& sites = immortal<executed_sites>().all;
  for (const call_site known : sites) {
    if (same_site(known, site)) return;
  }
  sites.push_back(site);
  append_to_log(site);
}

}  // namespace detail

std::vector<std::string> executed_barriers() {
  const auto lock = detail::lock_runtime();
  std::set<std::string> names;
  for (const detail::call_site site : detail::immortal<detail::executed_sites>().all) {
    names.insert(to_string(site));
  }
  return {names.begin(), names.end()};
}

}  // namespace standin
