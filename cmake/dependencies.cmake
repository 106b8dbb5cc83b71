find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  vulkan
  sdl2
  sndfile
  kissfft-float
  spng
  stb
  sqlite3
  libzstd
  tomlplusplus
  muparser
  liblo
  zlib
)

add_library(kiln_dependencies INTERFACE)
target_link_libraries(kiln_dependencies INTERFACE PkgConfig::LIBRARIES Threads::Threads m)

# Debian's shared shaderc does not link, so the static one is joined with what it needs.
pkg_check_modules(GLSL REQUIRED glslang spirv SPIRV-Tools)
target_link_libraries(kiln_dependencies INTERFACE shaderc_combined ${GLSL_LIBRARIES} stdc++ m)
