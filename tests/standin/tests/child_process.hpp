// Runs a hidden test case in a process of its own, for bugs that end the process.
#pragma once

#include <cstdio>
#include <filesystem>
#include <string>

struct child_outcome {
  bool passed;
  std::string output;
};

inline child_outcome run_in_child(const std::string& test_case,
                                  const std::string& environment = "") {
  const std::string program = std::filesystem::read_symlink("/proc/self/exe");
  const std::string command =
      "ulimit -c 0; exec env " + environment + " '" + program + "' '" + test_case + "' 2>&1";
  // NOLINTNEXTLINE(bugprone-command-processor): the command is this test program
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) return {false, "popen failed"};
  std::string output;
  for (int letter = std::fgetc(pipe); letter != EOF; letter = std::fgetc(pipe))
    output += static_cast<char>(letter);
  return {pclose(pipe) == 0, output};
}
