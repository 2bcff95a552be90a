#include "strokecut/runtime/context.hpp"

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

TEST_CASE("Tasks within tasks all run once, and a failure deep inside comes out") {
  for (const int threads : {1, 2, 5}) {
    const Context context{Executor::with_threads(threads)};
    std::vector<int> visits(std::size_t{3} * 7 * 11);
    const auto visit_third = [&](int third) {
      context.for_each(7, [&](int i) {
        context.for_each(11, [&](int j) { ++at(visits, (third * 7 + i) * 11 + j); });
      });
    };
    const auto fail_inside = [&] { context.for_each(9, [](int i) { require(i != 4, "deep"); }); };
    for (int round = 0; round < 50; ++round) {
      context.together({[&] { visit_third(0); }, [&] { visit_third(1); }, [&] { visit_third(2); }});
      REQUIRE(error_of([&] { context.together({[] {}, fail_inside}); }) == "deep");
    }
    CHECK(std::count(visits.begin(), visits.end(), 50) == count_of(visits));
  }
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
