#include "strokecut/core/plane.hpp"

#include <climits>
#include <new>
#include <type_traits>

#include "strokecut/core/label.hpp"
#include "strokecut/core/limits.hpp"
#include "strokecut/eigen.hpp"
#include "support/catch.hpp"

namespace strokecut::test {
namespace {

template <class A, class B>
concept Comparable = requires(A a, B b) {
  a == b;
};

TEST_CASE("A plane of label indices takes numbers, and refuses ids") {
  IndexPlane seeds({3, 2}, unmarked);
  seeds(1, 1) = 1;
  seeds[0] = seeds(1, 1);
  CHECK(seeds.row(1)[1] == 1);
  CHECK(seeds.row(0)[0] == 1);
  CHECK(seeds[1] == unmarked);
  using Entry = decltype(seeds[0]);
  STATIC_REQUIRE(!std::is_assignable_v<Entry, decltype(foreground)>);
  STATIC_REQUIRE(!std::is_convertible_v<Entry, Label>);
  STATIC_REQUIRE(!Comparable<Entry, decltype(foreground)>);
  STATIC_REQUIRE(!std::is_constructible_v<IndexPlane, Size, decltype(foreground)>);
}

TEST_CASE("Eigen and planes see each other's memory") {
  Plane<float> plane({5, 4});
  as_eigen(plane.view().crop({1, 2, 3, 2})) = 7;
  CHECK(plane(3, 3) == 7);
  CHECK(plane(4, 3) == 0);
  CHECK(as_eigen(plane).sum() == 6 * 7);

  RowMajorArray<float> array = RowMajorArray<float>::Random(6, 8);
  const PlaneView<float> view = plane_view(array.block(2, 1, 3, 4));
  CHECK(view.size() == Size{4, 3});
  CHECK(&view(3, 1) == &array(3, 4));
  CHECK(Plane<float>(view)(3, 2) == array(4, 4));
  CHECK(ImageView(view).rgba(3, 2)[0] == array(4, 4));

  const Eigen::MatrixXf columns = Eigen::MatrixXf::Random(3, 2);
  CHECK(&plane_view(columns.transpose())(2, 1) == &columns(2, 1));
}

TEST_CASE("Eigen sees one channel of an image") {
  const std::array<std::uint8_t, 14> samples = {1, 2, 3, 4, 5, 6, 0, 7, 8, 9, 10, 11, 12, 0};
  const ImageView image(samples.data(), {2, 2}, layout::rgb, 7);
  CHECK(as_eigen<std::uint8_t>(image, 1)(1, 0) == 8);
  CHECK(as_eigen<std::uint8_t>(image, 2).cast<int>().sum() == 3 + 6 + 9 + 12);
  CHECK_THROWS_AS(as_eigen<float>(image, 0), Error);
  CHECK_THROWS_AS(as_eigen<std::uint8_t>(image, 3), Error);
}

TEST_CASE("Sizes whose products overflow are refused") {
  CHECK(Size{65536, 65537}.area() > max_pixels);
  CHECK_THROWS_AS(check_image_size({65536, 65537}), Error);
  CHECK_THROWS_AS(Plane<double>({INT_MAX, INT_MAX}), std::bad_alloc);
  CHECK_THROWS_AS(Buffer<float>(PTRDIFF_MAX / 2 + 9), std::bad_alloc);
}

}  // namespace
}  // namespace strokecut::test
