// SLICO from 8-bit RGB to connected superpixels, scored against people's region maps.

#include <cmath>
#include <cstdio>
#include <map>
#include <opencv2/imgproc.hpp>
#include <opencv2/ximgproc/slic.hpp>
#include <set>

#include "benchmark/commands.hpp"
#include "benchmark/measure.hpp"
#include "benchmark/opencv_peer.hpp"
#include "strokecut/image/lab.hpp"
#include "strokecut/io.hpp"
#include "strokecut/superpixel/slic.hpp"

namespace strokecut::benchmark {
namespace {

using Regions = cv::Mat_<int>;

/// Not 0 where the right or lower neighbour is in another region.
cv::Mat boundary_of(const Regions& regions) {
  cv::Mat shifted;
  cv::copyMakeBorder(regions, shifted, 0, 1, 0, 1, cv::BORDER_REPLICATE);
  return (regions != shifted(cv::Rect({1, 0}, regions.size()))) |
         (regions != shifted(cv::Rect({0, 1}, regions.size())));
}

/// The share of the truth's boundary that has a found boundary within two pixels along each axis.
double boundary_recall(const Regions& found, const Regions& truth) {
  cv::Mat near;
  cv::dilate(boundary_of(found), near, cv::Mat::ones(5, 5, CV_8U));
  const cv::Mat wanted = boundary_of(truth);
  return static_cast<double>(cv::countNonZero(wanted & near)) / larger(cv::countNonZero(wanted), 1);
}

/// For each superpixel and each true region that it meets, the smaller of its parts inside and
/// outside; summed, as a share of the image.
double undersegmentation_error(const Regions& found, const Regions& truth) {
  std::map<int, int> areas;
  std::map<std::pair<int, int>, int> overlaps;
  for (int i = 0; i < static_cast<int>(found.total()); ++i) {
    ++areas[found(i)];
    ++overlaps[{found(i), truth(i)}];
  }
  double leaked = 0;
  for (const auto& [pair, inside] : overlaps) {
    leaked += smaller(inside, areas[pair.first] - inside);
  }
  return leaked / static_cast<double>(found.total());
}

struct Divisions {
  Series ms;
  Series count;
  Series recall;
  Series error;

  void add(const Regions& found, const std::vector<Regions>& truths) {
    count.add(static_cast<double>(std::set<int>(found.begin(), found.end()).size()));
    for (const Regions& truth : truths) {
      recall.add(boundary_recall(found, truth));
      error.add(undersegmentation_error(found, truth));
    }
  }

  void print(const char* name, const Divisions& peer) const {
    std::printf("%-10s %6d %12.0f %8.4f %18.4f %9.2f %14.1f\n", name, ms.count(), count.mean(),
                recall.mean(), error.mean(), ms.mean(), peer.ms.mean() / ms.mean());
  }
};

/// FOLDER/images/NAME.jpg has the maps FOLDER/regions/NAME_0.png, NAME_1.png and so on.
std::vector<Regions> load_region_maps(const std::filesystem::path& photo, Size size) {
  std::vector<Regions> maps;
  while (true) {
    const auto file = photo.parent_path().parent_path() / "regions" /
                      (photo.stem().string() + "_" + std::to_string(maps.size()) + ".png");
    if (!maps.empty() && !std::filesystem::exists(file)) {
      return maps;
    }
    const LabelMap labels = load_labels(file);
    if (labels.size() != size) {
      throw Error(file.string() + " is not " + to_string(size) + ", as its photo is");
    }
    maps.emplace_back(size.height, size.width).forEach([&](int& region, const int* place) {
      region = labels(place[1], place[0]);
    });
  }
}

Regions opencv_slico(const cv::Mat& rgb, int step) {
  cv::Mat lab;
  cv::cvtColor(rgb, lab, cv::COLOR_RGB2Lab);
  const auto slico = cv::ximgproc::createSuperpixelSLIC(lab, cv::ximgproc::SLICO, step);
  slico->iterate();
  slico->enforceLabelConnectivity();
  Regions regions;
  slico->getLabels(regions);
  return regions;
}

}  // namespace

void compare_superpixels(const Settings& settings) {
  const std::filesystem::directory_iterator folder(settings.input / "images");
  const std::set<std::filesystem::path> photos(begin(folder), end(folder));
  Divisions peer;
  Divisions ours;
  int index = 0;
  for (const std::filesystem::path& photo : photos) {
    if (index++ % settings.every != 0) {
      continue;
    }
    const Image image = load_image(photo);
    const Size size = image.size();
    const std::vector<Regions> truths = load_region_maps(photo, size);

    // OpenCV takes a whole grid step, so that is chosen first, and our count follows from it.
    const auto area = static_cast<double>(size.area());
    const int step =
        larger(static_cast<int>(std::lround(std::sqrt(area / SlicOptions().count))), 2);
    const cv::Mat rgb = to_mat(image);
    Regions regions;
    peer.ms.add(processor_ms([&] { regions = opencv_slico(rgb, step); }));
    peer.add(regions, truths);

    const SlicOptions options{.count = larger(static_cast<int>(area / square(step)), 1)};
    Superpixels found;
    ours.ms.add(
        processor_ms([&] { found = slic(to_lab(read_colours(image, Rect::of(size))), options); }));
    ours.add(Regions(size.height, size.width, found.labels.data()), truths);
  }
  std::printf("%-10s %6s %12s %8s %18s %9s %14s\n", "SLICO", "photos", "superpixels", "recall",
              "undersegmentation", "mean ms", "times OpenCV");
  peer.print("OpenCV", peer);
  ours.print("strokecut", peer);
}

}  // namespace strokecut::benchmark
