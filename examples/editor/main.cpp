#include <CLI/CLI.hpp>
#include <exception>
#include <iostream>
#include <optional>
#include <string>

#include "editor/window/window.hpp"

int main(int argc, char** argv) try {
  std::string image;
  std::string output;
  std::optional<float> scale;
  CLI::App app("Draw on a picture and see the cut at once.", "strokecut-editor");
  app.add_option("IMAGE", image, "An image, or a folder of them")->check(CLI::ExistingPath);
  app.add_option("-o,--output", output, "The mask's file, or a folder for masks [IMAGE.mask.png]")
      ->needs("IMAGE");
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
  if (!image.empty()) {
    window.editor().open(image, output);
  }
  while (!window.editor().finished()) {
    window.step();
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "strokecut-editor: " << error.what() << '\n';
  return 1;
}
