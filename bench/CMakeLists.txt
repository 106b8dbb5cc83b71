pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

file(GLOB bench_sources CONFIGURE_DEPENDS *.c)
add_library(kiln_bench STATIC ${bench_sources})
target_include_directories(kiln_bench PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(kiln_bench PUBLIC kiln_lua kiln_internal PkgConfig::CJSON PRIVATE kiln_warnings)
file(GLOB bench_kernels CONFIGURE_DEPENDS shaders/*.comp)
kiln_add_shaders(kiln_bench ${bench_kernels})
kiln_embed_folder(kiln_bench bench_scripts ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
