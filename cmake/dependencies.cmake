include(FetchContent)

# kuhn_find_dependency(<package> <version> CONDA <arguments>... RELEASE <FetchContent arguments>...)
#
# Takes an installed package first, else conda-forge's (into .deps/), else the upstream release. A
# macro, so that whatever the package sets reaches the caller.
macro(kuhn_find_dependency package version)
  cmake_parse_arguments(dependency "" "" "CONDA;RELEASE" ${ARGN})
  set(dependency_prefix ${PROJECT_SOURCE_DIR}/.deps/${package})
  find_package(${package} ${version} QUIET CONFIG PATHS ${dependency_prefix})
  find_program(KUHN_CONDA NAMES micromamba conda)
  if(NOT ${package}_FOUND AND KUHN_CONDA)
    message(STATUS "kuhn: installing ${package} from conda-forge into ${dependency_prefix}")
    execute_process(COMMAND ${KUHN_CONDA} create --yes --quiet --prefix ${dependency_prefix}
                            --override-channels --channel conda-forge ${dependency_CONDA})
    find_package(${package} ${version} QUIET CONFIG PATHS ${dependency_prefix})
  endif()
  if(NOT ${package}_FOUND)
    message(STATUS "kuhn: fetching ${package}'s upstream release")
    FetchContent_Declare(${package} ${dependency_RELEASE} SYSTEM)
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()
