# Builds for emterp. `emterp cmake` writes this file again on each run.
set(CMAKE_SYSTEM_NAME Emterp)
set(CMAKE_SYSTEM_VERSION 1)
set(CMAKE_SYSTEM_PROCESSOR wasm32)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")

set(CMAKE_C_COMPILER "@TOOLS@/emterp-cc")
set(CMAKE_CXX_COMPILER "@TOOLS@/emterp-c++")
set(CMAKE_AR "@TOOLS@/emterp-ar" CACHE FILEPATH "Archiver")
set(CMAKE_RANLIB "@TOOLS@/emterp-ranlib" CACHE FILEPATH "Indexer of archives")
set(CMAKE_STRIP "@TOOLS@/emterp-strip" CACHE FILEPATH "Strip, which does nothing")
foreach(emterp_language C CXX)
  set(CMAKE_${emterp_language}_COMPILER_AR "${CMAKE_AR}" CACHE FILEPATH "Archiver")
  set(CMAKE_${emterp_language}_COMPILER_RANLIB "${CMAKE_RANLIB}" CACHE FILEPATH "Indexer of archives")
endforeach()
if(EXISTS "@TOOLS@/emterp-pkg-config")
  set(PKG_CONFIG_EXECUTABLE "@TOOLS@/emterp-pkg-config" CACHE FILEPATH "pkg-config")
endif()

# Programs execute by themselves, but CMake runs those of another system only through an emulator.
set(CMAKE_CROSSCOMPILING_EMULATOR /usr/bin/env CACHE STRING "Runs the programs of the build")
set(CMAKE_INSTALL_PREFIX "@PREFIX@" CACHE PATH "Install prefix")
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Libraries, below the prefix")

# Every search is confined to these folders, so one that names /usr/include finds nothing of the host's.
set(emterp_roots "@PREFIX@" "@SYSTEM@" "@HEADERS@" "@PROJECT@" "${CMAKE_INSTALL_PREFIX}" ${CMAKE_PREFIX_PATH})
list(FILTER emterp_roots EXCLUDE REGEX "^/(usr(/local)?/?)?$")
list(APPEND CMAKE_FIND_ROOT_PATH ${emterp_roots})
list(REMOVE_DUPLICATES CMAKE_FIND_ROOT_PATH)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(CMAKE_FIND_USE_PACKAGE_REGISTRY OFF)
set(CMAKE_EXPORT_NO_PACKAGE_REGISTRY ON)
# The programs in the prefix are emterp's, and should not replace the host's tools.
set(CMAKE_FIND_NO_INSTALL_PREFIX ON)
list(APPEND CMAKE_SYSTEM_IGNORE_PATH "@PREFIX@/bin")
