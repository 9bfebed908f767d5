#include "child_process.hpp"
#include "support.hpp"

TEST_CASE("child: print the settings", "[.]") {
  const standin::settings active = standin::current_settings();
  std::printf("%s %llu %s\n", active.card.name, 0ULL + active.seed, active.dropped_barrier.c_str());
  launch({1, 2}, [] { __syncthreads(); });
  cudaDeviceSynchronize();
}

TEST_CASE("child: ignore a bad launch", "[.]") { launch({0, 1}, do_nothing); }

TEST_CASE("child: write to device memory", "[.]") {
  const device_ints memory(1);
  *static_cast<volatile int*>(memory.data()) = 1;
}

TEST_CASE("the environment chooses the settings") {
  const child_outcome child =
      run_in_child("child: print the settings",
                   "KUHN_STANDIN_PROFILE=a100 KUHN_STANDIN_SEED=12 "
                   "KUHN_STANDIN_DROP_BARRIER=a.cuh:3 KUHN_STANDIN_BARRIER_LOG=/dev/stdout");
  CHECK(child.passed);
  CHECK(mentions(child.output, "a100 12 a.cuh:3"));
  CHECK(mentions(child.output, "environment_test.cpp:"));
  for (const char* wrong : {"KUHN_STANDIN_PROFILE=v100", "KUHN_STANDIN_SEED=x",
                            "KUHN_STANDIN_DROP_BARRIER=a.cuh", "KUHN_STANDIN_STEP_BUDGET=1"}) {
    CHECK(mentions(run_in_child("child: print the settings", wrong).output, "CUDA stand-in: "));
  }
}

TEST_CASE("a failure that no test catches ends the process") {
  const child_outcome bad_launch = run_in_child("child: ignore a bad launch");
  CHECK_FALSE(bad_launch.passed);
  CHECK(mentions(bad_launch.output, "a grid of 0x1x1"));
  const child_outcome host_write = run_in_child("child: write to device memory");
  CHECK_FALSE(host_write.passed);
  CHECK(mentions(host_write.output, "host code touched"));
}

TEST_CASE("device memory is closed without protection keys too") {
  CHECK(run_in_child("device memory is closed to the host and to other devices",
                     "KUHN_STANDIN_NO_PROTECTION_KEYS=1")
            .passed);
}
