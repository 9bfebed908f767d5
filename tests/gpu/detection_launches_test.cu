#include "gpu/tuned.cuh"
#include "support/scene.hpp"

#if defined(KUHN_STANDIN)
namespace kuhn::test {

TEST_CASE("Detections take one launch, however many layers and groups") {
  for (const int layers : {1, 24}) {
    scene call{layers, 4, 1, {2, 1}};
    call.logits.resize(std::size_t{8} * layers);
    call.boxes.resize(std::size_t{32} * layers);
    call.labels.resize(3);
    call.target_boxes.resize(12);
    call.has_separate_layers = true;
    call.cost.groups = 2;
    standin::reset_counters();
    CHECK_NOTHROW(backend::match(call).check());
    CHECK(standin::read_counters().launches == 1);
  }
}

}  // namespace kuhn::test
#endif
