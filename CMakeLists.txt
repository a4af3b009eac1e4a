cmake_minimum_required(VERSION 3.22)
project(inquit VERSION 0.1.0 LANGUAGES C CXX)

option(INQUIT_WERROR "Treat warnings as errors" OFF)
option(INQUIT_TESTS "Build the tests, which need CUnit" OFF)
option(INQUIT_FUZZ "Build the fuzzer, which needs Clang" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(Core REQUIRED IMPORTED_TARGET glib-2.0>=2.68 libcjson libarchive sentencepiece)
pkg_check_modules(Curl IMPORTED_TARGET libcurl)

add_library(inquit_options INTERFACE)
target_include_directories(inquit_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(inquit_options INTERFACE _GNU_SOURCE IQ_VERSION="${PROJECT_VERSION}")
# A fused multiply-add would round differently from SciPy, and break the scorer's ties differently.
target_compile_options(inquit_options INTERFACE -Wall -Wextra -Wshadow -Wformat=2 -ffp-contract=off
  -fno-semantic-interposition -Wno-missing-field-initializers $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes -Wvla>
  $<$<BOOL:${INQUIT_WERROR}>:-Werror>)
target_link_libraries(inquit_options INTERFACE PkgConfig::Core m ${CMAKE_DL_LIBS})
if(Curl_FOUND)
  target_compile_definitions(inquit_options INTERFACE IQ_HAVE_CURL)
  target_link_libraries(inquit_options INTERFACE PkgConfig::Curl)
endif()

function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_patterns)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cpp_patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${c_patterns} ${cpp_patterns})
  set(${variable} ${files} PARENT_SCOPE)
endfunction()

# Makes a data file available to #include as a string literal.
function(embed path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${hex})
  file(CONFIGURE OUTPUT generated/${path}.inc CONTENT "\"${escaped}\"\n")
endfunction()
foreach(path infer/authors_scheme.json data/segment/abbreviations.txt data/segment/openers.txt
    data/formats/page/page.html data/formats/page/page.css data/formats/page/page.js
    data/parse/labels.json statements/cues.txt statements/time/words.txt
    metrics/report/published.json tch/kernels/step_attention.h tch/kernels/step_attention.cu)
  embed(${path})
endforeach()

# The folders that need no libtorch.
sources_in(core_sources base data linearize metrics statements coref model/weights)
add_library(inquit_core OBJECT ${core_sources})
target_link_libraries(inquit_core PUBLIC inquit_options)

if(INQUIT_FUZZ)
  target_compile_options(inquit_core PUBLIC -g -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  add_executable(fuzz tests/fuzz/target.c)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(fuzz PRIVATE inquit_core)
  return()
endif()

find_package(LibTorch REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
sources_in(network_sources tch model infer train include)
list(REMOVE_ITEM network_sources ${core_sources})
# As one file, the binding has the compiler and clang-tidy read libtorch's headers only once.
set(binding_sources ${network_sources})
list(FILTER binding_sources INCLUDE REGEX "\\.cpp$")
list(TRANSFORM binding_sources REPLACE "(.+)" "#include \"\\1\" // NOLINT(bugprone-suspicious-include)\n")
string(JOIN "" binding_includes ${binding_sources})
file(CONFIGURE OUTPUT binding.cpp CONTENT "${binding_includes}")
list(FILTER network_sources EXCLUDE REGEX "\\.cpp$")
add_library(inquit_network OBJECT ${PROJECT_BINARY_DIR}/binding.cpp ${network_sources})
set_source_files_properties(model/hub.c PROPERTIES COMPILE_DEFINITIONS IQ_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
# Lets sums and expf be vectorised.
set_source_files_properties(tch/kernels/step_attention.c PROPERTIES COMPILE_OPTIONS "-ffast-math;-ffp-contract=fast")
target_link_libraries(inquit_network PRIVATE inquit_options LibTorch::LibTorch LibTorch::Distributed HDF5::HDF5)
set(objects $<TARGET_OBJECTS:inquit_core> $<TARGET_OBJECTS:inquit_network>)

# The program and the tests see every function; other programs see only inquit.h.
add_library(inquit_internal STATIC ${objects})
target_link_libraries(inquit_internal PUBLIC inquit_options PRIVATE LibTorch::LibTorch HDF5::HDF5)

add_library(libinquit SHARED ${objects})
target_link_libraries(libinquit PRIVATE inquit_options LibTorch::LibTorch HDF5::HDF5)
target_link_options(libinquit PRIVATE -Wl,--version-script=${PROJECT_SOURCE_DIR}/include/inquit.map)
target_include_directories(libinquit INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(libinquit PROPERTIES OUTPUT_NAME inquit EXPORT_NAME inquit VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(inquit_internal libinquit PROPERTIES LINKER_LANGUAGE CXX)

sources_in(cli_sources cli)
add_executable(inquit ${cli_sources})
target_link_libraries(inquit PRIVATE inquit_internal)

add_executable(decode_driver bench/decode_driver.c)
target_link_libraries(decode_driver PRIVATE inquit_internal)

add_executable(quotes examples/embed/quotes.c)
target_link_libraries(quotes PRIVATE libinquit inquit_options)

include(Install)

if(INQUIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
