# Links files into `target` as `const embedded_file table[]`, which ends with a NULL name.
# Each is named by its path from `folder`.
function(kiln_embed_folder target table folder)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
  add_custom_command(OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dtable=${table} -Dfolder=${folder} "-Dfiles=${files}" -Dsource=${source}
            -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  set(text "#include \"lua/host.h\"\nconst embedded_file ${table}[] = {\n")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${folder} ${file})
    file(READ ${file} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    string(APPEND text "{\"${name}\", (const char *)(const unsigned char[]){${bytes}0}},\n")
  endforeach()
  file(WRITE ${source} "${text}{0}};\n")
endif()
