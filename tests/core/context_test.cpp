#include "strokecut/core/context.hpp"

#include <algorithm>
#include <memory>
#include <thread>
#include <vector>

#include "support/catch.hpp"

namespace strokecut::test {
namespace {

/// A caller's own source of threads.
struct FreshThread {
  int calls = 0;

  void run(int /*count*/, const std::function<void()>& work) {
    ++calls;
    std::thread other(work);
    work();
    other.join();
  }
};

TEST_CASE("Every task runs once, whatever lends the threads") {
  const auto own = std::make_shared<FreshThread>();
  for (const Executor& executor : {Executor(), Executor::with_threads(4), Executor(own)}) {
    for (const int count : {0, 1, 7, 1000}) {
      std::vector<int> visits(static_cast<std::size_t>(count));
      Context{executor}.for_ranges(count, 3, [&](int begin, int end) {
        std::for_each(visits.begin() + begin, visits.begin() + end, [](int& n) { ++n; });
      });
      CHECK(std::count(visits.begin(), visits.end(), 1) == count);
    }
  }
  CHECK(own->calls == 2);
}

TEST_CASE("Two callers may share one pool") {
  const Context context{Executor::with_threads(3)};
  std::atomic<int> visits = 0;
  const auto call = [&] {
    for (int round = 0; round < 200; ++round) {
      context.for_each(5, [&](int) { ++visits; });
    }
  };
  std::thread other(call);
  call();
  other.join();
  CHECK(visits == 2000);
}

TEST_CASE("A task's exception reaches the caller, and the pool goes on") {
  const Context context{Executor::with_threads(3)};
  for (const int failing : {0, 50, 99}) {
    CHECK(error_of([&] { context.for_each(100, [&](int i) { require(i != failing, "no"); }); }) ==
          "no");
  }
}

TEST_CASE("A monitor reports rising progress, adds up stages and cancels") {
  std::vector<double> reports;
  Monitor monitor([&](double done) {
    reports.push_back(done);
    return done < 0.9;
  });
  monitor.begin_stage("first", 0.5);
  monitor.begin_stage("second", 0.2);
  CHECK_THROWS_AS(monitor.begin_stage("first", 0.95), Cancelled);
  CHECK(monitor.finish().size() == 2);
  CHECK(reports == std::vector{0.5, 0.5, 0.95, 1.0});
}

}  // namespace
}  // namespace strokecut::test
