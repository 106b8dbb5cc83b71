# Builds as part of Kiln, or on its own against an installed copy.
cmake_minimum_required(VERSION 3.25)
project(kiln_examples LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(kiln 0.1 REQUIRED)
endif()
find_package(SDL2 REQUIRED)

add_executable(headless headless.c)
target_link_libraries(headless PRIVATE kiln::static)

add_executable(sdl_window sdl_window.c)
target_link_libraries(sdl_window PRIVATE kiln::kiln SDL2::SDL2)
