kuhn_add_programs(emulated_tsan ${sources} LINK kuhn_emulation kuhn_tsan)
kuhn_add_programs(emulated_asan ${sources} LINK kuhn_emulation kuhn_asan)

# Runs a command on a card's profile, in the order of threads that a seed gives.
function(add_emulated_test sanitizer what profile seed)
  set(name "emulated_${sanitizer}: ${what} on ${profile}")
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS ${sanitizer} ${test_properties} COST 30
    ENVIRONMENT "KUHN_STANDIN_PROFILE=${profile};KUHN_STANDIN_SEED=${seed};TSAN_OPTIONS=halt_on_error=1")
endfunction()

# Catch2's filters: a comma joins alternatives.
list(TRANSFORM device_test_sources REPLACE ".*/(.*)\\.cu" "[#\\1]" OUTPUT_VARIABLE device_tags)
list(JOIN device_tags "~[slow]," device_tests)
list(JOIN device_tags "~" contract_tests)
set(device_tests "${device_tests}~[slow]")
set(contract_tests "~${contract_tests}~[slow]")

set(seed 0)
foreach(profile IN ITEMS t4 rtx4090 a100 h100)
  math(EXPR seed "${seed} + 1")
  add_emulated_test(asan tests ${profile} ${seed} emulated_asan_tests ~[slow])
  add_emulated_test(asan fuzzer ${profile} ${seed} emulated_asan_fuzzer 70 1${seed}0000 70)
  add_emulated_test(tsan fuzzer ${profile} ${seed} emulated_tsan_fuzzer 40 2${seed}0000 40)
  # ThreadSanitizer is five times slower. The H100 gets every test, below. The others get the
  # device's own tests, in which the card decides the path, and share out the contract tests.
  if(NOT profile STREQUAL h100)
    set(tests emulated_tsan_tests --filenames-as-tags)
    math(EXPR shard "${seed} - 1")
    add_emulated_test(tsan "device tests" ${profile} ${seed} ${tests} ${device_tests})
    add_emulated_test(tsan "a third of the contract" ${profile} ${seed} ${tests} ${contract_tests}
      --order decl --shard-count 3 --shard-index ${shard})
  endif()
endforeach()

add_emulated_test(tsan "tests, then each barrier dropped," h100 ${seed}
  ${CMAKE_CURRENT_SOURCE_DIR}/drop_barriers.py $<TARGET_FILE:emulated_tsan_tests>
  ${PROJECT_SOURCE_DIR}/include ~[slow])
set_tests_properties("emulated_tsan: tests, then each barrier dropped, on h100" PROPERTIES COST 100)

# The stand-in must let each sanitizer see the bugs that its own tests plant.
foreach(sanitizer IN ITEMS tsan asan)
  add_executable(standin_${sanitizer}_tests ../standin/tests/sanitizers_test.cpp)
  target_link_libraries(standin_${sanitizer}_tests
    PRIVATE kuhn_standin kuhn_${sanitizer} Catch2::Catch2WithMain)
  add_test(NAME standin_${sanitizer}_tests COMMAND standin_${sanitizer}_tests)
  set_tests_properties(standin_${sanitizer}_tests PROPERTIES LABELS ${sanitizer}
    ENVIRONMENT TSAN_OPTIONS=atexit_sleep_ms=0)
endforeach()
