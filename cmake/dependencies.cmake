find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  vulkan
  sdl2
  sndfile
  spng
  stb
)

add_library(kiln_dependencies INTERFACE)
target_link_libraries(kiln_dependencies INTERFACE PkgConfig::LIBRARIES Threads::Threads m)
