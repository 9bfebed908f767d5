include(FetchContent)

set(KUHN_DEPENDENCY_DIR ${PROJECT_SOURCE_DIR}/.deps CACHE PATH "Where fetched packages are kept")
option(KUHN_INSTALLED_DEPENDENCIES "Use installed packages, where there are any" ON)

# kuhn_find_dependency(<package> <version> CONDA <arguments>... RELEASE <FetchContent arguments>...)
#
# Takes an installed package first, else conda-forge's, else the upstream release. What has been
# fetched once needs no network again. A macro, so that whatever the package sets reaches the caller.
macro(kuhn_find_dependency package version)
  cmake_parse_arguments(dependency "" "" "CONDA;RELEASE" ${ARGN})
  set(dependency_prefix ${KUHN_DEPENDENCY_DIR}/${package})
  set(dependency_source ${dependency_prefix}-source)
  set(dependency_search ${package} ${version} QUIET CONFIG PATHS ${dependency_prefix})
  if(NOT KUHN_INSTALLED_DEPENDENCIES)
    list(APPEND dependency_search NO_DEFAULT_PATH)
  endif()

  find_package(${dependency_search})
  find_program(KUHN_CONDA NAMES micromamba conda)
  if(EXISTS ${dependency_source}/CMakeLists.txt)
    set(dependency_RELEASE)
  elseif(NOT ${package}_FOUND AND KUHN_CONDA)
    message(STATUS "kuhn: installing ${package} from conda-forge into ${dependency_prefix}")
    execute_process(COMMAND ${KUHN_CONDA} create --yes --quiet --prefix ${dependency_prefix}
                            --override-channels --channel conda-forge ${dependency_CONDA})
    find_package(${dependency_search})
  endif()
  if(NOT ${package}_FOUND)
    message(STATUS "kuhn: using ${package}'s upstream release, in ${dependency_source}")
    FetchContent_Declare(${package} ${dependency_RELEASE} SOURCE_DIR ${dependency_source} SYSTEM)
    FetchContent_MakeAvailable(${package})
  endif()
endmacro()
