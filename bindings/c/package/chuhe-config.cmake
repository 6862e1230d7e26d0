# Gives the targets chuhe::shared and chuhe::static. The prefix may be moved.
if(TARGET chuhe::shared)
  return()
endif()
get_filename_component(_chuhe_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

add_library(chuhe::shared SHARED IMPORTED)
set_target_properties(chuhe::shared PROPERTIES
  IMPORTED_LOCATION "${_chuhe_prefix}/@SHARED@"
  IMPORTED_IMPLIB "${_chuhe_prefix}/@LINKED@"
  INTERFACE_INCLUDE_DIRECTORIES "${_chuhe_prefix}/include")

separate_arguments(_chuhe_system UNIX_COMMAND "@SYSTEM_LIBRARIES@")
add_library(chuhe::static STATIC IMPORTED)
set_target_properties(chuhe::static PROPERTIES
  IMPORTED_LOCATION "${_chuhe_prefix}/@STATIC@"
  INTERFACE_LINK_LIBRARIES "${_chuhe_system}"
  INTERFACE_INCLUDE_DIRECTORIES "${_chuhe_prefix}/include")

unset(_chuhe_prefix)
unset(_chuhe_system)
