#pragma once

#include <algorithm>
#include <ctime>
#include <numeric>
#include <vector>

#include "strokecut/core/numeric.hpp"

namespace strokecut::benchmark {

/// Processor time since it was made, page faults included. On one thread this is the wall-clock
/// time without what other programs took meanwhile.
class ProcessorClock {
 public:
  [[nodiscard]] double ms() const {
    return 1000.0 * static_cast<double>(std::clock() - start_) / CLOCKS_PER_SEC;
  }

 private:
  std::clock_t start_ = std::clock();
};

template <class Job>
double processor_ms(const Job& job) {
  const ProcessorClock clock;
  job();
  return clock.ms();
}

/// Of three runs, as other programs can only add to a time.
template <class Job>
double least_processor_ms(const Job& job) {
  return std::min({processor_ms(job), processor_ms(job), processor_ms(job)});
}

/// One value for each case.
class Series {
 public:
  void add(double value) { values_.push_back(value); }
  [[nodiscard]] int count() const { return count_of(values_); }

  [[nodiscard]] double mean() const {
    return std::accumulate(values_.begin(), values_.end(), 0.0) / larger(count(), 1);
  }

  /// 0.5 gives the median, and 1 the largest.
  [[nodiscard]] double quantile(double share) const {
    std::vector<double> sorted = values_;
    std::sort(sorted.begin(), sorted.end());
    return sorted.empty() ? 0 : at(sorted, smaller(static_cast<int>(share * count()), count() - 1));
  }

 private:
  std::vector<double> values_;
};

}  // namespace strokecut::benchmark
