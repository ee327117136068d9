# Names the toolchain file. With -D, CMake would warn on each later run that the variable is unused.
set(CMAKE_TOOLCHAIN_FILE "${CMAKE_CURRENT_LIST_DIR}/toolchain.cmake" CACHE FILEPATH "Toolchain file" FORCE)
