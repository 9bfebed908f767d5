# kuhn._standin: the CUDA binding's own source, built by g++ on the stand-in runtime.
add_subdirectory("${PROJECT_SOURCE_DIR}/tests/standin" runtime)

nanobind_add_module(_standin NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN kuhn module.cpp)
target_compile_options(_standin PRIVATE -O0)
target_include_directories(_standin PRIVATE ../../binding)
target_link_libraries(_standin PRIVATE kuhn_arguments kuhn_standin)
install(TARGETS _standin DESTINATION kuhn)
