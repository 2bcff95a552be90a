#pragma once

// Makes clusters of pixels into connected regions. It works on runs, which are several times fewer
// than pixels.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "strokecut/core/plane.hpp"
#include "strokecut/graph/disjoint_sets.hpp"
#include "strokecut/runtime/context.hpp"
#include "strokecut/superpixel/superpixels.hpp"

namespace strokecut::detail {

struct PixelClusters {
  Plane<std::int32_t> numbers;  ///< Each pixel's cluster, or −1. At least one pixel has one.
  std::vector<Colour> colours;  ///< Each cluster's.
  int least_area = 1;  ///< A piece this large is a region, even if its cluster has a larger.
};

/// The 4-connected pieces of a plane of cluster numbers, in which −1 is no cluster.
class ClusterPieces {
 public:
  ClusterPieces(Plane<std::int32_t> clusters, const Context& context)
      : run_at_(std::move(clusters)) {
    find_runs(context);
    list_pieces(joined_runs());
  }

  /// A piece is a region if it is its cluster's largest or has `least_area`. The others join the
  /// adjacent region whose cluster's colour is nearest to their own.
  Superpixels regions(const ColourPlanes& image, const std::vector<Colour>& cluster_colours,
                      int least_area, const Context& context) && {
    choose_regions(count_of(cluster_colours), least_area);
    absorb_fragments(image, cluster_colours, context);
    return number_regions();
  }

 private:
  static constexpr int none = -1;

  struct Run {
    int begin;  ///< A pixel's index. The run ends where the next begins.
    int cluster;
    int piece = none;
    int next = none;  ///< Another run of the same piece.
  };

  struct Piece {
    int cluster;
    int area = 0;
    int run = none;
    int owner = none;  ///< The piece whose region it is part of.
    bool queued = false;
  };

  [[nodiscard]] int run_count() const { return count_of(runs_) - 1; }
  [[nodiscard]] int end_of(int run) const { return at(runs_, run + 1).begin; }

  void find_runs(const Context& context) {
    const int width = run_at_.width();
    Buffer<int> begins(width + 1);
    Buffer<int> clusters(width + 1);
    runs_.reserve(static_cast<std::size_t>(run_at_.area() / 4));
    for (int y = 0; y < run_at_.height(); ++y) {
      context.poll();
      std::int32_t* row = run_at_.row(y);
      const int before = count_of(runs_);
      int found = 0;
      int last = none - 1;
      // Every pixel is written, but only those that begin a run are kept: a branch on that would
      // often be mispredicted.
      for (int x = 0; x < width; ++x) {
        const int cluster = row[x];
        begins[found] = x;
        clusters[found] = cluster;
        found += static_cast<int>(cluster != last);
        row[x] = before + found - 1;
        last = cluster;
      }
      for (int i = 0; i < found; ++i) {
        runs_.push_back({y * width + begins[i], clusters[i]});
      }
    }
    runs_.push_back({static_cast<int>(run_at_.area()), none});
  }

  /// Joins each run to those of its cluster that it touches in the row above.
  [[nodiscard]] DisjointSets joined_runs() const {
    const int width = run_at_.width();
    DisjointSets sets(run_count());
    for (int run = run_at_[width - 1] + 1; run < run_count(); ++run) {
      const int last = run_at_[end_of(run) - 1 - width];
      for (int above = run_at_[at(runs_, run).begin - width]; above <= last; ++above) {
        if (at(runs_, above).cluster == at(runs_, run).cluster) {
          sets.join(run, above);
        }
      }
    }
    return sets;
  }

  void list_pieces(DisjointSets sets) {
    for (int i = 0; i < run_count(); ++i) {
      Run& run = at(runs_, i);
      if (const int first = sets.root(i); first == i) {
        run.piece = count_of(pieces_);
        pieces_.push_back({run.cluster});
      } else {
        run.piece = at(runs_, first).piece;
      }
      Piece& piece = at(pieces_, run.piece);
      piece.area += end_of(i) - run.begin;
      run.next = std::exchange(piece.run, i);
    }
  }

  void choose_regions(int cluster_count, int least_area) {
    Buffer<int> largest(cluster_count);
    for (const Piece& piece : pieces_) {
      if (piece.cluster != none) {
        largest[piece.cluster] = larger(largest[piece.cluster], piece.area);
      }
    }
    for (int i = 0; i < count_of(pieces_); ++i) {
      Piece& piece = at(pieces_, i);
      if (piece.cluster != none && piece.area >= smaller(least_area, largest[piece.cluster])) {
        piece.owner = i;
        largest[piece.cluster] = least_area;  // Another piece as small is not a region.
      }
    }
  }

  template <class Visit>
  void for_each_neighbour(const Piece& piece, const Visit& visit) {
    const int width = run_at_.width();
    const auto visit_pixels = [&](int first, int last) {
      for (int run = run_at_[first]; run <= run_at_[last]; ++run) {
        visit(at(runs_, run).piece);
      }
    };
    for (int run = piece.run; run != none; run = at(runs_, run).next) {
      const int first = at(runs_, run).begin;
      const int last = end_of(run) - 1;
      const int x = first % width;
      if (x > 0) {
        visit(at(runs_, run - 1).piece);
      }
      if (x + last - first + 1 < width) {
        visit(at(runs_, run + 1).piece);
      }
      if (first >= width) {
        visit_pixels(first - width, last - width);
      }
      if (last + width < run_at_.area()) {
        visit_pixels(first + width, last + width);
      }
    }
  }

  /// The mean colour of the middles of its runs.
  [[nodiscard]] Colour colour_of(const Piece& piece, const ColourPlanes& image) const {
    Colour sum = {};
    float count = 0;
    for (int run = piece.run; run != none; run = at(runs_, run).next) {
      const Colour colour = image[std::midpoint(at(runs_, run).begin, end_of(run) - 1)];
      sum = {sum[0] + colour[0], sum[1] + colour[1], sum[2] + colour[2]};
      ++count;
    }
    return {sum[0] / count, sum[1] / count, sum[2] / count};
  }

  /// Regions grow breadth first, so they stay compact even where every piece is a fragment.
  void absorb_fragments(const ColourPlanes& image, const std::vector<Colour>& cluster_colours,
                        const Context& context) {
    const auto best_owner = [&](const Piece& fragment) {
      const Colour colour = colour_of(fragment, image);
      int best = none;
      float least = 0;
      for_each_neighbour(fragment, [&](int neighbour) {
        if (const int owner = at(pieces_, neighbour).owner; owner != none) {
          const float distance =
              squared_distance(colour, at(cluster_colours, at(pieces_, owner).cluster));
          best = best == none || distance < least ? owner : best;
          least = best == owner ? distance : least;
        }
      });
      return best;
    };

    std::vector<std::pair<int, int>> joined;  // Fragments beside a region, and their owners.
    for (int i = 0; i < count_of(pieces_); ++i) {
      if (at(pieces_, i).owner == none) {
        const int owner = best_owner(at(pieces_, i));
        joined.emplace_back(i, owner);
      }
    }
    context.poll();
    for (const auto& [fragment, owner] : joined) {
      at(pieces_, fragment).owner = owner;
    }

    std::vector<int> queue;
    for (const auto& [fragment, owner] : joined) {
      if (owner == none && best_owner(at(pieces_, fragment)) != none) {
        at(pieces_, fragment).queued = true;
        queue.push_back(fragment);
      }
    }
    for (std::size_t i = 0; i < queue.size(); ++i) {
      Piece& fragment = at(pieces_, queue[i]);
      fragment.owner = best_owner(fragment);
      for_each_neighbour(fragment, [&](int neighbour) {
        Piece& other = at(pieces_, neighbour);
        if (other.owner == none && !std::exchange(other.queued, true)) {
          queue.push_back(neighbour);
        }
      });
    }
  }

  Superpixels number_regions() {
    int count = 0;
    Buffer<int> numbers(count_of(pieces_), none);
    for (const Piece& piece : pieces_) {
      if (numbers[piece.owner] == none) {
        numbers[piece.owner] = count++;
      }
    }
    for (int i = 0; i < run_count(); ++i) {
      at(runs_, i).piece = numbers[at(pieces_, at(runs_, i).piece).owner];
    }
    for (std::int32_t& pixel : run_at_) {
      pixel = at(runs_, pixel).piece;
    }
    return {std::move(run_at_), count};
  }

  Plane<std::int32_t> run_at_;
  std::vector<Run> runs_;  ///< In reading order, and one more that marks the end.
  std::vector<Piece> pieces_;
};

inline Superpixels connected(PixelClusters clusters, const ColourPlanes& image,
                             const Context& context = {}) {
  return ClusterPieces(std::move(clusters.numbers), context)
      .regions(image, clusters.colours, clusters.least_area, context);
}

}  // namespace strokecut::detail
