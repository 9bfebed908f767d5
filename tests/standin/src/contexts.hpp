// Each host thread's current context. A thread starts with none, and its device is then 0.
#pragma once

namespace standin::detail {

// What most runtime calls do first: a thread with no context gets that of its current device.
void bind_context();

// The SMs that a context's kernels run on.
int usable_sm_count();

}  // namespace standin::detail
