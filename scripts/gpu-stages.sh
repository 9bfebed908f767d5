# shellcheck shell=bash disable=SC2154
# What each stage of gpu-check does. Any command that fails, fails its stage.

wheels=(
  scikit-build-core 'nanobind>=3.1,<4' packaging pathspec
  pytest iniconfig pluggy pygments hypothesis sortedcontainers
  threadpoolctl
)
mapfile -t -O ${#wheels[@]} wheels < <(
  grep -hE '^(birder|torch-hungarian|lap|lapcpp|laprust)==' "$root"/benchmarks/python/requirements*.txt
)
lapx=$(grep -o 'lapx==[0-9.]*' "$root/benchmarks/python/requirements.txt")

prepare() {
  rm -rf "$deps"
  # Configuring fetches Catch2 and Google Benchmark.
  cmake --preset gpu -B "$deps/configured" -DKUHN_CUDA=OFF --no-warn-unused-cli >/dev/null
  rm -rf "$deps/configured"
  "$python" -m pip download --quiet --no-deps --only-binary=:all: ${1:+--python-version "$1"} \
    --dest "$deps/wheels" "${wheels[@]}" "$lapx"
  # For a copy of the tree that has no .git.
  git describe --always --dirty >"$deps/commit" 2>/dev/null || echo unknown >"$deps/commit"
  du -sh "$deps"
}

mapfile -t examples < <(basename --suffix .cu "$root"/examples/*.cu)

stage_build() {
  cmake --preset gpu
  cmake --build "$build" --parallel "$cores" \
    --target gpu_tests gpu_fuzzer compare_profile device_bench "${examples[@]}"
}

install_offline() {
  "$python" -m pip install --no-index --find-links "$deps/wheels" --no-deps --no-compile \
    --no-build-isolation --upgrade "$@"
}

stage_build_python() {
  install_offline --target "$site" "${wheels[@]}"
  install_offline --target .deps/lapx "$lapx"
  # Only birder's kernel is wanted, and the package's front page imports a dozen large libraries.
  : >"$site/birder/__init__.py"
  # Architecture 80 lets the build be tried where there is no card.
  CUDAARCHS=$(nvidia-smi -L >/dev/null && echo native || echo 80-real) \
    install_offline --target "$site" -Cbuild-dir=build/gpu-python -Ccmake.define.KUHN_CUDA=ON .
}

stage_tests() {
  "$programs/gpu_tests" --min-duration 1
  for example in "${examples[@]}"; do "$build/examples/$example"; done
}

stage_fuzzer() { "$programs/gpu_fuzzer" 4000; }

stage_graph() { "$programs/gpu_tests" '*graph*'; }

stage_profile() { "$programs/compare_profile"; }

# sanitize TOOL TESTS FUZZ_CASES LARGEST_SIDE
sanitize() {
  # Some tests make a CUDA call fail on purpose.
  local sanitizer=(compute-sanitizer --tool "$1" --report-api-errors no --error-exitcode 1
    --print-limit 20)
  "${sanitizer[@]}" "$programs/gpu_tests" --filenames-as-tags --min-duration 1 "$2"
  "${sanitizer[@]}" "$programs/gpu_fuzzer" "$3" 50001 "$4"
}

stage_memcheck() { sanitize memcheck '~[slow]' 300 160; }
stage_synccheck() { sanitize synccheck '~[slow]' 300 160; }
# The slowest tool by far leaves out the tests that are mostly about values and layouts.
stage_racecheck() {
  sanitize racecheck '~[slow]~[#optimality_test]~[#layouts_test]~[#size_limits_test]' 150 70
}

require_torch_on_gpu() {
  "$python" -c 'import sys, torch; torch.cuda.is_available() or sys.exit("No usable GPU for PyTorch")'
}

stage_python() {
  # The other files import packages that need not be here.
  # shellcheck disable=SC2046
  "$python" -m pytest -q -rfEs -m gpu $(grep -l 'mark\.gpu' python/tests/test_*.py)
  require_torch_on_gpu
}

peers() { "$python" benchmarks/python/compare.py cuda --out build/gpu-peers "$@"; }

# Compiles birder's kernel, which takes a minute, while nothing is being timed.
stage_peer_kernels() { peers --filter '^$'; }

bench() { "$build/benchmarks/device_bench" --benchmark_filter="$1" --seconds="$2"; }

stage_batches() { bench '^(batches|orlib)' 0.1; }
stage_large() { bench '^(families|large)' 0.02; }
stage_tuning() { bench '^tuning' 0.01; }
stage_peers() { peers; }

stage_matcher() {
  "$python" -m pip show transformers | grep -E '^Version: ([5-9]|[1-9][0-9])' ||
    { echo "The matcher is timed beside that of transformers 5, which is absent." && exit "$skipped"; }
  require_torch_on_gpu
  "$python" benchmarks/python/matcher.py matcher step --device cuda --repeat-for 0.5
}
