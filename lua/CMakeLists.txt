include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
# Shared, because the watchdog tells Lua's code from the engine's by its address.
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4)

file(GLOB_RECURSE lua_sources CONFIGURE_DEPENDS *.c)
add_library(kiln_lua STATIC ${lua_sources})
target_include_directories(kiln_lua PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_lua PUBLIC kiln_internal PRIVATE PkgConfig::LUA kiln_warnings)
# A binding is a handful of calls into Lua, so a jump saved on each one shows.
target_compile_options(kiln_lua PRIVATE -fno-plt)
kiln_embed_folder(kiln_lua script_runtime ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
kiln_embed_folder(kiln_lua script_template ${CMAKE_CURRENT_SOURCE_DIR}/template)
kiln_embed_folder(kiln_lua script_definitions ${CMAKE_CURRENT_SOURCE_DIR}/definitions)
