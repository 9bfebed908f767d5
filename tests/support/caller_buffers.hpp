// The outputs and the workspace that a job lends to `assign`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include <kuhn/outputs.hpp>

#include "support/guarded_buffer.hpp"
#include "support/job.hpp"
#include "support/result.hpp"

namespace kuhn::test {

class caller_buffers {
 public:
  caller_buffers(const job& call, const detail::batch_shape& shape, std::int64_t slots,
                 std::size_t workspace_bytes);

  const kuhn::outputs& outputs() const { return outputs_; }
  kuhn::workspace workspace() const { return {workspace_.data(), workspace_.size()}; }

  result read() const;

 private:
  detail::batch_shape shape_;
  guarded_buffer workspace_;
  kuhn::outputs outputs_;
  std::vector<guarded_buffer> buffers_;  ///< Those of the wanted outputs, in order.
};

}  // namespace kuhn::test
