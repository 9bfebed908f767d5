// Barriers by file and line: which have run, and which one is dropped.
#pragma once

#include <string>

#include "standin/detail/thread_calls.hpp"

namespace standin::detail {

std::string to_string(call_site site);
bool same_file(const char* a, const char* b);
inline bool same_site(call_site a, call_site b) {
  return a.line == b.line && (a.file == b.file || same_file(a.file, b.file));
}

// Takes "file:line", or "" for none.
void drop_barrier(const std::string& site);
bool is_dropped(call_site site);

void note_executed(call_site site);

}  // namespace standin::detail
