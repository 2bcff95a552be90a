#include "cli/output_names.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>
#include <utility>

#include "cli/record.hpp"
#include "common/text.hpp"

namespace strokecut::app {
namespace {

/// A name that stays within its folder, is not hidden, and is legal on every common system.
std::string safe_name(std::string name) {
  const auto is_unsafe = [](unsigned char letter) {
    return letter < ' ' ||
           std::string_view("/\\:*?\"<>|{").find(static_cast<char>(letter)) != std::string::npos;
  };
  std::replace_if(name.begin(), name.end(), is_unsafe, '_');
  return name.empty() || name[0] == '.' ? "_" + name : name;
}

std::string numbered(const std::string& name, int number) {
  return number == 1 ? name : name + "-" + std::to_string(number);
}

/// The reverse of numbered().
std::pair<std::string, int> without_number(const std::string& name) {
  const std::size_t dash = name.rfind('-');
  int number = 0;
  std::from_chars(name.data() + dash + 1, name.data() + name.size(), number);
  const std::string base = name.substr(0, dash);
  return number > 1 && numbered(base, number) == name ? std::pair{base, number}
                                                      : std::pair{name, 1};
}

/// Hands out NAME, NAME-2, NAME-3 and so on to the rows that want NAME.
///
/// Shards must agree while each adds records. So a row takes the lowest number that is free or is
/// its image's own, which a record of the same choice does not change.
class Numbering {
 public:
  Numbering(const std::vector<Job>& jobs, const OutputFolder& folder, std::set<std::string> taken)
      : jobs_(jobs), folder_(folder), taken_(std::move(taken)) {}

  void add_row(std::size_t row) { group_of(row).rows.push_back(row); }

  void read_records() {
    for (const std::string& name : folder_.record_names()) {
      const std::string lower = lower_case(name);
      const auto [base, number] = without_number(lower);
      if (number > 1) {
        keep_for_its_image(name, base, number);
      }
      if (const auto group = groups_.find(lower);
          group != groups_.end() && group->second.rows.size() > 1) {
        keep_for_its_image(name, lower, 1);
      }
    }
  }

  /// To be called for the rows in their order.
  std::string name_for(std::size_t row) {
    Group& group = group_of(row);
    const std::string wanted = safe_name(given_name(jobs_[row]));
    while (taken_.contains(lower_case(numbered(wanted, group.next)))) {
      ++group.next;
    }
    if (!group.images.empty()) {
      Share& own = group.images[folder_.way_to(jobs_[row].image)];
      const bool needs_another = own.rows-- > own.numbers.size();
      if (!own.numbers.empty() && (!needs_another || *own.numbers.begin() < group.next)) {
        return numbered(wanted, own.numbers.extract(own.numbers.begin()).value());
      }
    }
    taken_.insert(lower_case(numbered(wanted, group.next)));
    return numbered(wanted, group.next);
  }

 private:
  /// An image's part of a group.
  struct Share {
    std::size_t rows = 0;
    std::set<int> numbers;
  };

  struct Group {
    std::vector<std::size_t> rows;
    std::map<std::string, Share> images;  ///< Empty unless the group has a record.
    int next = 1;
  };

  Group& group_of(std::size_t row) {
    return groups_[lower_case(safe_name(given_name(jobs_[row])))];
  }

  void keep_for_its_image(const std::string& name, const std::string& base, int number) {
    const auto found = groups_.find(base);
    if (found == groups_.end() || taken_.contains(lower_case(name))) {
      return;
    }
    Group& group = found->second;
    if (group.images.empty()) {
      for (const std::size_t row : group.rows) {
        ++group.images[folder_.way_to(jobs_[row].image)].rows;
      }
    }
    const std::optional<Origin> origin = load_record(folder_.record_file(name)).origin;
    if (origin && origin->list == folder_.list() && group.images.contains(origin->image)) {
      group.images[origin->image].numbers.insert(number);
      taken_.insert(lower_case(name));
    }
  }

  const std::vector<Job>& jobs_;
  const OutputFolder& folder_;
  std::set<std::string> taken_;  ///< In lower case, as are the groups' names.
  std::map<std::string, Group> groups_;
};

}  // namespace

std::string given_name(const Job& job) {
  return job.id.empty() ? job.image.stem().string() : job.id;
}

std::vector<std::string> output_names(std::vector<Job>& jobs, const OutputFolder& folder) {
  // Ids that need no change choose first.
  std::vector<std::string> names(jobs.size());
  std::map<std::string, int> row_of_id;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    Job& job = jobs[i];
    const int first_row = row_of_id.emplace(job.id, job.row).first->second;
    if (!job.id.empty() && first_row != job.row) {
      job.fault = "row " + std::to_string(first_row) + " has the same id";
    } else if (safe_name(job.id) == job.id && taken.insert(lower_case(job.id)).second) {
      names[i] = job.id;
    }
  }
  Numbering numbering(jobs, folder, std::move(taken));
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (names[i].empty()) {
      numbering.add_row(i);
    }
  }
  numbering.read_records();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    if (names[i].empty()) {
      names[i] = numbering.name_for(i);
    }
  }
  return names;
}

}  // namespace strokecut::app
