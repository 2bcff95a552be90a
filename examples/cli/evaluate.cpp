#include <algorithm>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <utility>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "common/simulated_user.hpp"
#include "common/stopwatch.hpp"
#include "common/suite.hpp"
#include "strokecut/metrics/boundary.hpp"
#include "strokecut/metrics/partition.hpp"

namespace strokecut::app {
namespace {

constexpr double good_iou = 0.90;
constexpr int most_clicks = 20;
constexpr double harmful_loss = 0.02;

struct Mean {
  double sum = 0;
  int count = 0;

  void add(double value) {
    sum += value;
    ++count;
  }
  [[nodiscard]] double value() const { return sum / larger(count, 1); }
};

class Evaluation {
 public:
  explicit Evaluation(const EvaluateCommand& command)
      : command_(command),
        executor_(Executor::with_threads(command.settings.threads)),
        iou_after_(static_cast<std::size_t>(command.corrections) + 1) {}

  void add(Case scored) {
    if (command_.from_nothing) {
      scored.seeds = Seeds(scored.image.size());
    }
    Seeds seeds = scored.seeds;
    if (command_.from_nothing) {
      click(scored, LabelMap(scored.image.size()), seeds);
    }
    const Stopwatch stopwatch;
    AnySegmenter segmenter = make_segmenter(command_.settings.method, scored.image, executor_);
    Result result = segmenter.run(seeds);
    record_first_mask(scored, result, stopwatch.seconds());
    if (command_.corrections > 0) {
      correct(scored, segmenter, std::move(seeds), std::move(result),
              command_.from_nothing ? 1 : 0);
    }
  }

  [[nodiscard]] nlohmann::ordered_json report() const {
    nlohmann::ordered_json report = {{"cases", first_mask_[0].second.count}};
    for (const auto& [name, mean] : first_mask_) {
      report[name] = mean.value();
    }
    if (command_.corrections > 0) {
      for (const Mean& mean : iou_after_) {
        report["iou_after_clicks"].push_back(mean.value());
      }
      report["clicks_to_90"] = clicks_to_good_.value();
      report["harmful_share"] = harmful_.value();
      report["refine_seconds"] = refine_seconds_.value();
    }
    return report;
  }

 private:
  static bool click(const Case& scored, const LabelMap& mask, Seeds& seeds) {
    const std::optional<Click> next = next_click(scored, mask);
    if (next) {
      seeds.add_stroke(next->label, {next->at}, click_radius);
    }
    return next.has_value();
  }

  void record_first_mask(const Case& scored, const Result& result, double seconds) {
    const Scores scores = score(scored, result.labels);
    const Overlap overlap = scored.overlap(result.labels);
    const std::vector<std::pair<const char*, double>> values = {
        {"iou", scores.iou},
        {"miou", scores.miou},
        {"error", scores.error},
        {"dice", scores.dice},
        {"ri", rand_index(overlap)},
        {"pri", rand_index(overlap)},  // The mean over a case's truths, of which a suite has one.
        {"voi", variation_of_information(overlap)},
        {"gce", global_consistency_error(overlap)},
        {"bde", boundary_displacement_error(result.labels, scored.hard_truth())},
        {"boundary_iou", boundary_iou(result.labels, scored.hard_truth())},
        {"iterations", result.summary.iterations},
        {"seconds", seconds}};
    first_mask_.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      first_mask_[i].first = values[i].first;
      first_mask_[i].second.add(values[i].second);
    }
  }

  /// Clicks as often as was asked for, and then on until the mask is good or the user gives up.
  void correct(const Case& scored, AnySegmenter& segmenter, Seeds seeds, Result result,
               int clicks) {
    std::vector<double> ious(static_cast<std::size_t>(clicks) + 1);  // After each click.
    at(ious, clicks) = score(scored, result.labels).iou;
    const auto clicks_to_good = [&] {
      const auto is_good = [](double iou) { return iou >= good_iou; };
      return static_cast<int>(std::find_if(ious.begin(), ious.end(), is_good) - ious.begin());
    };
    const auto goes_on = [&] {
      return clicks < command_.corrections || (clicks < most_clicks && clicks_to_good() > clicks);
    };
    while (goes_on() && click(scored, result.labels, seeds)) {
      const Stopwatch stopwatch;
      result = segmenter.refine(seeds, std::move(result));
      const double seconds = stopwatch.seconds();
      ious.push_back(score(scored, result.labels).iou);
      if (++clicks <= command_.corrections) {
        refine_seconds_.add(seconds);
        harmful_.add(static_cast<double>(ious.back() < at(ious, clicks - 1) - harmful_loss));
      }
    }
    clicks_to_good_.add(smaller(clicks_to_good(), most_clicks));
    for (int i = 0; i <= command_.corrections; ++i) {
      at(iou_after_, i).add(at(ious, smaller(i, clicks)));
    }
  }

  const EvaluateCommand& command_;
  Executor executor_;
  std::vector<std::pair<const char*, Mean>> first_mask_;
  std::vector<Mean> iou_after_;
  Mean clicks_to_good_;
  Mean harmful_;
  Mean refine_seconds_;
};

void print_table(const nlohmann::ordered_json& report) {
  for (const auto& item : report.items()) {
    std::cout << std::left << std::setw(17) << item.key();
    for (const auto& value : item.value()) {  // A single number is a list of one.
      std::cout << ' ' << std::setprecision(value.is_number_float() ? 4 : 9) << value.get<double>();
    }
    std::cout << '\n';
  }
}

}  // namespace

ExitStatus evaluate(const EvaluateCommand& command) {
  const std::vector<Job> jobs = load_suite(command.suite, command.every);
  Evaluation evaluation(command);
  {
    ProgressBar bar;
    int finished = 0;
    for (const Job& job : jobs) {
      try {
        evaluation.add(load_case(job, command.settings.prompt));
      } catch (const Error& error) {
        throw Error(command.suite.string() + ", " + job.description() + ": " + error.what());
      }
      bar.show_count(++finished, count_of(jobs));
    }
  }
  if (command.json) {
    std::cout << evaluation.report() << '\n';
  } else {
    print_table(evaluation.report());
  }
  return done;
}

}  // namespace strokecut::app
