# Compiler options: kiln_options for everything, kiln_warnings for all but the tests.
add_library(kiln_options INTERFACE)
target_compile_definitions(kiln_options INTERFACE _GNU_SOURCE)
# Fused arithmetic would make results depend on the processor.
target_compile_options(kiln_options INTERFACE -Wall -Wextra -ffp-contract=off -fno-math-errno)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_compile_options(kiln_options INTERFACE -march=x86-64-v2)
endif()
if(KILN_WERROR)
  target_compile_options(kiln_options INTERFACE -Werror)
endif()
if(KILN_SANITIZE)
  target_compile_options(kiln_options INTERFACE
    -fsanitize=${KILN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(kiln_options INTERFACE -fsanitize=${KILN_SANITIZE})
endif()

add_library(kiln_warnings INTERFACE)
target_compile_options(kiln_warnings INTERFACE
  -Wpedantic -Wconversion -Wshadow -Wformat=2 -Wvla -Wundef -Wwrite-strings
  "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>")
