# Builds the manual's examples against an installed chamfer, with each of its libraries.
cmake_minimum_required(VERSION 3.16)
project(chamfer_examples C CXX)
set(CMAKE_CXX_STANDARD 17)
find_package(chamfer 0.1 REQUIRED)

foreach(language c cpp)
  add_library(example_${language} OBJECT example.${language})
  target_link_libraries(example_${language} PRIVATE chamfer::chamfer)
  foreach(library chamfer static)
    add_executable(example_${language}_${library} $<TARGET_OBJECTS:example_${language}>)
    target_link_libraries(example_${language}_${library} PRIVATE chamfer::${library})
  endforeach()
endforeach()
