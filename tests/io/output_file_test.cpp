#include "strokecut/io/output_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

#include "support/catch.hpp"
#include "support/files.hpp"

namespace strokecut::test {
namespace {

TEST_CASE("a file appears whole or not at all") {
  const Scratch folder;
  folder.write("out", "older");
  {
    OutputFile file(folder / "out");
    file.write(std::string(100'000, 'x'));
    CHECK(folder.read("out") == "older");
  }
  CHECK(folder.read("out") == "older");
  CHECK(folder.names() == std::set<std::string>{"out"});
  CHECK(mentions(error_of([&] { save_text(folder / "absent/out", ""); }), "absent/out"));
}

TEST_CASE("replacing a file keeps its permissions and the links to it") {
  namespace fs = std::filesystem;
  const Scratch folder;
  const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder.write("file", "older"), own);
  fs::create_symlink("file", folder / "link");
  save_text(folder / "link", "newer");
  CHECK(fs::is_symlink(folder / "link"));
  CHECK(folder.read("file") == "newer");
  CHECK(fs::status(folder / "file").permissions() == own);

  fs::remove(folder / "file");
  save_text(folder / "link", "anew");
  CHECK(folder.read("file") == "anew");
}

TEST_CASE("replacing a file keeps its owner") {
  const Scratch folder;
  const auto file = folder.write("file", "older");
  if (chown(file.c_str(), 1234, 5678) != 0) {
    return;  // Only root can give a file away.
  }
  save_text(file, "newer");
  struct stat status {};
  REQUIRE(stat(file.c_str(), &status) == 0);
  CHECK(status.st_uid == 1234);
  CHECK(status.st_gid == 5678);
}

TEST_CASE("a read-only file, a folder and a loop of links are refused") {
  namespace fs = std::filesystem;
  const Scratch folder;
  fs::permissions(folder.write("kept", "older"), fs::perms::owner_read);
  fs::create_symlink("kept", folder / "link");
  fs::create_symlink("loop", folder / "loop");
  for (const auto& each : {std::pair{"kept", "read-only"}, std::pair{"link", "read-only"},
                           std::pair{".", "a folder"}, std::pair{"loop", "links"}}) {
    CHECK(mentions(error_of([&] { OutputFile::check(folder / each.first); }), each.second));
    CHECK(mentions(error_of([&] { save_text(folder / each.first, "newer"); }), each.second));
  }
  CHECK(folder.read("kept") == "older");
  CHECK(folder.names() == std::set<std::string>{"kept", "link", "loop"});
}

TEST_CASE("the name of an open descriptor continues its stream") {
  const Scratch folder;
  const int log = open(folder.write("log", "").c_str(), O_WRONLY | GENERATE(0, O_APPEND));
  std::filesystem::create_symlink("/proc/self/fd/" + std::to_string(log), folder / "stdout");
  REQUIRE(write(log, "1", 1) == 1);
  save_text(folder / "stdout", "2");
  save_text("/dev/fd/" + std::to_string(log), "3");
  REQUIRE(write(log, "4", 1) == 1);
  close(log);
  CHECK(folder.read("log") == "1234");
}

TEST_CASE("a failed write leaves the older file and no draft") {
  const Scratch folder;
  folder.write("out", "older");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{100, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string error = error_of([&] { save_text(folder / "out", std::string(999, 'x')); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK(mentions(error, "too large"));
  CHECK(folder.read("out") == "older");
  CHECK(folder.names() == std::set<std::string>{"out"});
}

}  // namespace
}  // namespace strokecut::test
