#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <optional>
#include <string>

#include "editor/window/window.hpp"

int main(int argc, char** argv) try {
  std::string path;
  std::string output;
  std::string images;
  std::optional<float> scale;
  CLI::App app("Cut objects out of pictures, and check a data set's masks.", "strokecut-editor");
  app.add_option("PATH", path, "A photo, a folder of them, a COCO file or a YOLO set's data.yaml")
      ->check(CLI::ExistingPath);
  app.add_option("-o,--output", output, "The mask's file, or a folder for masks [PHOTO.mask.png]")
      ->needs("PATH");
  app.add_option("--images", images, "The folder of a COCO file's pictures [the file's own]")
      ->check(CLI::ExistingDirectory)
      ->needs("PATH");
  app.add_option("--scale", scale, "The size of text and controls [from the screen]")
      ->check(CLI::Range(0.5, 4.0));
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    std::cerr << "strokecut-editor: " << error.what() << '\n';
    return 2;
  }

  strokecut::editor::Window window(scale);
  if (!path.empty()) {
    window.editor().open({path, output, images});
  }
  while (!window.editor().finished()) {
    window.step();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "strokecut-editor: " << error.what() << '\n';
  return 1;
}
