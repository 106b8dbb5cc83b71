# Links presets/*.toml into `target` as `shipped_presets[]`, in the order of their names.
function(kiln_add_presets target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/presets/*.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  list(LENGTH files count)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
    string(APPEND entries "    {\"${name}\", (const char *)(const unsigned char[]){${bytes}0}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/shipped_presets.c)
  file(CONFIGURE OUTPUT ${source} CONTENT [[
#include "kiln/preset.h"
const kiln_shipped_preset shipped_presets[] = {
@entries@};
const int shipped_preset_count = @count@;
]] @ONLY)
  target_sources(${target} PRIVATE ${source})
endfunction()
