find_file(KILN_FONT DejaVuSansMono.ttf REQUIRED
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-mono-fonts TTF truetype
  DOC "DejaVu Sans Mono, which the HUD embeds")

# Links the font into `target` as `const unsigned char embedded_font[]`.
function(kiln_add_font target)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded_font.c)
  if(${KILN_FONT} IS_NEWER_THAN ${source})
    file(READ ${KILN_FONT} digits HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
    file(WRITE ${source} "const unsigned char embedded_font[] = {${bytes}};\n")
  endif()
  target_sources(${target} PRIVATE ${source})
endfunction()
