#pragma once

// Runs the real `strokecut` in a folder that holds a few pictures.

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "common/json.hpp"
#include "strokecut/io.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/scenes.hpp"

namespace strokecut::test {

struct Exit {
  int status;
  std::string out;
  std::string err;
};

class Workplace : public Scratch {
 public:
  static constexpr Size size{96, 72};
  const Shape left = disc({28, 36}, 16);
  const Shape right = disc({72, 36}, 12);

  /// one.png shows the left disc, which truth.png marks; two.png shows both.
  Workplace() {
    save_image(*this / "one.png", scene(size, left));
    save_image(*this / "two.png",
               scene(size, [&](int x, int y) { return left(x, y) || right(x, y); }));
    save_labels("truth.png", [&](int x, int y) { return left(x, y) ? foreground : background; });
  }

  void save_labels(const std::string& name, const std::function<Label(int, int)>& id_at) const {
    save_mask(*this / name, LabelMap::from_ids(size, id_at));
  }

  /// Runs a line of shell in the folder, with the command on its path.
  [[nodiscard]] Exit shell(const std::string& line) const {
    const Scratch streams;
    setenv("WORKPLACE", path().c_str(), 1);
    setenv("STREAMS", streams.path().c_str(), 1);
    setenv("PROGRAMS", STROKECUT_PROGRAM_FOLDER, 1);
    const int status = std::system((R"(PATH="$PROGRAMS:$PATH"; cd "$WORKPLACE" && ()" + line +
                                    R"() >"$STREAMS/out" 2>"$STREAMS/err" </dev/null)")
                                       .c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, streams.read("out"), streams.read("err")};
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): success is checked here
  Exit succeed(const std::string& arguments) const {
    Exit exit = shell("strokecut " + arguments);
    CAPTURE(arguments, exit.err);
    REQUIRE(exit.status == 0);
    return exit;
  }

  /// Status 2, one line that mentions `cause`, and nothing on standard output.
  void check_refused(const std::string& arguments, const std::string& cause) const {
    const Exit exit = shell("strokecut " + arguments);
    CAPTURE(arguments, exit.err);
    CHECK(exit.status == 2);
    CHECK(mentions(exit.err, cause));
    CHECK(std::count(exit.err.begin(), exit.err.end(), '\n') == 1);
    CHECK(exit.out.empty());
  }

  [[nodiscard]] bool shows(const std::string& mask, const Shape& shape,
                           Label label = foreground) const {
    return overlap(load_labels(*this / mask), shape, label) > 0.9;
  }
};

}  // namespace strokecut::test
