# Copy this folder anywhere, then: cmake -B build -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(self_play CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(chuhe 0.1 REQUIRED)

foreach(kind shared static)
  add_executable(self_play_${kind} self_play.cpp)
  target_link_libraries(self_play_${kind} PRIVATE chuhe::${kind})
endforeach()
