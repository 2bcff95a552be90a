#include "benchmark/opencv_peer.hpp"

#include <opencv2/imgproc.hpp>

#include "strokecut/output/display.hpp"

namespace strokecut::benchmark {

cv::Mat to_mat(const ImageView& image) {
  const Image rgb = display_rgb(image);
  cv::Mat mat(rgb.size().height, rgb.size().width, CV_8UC3);
  for (int y = 0; y < mat.rows; ++y) {
    std::copy_n(rgb.row<std::uint8_t>(y), 3 * mat.cols, mat.ptr(y));
  }
  return mat;
}

Image to_image(const cv::Mat& rgb) {
  return Image(ImageView(rgb.ptr(), {rgb.cols, rgb.rows}, layout::rgb,
                         static_cast<std::ptrdiff_t>(rgb.step)));
}

OpenCvGrabCut::OpenCvGrabCut(const ImageView& image, const Seeds& seeds)
    : image_(to_mat(image)),
      mask_(image_.size(), CV_8U, seeds.region() ? cv::GC_BGD : cv::GC_PR_BGD) {
  if (seeds.region()) {
    for (const Span& span : seeds.region()->spans()) {
      std::fill_n(mask_.ptr(span.y, span.begin), span.end - span.begin, cv::GC_PR_FGD);
    }
  }
  paint(seeds);
}

void OpenCvGrabCut::run() {
  cv::setRNGSeed(0);
  cv::grabCut(image_, mask_, {}, background_model_, object_model_, 5, cv::GC_INIT_WITH_MASK);
}

void OpenCvGrabCut::paint(const Seeds& seeds) {
  for (const Span& span : seeds.marked()) {
    std::fill_n(mask_.ptr(span.y, span.begin), span.end - span.begin,
                span.label == background ? cv::GC_BGD : cv::GC_FGD);
  }
}

void OpenCvGrabCut::iterate_once() {
  cv::grabCut(image_, mask_, {}, background_model_, object_model_, 1, cv::GC_EVAL);
}

LabelMap OpenCvGrabCut::labels() const {
  return LabelMap::from_ids({mask_.cols, mask_.rows}, [this](int x, int y) {
    const int value = *mask_.ptr(y, x);
    return value == cv::GC_FGD || value == cv::GC_PR_FGD ? foreground : background;
  });
}

}  // namespace strokecut::benchmark
