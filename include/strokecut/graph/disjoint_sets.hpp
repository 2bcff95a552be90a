#pragma once

#include <cstddef>
#include <numeric>
#include <vector>

#include "strokecut/core/numeric.hpp"

namespace strokecut::detail {

/// Union-find on the numbers below a count, with path halving. A set's root is its least member.
class DisjointSets {
 public:
  explicit DisjointSets(int count) : parents_(static_cast<std::size_t>(count)) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int root(int member) {
    while (at(parents_, member) != member) {
      member = at(parents_, member) = at(parents_, at(parents_, member));
    }
    return member;
  }

  void join(int a, int b) {
    a = root(a);
    b = root(b);
    at(parents_, larger(a, b)) = smaller(a, b);
  }

 private:
  std::vector<int> parents_;
};

}  // namespace strokecut::detail
