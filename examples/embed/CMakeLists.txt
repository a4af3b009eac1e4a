cmake_minimum_required(VERSION 3.22)
project(quotes LANGUAGES C)

find_package(inquit 0.1 REQUIRED)
add_executable(quotes quotes.c)
target_link_libraries(quotes PRIVATE inquit::inquit)
