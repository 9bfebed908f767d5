// A four-way min-heap of small integers whose keys can be lowered.
#pragma once

#include <cstdint>

#include <kuhn/detail/cpu/market.hpp>

namespace kuhn::detail::cpu {

class heap {
 public:
  heap(host_arena& memory, std::int32_t capacity)
      : keys_(memory.take<double>(capacity + 4)),
        items_(memory.take<std::int32_t>(capacity)),
        places_(memory.take<std::int32_t>(capacity)) {}

  const std::int32_t* begin() const { return items_; }
  const std::int32_t* end() const { return items_ + size_; }
  void clear() { size_ = 0; }

  /// Infinity if it is empty.
  double lowest() const { return size_ > 0 ? keys_[0] : infinity; }

  KUHN_INLINE void set(std::int32_t item, double key, bool is_new) {
    std::int32_t place = is_new ? size_ : places_[item];
    size_ += is_new ? 1 : 0;
    for (std::int32_t parent = 0; place > 0 && key < keys_[parent = (place - 1) >> 2];
         place = parent) {
      put(place, items_[parent], keys_[parent]);
    }
    put(place, item, key);
  }

  KUHN_INLINE std::int32_t pop() {
    const std::int32_t top = items_[0];
    const std::int32_t item = items_[--size_];
    const double key = keys_[size_];
    for (std::int32_t spare = 0; spare < 4; ++spare) keys_[size_ + spare] = infinity;
    std::int32_t place = 0;
    for (std::int32_t first = 1; first < size_; first = 4 * place + 1) {
      // Arithmetic, as branches here would be mispredicted half the time.
      const double* const keys = keys_ + first;
      const std::int32_t left = keys[1] < keys[0];
      const std::int32_t right = 2 + (keys[3] < keys[2]);
      const std::int32_t is_right = lesser(keys[2], keys[3]) < lesser(keys[0], keys[1]);
      const std::int32_t child = first + left + (-is_right & (right - left));
      if (!(keys_[child] < key)) break;
      put(place, items_[child], keys_[child]);
      place = child;
    }
    put(place, item, key);
    return top;
  }

 private:
  KUHN_INLINE void put(std::int32_t place, std::int32_t item, double key) {
    keys_[place] = key;
    items_[place] = item;
    places_[item] = place;
  }

  double* keys_;
  std::int32_t* items_;
  std::int32_t* places_;
  std::int32_t size_ = 0;
};

}  // namespace kuhn::detail::cpu
