// How the first mask's time on one large photo follows its size, threads, labels and content.

#include <cmath>
#include <cstdio>
#include <functional>
#include <map>
#include <opencv2/imgproc.hpp>
#include <stdexcept>

#include "benchmark/commands.hpp"
#include "benchmark/measure.hpp"
#include "benchmark/opencv_peer.hpp"
#include "common/stopwatch.hpp"
#include "strokecut/core/random.hpp"
#include "strokecut/io.hpp"

namespace strokecut::benchmark {
namespace {

double first_mask_ms(const std::string& method, const Image& image, const Seeds& seeds) {
  return least_processor_ms([&] { app::make_segmenter({method}, image).run(seeds); });
}

Seeds boxed(Size size, Rect box) {
  Seeds seeds(size);
  seeds.set_region(box);
  return seeds;
}

/// Three quarters of each side.
Seeds centred_box(Size size) {
  return boxed(size, {size.width / 8, size.height / 8, size.width * 3 / 4, size.height * 3 / 4});
}

/// Thirteen upright strokes side by side, which take turns among `labels` labels.
Seeds strokes_of(int labels, Size size) {
  constexpr int strokes = 13;
  Seeds seeds(size);
  for (int i = 0; i < strokes; ++i) {
    const int x = size.width * (2 * i + 1) / (2 * strokes);
    seeds.add_stroke(static_cast<Label>(i % labels),
                     {{x, size.height / 3}, {x, size.height * 2 / 3}}, size.width / 400.0);
  }
  return seeds;
}

Image drawn(Size size, const std::function<int(int x, int y)>& sample) {
  Buffer<std::uint8_t> samples(3 * size.area());
  std::uint8_t* next = samples.data();
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < 3 * size.width; ++x) {
      *next++ = static_cast<std::uint8_t>(sample(x / 3, y));
    }
  }
  return {std::move(samples), size, layout::rgb};
}

/// A row for each measure, and a column for each method.
class ScalingTable {
 public:
  explicit ScalingTable(const Settings& settings)
      : methods_(settings.methods),
        photo_(load_image(settings.input)),
        pixels_(to_mat(photo_)),
        box_(centred_box(photo_.size())) {
    std::printf("%-44s", to_string(photo_.size()).c_str());
    for (const std::string& method : methods_) {
      std::printf(" %10s", method.c_str());
      photo_ms_[method] = first_mask_ms(method, photo_, box_);
    }
    std::printf("\n");
    print_row("first mask, ms", [&](const std::string& method) { return photo_ms_.at(method); });
  }

  void print_yardsticks(const std::filesystem::path& file) const {
    const auto print_over = [&](const std::string& name, const std::function<void()>& job) {
      const double ms = least_processor_ms(job);
      print_row("  over " + name + cv::format(" (%.2f ms)", ms),
                [&](const std::string& method) { return photo_ms_.at(method) / ms; });
    };
    print_over("decoding the file", [&] { load_image(file); });
    print_over("one pass over the pixels", [&] { cv::countNonZero(pixels_.reshape(1)); });
  }

  void print_sizes() const {
    for (const double share : {0.1, 0.25, 0.5, 1.0}) {
      cv::Mat shrunk;
      cv::resize(pixels_, shrunk, {}, std::sqrt(share), std::sqrt(share), cv::INTER_AREA);
      const Image image = to_image(shrunk);
      const double megapixels = static_cast<double>(image.size().area()) / 1e6;
      print_row("ms per megapixel at " + to_string(image.size()), [&](const std::string& method) {
        return first_mask_ms(method, image, centred_box(image.size())) / megapixels;
      });
    }
  }

  /// A short background stroke, in from the object's outline on its middle row.
  void print_correction() const {
    print_row("refine after a stroke, over the first mask", [&](const std::string& method) {
      AnySegmenter segmenter = app::make_segmenter({method}, photo_);
      Result result = segmenter.run(box_);
      const Spans object = spans_of(result.labels, background);
      require(!object.empty(), "there is no object to correct");
      const Span middle = at(object, count_of(object) / 2);
      const int width = photo_.size().width;
      Seeds seeds = box_;
      seeds.add_stroke(background,
                       {{middle.begin, middle.y}, {middle.begin + width / 30, middle.y}},
                       width / 400.0);
      const double ms = processor_ms([&] { result = segmenter.refine(seeds, std::move(result)); });
      return ms / photo_ms_.at(method);
    });
  }

  void print_pixel_types() const {
    const auto print_type = [&](const std::string& name, const auto* samples,
                                strokecut::Layout layout) {
      const Image image(ImageView(samples, photo_.size(), layout));
      print_row(name + ", over 8-bit RGB", [&](const std::string& method) {
        return first_mask_ms(method, image, box_) / photo_ms_.at(method);
      });
    };
    cv::Mat other;
    cv::cvtColor(pixels_, other, cv::COLOR_RGB2RGBA);
    print_type("with alpha", other.ptr(), layout::rgba);
    pixels_.convertTo(other, CV_16U, 257);
    print_type("16-bit", other.ptr<std::uint16_t>(), layout::rgb);
    pixels_.convertTo(other, CV_32F);
    print_type("float", other.ptr<float>(), layout::rgb);
  }

  void print_threads() const {
    print_row("speed of two threads over one", [&](const std::string& method) {
      Result one;
      Result two;
      const auto wall_seconds = [&](int threads, Result& result) {
        const app::Stopwatch stopwatch;
        result = app::make_segmenter({method}, photo_, Executor::with_threads(threads)).run(box_);
        return stopwatch.seconds();
      };
      Series alone;
      Series shared;
      for (int run = 0; run < 9; ++run) {
        alone.add(wall_seconds(1, one));
        shared.add(wall_seconds(2, two));
      }
      const double ratio = alone.quantile(0.5) / shared.quantile(0.5);
      if (one.labels != two.labels) {
        throw std::logic_error(method + " gave another mask on two threads");
      }
      return ratio;
    });
  }

  void print_labels() const {
    print_row("thirteen labels over two", [&](const std::string& method) {
      const double thirteen = first_mask_ms(method, photo_, strokes_of(13, photo_.size()));
      return thirteen / first_mask_ms(method, photo_, strokes_of(2, photo_.size()));
    });
  }

  void print_corners() const {
    const Size size = photo_.size();
    const auto print_corner = [&](const std::string& name, const Image& image, const Seeds& seeds) {
      print_row(name + ", over the photo", [&](const std::string& method) {
        return first_mask_ms(method, image, seeds) / photo_ms_.at(method);
      });
    };
    Random random(1);
    print_corner("flat", drawn(size, [](int, int) { return 128; }), box_);
    print_corner("noise", drawn(size, [&](int, int) { return random.below(256); }), box_);
    for (const int side : {1, 8, 64}) {
      const std::string width = " " + std::to_string(side) + " wide";
      print_corner("stripes" + width, drawn(size, [=](int x, int) { return x / side % 2 * 255; }),
                   box_);
      print_corner("checks" + width,
                   drawn(size, [=](int x, int y) { return (x / side + y / side) % 2 * 255; }),
                   box_);
    }
    Seeds click(size);
    click.add_stroke(foreground, {{size.width / 2, size.height / 2}}, 0);
    print_corner("a one-pixel seed", photo_, click);
    print_corner("a box round everything", photo_, boxed(size, Rect::of(size)));
  }

  /// Asks to stop at each twentieth of a run, and waits for the call to return.
  void print_cancellation() const {
    print_row("longest wait for cancelling, over a run", [&](const std::string& method) {
      const double run_ms = photo_ms_.at(method);
      double longest = 0;
      for (int twentieths = 0; twentieths < 20; ++twentieths) {
        const double asked_ms = run_ms * twentieths / 20;
        const ProcessorClock clock;
        try {
          app::make_segmenter({method}, photo_).run(box_, [&](double) {
            return clock.ms() < asked_ms;
          });
        } catch (const Cancelled&) {  // A run that ends first has kept the user waiting no less.
        }
        longest = larger(longest, clock.ms() - asked_ms);
      }
      return longest / run_ms;
    });
  }

 private:
  /// A method that refuses the input gets a dash.
  void print_row(const std::string& name,
                 const std::function<double(const std::string&)>& measure) const {
    std::printf("%-44s", name.c_str());
    for (const std::string& method : methods_) {
      try {
        std::printf(" %10.2f", measure(method));
      } catch (const Error&) {
        std::printf(" %10s", "-");
      }
    }
    std::printf("\n");
    std::fflush(stdout);
  }

  std::vector<std::string> methods_;
  Image photo_;
  cv::Mat pixels_;
  Seeds box_;
  std::map<std::string, double> photo_ms_;
};

}  // namespace

void measure_scaling(const Settings& settings) {
  const ScalingTable table(settings);
  table.print_yardsticks(settings.input);
  table.print_sizes();
  table.print_correction();
  table.print_pixel_types();
  table.print_threads();
  table.print_labels();
  table.print_corners();
  table.print_cancellation();
}

}  // namespace strokecut::benchmark
