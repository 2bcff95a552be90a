#include "cli/records_of_0_1.hpp"

#include <fstream>
#include <functional>
#include <string_view>

namespace strokecut::app::release_0_1 {
namespace {

struct Chain {
  std::string text;

  void add(std::string_view more) {
    const std::hash<std::string_view> hash;
    text = std::to_string(hash(text + " " + std::to_string(hash(more))));
  }

  void add_file(const std::filesystem::path& file) {
    constexpr std::size_t block_size = 65'536;
    if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
      return add(file.empty() ? "not given" : "not there");
    }
    std::ifstream stream(file, std::ios::binary);
    for (std::string block(block_size, '\0'); stream;) {
      stream.read(block.data(), block_size);
      add({block.data(), static_cast<std::size_t>(stream.gcount())});
    }
  }

  /// The numbers after "strokecut-fusion 1", as they lie in memory.
  void add_weights(const std::filesystem::path& file) {
    std::vector<float> numbers;
    if (std::error_code ignored; std::filesystem::is_regular_file(file, ignored)) {
      std::ifstream stream(file);
      std::string heading;
      stream >> heading >> heading;
      for (float number = 0; stream >> number;) {
        numbers.push_back(number);
      }
    }
    add({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(float)});
  }
};

}  // namespace

Record row_record(const std::string& name, const Json& stored) {
  Record record;
  const Json& fingerprint = field(stored, "fingerprint");
  for (const auto& item : stored.items()) {
    const std::string& kind = item.key();
    if (item.value() == true && fingerprint.is_string()) {
      const std::filesystem::path folder = kind == "mask" ? "" : kind;
      const char* extension = kind == "coco" || kind == "labelme" ? ".json" : ".png";
      record.files[(folder / (name + extension)).generic_string()] = {fingerprint, ""};
    }
  }
  return record;
}

Fingerprints::Fingerprints(const Settings& settings) {
  Chain chain;
  chain.add("0.1.0");
  chain.add(settings.method.name);
  chain.add(settings.method.paper ? "paper" : "");
  // Nothing that 0.1 made had these, or a hint.
  if (settings.prompt.tight || settings.outputs.crop || settings.outputs.background) {
    chain.add("newer");
  }
  if (!settings.weights_file.empty()) {
    chain.add_weights(settings.weights_file);
  }
  const PromptOptions& prompt = settings.prompt;
  chain.add(prompt.radius ? std::to_string(*prompt.radius) : "");
  chain.add(std::to_string(prompt.unmarked));
  for (const auto& colour : {prompt.scribbles.object_colour, prompt.scribbles.background_colour}) {
    chain.add(colour ? to_hex(*colour) : "");
  }
  of_settings_ = chain.text;
}

std::string Fingerprints::of_row(const Job& job) const {
  const PromptText& prompt = job.prompt;
  Chain chain{of_settings_};
  chain.add(job.image.filename().string());
  chain.add(prompt.box + prompt.hint.string());
  chain.add(prompt.polygon);
  for (const auto& [label, points] : prompt.strokes) {
    chain.add(std::to_string(label) + " " + points);
  }
  for (const std::filesystem::path& file : {job.image, prompt.trimap, prompt.labels,
                                            prompt.scribbles, prompt.seeds, prompt.from_mask}) {
    chain.add_file(file);
  }
  return chain.text;
}

std::string Fingerprints::of_picture(const CocoSet& set, int picture,
                                     const std::vector<int>& objects) const {
  const Json entry = set.image(picture);
  Chain chain{of_settings_};
  chain.add_file(at(set.pictures(), picture).file);
  chain.add(field(entry, "width").dump() + "x" + field(entry, "height").dump());
  for (const int object : objects) {
    chain.add(field(set.annotation(object), "bbox").dump());
  }
  return chain.text;
}

std::string picture_record_name(const std::filesystem::path& list, const Json& image_id) {
  return std::to_string(std::hash<std::string>()(list.filename().string() + image_id.dump()));
}

}  // namespace strokecut::app::release_0_1
