// Runs the Catch2 tests, or skips them all where the linked back end cannot run.
#include <cstdio>
#include <string>

#include <catch2/catch_session.hpp>

#include "support/backend.hpp"

int main(int argc, char** argv) {
  Catch::Session session;
  if (const int error = session.applyCommandLine(argc, argv); error != 0) return error;
  const std::string obstacle =
      session.configData().listTests ? "" : kuhn::test::backend::obstacle();
  if (obstacle.empty()) return session.run();
  std::printf("SKIPPED: %s\n", obstacle.c_str());
  return 0;
}
