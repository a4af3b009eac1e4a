# The engine alone, which test_processors.py builds for Arm.
cmake_minimum_required(VERSION 3.22)
project(digests C)

set(PROJECT_SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../..)
include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)
file(GLOB_RECURSE sources ${PROJECT_SOURCE_DIR}/cpu/*.c)
choose_kernels(sources ${CMAKE_SYSTEM_PROCESSOR})
add_executable(digests digests.c ../cpu/cases.c ../../tch/dispatch.c ../../tch/handles.c ${sources})
target_include_directories(digests PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(digests PRIVATE ENGINE_ALONE _GNU_SOURCE)
target_compile_options(digests PRIVATE -O2 -Wall -Wextra -Wno-missing-field-initializers -Werror -ffp-contract=off)
target_link_libraries(digests PRIVATE m -static)
