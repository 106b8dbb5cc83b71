cmake_minimum_required(VERSION 3.25)
project(kiln VERSION 0.1.0 DESCRIPTION "A ray-traced voxel engine" LANGUAGES C CXX)

option(KILN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(KILN_WERROR "Treat warnings as errors" OFF)
set(KILN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/font.cmake)
include(cmake/presets.cmake)
include(cmake/shaders.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
add_library(kiln_objects OBJECT ${library_sources})
set_source_files_properties(src/sim/bodies/solver.c PROPERTIES
  COMPILE_DEFINITIONS KILN_PROCESSOR="${CMAKE_SYSTEM_PROCESSOR}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # Chosen at run time, by what the processor has.
  set_source_files_properties(src/sim/flow/strips_32.c PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(src/sim/flow/strips_64.c src/sim/heat/few_links.c
    PROPERTIES COMPILE_OPTIONS "-mavx512bw;-mavx512vl")
endif()
target_include_directories(kiln_objects PUBLIC include src shaders)
target_compile_definitions(kiln_objects PRIVATE KILN_VERSION="${PROJECT_VERSION}")
target_link_libraries(kiln_objects PUBLIC kiln_options kiln_dependencies PRIVATE kiln_warnings)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS shaders/*.comp)
kiln_add_shaders(kiln_objects ${kernels})
kiln_add_font(kiln_objects)
kiln_add_presets(kiln_objects)

# The library with its private symbols, for the tests and the benchmarks.
add_library(kiln_internal STATIC)
target_link_libraries(kiln_internal PUBLIC kiln_objects)

add_subdirectory(lua)
add_subdirectory(bench)

# Everything but the tests.
add_custom_target(products)
add_subdirectory(modules/vdb)

# The program and the shared library find the module beside themselves, or in the installed libraries.
include(GNUInstallDirs)
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(module_search BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN:$ORIGIN/${libraries_from_programs}")

add_subdirectory(app)
add_dependencies(products kiln_program)
set_target_properties(kiln_program PROPERTIES ${module_search})

# A sanitized build is only for the CPU tests.
if(NOT KILN_SANITIZE)
  include(cmake/library.cmake)
  include(cmake/install.cmake)
endif()

# A project that builds Kiln inside itself has no use for these, and may want their names.
if(PROJECT_IS_TOP_LEVEL AND NOT KILN_SANITIZE)
  add_subdirectory(packaging)
  add_subdirectory(examples/c)
  foreach(example headless sdl_window)
    set_target_properties(${example} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples/c)
    target_link_libraries(${example} PRIVATE kiln_options kiln_warnings)
    add_dependencies(products ${example})
  endforeach()
endif()

if(KILN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
