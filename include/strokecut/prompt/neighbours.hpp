#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "strokecut/core/error.hpp"
#include "strokecut/core/geometry.hpp"
#include "strokecut/core/limits.hpp"

namespace strokecut {

/// Where a picture's objects are: a box for each, or one pixel for a dot. They are indexed once,
/// and copies are cheap, so all the picture's prompts can share them.
class Neighbours {
 public:
  Neighbours() = default;

  /// Empty boxes are dropped.
  explicit Neighbours(const std::vector<Rect>& boxes) {
    std::vector<Node> nodes;
    for (const Rect& box : boxes) {
      if (!Rect{}.grown(max_coordinate).contains(box.corner()) ||
          larger(box.width, box.height) > 2 * max_coordinate) {
        throw Error("the box " + to_string(box) + " is past the limit of " +
                    std::to_string(max_coordinate) + " pixels");
      }
      if (!box.empty()) {
        nodes.push_back({box, box});
      }
    }
    arrange(nodes.data(), nodes.data() + nodes.size());
    nodes_ = std::make_shared<const std::vector<Node>>(std::move(nodes));
  }

  [[nodiscard]] bool empty() const { return !nodes_ || nodes_->empty(); }

  /// The boxes that share a pixel with `part`, in no particular order.
  [[nodiscard]] std::vector<Rect> touching(Rect part) const {
    std::vector<Rect> found;
    if (nodes_) {
      collect(nodes_->data(), nodes_->data() + nodes_->size(), part, found);
    }
    return found;
  }

 private:
  /// A k-d tree in an array: the middle of a range is its root, and holds the hull of the range.
  struct Node {
    Rect box, hull;
  };

  static void arrange(Node* begin, Node* end) {  // NOLINT(misc-no-recursion)
    if (begin == end) {
      return;
    }
    Rect all;
    std::for_each(begin, end, [&](const Node& node) { all = hull(all, node.box); });
    const auto middle_of = [is_wide = all.width > all.height](Rect box) {
      return is_wide ? box.x + box.right() : box.y + box.bottom();
    };
    Node* root = begin + (end - begin) / 2;
    std::nth_element(begin, root, end, [&](const Node& a, const Node& b) {
      return middle_of(a.box) < middle_of(b.box);
    });
    root->hull = all;
    arrange(begin, root);
    arrange(root + 1, end);
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  static void collect(const Node* begin, const Node* end, Rect part, std::vector<Rect>& found) {
    const Node* root = begin + (end - begin) / 2;
    if (begin == end || intersection(root->hull, part).empty()) {
      return;
    }
    if (!intersection(root->box, part).empty()) {
      found.push_back(root->box);
    }
    collect(begin, root, part, found);
    collect(root + 1, end, part, found);
  }

  std::shared_ptr<const std::vector<Node>> nodes_;
};

}  // namespace strokecut
