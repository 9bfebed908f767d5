// Trains a set predictor on the CPU. 07_train_on_stream.cu runs the same loop on a GPU.
#include <vector>

#include <kuhn/kuhn.hpp>

#include "set_predictor.hpp"

template <class T>
using host_vector = std::vector<T>;

struct on_host {
  template <class T>
  static T* raw(T* pointer) {
    return pointer;
  }

  template <class Stage>
  static void for_each(int count, Stage stage) {
    for (int at = 0; at < count; ++at) stage(at);
  }

  template <class View>
  static void assign(const View& view, const kuhn::outputs& out, kuhn::workspace scratch) {
    kuhn::assign(view, out, scratch);
  }

  static std::vector<float> to_host(const std::vector<float>& values) { return values; }
};

int main() { return set_predictor::report(set_predictor::train<host_vector>(on_host{})); }
