#pragma once

#include <opencv2/core.hpp>

#include "strokecut/image/image.hpp"
#include "strokecut/prompt/seeds.hpp"

namespace strokecut::benchmark {

/// A copy as 8-bit RGB.
cv::Mat to_mat(const ImageView& image);

/// A copy of 8-bit RGB.
Image to_image(const cv::Mat& rgb);

/// cv::grabCut, with the mask and the colour models that it keeps between calls.
class OpenCvGrabCut {
 public:
  /// Converts the inputs, which is not a part of OpenCV's time.
  OpenCvGrabCut(const ImageView& image, const Seeds& seeds);

  /// Fits the models and iterates five times.
  void run();

  /// Marks the seeds' strokes in the mask.
  void paint(const Seeds& seeds);

  void iterate_once();

  [[nodiscard]] LabelMap labels() const;

 private:
  cv::Mat image_;
  cv::Mat mask_;
  cv::Mat background_model_;
  cv::Mat object_model_;
};

}  // namespace strokecut::benchmark
