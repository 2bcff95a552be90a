// The arguments of the `strokecut` command.

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <iostream>
#include <limits>
#include <string>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "common/outputs.hpp"
#include "common/text.hpp"

namespace strokecut::app {
namespace {

constexpr int most_threads = 1024;

CLI::Validator between(int least, int most = std::numeric_limits<int>::max()) {
  return CLI::Range(least, most).description("");
}

bool parse_whole(std::string_view text, int& number) {
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc() && parsed.ptr == text.data() + text.size() && number >= 0;
}

Shard parse_shard(std::string_view text) {
  Shard shard;
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos || !parse_whole(text.substr(0, slash), shard.number) ||
      !parse_whole(text.substr(slash + 1), shard.count) || shard.number < 1 ||
      shard.number > shard.count) {
    throw Error("the shard " + in_quotes(text) + " is not I/N with I from 1 to N");
  }
  return shard;
}

/// A painter's green is lighter than that of CSS.
BrushColour parse_brush(const std::string& text) {
  return lower_case(text) == "green" ? BrushColour{0, 0xC0, 0} : parse_colour(text);
}

/// An option whose text is handed to `use` as soon as it is met.
template <class Use>
CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& form,
                      const std::string& help, const Use& use) {
  return app.add_option_function<std::string>(name, use, help)->type_name(form);
}

CLI::Option* add_path(CLI::App& app, const std::string& name, std::filesystem::path& path,
                      const std::string& help) {
  return add_text(app, name, "PATH", help, [&path, name](const std::string& text) {
    if (text.empty()) {
      throw Error("the path for " + name + " is empty");
    }
    path = text;
  });
}

void add_settings(CLI::App& app, Settings& settings) {
  app.add_option("--method", settings.method.name,
                 "One of " + method_list() + "; by default the first")
      ->type_name("NAME");
  app.add_flag("--paper", settings.method.paper, "Follow the method's paper, at full size: slow");
  add_path(app, "--weights", settings.weights_file,
           "A model for fusion, fitted on your own images");
  app.add_option("--threads", settings.threads, "By default, or with 0, one for each core")
      ->type_name("N")
      ->check(between(0, most_threads));

  const std::string group = "How prompts are read";
  PromptOptions& prompt = settings.prompt;
  app.add_option_function<double>(
         "--radius", [&](double radius) { prompt.radius = radius; },
         "In pixels; by default a click is one pixel, and a stroke's is 1 to 5")
      ->group(group);
  app.add_flag("--tight", prompt.tight, "The object reaches each side of its box, as in COCO files")
      ->group(group);
  app.add_option("--unmarked", prompt.unmarked, "The id that marks nothing in labels; by default 0")
      ->type_name("ID")
      ->group(group);
  add_text(app, "--fg-color", "COLOUR", "The object's scribbles: RRGGBB, or a name such as yellow",
           [&](const std::string& text) { prompt.scribbles.object_colour = parse_brush(text); })
      ->group(group);
  add_text(app, "--bg-color", "COLOUR", "The background's scribbles", [&](const std::string& text) {
    prompt.scribbles.background_colour = parse_brush(text);
  })->group(group);
  app.callback([&] {
    if (!settings.weights_file.empty()) {
      settings.method.weights = load_weights(settings.weights_file);
    }
    settings.method.check();
  });
}

void add_output_options(CLI::App& app, OutputOptions& options) {
  const std::string group = "How outputs are written";
  app.add_flag_callback(
         "--rle", [&] { options.form = MaskForm::run_lengths; },
         "COCO masks as run lengths, not polygons")
      ->group(group);
  CLI::Option* crop =
      app.add_flag("--crop", options.crop, "Crop the cut-out and the matte to the object")
          ->group(group);
  app.add_option("--margin", options.margin, "Pixels to leave round a cropped object; by default 0")
      ->type_name("N")
      ->check(between(0, 100'000))
      ->needs(crop)
      ->group(group);
  add_text(app, "--background", "COLOUR", "Put the cut-out on RRGGBB, or a name such as white",
           [&](const std::string& text) { options.background = parse_colour(text); })
      ->group(group);
}

/// Throws if an option would do nothing. `writes(name)` says whether that output is asked for.
void check_output_options(const OutputOptions& options,
                          const std::function<bool(std::string_view)>& writes) {
  require(options.form == MaskForm::polygons || writes("coco"), "--rle needs --coco");
  require(!options.crop || writes("cutout") || writes("alpha"), "--crop needs --cutout or --alpha");
  require(!options.background || writes("cutout"), "--background needs --cutout");
}

void add_prompts(CLI::App& app, PromptText& prompt) {
  const auto add_stroke = [&](const std::string& name, Label label, const std::string& help) {
    return add_text(app, name, "X,Y,...", help,
                    [&prompt, label](const std::string& points) {
                      prompt.strokes.emplace_back(label, points);
                    })
        ->trigger_on_parse();  // In their order, so that the later of --fg and --bg wins.
  };
  for (CLI::Option* option : {
           app.add_option("--box", prompt.box, "The object is inside")->type_name("X,Y,W,H"),
           app.add_option("--polygon", prompt.polygon, "The object is inside")
               ->type_name("X,Y,X,Y,..."),
           add_stroke("--fg", foreground, "A click or a stroke on the object; repeatable"),
           add_stroke("--bg", background, "A click or a stroke on the background; repeatable"),
           add_path(app, "--scribbles", prompt.scribbles,
                    "Painted strokes: red on the object, green or blue on the background"),
           add_path(app, "--trimap", prompt.trimap, "White object, black background, grey unknown"),
           add_path(app, "--labels", prompt.labels, "An image of label ids"),
           add_path(app, "--seeds", prompt.seeds, "A prompt that the editor saved"),
           add_path(app, "--hint", prompt.hint, "A rough mask, which snaps to the object"),
           add_path(app, "--from-mask", prompt.from_mask,
                    "A mask for the other prompts to correct"),
       }) {
    option->group("Prompts, freely combined");
  }
}

CLI::App* add_segment(CLI::App& root, SegmentCommand& command) {
  CLI::App& app = *root.add_subcommand("segment", "Cut an object out of one picture");
  add_path(app, "image", command.image, "JPEG, PNG, TIFF, WebP, GIF, BMP, TGA or PNM")->required();
  app.footer("For example: strokecut segment cup.jpg --box 40,20,300,280 -o mask.png");
  add_prompts(app, command.prompt);
  const std::string many = "Or many objects, whose ids are their rows";
  add_path(app, "--points", command.points, "A dot on each: the columns x,y")
      ->type_name("F.csv")
      ->group(many);
  add_path(app, "--boxes", command.boxes, "A box round each: the columns x,y,w,h")
      ->type_name("F.csv")
      ->group(many);
  add_path(app, "-o,--output", command.mask, "The mask, with the ids as greys: .png, .tif or .webp")
      ->group("Outputs");
  for (const OutputKind& kind : output_kinds()) {
    add_path(app, "--" + std::string(kind.name), command.outputs[kind.name],
             std::string(kind.description))
        ->type_name("F" + std::string(kind.extension))
        ->group("Outputs");
  }
  add_output_options(app, command.settings.outputs);
  app.add_flag("--json", command.json, "Print a report as one JSON object");
  add_settings(app, command.settings);
  return &app;
}

CLI::App* add_evaluate(CLI::App& root, EvaluateCommand& command) {
  CLI::App& app = *root.add_subcommand("evaluate", "Score a method on pictures with known masks");
  add_path(app, "suite", command.suite, "CSV with the columns image, truth and a prompt")
      ->required();
  app.add_option("--every", command.every, "Take every Nth case")
      ->type_name("N")
      ->check(between(1));
  app.add_option("--corrections", command.corrections, "Let a simulated user click N times")
      ->type_name("N")
      ->check(between(0, 1000));
  app.add_flag("--from-nothing", command.from_nothing,
               "Begin with the user's first click, not with the suite's prompt");
  app.add_flag("--json", command.json, "Print the scores as one JSON object");
  add_settings(app, command.settings);
  return &app;
}

void add_batch(CLI::App& root, BatchCommand& command) {
  CLI::App& app = *root.add_subcommand("batch", "Make many masks; run it again to resume");
  add_path(app, "list", command.list,
           "CSV with the columns image and a prompt, COCO JSON, or YOLO's data.yaml")
      ->required();
  add_path(app, "--out", command.out, "The folder for the results")->required();

  add_path(app, "--images", command.images, "The folder of a COCO file's images");
  app.add_flag("--overwrite", command.overwrite,
               "Also replace files that this job did not write, or that were changed since");
  add_text(app, "--shard", "I/N", "Do only the Ith of N parts",
           [&](const std::string& text) { command.shard = parse_shard(text); });
  app.add_option("--memory", command.memory_megabytes, "For the pictures in work at once")
      ->type_name("MB")
      ->check(between(1))
      ->capture_default_str();
  for (const OutputKind& kind : output_kinds()) {
    app.add_flag_callback(
           "--" + std::string(kind.name), [&] { command.outputs.insert(kind.name); },
           std::string(kind.description))
        ->group("Further outputs, each in a folder of its name; a data set has only --overlay");
  }
  add_output_options(app, command.settings.outputs);
  add_settings(app, command.settings);
}

ExitStatus run(int count, const char* const* arguments) {
  CLI::App root("Cuts an object out of a picture from a box, a polygon or a few strokes.",
                "strokecut");
  root.set_version_flag("--version", "strokecut " STROKECUT_VERSION);
  root.require_subcommand(0, 1);
  SegmentCommand segment_command;
  EvaluateCommand evaluate_command;
  BatchCommand batch_command;
  const CLI::App* segmenting = add_segment(root, segment_command);
  const CLI::App* evaluating = add_evaluate(root, evaluate_command);
  add_batch(root, batch_command);
  try {
    root.parse(count, arguments);
  } catch (const CLI::Success& request) {
    root.exit(request);
    return done;
  } catch (const CLI::ParseError& error) {
    throw Error(error.what() + std::string(" (see --help)"));
  }
  require(!root.get_subcommands().empty(),
          "name a command: segment, evaluate or batch (see --help)");
  if (segmenting->parsed()) {
    check_output_options(segment_command.settings.outputs, [&](std::string_view name) {
      return !segment_command.outputs.at(name).empty();
    });
    return segment(segment_command);
  }
  if (evaluating->parsed()) {
    return evaluate(evaluate_command);
  }
  const bool is_yolo = DataSet::is_yolo(batch_command.list);
  const bool is_set = is_yolo || !batch_command.images.empty() ||
                      lower_case(batch_command.list.extension().string()) == ".json";
  check_output_options(batch_command.settings.outputs, [&](std::string_view name) {
    return batch_command.outputs.contains(name) || (is_set && name == "coco");
  });
  if (is_yolo) {
    return batch_yolo(batch_command);
  }
  return is_set ? batch_coco(batch_command) : batch_jobs(batch_command);
}

}  // namespace
}  // namespace strokecut::app

int main(int count, char** arguments) {
  namespace app = strokecut::app;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes is then an error like a full disk.
  app::catch_interrupts();
  app::end_cleanly_without_memory();
  try {
    const app::ExitStatus status = app::run(count, arguments);
    if (!std::cout.flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
    return status;
  } catch (...) {
    const app::Failure failure = app::Failure::current();
    app::tell(failure.cause);
    return failure.status;
  }
}
