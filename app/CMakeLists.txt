pkg_check_modules(APP_LIBRARIES REQUIRED IMPORTED_TARGET popt inih libcjson)

file(GLOB_RECURSE app_sources CONFIGURE_DEPENDS *.c)
add_executable(kiln_program ${app_sources})
set_target_properties(kiln_program PROPERTIES OUTPUT_NAME kiln)
target_include_directories(kiln_program PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_program PRIVATE kiln_lua kiln_bench kiln_internal PkgConfig::APP_LIBRARIES kiln_warnings)
