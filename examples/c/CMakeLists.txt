cmake_minimum_required(VERSION 3.16)
project(pick C)

find_package(vkpick 1 REQUIRED)
add_executable(pick pick.c)
target_link_libraries(pick PRIVATE vkpick::vkpick)
