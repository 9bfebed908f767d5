# kuhn._standin: the CUDA binding's own source, built by g++ on the stand-in runtime.
add_subdirectory("${PROJECT_SOURCE_DIR}/tests/standin" runtime)

nanobind_add_module(_standin NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN kuhn module.cpp ${kernel_sets})
set_source_files_properties(${kernel_sets} PROPERTIES LANGUAGE CXX)
# Unoptimised, the kernels take less time than their headers, so they are joined into one file.
set_target_properties(_standin PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(module.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(_standin PRIVATE -O0)
target_include_directories(_standin PRIVATE ../../binding)
target_link_libraries(_standin PRIVATE kuhn_arguments kuhn_standin)
install(TARGETS _standin DESTINATION kuhn)
