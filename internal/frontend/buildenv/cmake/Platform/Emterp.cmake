# What kind of system emterp is, for CMake.
set(UNIX 1)
set(EMTERP 1)

# A shared library is an archive under that name. So a project can build both kinds without a clash.
set_property(GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS TRUE)
set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
set(CMAKE_DL_LIBS "")
foreach(emterp_language C CXX)
  set(CMAKE_${emterp_language}_LINK_GROUP_USING_RESCAN "LINKER:--start-group" "LINKER:--end-group")
  set(CMAKE_${emterp_language}_LINK_GROUP_USING_RESCAN_SUPPORTED TRUE)
endforeach()
set(CMAKE_LINK_LIBRARY_USING_WHOLE_ARCHIVE "LINKER:--whole-archive" "<LINK_ITEM>" "LINKER:--no-whole-archive")
set(CMAKE_LINK_LIBRARY_USING_WHOLE_ARCHIVE_SUPPORTED TRUE)

list(APPEND CMAKE_SYSTEM_PREFIX_PATH "@PREFIX@" "@SYSTEM@" "${CMAKE_INSTALL_PREFIX}")
list(APPEND CMAKE_SYSTEM_INCLUDE_PATH "@PREFIX@/include/ncursesw" "@PREFIX@/include/ncurses" "@HEADERS@")
# The compiler searches these by itself, in an order that a flag must not change.
foreach(emterp_language C CXX)
  list(APPEND _CMAKE_${emterp_language}_IMPLICIT_INCLUDE_DIRECTORIES_INIT "@HEADERS@")
endforeach()
