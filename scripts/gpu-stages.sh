# shellcheck shell=bash disable=SC2034,SC2154
# What each stage of gpu-check does. Any command that fails, fails its stage.

wheels=(
  scikit-build-core 'nanobind>=3.1,<4' packaging pathspec
  pytest iniconfig pluggy pygments hypothesis sortedcontainers
)
mapfile -t peer_wheels < <(grep '==' "$root/benchmarks/python/requirements-cuda.txt")

prepare() {
  rm -rf "$deps"
  # Configuring fetches Catch2, Google Benchmark and nlohmann_json.
  cmake --preset gpu -B "$deps/configured" -DKUHN_CUDA=OFF --no-warn-unused-cli >/dev/null
  rm -rf "$deps/configured"
  "$python" -m pip download --quiet --no-deps --only-binary=:all: ${1:+--python-version "$1"} \
    --dest "$deps/wheels" "${wheels[@]}" "${peer_wheels[@]}"
  # For a copy of the tree that has no .git.
  git describe --always --dirty >"$deps/commit" 2>/dev/null || echo unknown >"$deps/commit"
  du -sh "$deps"
}

mapfile -t examples < <(basename --suffix .cu "$root"/examples/*.cu)

# Lets the rest of a stage run after a command has failed. The stage fails at its end.
has_failed=false
carry_on() { "$@" || has_failed=true; }

# Machine code alone, for the first card. Architecture 80 lets a build be tried with no card.
architecture() {
  local capability
  capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader --id=0) || capability=80
  echo "${capability/./}-real"
} 2>/dev/null

stage_build() {
  CUDAARCHS=${CUDAARCHS:-$(architecture)} cmake --preset gpu
  # With -k, a program that does not compile leaves the others' stages able to run.
  cmake --build "$build" --parallel "$cores" \
    --target gpu_tests gpu_fuzzer compare_profile main_job device_bench "${examples[@]}" -- -k 0
}

install_offline() {
  "$python" -m pip install --no-index --find-links "$deps/wheels" --no-deps --no-compile \
    --no-build-isolation --upgrade --disable-pip-version-check "$@"
}

stage_build_python() {
  install_offline --target "$site" "${wheels[@]}"
  CUDAARCHS=${CUDAARCHS:-$(architecture)} install_offline --verbose --target "$site" \
    -Cbuild-dir=build/gpu-python -Ccmake.define.KUHN_CUDA=ON .
}

peers() {
  local headers
  # birder needs cuBLAS's and cuSPARSE's headers. If the toolkit lacks them, PyTorch's wheels serve.
  headers=$("$python" -c 'import glob, sysconfig
print(*glob.glob(sysconfig.get_path("purelib") + "/nvidia/*/include"), sep=":")')
  # A build that was killed leaves a lock, for which the next would wait for ever.
  rm -f "$peer_site"/extensions/*/lock
  # With no list of architectures, PyTorch compiles for this card alone.
  env -u TORCH_CUDA_ARCH_LIST ${headers:+CPLUS_INCLUDE_PATH="$headers"} \
    TORCH_EXTENSIONS_DIR="$peer_site/extensions" TRITON_CACHE_DIR="$peer_site/triton" \
    "$python" benchmarks/python/gpu_peers.py "$@"
}

stage_build_peers() {
  install_offline --target "$peer_site" "${peer_wheels[@]}"
  # Only birder's kernel is wanted, and the package's front page imports a dozen large libraries.
  : >"$peer_site/birder/__init__.py"
  carry_on peers --compile torch-hungarian
  peers --compile birder
}

stage_tests() {
  for example in "${examples[@]}"; do carry_on "$build/examples/$example"; done
  "$programs/gpu_tests" --min-duration 1
}

stage_fuzzer() { "$programs/gpu_fuzzer" 2000; }

stage_graph() { "$programs/gpu_tests" '*graph*'; }

stage_profile() { "$programs/compare_profile"; }

# sanitize TOOL TESTS FUZZ_CASES LARGEST_SIDE
sanitize() {
  # Some tests make a CUDA call fail on purpose.
  local sanitizer=(compute-sanitizer --tool "$1" --report-api-errors no --error-exitcode 1
    --print-limit 20)
  carry_on "${sanitizer[@]}" "$programs/gpu_fuzzer" "$3" 50001 "$4"
  "${sanitizer[@]}" "$programs/gpu_tests" --filenames-as-tags --min-duration 1 "$2"
}

stage_memcheck() { sanitize memcheck '~[slow]' 300 160; }
stage_synccheck() { sanitize synccheck '~[slow]' 300 160; }
# The slowest tool by far leaves out the tests that are mostly about values and layouts.
stage_racecheck() {
  sanitize racecheck '~[slow]~[#optimality_test]~[#layouts_test]~[#size_limits_test]' 150 70
}

# Otherwise every test would be skipped. PyTorch's error says why, such as an old driver.
require_torch_on_gpu() { "$python" -c 'import torch; torch.cuda.init()'; }

stage_python() {
  require_torch_on_gpu
  # Other files, and plug-ins that happen to be installed, import packages that need not work here.
  # shellcheck disable=SC2046
  PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 "$python" -m pytest -q -rfEs --tb=short --durations 5 -m gpu \
    $(grep -l 'mark\.gpu' python/tests/test_*.py)
}

# As a list, which the report keeps.
stage_main_job() { "$build/benchmarks/main_job" | sed 's/^/- /'; }

stage_peers() { peers --limit 20; }

matcher() { "$python" benchmarks/python/matcher.py --device cuda --repeat-for 0.5 "$@"; }

stage_matcher() { matcher alone; }

stage_transformers() {
  "$python" -m pip show transformers | grep -E '^Version: ([5-9]|[1-9][0-9])' ||
    { echo "This stage needs transformers 5, which is absent." && exit "$skipped"; }
  HF_HUB_OFFLINE=1 matcher matcher step
}

# bench SECONDS TABLE...: one run for each, since a run prints nothing for the report until its end.
bench() {
  for table in "${@:2}"; do
    carry_on "$build/benchmarks/device_bench" --benchmark_filter="^$table/" --seconds="$1"
  done
}

stage_batches() { bench 0.1 batches own_kernel orlib; }
stage_large() { bench 0.02 families large; }

stage_tuning() {
  local names
  names=$("$build/benchmarks/device_bench" --benchmark_list_tests --benchmark_filter=^tuning)
  # shellcheck disable=SC2046
  bench 0.01 $(grep -o '^tuning[^/]*' <<<"$names" | uniq)
}
